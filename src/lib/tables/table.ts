import { invalid, ToolError } from "../errors.ts";
import { mapValues, someOf, unique } from "../lists.ts";
import { cellsAt, columnName, type Line, placesOf, sparePlaces, splitBody, withClaims } from "./body.ts";
import { filterLines, overflows, type RowFilters, valuesAt } from "./filter.ts";
import { addressOf, type Cell, describeCell, filled, type Grid } from "./grid.ts";
import { type Column, type Columns, findHeader, type Header, type OwnHeaders } from "./header.ts";
import { type MarkOptions, settleMarked } from "./marks.ts";
import { listNote, type Problem, refuseMissingValues } from "./problems.ts";

/** Reads the caller's columns from a user's table. Every filled cell is used, refused or named in the notes. */

export const MAX_ROWS = 5000;
const FEW_VALUES = 5;
const ERROR_VALUE = /^#(N\/A|NV|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|BEZUG|WERT)!|NAME\?)$/;

export interface TableOptions<Key extends string> extends MarkOptions, RowFilters {
  sheet?: string;
  /** The user's own headers. */
  columns?: OwnHeaders<Key>;
}

export interface TableRow<Key extends string> {
  /** As the user sees it. */
  row: number;
  /** The cells that are not empty. Only a column with `many` can have several. */
  cells: Record<Key, string[]>;
}

export interface Table<Key extends string> {
  rows: TableRow<Key>[];
  /** Of rows that could not be read, and are not among `rows`. */
  problems: Problem[];
  /** All that was left out or could be read another way. They belong at the top of a reply. */
  notes: string[];
}

function faultOf(cell: Cell): string | undefined {
  if (cell.isDate)
    return `Excel has turned ${addressOf(cell)} into a date. Format the cell as text and retype it.`;
  if (ERROR_VALUE.test(cell.text))
    return `${addressOf(cell)} shows the error ${cell.text}. Mend its formula.`;
  if (cell.struck === "partly")
    return `Part of ${describeCell(cell)} is struck through. Delete that part, or take the line off it.`;
  return undefined;
}

function problemOf(line: Line, header: Header<string>): string | undefined {
  if (overflows(line, header))
    return "It has more cells than the header. Quote a cell that holds the separator.";
  return cellsAt(line, placesOf(header)).map(faultOf).find(Boolean);
}

/** A column that has few values may be one to filter by. */
function notesOnSpare(header: Header<string>, lines: Line[], places: number[]): string[] {
  const columns = places.map((at) => {
    const values = valuesAt(lines, at);
    const sortsRows = values.length > 1 && values.length <= FEW_VALUES && values.join().length <= 100;
    return { sortsRows, label: columnName(header, at) + (sortsRows ? ` (${values.join(", ")})` : "") };
  });
  const orFilter = columns.some(({ sortsRows }) => sortsRows) ? ", or filter by them with only_rows" : "";
  const labels = unique(columns.map(({ label }) => label));
  return listNote("Columns not used", labels, `Name them in columns if they count${orFilter}.`);
}

export function notesOnSheets(grids: Grid[], { sheet }: Grid): string[] {
  const others = grids.filter(
    (grid) => grid.sheet !== sheet && grid.rows.some((cells) => cells.some(Boolean)),
  );
  return [
    ...(sheet?.hidden ? [`The table is on the hidden sheet ${sheet.name}.`] : []),
    ...listNote(
      "Sheets not read",
      others.map((grid) => `${grid.sheet?.name}${grid.sheet?.hidden ? " (hidden)" : ""}`),
    ),
  ];
}

export function checkRowCount(total: number): void {
  if (total > MAX_ROWS)
    throw new ToolError("LIMIT_EXCEEDED", `The table has ${total} rows, and at most ${MAX_ROWS} are read.`);
}

function countProblem(key: string, { required, many }: Column, texts: string[]): string | undefined {
  if (required && texts.length === 0)
    return `Its ${key} is empty. Fill it in, or delete the row if it is a heading.`;
  return !many && texts.length > 1 ? `It has more than one ${key}: ${someOf(texts)}.` : undefined;
}

/** Moves the rows that have too few or too many cells for a column to the problems. */
export function checked<Key extends string>(
  { rows, problems, notes }: Table<Key>,
  columns: Columns<Key>,
): Table<Key> {
  if (rows.length + problems.length === 0)
    throw invalid(["The table has no rows to use.", ...notes].join(" "));
  const judged = rows.map((row) => {
    const found = (Object.keys(columns) as Key[]).map((key) =>
      countProblem(key, columns[key], row.cells[key]),
    );
    return { row, problem: found.find(Boolean) };
  });
  return {
    rows: judged.filter(({ problem }) => !problem).map(({ row }) => row),
    problems: [
      ...problems,
      ...judged.flatMap(({ row, problem }) => (problem ? { row: row.row, problem } : [])),
    ],
    notes,
  };
}

export function tableIn<Key extends string>(
  grids: Grid[],
  columns: Columns<Key>,
  options: TableOptions<Key>,
): Table<Key> {
  const named = findHeader(grids, columns, options);
  const body = splitBody(named, columns);
  checkRowCount(body.lines.length);
  const whole = withClaims(named, columns, body.lines, options.columns);
  // A row that only carries on merged cells is the lower part of the row above.
  const own = body.lines.filter((line) =>
    cellsAt(line, placesOf(whole)).some(({ row }) => row === line.index),
  );
  const wanted = filterLines(whole, own, options);
  const { header, lines, notes } = settleMarked(whole, wanted.lines, options, wanted.places);
  refuseMissingValues(lines.flatMap((line) => cellsAt(line, placesOf(header))));

  const table: Table<Key> = { rows: [], problems: [], notes };
  const reformatted = new Set<Cell>();
  const read = (cell: Cell, { numeric }: Column) => {
    if (cell.stored && !numeric) reformatted.add(cell);
    return (numeric && cell.stored) || cell.text;
  };
  for (const line of lines) {
    const [row, problem] = [line.index + 1, problemOf(line, header)];
    if (problem) table.problems.push({ row, problem });
    else {
      const cells = mapValues(header.places, (found, key) =>
        unique(cellsAt(line, found).map((cell) => read(cell, columns[key]))),
      );
      table.rows.push({ row, cells });
    }
  }

  const { grid, start, titles } = header;
  const isPastHeader = (_: unknown, at: number) => !grid.sheet && at >= titles.length;
  const kept = new Set(own);
  const strays = body.lines
    .filter((line) => !kept.has(line))
    .flatMap(({ cells }) => cells.filter(isPastHeader));
  const outside = filled([...grid.rows.slice(0, start).flat(), ...body.remarks, ...strays]);
  const spare = sparePlaces(whole, body.lines).filter((at) => !wanted.places.includes(at));
  notes.push(
    ...wanted.notes,
    ...notesOnSpare(whole, lines, spare),
    ...listNote("Taken for titles or remarks, and not used", outside.map(describeCell)),
    ...notesOnSheets(grids, grid),
    ...listNote(
      "Numbers read as the sheet shows them",
      [...reformatted].map((cell) => `${describeCell(cell)} (stored as ${cell.stored})`),
    ),
  );
  return checked(table, columns);
}
