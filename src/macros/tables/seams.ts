import { invalid } from "../../lib/errors.ts";
import type { Columns } from "../../lib/tables/header.ts";
import type { TableRow } from "../../lib/tables/table.ts";
import type { Nominal, SeamSpec } from "../../scene/seams.ts";

/** Reads what each seam should measure from a row of a gap-and-flush table. */

const withUnit = (...headers: string[]) => ({
  headers: headers.flatMap((header) => [header, `${header} mm`]),
  numeric: true,
});
const part = (...labels: string[]) => ({
  headers: labels.flatMap((label) => [
    `part ${label}`,
    `${label} part`,
    `panel ${label}`,
    `node ${label}`,
    label,
  ]),
  required: true,
});

export const SEAM_COLUMNS = {
  name: { headers: ["name", "seam", "seam name", "id", "joint", "section"] },
  first: part("a", "first", "1", "reference", "from"),
  second: part("b", "second", "2", "mating", "to"),
  gap: withUnit("gap", "nominal gap", "gap nominal", "gap nom", "nominal"),
  gap_tolerance: withUnit("gap tolerance", "gap tol", "tolerance gap"),
  flush: withUnit("flush", "flushness", "nominal flush", "flush nominal", "flush nom"),
  flush_tolerance: withUnit("flush tolerance", "flush tol", "tolerance flush"),
  tolerance: withUnit("tolerance", "tol"),
} satisfies Columns<string>;

type Cells = TableRow<keyof typeof SEAM_COLUMNS>["cells"];
export type Defaults = Partial<Record<"gap" | "flush" | "gap_tolerance" | "flush_tolerance", number>>;

/** "4", "−0,5 mm", "±0.5" or "4 +/- 0.5". */
const VALUE = /^([+-]?\d*\.?\d+)?(?:mm)?(?:(?:±|\+\/?-)(\d*\.?\d+)(?:mm)?)?$/;

function numbersIn([cell = ""]: string[]): (number | undefined)[] {
  const found = VALUE.exec(cell.toLowerCase().replace(/\s/g, "").replaceAll(",", ".").replaceAll("−", "-"));
  if (!found) throw invalid(`'${cell}' is not a number of millimetres, such as 4 or 4 ± 0.5.`);
  return found.slice(1).map((text) => (text === undefined ? undefined : Number(text)));
}

function nominalOf(key: "gap" | "flush", cells: Cells, defaults: Defaults): Nominal | undefined {
  const toleranceIn = (texts: string[]) => numbersIn(texts).findLast((each) => each !== undefined);
  const [given = defaults[key], inline] = numbersIn(cells[key]);
  const own = toleranceIn(cells[`${key}_tolerance`]) ?? inline;
  if (inline !== undefined && inline !== own) throw invalid(`The ${key} has two different tolerances.`);
  const tolerance = own ?? toleranceIn(cells.tolerance) ?? defaults[`${key}_tolerance`];
  if (given === undefined && (own ?? defaults[`${key}_tolerance`]) === undefined) return undefined;
  const nominal = given ?? (key === "flush" ? 0 : undefined);
  if (nominal === undefined) throw invalid("The gap has a tolerance but no nominal value. Give gap.");
  if (tolerance === undefined || tolerance < 0)
    throw invalid(`The ${key} needs a tolerance of 0 or more. Give ${key}_tolerance.`);
  return { nominal, tolerance };
}

export function seamSpecOf(cells: Cells, defaults: Defaults): SeamSpec {
  return {
    name: cells.name[0],
    parts: [...cells.first, ...cells.second],
    gap: nominalOf("gap", cells, defaults),
    flush: nominalOf("flush", cells, defaults),
  };
}
