import { extname } from "node:path";
import * as z from "zod";
import { readInput } from "../config/folders.ts";
import type { Settings } from "../config/settings.ts";
import { invalid, type Json } from "../lib/errors.ts";
import { mapValues } from "../lib/lists.ts";
import { givenFilters } from "../lib/tables/filter.ts";
import { type Grid, gridsOfText, gridsOfTextFile, MAX_TEXT_BYTES } from "../lib/tables/grid.ts";
import type { Columns } from "../lib/tables/header.ts";
import { checked, type Table, type TableOptions, tableIn } from "../lib/tables/table.ts";
import { name } from "./inputs.ts";

/** The inputs by which a tool takes a table: as a list, as pasted text or as a file. */

export const TABLE_EXTENSIONS = [".csv", ".tsv", ".txt", ".xlsx"];
/** It may be empty, to keep the rows whose cell is. */
const cellValue = z.union([z.string().max(1000), z.number()]);
const NOT_A_VALUE = 'must be a value or a list of values, with "" for an empty cell';
const rowFilter = z
  .record(name, z.union([cellValue, z.array(cellValue).min(1).max(100)], NOT_A_VALUE))
  .optional();
const useOrSkip = z.enum(["use", "skip"]).optional();

export const tableInputs = {
  table_text: z
    .string()
    .min(1)
    .max(MAX_TEXT_BYTES)
    .optional()
    .describe("The table as pasted text, with its header"),
  table_path: name.optional().describe("The table as a CSV, TSV or xlsx file in the input folder"),
  sheet: name.optional().describe("Where several sheets hold a table"),
  only_rows: rowFilter.describe('Keeps the rows with these values, such as {"Status":"retake"}'),
  except_rows: rowFilter,
  hidden_cells: useOrSkip.describe("Where a workbook has hidden or filtered rows or columns"),
  struck_rows: useOrSkip.describe("Where it has struck-through rows"),
};

export interface TableSource<Key extends string> extends TableOptions<Key> {
  rows?: Partial<Record<Key, string | string[]>>[];
  table_text?: string;
  table_path?: string;
}

export function hasTable({
  rows,
  table_text,
  table_path,
  ...filters
}: Omit<TableSource<string>, "rows"> & { rows?: object[] }): boolean {
  return (rows ?? table_text ?? table_path) !== undefined || givenFilters(filters).length > 0;
}

const LIST_FORMS = ["rows", "shots"];
const FORMS = [...LIST_FORMS, "table_text", "table_path"];

/** A flow's inputs with later ones. A table in another form replaces the earlier, and a list its options too. */
export function withLaterInputs(earlier: Json, later: Json): Json {
  const isGiven = (key: string) => key in later;
  const options = LIST_FORMS.some(isGiven) ? [...Object.keys(tableInputs), "columns"] : [];
  const isOtherForm = FORMS.some(isGiven) && FORMS.some((key) => key in earlier && !isGiven(key));
  const replaced = isOtherForm ? [...FORMS, ...options] : [];
  return {
    ...Object.fromEntries(Object.entries(earlier).filter(([key]) => !replaced.includes(key))),
    ...later,
  };
}

async function gridsOfFile(settings: Settings, path: string): Promise<Grid[]> {
  const bytes = readInput(settings, path, TABLE_EXTENSIONS);
  if (extname(path).toLowerCase() !== ".xlsx") return gridsOfTextFile(bytes, path);
  const { gridsOfWorkbook } = await import("../lib/tables/workbook.ts");
  return gridsOfWorkbook(bytes, path);
}

export async function gridsOf(
  settings: Settings,
  { table_text, table_path }: TableSource<never>,
): Promise<Grid[]> {
  if (table_path && !table_text) return gridsOfFile(settings, table_path);
  if (table_text && !table_path) return gridsOfText(table_text);
  throw invalid("Give the table as either table_text or table_path.");
}

export async function readTable<Key extends string>(
  settings: Settings,
  columns: Columns<Key>,
  source: TableSource<Key>,
): Promise<Table<Key>> {
  const { rows, table_text, table_path } = source;
  if ([rows, table_text, table_path].filter((each) => each !== undefined).length > 1)
    throw invalid("Give the table in one form: as a list, as table_text or as table_path.");
  if (!rows) return tableIn(await gridsOf(settings, source), columns, source);
  const [filter] = givenFilters(source);
  if (filter)
    throw invalid(`${filter} is for table_text or table_path. In a list, leave the other rows out.`);
  const textsOf = (value: string | string[] = []) =>
    [value]
      .flat()
      .map((text) => text.trim())
      .filter(Boolean);
  const numbered = rows.map((row, at) => ({
    row: at + 1,
    cells: mapValues(columns, (_, key) => textsOf(row[key])),
  }));
  return checked({ rows: numbered, problems: [], notes: [] }, columns);
}
