import { invalid, ToolError } from "../errors.ts";
import { unique } from "../lists.ts";
import { truncate } from "../text.ts";

/** A sheet or a text as cells, before any table is looked for in it. */

export const MAX_TEXT_BYTES = 2 * 2 ** 20;
const DELIMITERS = [",", ";", "\t", "|", "，"];

/** A filled cell. All places of a merged range hold the same one, whose `row` and `column` are the first. */
export interface Cell {
  row: number;
  column: number;
  /** As a spreadsheet shows it. */
  text: string;
  /** A number's own digits, where its format shows it otherwise. */
  stored?: string;
  isDate?: boolean;
  /** A formula that no spreadsheet has worked out. */
  lacksValue?: boolean;
  struck?: "wholly" | "partly";
}

export type Cells = (Cell | undefined)[];

export interface Grid {
  /** Empty rows are kept, so that the index gives the number that a spreadsheet shows. */
  rows: Cells[];
  /** Absent for text. */
  sheet?: { name: string; hidden: boolean; hiddenRows: Set<number>; hiddenColumns: Set<number> };
  /** The number of a row whose quotes do not pair up. */
  badQuote?: number;
}

export function columnLetters(column: number): string {
  const letter = String.fromCharCode(65 + (column % 26));
  return column < 26 ? letter : columnLetters(Math.floor(column / 26) - 1) + letter;
}

export function addressOf({ row, column }: Cell): string {
  return `${columnLetters(column)}${row + 1}`;
}

export function shortened(text: string): string {
  return truncate(text, 60);
}

/** Such as `B3 'Approved'`. */
export function describeCell(cell: Cell): string {
  return `${addressOf(cell)} '${shortened(cell.text)}'`;
}

/** Each filled cell once, however far it is merged. */
export function filled(cells: Cells): Cell[] {
  return unique(cells).filter((cell) => cell !== undefined);
}

function cellsOf(texts: string[], row: number): Cells {
  return texts.map((text, column) => (text.trim() ? { row, column, text: text.trim() } : undefined));
}

/** One grid for each delimiter. Only the header can tell which is right: cells hold commas too. */
export async function gridsOfText(text: string): Promise<Grid[]> {
  const { default: papa } = await import("papaparse");
  // A table pasted from a chat may come in a code fence, and Excel's own CSV may name its separator.
  const lines = text.replace(/\r\n?/g, "\n").replace(/^(```\w*|sep=.)$/gm, "");
  return DELIMITERS.map((delimiter) => {
    const { data, errors } = papa.parse<string[]>(lines, { delimiter, newline: "\n" });
    return { rows: data.map(cellsOf), badQuote: errors[0] && (errors[0].row ?? 0) + 1 };
  });
}

export function gridsOfTextFile(bytes: Buffer, path: string): Promise<Grid[]> {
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
