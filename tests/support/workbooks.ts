import { type Cell, type CellValue, type WriteSheet, writeXlsx } from "hucre";
import { parseCellRef } from "hucre/xlsx";

export interface SheetSpec extends Pick<WriteSheet, "hidden"> {
  name?: string;
  rows: CellValue[][];
  /** Such as `A2:A4`. */
  merges?: string[];
  /** Counted from 1, as Excel does. */
  hiddenRows?: number[];
  hiddenColumns?: number[];
  /** Formats, formulas and styles, by address. */
  cells?: Record<string, Partial<Cell>>;
}

export const STRUCK = { style: { font: { strikethrough: true } } };

function sheetOf(
  { rows, merges = [], hiddenRows = [], hiddenColumns = [], cells = {}, ...rest }: SheetSpec,
  at: number,
): WriteSheet {
  return {
    name: `Sheet${at + 1}`,
    ...rest,
    rows,
    merges: merges.map((range) => {
      const [start, end] = range.split(":").map((address) => parseCellRef(address));
      return { startRow: start!.row, startCol: start!.col, endRow: end!.row, endCol: end!.col };
    }),
    rowDefs: new Map(hiddenRows.map((row) => [row - 1, { hidden: true }])),
    columns:
      hiddenColumns.length > 0
        ? rows[0]!.map((_, column) => ({ width: 10, hidden: hiddenColumns.includes(column + 1) }))
        : undefined,
    cells: new Map(
      Object.entries(cells).map(([address, cell]) => {
        const { row, col } = parseCellRef(address);
        return [`${row},${col}`, { value: rows[row]?.[col] ?? null, ...cell }];
      }),
    ),
  };
}

export async function workbook(...sheets: SheetSpec[]) {
  return Buffer.from(await writeXlsx({ sheets: sheets.map(sheetOf) }));
}
