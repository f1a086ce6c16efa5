import { invalid } from "../errors.ts";
import { first } from "../lists.ts";
import { columnName, sparePlaces, splitBody } from "./body.ts";
import { filterLines } from "./filter.ts";
import { describeCell, filled, type Grid } from "./grid.ts";
import { gridsOnSheet, type Header, MAX_ROWS_ABOVE_HEADER, refuseBadQuote } from "./header.ts";
import { settleMarked } from "./marks.ts";
import { listNote } from "./problems.ts";
import { checkRowCount, notesOnSheets, type TableOptions } from "./table.ts";

/** Reads a table whose columns nobody has named, to show it. */

export interface Contents {
  columns: string[];
  /** `row` is the number that the user sees. */
  rows: { row: number; cells: string[] }[];
  notes: string[];
}

function widthsOf(grid: Grid): number[] {
  return grid.rows.slice(0, 2 * MAX_ROWS_ABOVE_HEADER).map((cells) => filled(cells).length);
}

/** The header is the first row that is about as full as any. A title is shorter, or is a label with a colon. */
function headerOf(grid: Grid): Header<never> {
  const widths = widthsOf(grid);
  const widest = Math.max(...widths);
  const isLabel = (at: number) => filled(grid.rows[at] ?? [])[0]?.text.endsWith(":");
  const start = widths.findIndex((width, at) => width === widest || (width > 0.6 * widest && !isLabel(at)));
  return { grid, start, end: start + 1, titles: grid.rows[start] ?? [], places: {} };
}

/** The right separator splits the header, and splits the rows below it alike. */
function fitOf({ grid, start, titles }: Header<never>): number {
  const alike = grid.rows.slice(start).filter(({ length }) => length === titles.length);
  return titles.length > 1 ? alike.length + 1 - 1 / titles.length : 0;
}

function likeliestHeader(grids: Grid[]): Header<never> {
  const headers = grids.filter((grid) => widthsOf(grid).some(Boolean)).map(headerOf);
  if (headers.length === 0) throw invalid("The table is empty.");
  const rank = (header: Header<never>) => {
    const { sheet } = header.grid;
    return sheet ? (sheet.hidden ? 0 : 2) + Number(filled(header.titles).length > 1) : fitOf(header);
  };
  return first(headers.sort((a, b) => rank(b) - rank(a)));
}

/** Hidden and struck-through rows are shown unless the options skip them, and the notes name them. */
export function contentsOf(grids: Grid[], options: TableOptions<never> = {}): Contents {
  const found = likeliestHeader(gridsOnSheet(grids, options.sheet));
  const { grid, start } = found;
  refuseBadQuote(grid);
  const below = grid.rows.slice(start + 1).map((cells, at) => ({ cells, index: start + 1 + at }));
  const width = below.reduce((most, { cells }) => Math.max(most, cells.length), found.titles.length);
  const padded = { ...found, titles: Array.from({ length: width }, (_, at) => found.titles[at]) };
  const whole = { ...padded, places: { all: sparePlaces(padded, below) } };
  const body = splitBody(whole, {});
  checkRowCount(body.lines.length);
  const kept = filterLines(whole, body.lines, options);
  const { hidden_cells = "use", struck_rows = "use" } = options;
  const { header, lines, notes } = settleMarked(whole, kept.lines, { hidden_cells, struck_rows });
  const outside = filled([...grid.rows.slice(0, start).flat(), ...body.remarks]);
  return {
    columns: header.places.all.map((at) => columnName(header, at)),
    rows: lines.map(({ index, cells }) => ({
      row: index + 1,
      cells: header.places.all.map((at) => cells[at]?.text ?? ""),
    })),
    notes: [
      ...kept.notes,
      ...notes,
      ...listNote("Titles or remarks", outside.map(describeCell)),
      ...notesOnSheets(grids, grid),
    ],
  };
}
