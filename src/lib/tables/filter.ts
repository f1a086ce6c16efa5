import { invalid } from "../errors.ts";
import { count, first, someOf, unique } from "../lists.ts";
import { fold } from "../names.ts";
import { cellsAt, type Line } from "./body.ts";
import { type Cell, filled, shortened } from "./grid.ts";
import { type Header, headerKey } from "./header.ts";
import { refuseMissingValues } from "./problems.ts";

/** Keeps or leaves out some of a table's rows by the values in its columns. */

/** Values by header. A row matches if it has one of them in every column. */
type RowFilter = Record<string, string | number | (string | number)[]>;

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

function placeOf({ titles }: Header<string>, title: string, input: string): number {
  const all = filled(titles);
  const exact = all.filter(({ text }) => valueKey(text) === valueKey(title));
  const found = exact.length > 0 ? exact : all.filter(({ text }) => headerKey(text) === headerKey(title));
  if (found.length === 1) return first(found).column;
  const headers = all.map(({ text }) => shortened(text));
  const cause = found.length === 0 ? "no column" : "several columns";
  throw invalid(
    `${input}: the table has ${cause} called '${title}'. Its columns are ${someOf(headers, 30)}.`,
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

export interface RowFilters {
  only_rows?: RowFilter;
  except_rows?: RowFilter;
}

/** A value that no row has is refused: a misspelt exception would let its row through. */
function applyFilter(header: Header<string>, all: Line[], input: keyof RowFilters, filter: RowFilter) {
  const tests = Object.entries(filter).map(([title, values]) => ({
    title,
    at: placeOf(header, title, input),
    values: [values].flat().map(String),
  }));
  const places = tests.map(({ at }) => at);
  refuseMissingValues(all.flatMap((line) => cellsAt(line, places)));
  for (const { title, at, values } of tests) {
    const missing = values.find((value) => !all.some(({ cells }) => holds(cells[at], value)));
    if (missing !== undefined)
      throw invalid(
        `${input}: no row has the ${title} '${missing}'. Its values are ${someOf(valuesAt(all, at), 20)}.`,
      );
  }
  const matches = ({ cells }: Line) =>
    tests.every(({ at, values }) => values.some((value) => holds(cells[at], value)));
  if (!all.some((line) => matches(line) || overflows(line, header)))
    throw invalid(`${input}: each value is in the table, but no row has them together.`);
  const dropped = all.filter(
    (line) => !overflows(line, header) && matches(line) === (input === "except_rows"),
  );
  const theirValues = tests.map(({ title, at }) => `${title}: ${someOf(valuesAt(dropped, at), 5)}`);
  const note = `${input} left out ${count(dropped.length, "row")} of ${all.length} (${theirValues.join("; ")}).`;
  return { dropped, places, notes: dropped.length > 0 ? [note] : [] };
}

/** Also gives the places of the columns that it looked at. */
export function filterLines(
  header: Header<string>,
  lines: Line[],
  filters: RowFilters,
): { lines: Line[]; places: number[]; notes: string[] } {
  const results = givenFilters(filters).map((input) =>
    applyFilter(header, lines, input, filters[input] ?? {}),
  );
  const dropped = new Set(results.flatMap(({ dropped }) => dropped));
  return {
    lines: lines.filter((line) => !dropped.has(line)),
    places: results.flatMap(({ places }) => places),
    notes: results.flatMap(({ notes }) => notes),
  };
}

export function givenFilters(filters: RowFilters): (keyof RowFilters)[] {
  return (["only_rows", "except_rows"] as const).filter(
    (input) => Object.keys(filters[input] ?? {}).length > 0,
  );
}
