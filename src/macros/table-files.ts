import { extname } from "node:path";
import { invalid, messageOf, ToolError } from "../core/errors.ts";
import { readInput } from "../core/folders.ts";
import type { Settings } from "../core/settings.ts";

/** Turns text and files into grids of cells. `table.ts` finds the table in them. */

export const TABLE_EXTENSIONS = [".csv", ".tsv", ".txt", ".xlsx"];
export const MOST_TEXT_BYTES = 2 * 2 ** 20;
const MOST_UNPACKED_BYTES = 32 * 2 ** 20;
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
  const lines = text.replace(/\r\n?/g, "\n");
  return DELIMITERS.map((delimiter) => {
    const { data, errors } = papa.parse<string[]>(lines, { delimiter, newline: "\n" });
    return { rows: data, badQuote: errors[0] && (errors[0].row ?? 0) + 1 };
  });
}

async function gridsOfWorkbook(bytes: Buffer, path: string): Promise<Grid[]> {
  const [{ unzipSync }, { default: readWorkbook }] = await Promise.all([
    import("fflate"),
    import("read-excel-file/node"),
  ]);
  let unpacked = 0;
  try {
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (name.endsWith(".xml")) unpacked += originalSize;
        return false;
      },
    });
    if (unpacked <= MOST_UNPACKED_BYTES)
      return (await readWorkbook(bytes)).map(({ sheet, data }) => ({ sheet, rows: data }));
  } catch (error) {
    const remedy = "Save it from Excel as .xlsx, without a password.";
    throw invalid(`${path} cannot be read as a workbook (${messageOf(error).slice(0, 100)}). ${remedy}`);
  }
  const message = `${path} holds more than ${MOST_UNPACKED_BYTES / 2 ** 20} MiB of cells. Save the table's sheet alone.`;
  throw new ToolError("LIMIT_EXCEEDED", message);
}

export async function gridsOfFile(settings: Settings, path: string): Promise<Grid[]> {
  const bytes = readInput(settings, path, TABLE_EXTENSIONS);
  if (extname(path).toLowerCase() === ".xlsx") return gridsOfWorkbook(bytes, path);
  if (bytes.length > MOST_TEXT_BYTES)
    throw new ToolError("LIMIT_EXCEEDED", `${path} is larger than ${MOST_TEXT_BYTES / 2 ** 20} MiB.`);
  const text = new TextDecoder().decode(bytes);
  const fault = text.search(/[\ufffd\0]/);
  if (fault >= 0) {
    const line = text.slice(0, fault).split("\n").length;
    throw invalid(`${path} is not UTF-8 text (line ${line}). Save it as "CSV UTF-8" or as .xlsx.`);
  }
  return gridsOfText(text);
}
