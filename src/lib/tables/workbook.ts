import { strFromU8, unzipSync } from "fflate";
import { type CellValue, formatValue, readXlsx, type Sheet, type Cell as SheetCell } from "hucre";
import { invalid, messageOf, ToolError } from "../errors.ts";
import type { Cell, Grid } from "./grid.ts";

/** Turns an xlsx file into grids of cells, as a person sees them in Excel. Import it lazily: the reader is large. */

const MAX_UNPACKED_BYTES = 32 * 2 ** 20;
const MAX_CELLS = 5_000_000;

function tooLarge(path: string, cause: string): ToolError {
  return new ToolError(
    "LIMIT_EXCEEDED",
    `${path} is too large: ${cause}. Copy the table to a workbook of its own.`,
  );
}

/** The reader fills in every cell up to a sheet's last row and column, so both are checked first. */
function checkSize(bytes: Buffer, path: string): void {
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

function struckOf({ style, richText }: Partial<SheetCell>): Cell["struck"] {
  const runs = richText?.filter(({ text }) => text.trim()).map(({ font }) => font ?? style?.font) ?? [
    style?.font,
  ];
  if (!runs.some((font) => font?.strikethrough)) return undefined;
  return runs.every((font) => font?.strikethrough) ? "wholly" : "partly";
}

function contentOf(value: CellValue, details: Partial<SheetCell>): Omit<Cell, "row" | "column"> {
  if (value === null)
    return details.formula === undefined ? { text: "" } : { text: `=${details.formula}`, lacksValue: true };
  if (value instanceof Date) return { text: value.toJSON()?.slice(0, 10) ?? "a date", isDate: true };
  if (typeof value === "boolean") return { text: String(value).toUpperCase() };
  if (typeof value !== "number") return { text: value.trim() };
  // Excel keeps 15 digits, so a sum's binary residue is no part of the number.
  const stored = String(Number(value.toPrecision(15)));
  const pattern = details.style?.numFmt;
  const text = (pattern && !/^(General|@)$/i.test(pattern) && formatValue(value, pattern).trim()) || stored;
  return text === stored ? { text } : { text, stored };
}

function fillMerged({ rows }: Grid, { merges = [] }: Sheet, path: string): void {
  let room = MAX_CELLS;
  for (const { startRow, startCol, endRow, endCol } of merges) {
    const cell = rows[startRow]?.[startCol];
    for (const cells of rows.slice(startRow, endRow + 1)) {
      room -= Math.abs(endCol - startCol) + 1;
      if (room < 0) throw tooLarge(path, `its merged ranges cover over ${MAX_CELLS} cells`);
      cells.fill(cell, startCol, endCol + 1);
    }
  }
}

function gridOf(sheet: Sheet, path: string): Grid {
  const rows = sheet.rows.map((values, row) =>
    values.map((value, column) => {
      const details = sheet.cells?.get(`${row},${column}`) ?? {};
      const content = contentOf(value, details);
      return content.text ? { row, column, ...content, struck: struckOf(details) } : undefined;
    }),
  );
  const hiddenOf = (entries: Iterable<[number, { hidden?: boolean }]> = []) =>
    new Set([...entries].flatMap(([at, { hidden }]) => (hidden ? at : [])));
  const grid = {
    rows,
    sheet: {
      name: sheet.name,
      hidden: Boolean(sheet.hidden || sheet.veryHidden),
      hiddenRows: hiddenOf(sheet.rowDefs),
      hiddenColumns: hiddenOf(sheet.columns?.entries()),
    },
  };
  fillMerged(grid, sheet, path);
  return grid;
}

export async function gridsOfWorkbook(bytes: Buffer, path: string): Promise<Grid[]> {
  try {
    checkSize(bytes, path);
    const { sheets } = await readXlsx(bytes, { readStyles: true });
    return sheets.map((sheet) => gridOf(sheet, path));
  } catch (error) {
    if (error instanceof ToolError) throw error;
    const remedy = "Save it from Excel as .xlsx, without a password.";
    throw invalid(`${path} cannot be read as a workbook (${messageOf(error).slice(0, 100)}). ${remedy}`);
  }
}
