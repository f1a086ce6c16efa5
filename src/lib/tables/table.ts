import { invalid, ToolError } from "../errors.ts";
import { mapValues, someOf, unique } from "../lists.ts";
import { addressOf, type Cell, type Cells, columnLetters, describeCell, filled, type Grid } from "./grid.ts";
import { type Column, type Columns, findHeader, type Header, type OwnHeaders } from "./header.ts";
import { type Problem, refuseMissingValues } from "./problems.ts";

/** Reads the caller's columns from a user's table. Every filled cell is used, refused or named in the notes. */

export const MAX_ROWS = 5000;
const NAMES_SHOWN = 10;
const ERROR_VALUE = /^#(N\/A|NV|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|BEZUG|WERT)!|NAME\?)$/;

export interface TableOptions<Key extends string> {
  sheet?: string;
  /** The user's own headers. */
  columns?: OwnHeaders<Key>;
  /** Without these, a table that has such cells is refused: people hide and strike for many reasons. */
  hidden_cells?: "use" | "skip";
  struck_rows?: "use" | "skip";
}

export interface TableRow<Key extends string> {
  /** As the user sees it. */
  row: number;
  /** The cells that are not empty. Only a column with `many` can have several. */
  cells: Record<Key, string[]>;
}

export interface Table<Key extends string> {
  rows: TableRow<Key>[];
  /** Of rows that could not be read, and are not among `rows`. */
  problems: Problem[];
  /** All that was left out or could be read another way. They belong at the top of a reply. */
  notes: string[];
}

/** A row of the grid below the header. */
interface Line {
  index: number;
  cells: Cells;
}

function note(lead: string, items: unknown[], advice = ""): string[] {
  return items.length > 0
    ? [`${lead}: ${someOf(items.map(String), NAMES_SHOWN)}.${advice && ` ${advice}`}`]
    : [];
}

function cellsAt({ cells }: Line, places: number[]): Cell[] {
  return filled(places.map((at) => cells[at]));
}

function numbersOf(lines: Line[]): number[] {
  return lines.map(({ index }) => index + 1);
}

function placesOf({ places }: Header<string>): number[] {
  return Object.values(places).flat();
}

/** The rows that hold data, and the cells of the headings and remarks among them. */
function splitBody(header: Header<string>, columns: Columns<string>): { lines: Line[]; remarks: Cell[] } {
  const { grid, start, end, titles, places } = header;
  const used = placesOf(header);
  const repeatsHeader = (cells: Cells) =>
    used.every((at) => /^:?-+:?$/.test(cells[at]?.text ?? "") && cells[at]?.text !== "-") ||
    used.every((at) => cells[at]?.text === grid.rows[start]?.[at]?.text);
  const body = grid.rows
    .map((cells, index) => ({ cells, index }))
    .filter(
      ({ cells, index }) =>
        index >= end && cells.some((cell) => cell?.row === index) && !repeatsHeader(cells),
    );

  const lastFull = body.findLast(({ cells }) => filled(cells).length > 1)?.index ?? Number.POSITIVE_INFINITY;
  const isRemark = ({ cells, index }: Line) => {
    const [only, ...others] = filled(cells).filter(({ row }) => row === index);
    if (!only || others.length > 0) return false;
    const spansColumns = filled(titles.filter((_, at) => cells[at] === only)).length > 1;
    const isIncomplete = Object.entries(places).some(
      ([key, found]) => columns[key]?.required && found.every((at) => !cells[at]),
    );
    const isSentenceBelow =
      index > lastFull && isIncomplete && /\s.*\s|:/.test(only.text) && !/\d:/.test(only.text);
    return spansColumns || isSentenceBelow;
  };
  const remarks = new Set(body.filter(isRemark));
  return {
    lines: body.filter((line) => !remarks.has(line)),
    remarks: [...remarks].flatMap(({ cells, index }) => filled(cells).filter(({ row }) => row === index)),
  };
}

/** The filled columns that are nobody's. Past its header, a text has cells only through a stray separator. */
function sparePlaces(header: Header<string>, lines: Line[]): number[] {
  const { grid, titles } = header;
  const found = new Set(titles.flatMap((title, at) => (title ? at : [])));
  for (const { cells } of lines)
    for (const [at, cell] of cells.entries()) if (cell && (grid.sheet || at < titles.length)) found.add(at);
  for (const at of placesOf(header)) found.delete(at);
  return [...found].sort((a, b) => a - b);
}

function withClaims<Key extends string>(
  header: Header<Key>,
  columns: Columns<Key>,
  lines: Line[],
  own: OwnHeaders<Key> = {},
): Header<Key> {
  const spare = sparePlaces(header, lines);
  const textsAt = (at: number) => lines.flatMap(({ cells }) => cells[at]?.text ?? []);
  const places = mapValues(header.places, (found, key) => {
    const claims = own[key] ? undefined : columns[key].claims;
    return [...found, ...spare.filter((at) => claims?.(header.titles[at]?.text ?? "", textsAt(at)))];
  });
  return { ...header, places };
}

function columnName({ titles }: Header<string>, at: number): string {
  return titles[at]?.text ?? `column ${columnLetters(at)}`;
}

/** Takes or leaves what is hidden or struck through, as the user says. */
function settleMarked<Key extends string>(
  header: Header<Key>,
  lines: Line[],
  { hidden_cells, struck_rows }: TableOptions<Key>,
): { header: Header<Key>; lines: Line[]; notes: string[] } {
  const { sheet } = header.grid;
  const used = placesOf(header);
  const hiddenPlaces = used.filter((at) => sheet?.hiddenColumns.has(at));
  const hidden = lines.filter(({ index }) => sheet?.hiddenRows.has(index));
  const struck = lines.filter((line) => cellsAt(line, used).some((cell) => cell.struck === "wholly"));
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
    const found = open.flatMap(({ what, items }) => note(what, items)).join(" ");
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
      note(`${what} ${choice === "use" ? "used" : "skipped"}`, items),
    ),
  };
}

function faultOf(cell: Cell): string | undefined {
  if (cell.isDate)
    return `Excel has turned ${addressOf(cell)} into a date. Format the cell as text and retype it.`;
  if (ERROR_VALUE.test(cell.text))
    return `${addressOf(cell)} shows the error ${cell.text}. Mend its formula.`;
  if (cell.struck === "partly")
    return `Part of ${describeCell(cell)} is struck through. Delete that part, or take the line off it.`;
  return undefined;
}

function problemOf(line: Line, header: Header<string>): string | undefined {
  if (!header.grid.sheet && line.cells.slice(header.titles.length).some(Boolean))
    return "It has more cells than the header. Quote a cell that holds the separator.";
  return cellsAt(line, placesOf(header)).map(faultOf).find(Boolean);
}

function notesOnSheets(grids: Grid[], { sheet }: Grid): string[] {
  const others = grids.filter(
    (grid) => grid.sheet !== sheet && grid.rows.some((cells) => cells.some(Boolean)),
  );
  return [
    ...(sheet?.hidden ? [`The table is on the hidden sheet ${sheet.name}.`] : []),
    ...note(
      "Sheets not read",
      others.map((grid) => `${grid.sheet?.name}${grid.sheet?.hidden ? " (hidden)" : ""}`),
    ),
  ];
}

function checkRowCount(total: number): void {
  if (total > MAX_ROWS)
    throw new ToolError("LIMIT_EXCEEDED", `The table has ${total} rows, and at most ${MAX_ROWS} are read.`);
}

function countProblem(key: string, { required, many }: Column, texts: string[]): string | undefined {
  if (required && texts.length === 0)
    return `Its ${key} is empty. Fill it in, or delete the row if it is a heading.`;
  return !many && texts.length > 1 ? `It has more than one ${key}: ${someOf(texts)}.` : undefined;
}

/** Moves the rows that have too few or too many cells for a column to the problems. */
export function checked<Key extends string>(
  { rows, problems, notes }: Table<Key>,
  columns: Columns<Key>,
): Table<Key> {
  if (rows.length + problems.length === 0)
    throw invalid(["The table has no rows to use.", ...notes].join(" "));
  const judged = rows.map((row) => {
    const found = (Object.keys(columns) as Key[]).map((key) =>
      countProblem(key, columns[key], row.cells[key]),
    );
    return { row, problem: found.find(Boolean) };
  });
  return {
    rows: judged.filter(({ problem }) => !problem).map(({ row }) => row),
    problems: [
      ...problems,
      ...judged.flatMap(({ row, problem }) => (problem ? { row: row.row, problem } : [])),
    ],
    notes,
  };
}

export function tableIn<Key extends string>(
  grids: Grid[],
  columns: Columns<Key>,
  options: TableOptions<Key>,
): Table<Key> {
  const named = findHeader(grids, columns, options);
  const body = splitBody(named, columns);
  checkRowCount(body.lines.length);
  const whole = withClaims(named, columns, body.lines, options.columns);
  // A row that only carries on merged cells is the lower part of the row above.
  const own = body.lines.filter((line) =>
    cellsAt(line, placesOf(whole)).some(({ row }) => row === line.index),
  );
  const { header, lines, notes } = settleMarked(whole, own, options);
  refuseMissingValues(lines.flatMap((line) => cellsAt(line, placesOf(header))));

  const table: Table<Key> = { rows: [], problems: [], notes };
  const reformatted = new Set<Cell>();
  const read = (cell: Cell, { numeric }: Column) => {
    if (cell.stored && !numeric) reformatted.add(cell);
    return (numeric && cell.stored) || cell.text;
  };
  for (const line of lines) {
    const [row, problem] = [line.index + 1, problemOf(line, header)];
    if (problem) table.problems.push({ row, problem });
    else {
      const cells = mapValues(header.places, (found, key) =>
        unique(cellsAt(line, found).map((cell) => read(cell, columns[key]))),
      );
      table.rows.push({ row, cells });
    }
  }

  const { grid, start, titles } = header;
  const isPastHeader = (_: unknown, at: number) => !grid.sheet && at >= titles.length;
  const kept = new Set(own);
  const strays = body.lines
    .filter((line) => !kept.has(line))
    .flatMap(({ cells }) => cells.filter(isPastHeader));
  const outside = filled([...grid.rows.slice(0, start).flat(), ...body.remarks, ...strays]);
  notes.push(
    ...note(
      "Columns not used",
      unique(sparePlaces(whole, body.lines).map((at) => columnName(whole, at))),
      "Name them in columns if they count.",
    ),
    ...note("Taken for titles or remarks, and not used", outside.map(describeCell)),
    ...notesOnSheets(grids, grid),
    ...note(
      "Numbers read as the sheet shows them",
      [...reformatted].map((cell) => `${describeCell(cell)} (stored as ${cell.stored})`),
    ),
  );
  return checked(table, columns);
}
