import { invalid, ToolError } from "../lib/errors.ts";
import { unique } from "../lib/lists.ts";
import { fold, notFound } from "../lib/names.ts";
import type { Row } from "../vred/protocol.ts";

/** Variant groups nest, and a set's `group` is the whole path, such as `EXT/Trim`. */

type Grouped = Pick<Row<"group">, "group">;

/** The path of every group, those that hold only other groups included. */
export function groupPaths(sets: Grouped[]): string[] {
  const steps = unique(sets.flatMap(({ group }) => group ?? [])).map((path) => path.split("/"));
  return unique(steps.flatMap((names) => names.map((_, at) => names.slice(0, at + 1).join("/"))));
}

/** The groups that a reference could name: by the whole path or, failing that, by its end. */
export function matchingGroups(sets: Grouped[], reference: string): string[] {
  const [paths, wanted] = [groupPaths(sets), fold(reference)];
  const tests = [
    (path: string) => path === reference,
    (path: string) => fold(path) === wanted,
    (path: string) => fold(path).endsWith(`/${wanted}`),
  ];
  return tests.map((test) => paths.filter(test)).find(({ length }) => length > 0) ?? [];
}

/** The path of the one group that a reference names. */
function pickGroup(sets: Grouped[], reference: string): string {
  const candidates = matchingGroups(sets, reference);
  const [path] = candidates;
  if (path === undefined) throw notFound("variant group", reference, groupPaths(sets));
  if (candidates.length === 1) return path;
  const message = `${candidates.length} variant groups are called '${reference}'. Give one of the candidates.`;
  throw new ToolError("AMBIGUOUS_NAME", message, { candidates });
}

/** A group's own sets. One that has none stands for the sets of the groups in it. */
export function setsInGroup<Set extends Grouped>(sets: Set[], reference: string): Set[] {
  const path = pickGroup(sets, reference);
  const own = sets.filter(({ group }) => group === path);
  return own.length > 0 ? own : sets.filter(({ group }) => group?.startsWith(`${path}/`));
}

/** The path of a group to put a set in: one that the reference names, or else a new one. */
export function destinationGroup(sets: Grouped[], reference: string, canNest: boolean): string {
  if (matchingGroups(sets, reference).length > 0) return pickGroup(sets, reference);
  const names = reference.split("/").map((name) => name.trim());
  if (names.includes("")) throw invalid(`The group '${reference}' has an empty name in its path.`);
  if (names.length > 1 && !canNest)
    throw new ToolError(
      "UNSUPPORTED_OPERATION",
      "This VRED has no vrVariantService, so it cannot nest variant groups. Give a name without /.",
    );
  const above = names.slice(0, -1).join("/");
  return above ? `${destinationGroup(sets, above, canNest)}/${names.at(-1)}` : names.join();
}

/** Without vrVariantService, nothing tells EXT/Trim from INT/Trim. */
export const FLAT_GROUPS =
  "This VRED does not tell how variant groups nest, so groups of one name count as one.";
