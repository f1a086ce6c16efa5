import { mapValues } from "../lists.ts";
import { type Cell, type Cells, columnLetters, filled } from "./grid.ts";
import type { Columns, Header, OwnHeaders } from "./header.ts";

/** Sorts what lies below a header: rows of data from remarks, and the caller's columns from the others. */

/** A row of the grid below the header. */
export interface Line {
  index: number;
  cells: Cells;
}

export function cellsAt({ cells }: Line, places: number[]): Cell[] {
  return filled(places.map((at) => cells[at]));
}

export function placesOf({ places }: Header<string>): number[] {
  return Object.values(places).flat();
}

/** The rows that hold data, and the cells of the headings and remarks among them. */
export function splitBody(
  header: Header<string>,
  columns: Columns<string>,
): { lines: Line[]; remarks: Cell[] } {
  const { grid, start, end, titles, places } = header;
  const named = placesOf(header);
  // Columns that are known by their contents have no places yet.
  const used = named.length > 0 ? named : [...titles.keys()];
  const required = Object.entries(places).filter(([key]) => columns[key]?.required);
  const repeatsHeader = (cells: Cells) =>
    used.every((at) => /^:?-+:?$/.test(cells[at]?.text ?? "") && cells[at]?.text !== "-") ||
    used.every((at) => cells[at]?.text === grid.rows[start]?.[at]?.text);
  const body = grid.rows
    .map((cells, index) => ({ cells, index }))
    .filter(
      ({ cells, index }) =>
        index >= end && cells.some((cell) => cell?.row === index) && !repeatsHeader(cells),
    );

  const lastFull = body.findLast(({ cells }) => filled(cells).length > 1)?.index ?? grid.rows.length;
  const firstGap = grid.rows.findIndex((cells, index) => index > lastFull && !cells.some(Boolean));
  // A lone cell is a heading if it is merged across columns, and a remark if it is a sentence below the table.
  const isRemark = ({ cells, index }: Line) => {
    const [only, ...others] = filled(cells);
    if (!only || others.length > 0) return false;
    if (filled(titles.filter((_, at) => cells[at] === only)).length > 1) return true;
    const isIncomplete =
      required.length === 0 || required.some(([, found]) => found.every((at) => !cells[at]));
    return firstGap >= 0 && index > firstGap && isIncomplete && /\s.*\s|\D:/.test(only.text);
  };
  const remarks = new Set(body.filter(isRemark));
  return {
    lines: body.filter((line) => !remarks.has(line)),
    remarks: [...remarks].flatMap(({ cells }) => filled(cells)),
  };
}

/** The filled columns that are nobody's. Past its header, a text has cells only through a stray separator. */
export function sparePlaces(header: Header<string>, lines: Line[]): number[] {
  const { grid, titles } = header;
  const found = new Set(titles.flatMap((title, at) => (title ? at : [])));
  for (const { cells } of lines)
    for (const [at, cell] of cells.entries()) if (cell && (grid.sheet || at < titles.length)) found.add(at);
  for (const at of placesOf(header)) found.delete(at);
  return [...found].sort((a, b) => a - b);
}

export function withClaims<Key extends string>(
  header: Header<Key>,
  columns: Columns<Key>,
  lines: Line[],
  own: OwnHeaders<Key> = {},
): Header<Key> {
  const spare = sparePlaces(header, lines);
  const textsAt = (at: number) => lines.flatMap(({ cells }) => cells[at]?.text ?? []);
  const places = mapValues(header.places, (found, key) => {
    const claims = own[key] ? undefined : columns[key].claims;
    return [...found, ...spare.filter((at) => claims?.(header.titles[at]?.text ?? "", textsAt(at)))];
  });
  return { ...header, places };
}

export function columnName({ titles }: Header<string>, at: number): string {
  return titles[at]?.text ?? `column ${columnLetters(at)}`;
}
