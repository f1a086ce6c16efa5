import { invalid, ToolError } from "../errors.ts";
import { first, mapValues } from "../lists.ts";
import { fold, notFound } from "../names.ts";
import { type Cell, type Cells, filled, type Grid } from "./grid.ts";
import { refuseMissingValues } from "./problems.ts";

/** Finds a table's header among sheets and titles, and the places of the caller's columns in it. */

export const MAX_ROWS_ABOVE_HEADER = 50;

export interface Column {
  /** The headers that it is known by. */
  headers: string[];
  required?: boolean;
  /** A row may have several cells for it. */
  many?: boolean;
  /** Its numbers are quantities, read in full. Otherwise they are names, read as the sheet shows them. */
  numeric?: boolean;
  /** Whether a column with another header, or with none, is one of its own too. */
  claims?(header: string, cells: string[]): boolean;
}
export type Columns<Key extends string> = Record<Key, Column>;
export type OwnHeaders<Key extends string> = Partial<Record<Key, string | string[]>>;

export interface Header<Key extends string> {
  grid: Grid;
  /** Its first row, and the first below it. Merged cells can make it several rows high. */
  start: number;
  end: number;
  /** The lowest cell of each column. */
  titles: Cells;
  places: Record<Key, number[]>;
}

/** "Variant Set(s)", "variant_sets" and "VariantSet" are one header. */
export function headerKey(text = ""): string {
  return fold(text)
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/s$/, "");
}

function headerAt<Key extends string>(grid: Grid, start: number, known: Record<Key, string[]>): Header<Key> {
  const top = grid.rows[start] ?? [];
  const keys = top.map((cell) => headerKey(cell?.text));
  const places = mapValues(known, (headers) =>
    keys.flatMap((key, at) => (key && headers.includes(key) ? at : [])),
  );
  const used = Object.values<number[]>(places).flat();
  let end = start + 1;
  while (used.some((at) => grid.rows[end]?.[at] === top[at])) end++;
  const lowest = grid.rows[end - 1] ?? [];
  return { grid, start, end, places, titles: top.map((cell, at) => lowest[at] ?? cell) };
}

/** Those that name the most columns come first. A title above the table names fewer. */
function bestFirst<Key extends string>(headers: Header<Key>[]): Header<Key>[] {
  const score = ({ places }: Header<Key>) =>
    Object.values<number[]>(places).filter(({ length }) => length > 0).length;
  return headers.toSorted((a, b) => score(b) - score(a));
}

function headerOf<Key extends string>(grid: Grid, columns: Columns<Key>): Header<Key> | undefined {
  const known = mapValues(columns, ({ headers }) => headers.map((header) => headerKey(header)));
  const candidates = grid.rows.slice(0, MAX_ROWS_ABOVE_HEADER + 1).map((_, at) => headerAt(grid, at, known));
  const keys = Object.keys(columns) as Key[];
  const isComplete = ({ places }: Header<Key>) =>
    keys.every((key) => !columns[key].required || places[key].length > 0);
  // Where no column is required, a title or a row of data must still not pass for the header.
  const namesAColumn = ({ places, titles }: Header<Key>) =>
    keys.some((key) => places[key].length > 0) ||
    keys.some((key) => filled(titles).some(({ text }) => columns[key].claims?.(text, [])));
  return bestFirst(candidates.filter(isComplete).filter(namesAColumn))[0];
}

function noHeader(grids: Grid[], columns: Columns<string>): ToolError {
  const rows = grids.flatMap((grid) => grid.rows.slice(0, MAX_ROWS_ABOVE_HEADER + 1).map(filled));
  const [widest = []] = rows.sort((a, b) => b.length - a.length);
  refuseMissingValues(widest);
  if (widest.length === 0) return invalid("The table is empty.");
  const required = Object.entries(columns).filter(([, column]) => column.required);
  const wanted = (required.length > 0 ? required : Object.entries(columns))
    .map(([key, { headers }]) => `${key} (${headers.slice(0, 4).join(", ")})`)
    .join(required.length > 0 ? " and " : " or ");
  const found = widest.slice(0, 20).map(({ text }) => text.slice(0, 100));
  return invalid(`No header row has a column for ${wanted}. Add one, or give its headers in columns.`, {
    found,
  });
}

export function gridsOnSheet(all: Grid[], sheet?: string): Grid[] {
  const grids = all.filter((grid) => !sheet || fold(grid.sheet?.name ?? sheet) === fold(sheet));
  if (sheet && grids.length === 0)
    throw notFound(
      "sheet",
      sheet,
      all.flatMap((grid) => grid.sheet?.name ?? []),
    );
  return grids;
}

export function refuseBadQuote({ badQuote }: Grid): void {
  if (badQuote) throw invalid(`Row ${badQuote} has a quotation mark without its partner.`);
}

function onOneSheet<Key extends string>(grids: Grid[], columns: Columns<Key>): Header<Key> {
  const found = grids.flatMap((grid) => headerOf(grid, columns) ?? []);
  if (found.length === 0) throw noHeader(grids, columns);
  const visible = found.filter(({ grid }) => !grid.sheet?.hidden);
  const headers = visible.length > 0 ? visible : found;
  const candidates = headers.flatMap(({ grid }) => grid.sheet?.name ?? []);
  if (candidates.length > 1)
    throw new ToolError("AMBIGUOUS_NAME", "Several sheets hold such a table. Give one as sheet.", {
      candidates,
    });
  return first(bestFirst(headers));
}

/** The user's headers take the place of the usual ones, and must all be there. */
function withOwnHeaders<Key extends string>(columns: Columns<Key>, own: OwnHeaders<Key>): Columns<Key> {
  const taken = Object.values<string | string[] | undefined>(own)
    .flat()
    .map((header) => headerKey(header));
  return mapValues(columns, (column, key) =>
    own[key]
      ? { headers: [own[key]].flat() as string[], required: true }
      : { ...column, headers: column.headers.filter((header) => !taken.includes(headerKey(header))) },
  );
}

function checkCount(key: string, cells: Cell[], named: string | string[] | undefined, titles: Cells): void {
  const expected = Array.isArray(named) ? named.length : 1;
  const names = cells.map(({ text }) => `'${text}'`).join(" and ");
  if (cells.length > expected)
    throw invalid(`The columns ${names} could each be ${key}. Name one in columns.${key}, or rename one.`);
  if (named && cells.length < expected)
    throw invalid(`Of columns.${key}, the table has only ${names}.`, {
      found: filled(titles).map(({ text }) => text),
    });
}

export function findHeader<Key extends string>(
  grids: Grid[],
  columns: Columns<Key>,
  { sheet, columns: own = {} }: { sheet?: string; columns?: OwnHeaders<Key> },
): Header<Key> {
  const header = onOneSheet(gridsOnSheet(grids, sheet), withOwnHeaders(columns, own));
  const { grid, start, places, titles } = header;
  refuseBadQuote(grid);
  refuseMissingValues(filled(titles));
  for (const key of Object.keys(places) as Key[])
    checkCount(key, filled(places[key].map((at) => grid.rows[start]?.[at])), own[key], titles);
  return header;
}
