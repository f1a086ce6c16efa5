import { invalid } from "../errors.ts";
import { mapValues, unique } from "../lists.ts";
import { cellsAt, columnName, type Line, placesOf } from "./body.ts";
import type { Header } from "./header.ts";
import { listNote } from "./problems.ts";

export interface MarkOptions {
  /** Without these, a table that has such cells is refused: people hide and strike for many reasons. */
  hidden_cells?: "use" | "skip";
  struck_rows?: "use" | "skip";
}

function numbersOf(lines: Line[]): number[] {
  return lines.map(({ index }) => index + 1);
}

/** Takes or leaves what is hidden or struck through, as the user says. A line through a cell in `filtered` counts too. */
export function settleMarked<Key extends string>(
  header: Header<Key>,
  lines: Line[],
  { hidden_cells, struck_rows }: MarkOptions,
  filtered: number[] = [],
): { header: Header<Key>; lines: Line[]; notes: string[] } {
  const { sheet } = header.grid;
  const used = placesOf(header);
  const hiddenPlaces = used.filter(
    (at) => sheet?.hiddenColumns.has(at) && lines.some(({ cells }) => cells[at]),
  );
  const hidden = lines.filter(({ index }) => sheet?.hiddenRows.has(index));
  const struck = lines.filter((line) =>
    cellsAt(line, [...used, ...filtered]).some((cell) => cell.struck === "wholly"),
  );
  const marks = [
    {
      what: "Hidden or filtered rows",
      items: numbersOf(hidden),
      input: "hidden_cells",
      choice: hidden_cells,
    },
    {
      what: "Hidden columns",
      items: hiddenPlaces.map((at) => columnName(header, at)),
      input: "hidden_cells",
      choice: hidden_cells,
    },
    { what: "Struck-through rows", items: numbersOf(struck), input: "struck_rows", choice: struck_rows },
  ];
  const open = marks.filter(({ items, choice }) => items.length > 0 && !choice);
  if (open.length > 0) {
    const inputs = unique(open.map(({ input }) => input)).join(" and ");
    const found = open.flatMap(({ what, items }) => listNote(what, items)).join(" ");
    const rows = unique(numbersOf([...(hidden_cells ? [] : hidden), ...(struck_rows ? [] : struck)]));
    throw invalid(`${found} Ask the user whether they count, and give ${inputs} as "use" or "skip".`, {
      rows: rows.sort((a, b) => a - b),
    });
  }
  const skipped = new Set([
    ...(hidden_cells === "skip" ? hidden : []),
    ...(struck_rows === "skip" ? struck : []),
  ]);
  const places = mapValues(header.places, (found) =>
    found.filter((at) => hidden_cells !== "skip" || !hiddenPlaces.includes(at)),
  );
  return {
    header: { ...header, places },
    lines: lines.filter((line) => !skipped.has(line)),
    notes: marks.flatMap(({ what, items, choice }) =>
      listNote(`${what} ${choice === "use" ? "used" : "skipped"}`, items),
    ),
  };
}
