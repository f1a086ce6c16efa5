import { linearFromHex, linearFromSrgb } from "../../lib/colors.ts";
import { invalid } from "../../lib/errors.ts";
import type { Vec3 } from "../../lib/geometry/types.ts";
import { first } from "../../lib/lists.ts";
import { fold } from "../../lib/names.ts";
import { type Problem, tryRow } from "../../lib/tables/problems.ts";
import type { TableRow } from "../../lib/tables/table.ts";
import { FINISH_NAMES, type Finish } from "../../scene/paints.ts";

/** Reads a colour list. A cell that could mean two colours is refused. */

export const COLOR_COLUMNS = {
  name: {
    headers: ["name", "colour name", "color name", "paint name", "paint", "colourway", "colorway"],
    required: true,
  },
  color: {
    headers: [
      "hex",
      "colour",
      "color",
      "hex code",
      "hex colour",
      "hex color",
      "hex value",
      "srgb",
      "srgb hex",
      "rgb hex",
    ],
  },
  red: { headers: ["r", "red"], numeric: true },
  green: { headers: ["g", "green"], numeric: true },
  blue: { headers: ["b", "blue"], numeric: true },
  finish: { headers: ["finish", "paint finish", "paint type", "effect"] },
};
type ColorRow = TableRow<keyof typeof COLOR_COLUMNS>;

export const RGB_SCALES = ["srgb_255", "srgb_1", "linear"] as const;
type Scale = (typeof RGB_SCALES)[number];

export interface Colorway {
  row: number;
  name: string;
  color: Vec3;
  finish?: Finish;
}

const OTHER_SPELLINGS: Record<string, Finish> = {
  glossy: "gloss",
  solid: "gloss",
  matt: "matte",
  pearlescent: "pearl",
};

function finishOf(text?: string): Finish | undefined {
  if (text === undefined) return undefined;
  const finish = FINISH_NAMES.find((name) => name === fold(text)) ?? OTHER_SPELLINGS[fold(text)];
  if (typeof finish !== "string")
    throw invalid(`The finish '${text}' is none of ${FINISH_NAMES.join(", ")}.`);
  return finish;
}

function hexColor(text: string): Vec3 {
  const color = linearFromHex(text);
  if (color) return color;
  const isNumber = /^\d[\d.,]*(e[+-]?\d+)?$/i.test(text);
  throw invalid(
    isNumber
      ? `'${text}' looks like a hex code that Excel has turned into a number. Retype it with # in front.`
      : `'${text}' is no hex colour of six digits, such as #FF8000.`,
  );
}

const channelsOf = ({ cells }: ColorRow) => [...cells.red, ...cells.green, ...cells.blue];

function numberOf(text: string): number {
  const plain = fold(text).replace(",", ".");
  return /^\d*\.?\d+(e[+-]?\d+)?$/.test(plain) ? Number(plain) : Number.NaN;
}

/** Only a value above 1 tells the scale. Fractions may be sRGB or linear. */
function refuseUnclearScale(rows: ColorRow[]): void {
  const values = rows.flatMap(channelsOf).map(numberOf);
  if (values.length === 0 || values.some((value) => value > 1)) return;
  throw invalid(
    "No R, G or B value is above 1, so they could be sRGB from 0 to 255, sRGB from 0 to 1, or linear. Ask the user, and give rgb_scale.",
    { options: RGB_SCALES },
  );
}

function rgbColor(texts: string[], given: Scale | undefined): Vec3 {
  const values = texts.map(numberOf) as Vec3;
  if (texts.length < 3) throw invalid("It needs all of R, G and B.");
  if (!given && Math.max(...values) === 1)
    throw invalid(
      `R, G and B are ${texts.join("; ")}, which is nearly black on the scale of the other rows. If that is meant, give rgb_scale.`,
    );
  const isByte = (given ?? "srgb_255") === "srgb_255";
  if (!values.every((value) => (isByte ? Number.isInteger(value) && value <= 255 : value <= 1)))
    throw invalid(
      `R, G and B are ${texts.join("; ")}, and must be ${isByte ? "whole numbers from 0 to 255" : "numbers from 0 to 1"} in this table.`,
    );
  return given === "linear"
    ? values
    : linearFromSrgb(values.map((value) => (isByte ? value / 255 : value)) as Vec3);
}

function colorOf(row: ColorRow, scale: Scale | undefined): Vec3 {
  const [[hex], channels] = [row.cells.color, channelsOf(row)];
  const rgb = channels.length > 0 ? rgbColor(channels, scale) : undefined;
  const color = hex === undefined ? rgb : hexColor(hex);
  if (!color) throw invalid("It has no colour. A table needs a column hex, or the columns R, G and B.");
  if (rgb?.some((part, at) => Math.abs(part - (color[at] ?? 0)) > 0.01))
    throw invalid(`Its hex code ${hex} and its R, G and B are different colours.`);
  return color;
}

/** Adds the rows that it cannot read to `problems`. */
export function colorwaysIn(rows: ColorRow[], scale: Scale | undefined, problems: Problem[]): Colorway[] {
  if (!scale) refuseUnclearScale(rows);
  return rows.flatMap(
    (each) =>
      tryRow(each.row, problems, () => ({
        row: each.row,
        name: first(each.cells.name),
        color: colorOf(each, scale),
        finish: finishOf(each.cells.finish[0]),
      })) ?? [],
  );
}
