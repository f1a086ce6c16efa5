import { readFileSync } from "node:fs";
import { writeXlsx } from "hucre";
import { writeWhole } from "../../lib/storage/disk.ts";
import type { Figure } from "./deck/layout.ts";

const PICTURE_WIDTH = 320;
const POINTS_PER_PIXEL = 0.75;
const PIXELS_PER_LETTER = 7;

export interface Column<F> {
  header: string;
  /** In letters. */
  width: number;
  /** A string is stored as text, so it never becomes a formula. */
  value(figure: F): string | number | undefined;
}

/** A table with a row for each figure, whose picture is in the last column. */
export async function writeWorkbook<F extends Figure>(
  file: string,
  name: string,
  columns: Column<F>[],
  figures: F[],
): Promise<void> {
  const style = { alignment: { vertical: "top", horizontal: "left", wrapText: true } } as const;
  const heightOf = ({ aspect }: F) => Math.round(PICTURE_WIDTH / aspect);
  const all = [
    ...columns,
    { header: "Picture", width: PICTURE_WIDTH / PIXELS_PER_LETTER, value: () => undefined },
  ];
  const sheet = {
    name,
    columns: all.map(({ width }) => ({ width, style })),
    rows: [
      all.map(({ header }) => header),
      ...figures.map((figure) => all.map(({ value }) => value(figure) ?? null)),
    ],
    cells: new Map(
      all.map(({ header }, at) => [`0,${at}`, { value: header, style: { font: { bold: true } } }]),
    ),
    rowDefs: new Map(figures.map((figure, at) => [at + 1, { height: heightOf(figure) * POINTS_PER_PIXEL }])),
    freezePane: { rows: 1 },
    pageSetup: { orientation: "landscape" as const, fitToPage: true, fitToWidth: 1, fitToHeight: 0 },
    images: figures.map((figure, at) => ({
      data: readFileSync(figure.copies.small),
      type: "jpeg" as const,
      anchor: { from: { row: at + 1, col: columns.length }, to: { row: at + 2, col: all.length } },
      width: PICTURE_WIDTH,
      height: heightOf(figure),
      altText: figure.title,
    })),
  };
  writeWhole(file, Buffer.from(await writeXlsx({ sheets: [sheet] })));
}
