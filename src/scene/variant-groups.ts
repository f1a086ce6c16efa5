import { ToolError } from "../lib/errors.ts";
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
export function pickGroup(sets: Grouped[], reference: string): string {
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
