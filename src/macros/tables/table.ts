import * as z from "zod";
import type { Settings } from "../../config/settings.ts";
import { invalid, type Json, ToolError } from "../../lib/errors.ts";
import { count, first, someOf, unique } from "../../lib/lists.ts";
import { fold, notFound } from "../../lib/names.ts";
import { name } from "../../tool/inputs.ts";
import { type Grid, gridsOfFile, gridsOfText, MAX_TEXT_BYTES } from "./workbook.ts";

/** Reads a user's table, whether it comes as rows, as pasted text or as a file. */

export const MAX_ROWS = 5000;
const MAX_ROWS_ABOVE_HEADER = 50;
const PROBLEMS_SHOWN = 25;

export const tableInputs = {
  table_text: z.string().max(MAX_TEXT_BYTES).optional().describe("The table as pasted text, with its header"),
  table_path: name.optional().describe("The table as a CSV, TSV or xlsx file in the input folder"),
  sheet: name.optional().describe("Where several sheets hold a table"),
};

export interface Column {
  /** The headers that it is known by. */
  headers: string[];
  required?: boolean;
}
type Columns<Key extends string> = Record<Key, Column>;

export interface TableSource<Key extends string> extends z.output<z.ZodObject<typeof tableInputs>> {
  rows?: Partial<Record<Key, string | string[]>>[];
  /** The user's own headers. */
  columns?: Partial<Record<Key, string | string[]>>;
}

export interface TableRow<Key extends string> {
  /** As the user sees it. */
  row: number;
  /** A field's cells that are not empty. There are several if the user named several columns for it. */
  cells: Record<Key, string[]>;
  /** Its cell in each of the table's `spare` columns. */
  spare: string[];
}

export interface Problem extends Json {
  row: number;
  problem: string;
}

export interface Table<Key extends string> {
  rows: TableRow<Key>[];
  /** Of rows that could not be read, and are not among `rows`. */
  problems: Problem[];
  /** The headers of the columns that are no field's. */
  spare: string[];
}

export function notesOnUnused(headers: string[]): string[] {
  return headers.length > 0
    ? [`Columns not used: ${someOf(headers, 10)}. Name them in columns if they count.`]
    : [];
}

function textOf(cell: unknown): string {
  return String(cell ?? "").trim();
}

/** "Variant Set(s)", "variant_sets" and "VariantSet" are one header. */
function headerKey(cell: unknown): string {
  return fold(textOf(cell))
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/s$/, "");
}

function mapValues<Key extends string, A, B>(
  record: Record<Key, A>,
  map: (value: A, key: Key) => B,
): Record<Key, B> {
  const entries = Object.entries<A>(record).map(([key, value]) => [key, map(value, key as Key)]);
  return Object.fromEntries(entries);
}

interface Header<Key extends string> {
  grid: Grid;
  index: number;
  places: Record<Key, number[]>;
  /** How many fields it has a column for. */
  score: number;
}

/** The first of the rows that name the most fields. A title above the table names fewer. */
function headerOf<Key extends string>(grid: Grid, columns: Columns<Key>): Header<Key> | undefined {
  const known = mapValues(columns, ({ headers }) => headers.map(headerKey));
  const candidates = grid.rows.slice(0, MAX_ROWS_ABOVE_HEADER + 1).map((cells, index) => {
    const keys = cells.map(headerKey);
    const places = mapValues(known, (headers) =>
      keys.flatMap((key, at) => (key && headers.includes(key) ? at : [])),
    );
    return {
      grid,
      index,
      places,
      score: Object.values<number[]>(places).filter(({ length }) => length > 0).length,
    };
  });
  const isComplete = ({ places }: Header<Key>) =>
    (Object.keys(columns) as Key[]).every((key) => !columns[key].required || places[key].length > 0);
  return candidates.filter(isComplete).sort((a, b) => b.score - a.score)[0];
}

function noHeader(grids: Grid[], columns: Columns<string>): ToolError {
  const filled = grids.flatMap(({ rows }) =>
    rows.slice(0, 10).map((cells) => cells.map(textOf).filter(Boolean)),
  );
  const [widest = []] = filled.sort((a, b) => b.length - a.length);
  if (widest.length === 0) return invalid("The table is empty.");
  const wanted = Object.entries(columns)
    .filter(([, { required }]) => required)
    .map(([key, { headers }]) => `${key} (${headers.slice(0, 4).join(", ")})`);
  const found = widest.slice(0, 20).map((cell) => cell.slice(0, 100));
  return invalid(
    `No header row has a column for ${wanted.join(" and ")}. Add one, or give its headers in columns.`,
    { found },
  );
}

function findHeader<Key extends string>(all: Grid[], columns: Columns<Key>, sheet?: string): Header<Key> {
  const grids = all.filter((grid) => !sheet || fold(grid.sheet ?? sheet) === fold(sheet));
  if (sheet && grids.length === 0)
    throw notFound(
      "sheet",
      sheet,
      all.flatMap((grid) => grid.sheet ?? []),
    );
  const headers = grids.flatMap((grid) => headerOf(grid, columns) ?? []);
  if (headers.length === 0) throw noHeader(grids, columns);
  const candidates = headers.flatMap(({ grid }) => grid.sheet ?? []);
  if (candidates.length > 1)
    throw new ToolError("AMBIGUOUS_NAME", "Several sheets hold such a table. Give one as sheet.", {
      candidates,
    });
  return first(headers.sort((a, b) => b.score - a.score));
}

/** The user's headers take the place of the usual ones, and must all be there. */
function withOwnHeaders<Key extends string>(
  columns: Columns<Key>,
  own: TableSource<Key>["columns"],
): Columns<Key> {
  const claimed = Object.values<string | string[] | undefined>(own ?? {})
    .flat()
    .map(headerKey);
  return mapValues(columns, (column, key) =>
    own?.[key]
      ? { headers: [own[key]].flat() as string[], required: true }
      : { ...column, headers: column.headers.filter((header) => !claimed.includes(headerKey(header))) },
  );
}

function readGrids<Key extends string>(
  grids: Grid[],
  usual: Columns<Key>,
  source: TableSource<Key>,
): Table<Key> {
  const columns = withOwnHeaders(usual, source.columns);
  const { grid, index, places } = findHeader(grids, columns, source.sheet);
  if (grid.badQuote) throw invalid(`Row ${grid.badQuote} has a quotation mark without its partner.`);
  const titles = (grid.rows[index] ?? []).map(textOf);
  for (const [key, found] of Object.entries<number[]>(places)) {
    const named = source.columns?.[key as Key];
    const expected = Array.isArray(named) ? named.length : 1;
    const names = found.map((at) => `'${titles[at]}'`).join(" and ");
    if (found.length > expected)
      throw invalid(`The columns ${names} could each be ${key}. Name one in columns.${key}, or rename one.`);
    if (named && found.length < expected)
      throw invalid(`Of columns.${key}, the table has only ${names}.`, { found: titles });
  }
  const used = Object.values<number[]>(places).flat();
  const spare = titles.flatMap((title, at) => (title && !used.includes(at) ? at : []));

  const table: Table<Key> = { rows: [], problems: [], spare: spare.map((at) => textOf(titles[at])) };
  const isRule = (at: number, cells: unknown[]) => /^:?-{3,}:?$/.test(textOf(cells[at]));
  const isTitle = (at: number, cells: unknown[]) => textOf(cells[at]) === titles[at];
  grid.rows.forEach((cells, at) => {
    const row = at + 1;
    const isFiller = [isRule, isTitle].some((test) => used.every((place) => test(place, cells)));
    if (at <= index || isFiller || used.every((place) => !textOf(cells[place]))) return;
    if (!grid.sheet && cells.slice(titles.length).some(textOf))
      table.problems.push({
        row,
        problem: "It has more cells than the header. Quote a cell that holds the separator.",
      });
    else if (used.some((place) => cells[place] instanceof Date))
      table.problems.push({
        row,
        problem: "Excel has turned a name into a date. Format the cell as text and retype it.",
      });
    else
      table.rows.push({
        row,
        cells: mapValues(places, (found) => filled(found.map((place) => cells[place]))),
        spare: spare.map((place) => textOf(cells[place])),
      });
  });
  return table;
}

function filled(cells: unknown[]): string[] {
  return cells.map(textOf).filter(Boolean);
}

export function hasTable({ rows, table_text, table_path }: TableSource<string>): boolean {
  return (rows ?? table_text ?? table_path) !== undefined;
}

async function readSource<Key extends string>(
  settings: Settings,
  columns: Columns<Key>,
  source: TableSource<Key>,
): Promise<Table<Key>> {
  const { rows, table_text, table_path } = source;
  if ([rows, table_text, table_path].filter((each) => each !== undefined).length > 1)
    throw invalid("Give the table in one form: as a list, as table_text or as table_path.");
  if (!rows) {
    const grids = table_path ? await gridsOfFile(settings, table_path) : await gridsOfText(table_text ?? "");
    return readGrids(grids, columns, source);
  }
  const numbered = rows.map((row, at) => ({
    row: at + 1,
    cells: mapValues(columns, (_, key) => filled([row[key]].flat())),
    spare: [],
  }));
  return { rows: numbered, problems: [], spare: [] };
}

export async function readTable<Key extends string>(
  settings: Settings,
  columns: Columns<Key>,
  source: TableSource<Key>,
): Promise<Table<Key>> {
  const { rows, problems, spare } = await readSource(settings, columns, source);
  const total = rows.length + problems.length;
  if (total === 0) throw invalid("The table has no rows below its header.");
  if (total > MAX_ROWS)
    throw new ToolError("LIMIT_EXCEEDED", `The table has ${total} rows, and at most ${MAX_ROWS} are read.`);
  const whole = rows.filter(({ row, cells }) => {
    const empty = (Object.keys(columns) as Key[]).find(
      (key) => columns[key].required && cells[key].length === 0,
    );
    if (empty) problems.push({ row, problem: `Its ${empty} is empty.` });
    return !empty;
  });
  return { rows: whole, problems, spare };
}

/** Runs a row's look-up. A refusal becomes a problem of that row, so that one reply can list them all. */
export function tryRow<T>(row: number, problems: Problem[], lookUp: () => T): T | undefined {
  try {
    return lookUp();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const { near, candidates } = (error.details ?? {}) as { near?: unknown[]; candidates?: unknown[] };
    problems.push({ row, problem: error.message, near, candidates: candidates?.slice(0, 5) });
    return undefined;
  }
}

export function describeProblems(problems: Problem[]): { rows: number[]; problems: Problem[] } {
  const sorted = problems.toSorted((a, b) => a.row - b.row);
  return { rows: unique(sorted.map(({ row }) => row)), problems: sorted.slice(0, PROBLEMS_SHOWN) };
}

export function refuseRows(problems: Problem[], remedy: string): ToolError {
  const details = describeProblems(problems);
  const rows = someOf(details.rows.map(String), 10);
  return invalid(
    `${count(details.rows.length, "row")} cannot be used: ${rows}. Nothing was changed. ${remedy}`,
    details,
  );
}
