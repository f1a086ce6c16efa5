import { invalid, type Json, ToolError } from "../errors.ts";
import { count, someOf, unique } from "../lists.ts";
import { addressOf, type Cell } from "./grid.ts";

/** What is wrong with a table's rows, gathered so that one reply can list it all. */

const PROBLEMS_SHOWN = 25;

export interface Problem extends Json {
  row: number;
  problem: string;
}

export function problemOf(row: number, { message, details = {} }: ToolError): Problem {
  const { near, candidates } = details as { near?: unknown[]; candidates?: unknown[] };
  return { row, problem: message, near, candidates: candidates?.slice(0, 5) };
}

/** Runs a row's look-up. A refusal becomes a problem of that row, so that one reply can list them all. */
export function tryRow<T>(row: number, problems: Problem[], lookUp: () => T): T | undefined {
  try {
    return lookUp();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    problems.push(problemOf(row, error));
    return undefined;
  }
}

export function describeProblems(problems: Problem[]): { rows: number[]; problems: Problem[] } {
  const sorted = problems.toSorted((a, b) => a.row - b.row);
  return { rows: unique(sorted.map(({ row }) => row)), problems: sorted.slice(0, PROBLEMS_SHOWN) };
}

export function refuseRows(problems: Problem[], remedy: string): ToolError {
  const details = describeProblems(problems);
  const rows = someOf(details.rows.map(String), 10);
  return invalid(
    `${count(details.rows.length, "row")} cannot be used: ${rows}. Nothing was changed. ${remedy}`,
    details,
  );
}

export function refuseMissingValues(cells: Cell[]): void {
  const addresses = unique(cells.filter(({ lacksValue }) => lacksValue).map(addressOf));
  if (addresses.length === 0) return;
  throw invalid(
    `These cells hold formulas without values: ${someOf(addresses, 10)}. Open the file in Excel and save it, which works them out.`,
    { cells: addresses.slice(0, PROBLEMS_SHOWN) },
  );
}

/** A sentence that lists some items, or none if there are none. */
export function listNote(lead: string, items: unknown[], advice = ""): string[] {
  return items.length > 0 ? [`${lead}: ${someOf(items.map(String), 10)}.${advice && ` ${advice}`}`] : [];
}
