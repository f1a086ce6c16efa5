import { extname } from "node:path";
import { readInput } from "../../config/folders.ts";
import type { Settings } from "../../config/settings.ts";
import { invalid, messageOf, ToolError } from "../../lib/errors.ts";

/** Turns text and files into grids of cells. `table.ts` finds the table in them. */

export const TABLE_EXTENSIONS = [".csv", ".tsv", ".txt", ".xlsx"];
export const MAX_TEXT_BYTES = 2 * 2 ** 20;
const MAX_UNPACKED_BYTES = 32 * 2 ** 20;
const MAX_CELLS = 5_000_000;
const DELIMITERS = [",", ";", "\t", "|"];

export interface Grid {
  /** Empty rows are kept, so that the index gives the number that a spreadsheet shows. */
  rows: unknown[][];
  /** Absent for text. */
  sheet?: string;
  /** The number of a row whose quotes do not pair up. */
  badQuote?: number;
}

/** One grid for each delimiter. Only the header can tell which is right: cells hold commas too. */
export async function gridsOfText(text: string): Promise<Grid[]> {
  const { default: papa } = await import("papaparse");
  // A table pasted from a chat may come in a code fence.
  const lines = text.replace(/\r\n?/g, "\n").replace(/^```\w*$/gm, "");
  return DELIMITERS.map((delimiter) => {
    const { data, errors } = papa.parse<string[]>(lines, { delimiter, newline: "\n" });
    return { rows: data, badQuote: errors[0] && (errors[0].row ?? 0) + 1 };
  });
}

function tooLarge(path: string, cause: string): ToolError {
  return new ToolError(
    "LIMIT_EXCEEDED",
    `${path} is too large: ${cause}. Copy the table to a workbook of its own.`,
  );
}

/** The reader fills in every cell up to a sheet's last row and column, so both are checked first. */
async function checkSize(bytes: Buffer, path: string): Promise<void> {
  const { strFromU8, unzipSync } = await import("fflate");
  let unpacked = 0;
  const sheets = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (name.endsWith(".xml")) unpacked += originalSize;
      if (unpacked > MAX_UNPACKED_BYTES)
        throw tooLarge(path, `it unpacks to over ${MAX_UNPACKED_BYTES / 2 ** 20} MiB`);
      return /worksheets\/[^/]+\.xml$/.test(name);
    },
  });
  for (const sheet of Object.values(sheets)) {
    let [columns, rows] = [0, 0];
    for (const [, letters = "", row] of strFromU8(sheet).matchAll(/ r="([A-Z]{1,3})(\d+)"/g)) {
      columns = Math.max(
        columns,
        [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0),
      );
      rows = Math.max(rows, Number(row));
      if (columns * rows > MAX_CELLS) throw tooLarge(path, `a sheet reaches to cell ${letters}${row}`);
    }
  }
}

async function gridsOfWorkbook(bytes: Buffer, path: string): Promise<Grid[]> {
  const { default: readWorkbook } = await import("read-excel-file/node");
  try {
    await checkSize(bytes, path);
    return (await readWorkbook(bytes)).map(({ sheet, data }) => ({ sheet, rows: data }));
  } catch (error) {
    if (error instanceof ToolError) throw error;
    const remedy = "Save it from Excel as .xlsx, without a password.";
    throw invalid(`${path} cannot be read as a workbook (${messageOf(error).slice(0, 100)}). ${remedy}`);
  }
}

export async function gridsOfFile(settings: Settings, path: string): Promise<Grid[]> {
  const bytes = readInput(settings, path, TABLE_EXTENSIONS);
  if (extname(path).toLowerCase() === ".xlsx") return gridsOfWorkbook(bytes, path);
  if (bytes.length > MAX_TEXT_BYTES)
    throw new ToolError("LIMIT_EXCEEDED", `${path} is larger than ${MAX_TEXT_BYTES / 2 ** 20} MiB.`);
  const text = new TextDecoder().decode(bytes);
  const fault = text.search(/[\ufffd\0]/);
  if (fault >= 0) {
    const line = text.slice(0, fault).split("\n").length;
    throw invalid(`${path} is not UTF-8 text (line ${line}). Save it as "CSV UTF-8" or as .xlsx.`);
  }
  return gridsOfText(text);
}
