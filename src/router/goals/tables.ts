import { readdirSync, statSync } from "node:fs";
import { inputFile } from "../../config/folders.ts";
import type { Settings } from "../../config/settings.ts";
import { unique, unlessEmpty } from "../../lib/lists.ts";
import { fold } from "../../lib/names.ts";
import { contentsOf } from "../../lib/tables/contents.ts";
import { shortened } from "../../lib/tables/grid.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { gridsOf, TABLE_EXTENSIONS } from "../../tool/tables.ts";
import type { Context } from "../../tool/tool.ts";

/** Previews of the table files that a goal names. */

export interface TablePreview {
  table_path: string;
  total?: number;
  not_listed?: number;
  columns?: string[];
  rows?: string[][];
  notes?: string[];
}

const MAX_TABLES = 3;
/** A larger file would hold up the brief. */
const MAX_BYTES = 256 * 1024;
const MAX_PATH_LENGTH = 200;
const EXTENSION = new RegExp(
  `\\.(${TABLE_EXTENSIONS.map((each) => each.slice(1)).join("|")})(?![a-z\\d])`,
  "gi",
);
/** A name may hold spaces, and some scripts put none before it. */
const PATH_START = /(?<![\w./\\-])\S/g;

function pathsIn(goal: string, settings: Settings): string[] {
  const ends = [...goal.matchAll(EXTENSION)].map((found) => found.index + found[0].length);
  if (ends.length === 0) return [];
  const spellings = new Map(readdirSync(settings.VRED_ALLOWED_INPUT_DIR).map((name) => [fold(name), name]));
  const starts = [...goal.matchAll(PATH_START)].map(({ index }) => index);
  const longestPathTo = (end: number) =>
    starts
      .filter((start) => start < end && end - start <= MAX_PATH_LENGTH)
      .map((start) => goal.slice(start, end))
      .flatMap((typed) => [typed, spellings.get(fold(typed)) ?? []].flat())
      .find((path) => Buffer.byteLength(path) < 256 && inputFile(settings, path));
  return unique(ends.slice(0, 2 * MAX_TABLES).flatMap((end) => longestPathTo(end) ?? [])).slice(
    0,
    MAX_TABLES,
  );
}

async function previewOf(table_path: string, settings: Settings, maxTokens: number): Promise<TablePreview> {
  if (statSync(inputFile(settings, table_path) ?? "").size > MAX_BYTES)
    return { table_path, notes: ["It is too large to preview. read_table shows it."] };
  const { columns, rows, notes } = contentsOf(await gridsOf(settings, { table_path }));
  const shown: string[][] = [];
  const preview = {
    table_path,
    total: rows.length,
    columns: columns.map(shortened),
    rows: shown,
    not_listed: rows.length,
    notes: unlessEmpty(notes),
  };
  for (const { cells } of rows) {
    shown.push(cells.map(shortened));
    if (nameTokens(preview) <= maxTokens) continue;
    shown.pop();
    break;
  }
  return { ...preview, not_listed: rows.length - shown.length || undefined };
}

/** `total` counts all of a table's rows, and `rows` has the first that fit. */
export async function tablesNamedIn(
  goal: string,
  { settings }: Pick<Context, "settings">,
  maxTokens: number,
): Promise<TablePreview[] | undefined> {
  try {
    const paths = pathsIn(goal, settings);
    // The list's own brackets and commas take a token or two for each table.
    const share = maxTokens / paths.length - 2;
    // The tool that reads a bad file says what is wrong with it.
    const previews = await Promise.all(
      paths.map((path) => previewOf(path, settings, share).catch(() => undefined)),
    );
    return unlessEmpty(
      previews.filter((each): each is TablePreview => each !== undefined && nameTokens(each) <= share),
    );
  } catch {
    // The input folder is missing or cannot be read.
    return undefined;
  }
}

/** A table's cells speak of the scene's names as the goal does, often by a part number alone. */
export function withCells(goal: string, tables: TablePreview[] = []): string {
  return [goal, ...tables.flatMap(({ rows = [] }) => rows.flat())].join(" ");
}
