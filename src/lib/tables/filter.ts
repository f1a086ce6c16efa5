import { invalid } from "../errors.ts";
import { count, first, someOf, unique } from "../lists.ts";
import { fold } from "../names.ts";
import { cellsAt, type Line } from "./body.ts";
import { type Cell, filled, shortened } from "./grid.ts";
import { type Header, headerKey } from "./header.ts";
import { refuseMissingValues } from "./problems.ts";

/** Keeps some of a table's rows by the values in its columns. */

/** By header, the values to keep. A row must pass every column. */
export type RowFilter = Record<string, string | number | (string | number)[]>;

/** Stands for an empty cell, in a filter and in messages. */
const EMPTY = "(empty)";

function valueKey(text: string): string {
  return fold(text).replace(/\s+/g, " ") || EMPTY;
}

/** A column's distinct values, each as it is first spelt. */
export function valuesAt(lines: Line[], at: number): string[] {
  const texts = lines.map(({ cells }) => cells[at]?.text ?? EMPTY);
  const spellings = new Map(texts.toReversed().map((text) => [valueKey(text), text]));
  return unique(texts.map(valueKey)).map((key) => shortened(spellings.get(key) ?? key));
}

function placeOf({ titles }: Header<string>, title: string): number {
  const all = filled(titles);
  const exact = all.filter(({ text }) => valueKey(text) === valueKey(title));
  const found = exact.length > 0 ? exact : all.filter(({ text }) => headerKey(text) === headerKey(title));
  if (found.length === 1) return first(found).column;
  const headers = all.map(({ text }) => shortened(text));
  const cause = found.length === 0 ? "no column" : "several columns";
  throw invalid(
    `only_rows: the table has ${cause} called '${title}'. Its columns are ${someOf(headers, 30)}.`,
  );
}

function holds(cell: Cell | undefined, value: string): boolean {
  return [cell?.text ?? "", cell?.stored].some(
    (text) => text !== undefined && valueKey(text) === valueKey(value),
  );
}

/** A stray separator shifts a row's cells, so that none of them can be trusted. */
export function overflows({ cells }: Line, { grid, titles }: Header<string>): boolean {
  return !grid.sheet && cells.slice(titles.length).some(Boolean);
}

/** Also gives the places of the columns that it looked at. */
export function filterLines(
  header: Header<string>,
  lines: Line[],
  filter: RowFilter = {},
): { lines: Line[]; places: number[]; notes: string[] } {
  const tests = Object.entries(filter).map(([title, values]) => ({
    title,
    at: placeOf(header, title),
    values: [values].flat().map(String),
  }));
  const places = tests.map(({ at }) => at);
  if (tests.length === 0) return { lines, places, notes: [] };
  refuseMissingValues(lines.flatMap((line) => cellsAt(line, places)));
  for (const { title, at, values } of tests) {
    const missing = values.find((value) => !lines.some(({ cells }) => holds(cells[at], value)));
    if (missing !== undefined)
      throw invalid(
        `only_rows: no row has the ${title} '${missing}'. Its values are ${someOf(valuesAt(lines, at), 20)}.`,
      );
  }
  const passes = (line: Line) =>
    overflows(line, header) ||
    tests.every(({ at, values }) => values.some((value) => holds(line.cells[at], value)));
  const [kept, others] = [lines.filter(passes), lines.filter((line) => !passes(line))];
  if (kept.length === 0)
    throw invalid("only_rows: each value is in the table, but no row has them together.");
  const theirValues = tests.map(({ title, at }) => `${title}: ${someOf(valuesAt(others, at), 5)}`);
  const note = `only_rows left out ${count(others.length, "row")} of ${lines.length} (${theirValues.join("; ")}).`;
  return { lines: kept, places, notes: others.length > 0 ? [note] : [] };
}
