import { ToolError } from "../../lib/errors.ts";
import { byId, groupBy, someOf, unique } from "../../lib/lists.ts";
import { fold, nearest } from "../../lib/names.ts";
import { isWildcard, wildcardTest } from "../../lib/patterns.ts";
import { partNumberOf } from "../../lib/revisions/names.ts";
import { Kinship } from "../../scene/kinship.ts";
import type { Row } from "../../vred/protocol.ts";

/** Finds the nodes that a table's cell names: by unique path, by name or pattern, or else by part number. */

// Near names cost a pass over the scene each, and only the first problems are shown.
const MAX_SUGGESTIONS = 25;

type Node = Row<"parent">;

/** With fewer digits, a text could as well be a counter or a size. */
const mayBeNumber = (text: string) => !isWildcard(text) && text.replace(/\D/g, "").length >= 4;

/** K7-857003 is a whole token of K7-857003_DASH, but not of K7-8570031, K7-857003A or K7-857003-02. */
function hasToken(name: string, token: string): boolean {
  const pieces = name.split(token);
  return pieces.some(
    (after, at) =>
      at > 0 && !/[\p{L}\p{N}]$/u.test(pieces[at - 1] ?? "") && !/^(\p{L}|[.-]?\p{N})/u.test(after),
  );
}

function numberSearch<N extends Node>(nodes: N[], labelled: Row<"metadata">[]): (number: string) => N[] {
  const all = byId(nodes);
  const kinship = new Kinship({ parents: nodes.flatMap(({ id, parent }) => (parent ? [[id, parent]] : [])) });
  const byEntry = groupBy(labelled, ({ metadata }) => partNumberOf("", metadata));
  // A pass over all names for each row would be too slow for a long table on a large scene.
  const runs = nodes.flatMap((node) =>
    unique(fold(node.name).match(/\d+/g) ?? []).map((run) => ({ run, node })),
  );
  const byRun = groupBy(runs, ({ run }) => run);
  return (number) => {
    const [fewest = []] = (number.match(/\d+/g) ?? [])
      .map((run) => byRun.get(run) ?? [])
      .sort((a, b) => a.length - b.length);
    return kinship.outermost([
      ...fewest.map(({ node }) => node).filter(({ name }) => hasToken(fold(name), number)),
      ...(byEntry.get(number) ?? []).flatMap(({ id }) => all.get(id) ?? []),
    ]);
  };
}

/** Metadata is read only if a pattern needs it. `byNumber` tells what `find` took each part number for. */
export async function partFinder<N extends Node>(
  nodes: N[],
  patterns: string[],
  readMetadata: () => Promise<Row<"metadata">[]>,
): Promise<{ find(pattern: string): N[]; byNumber: Set<string> }> {
  const byName = groupBy(nodes, (node) => fold(node.name));
  const byPath = new Map(nodes.map((node) => [node.path, node]));
  const names = [...byName.keys()];
  const isNumber = (pattern: string) =>
    mayBeNumber(pattern) && !byPath.has(pattern) && !byName.has(fold(pattern));
  const withNumber = patterns.some(isNumber) ? numberSearch(nodes, await readMetadata()) : () => [];
  const byNumber = new Set<string>();

  function numbered(number: string): N[] {
    const found = withNumber(fold(number));
    const [name, ...others] = unique(found.map(({ name }) => name));
    if (others.length > 0) {
      const candidates = [name ?? "", ...others];
      const message = `Different parts have the number '${number}': ${someOf(candidates)}. Name one, or add * for all that begin with it.`;
      throw new ToolError("AMBIGUOUS_NAME", message, { candidates });
    }
    if (name !== undefined) byNumber.add(`${number} is ${name}`);
    return found;
  }

  let misses = 0;
  function find(pattern: string): N[] {
    const atPath = byPath.get(pattern);
    if (atPath) return [atPath];
    const matches = isWildcard(pattern) ? names.filter(wildcardTest(fold(pattern))) : [fold(pattern)];
    const found = isNumber(pattern) ? numbered(pattern) : matches.flatMap((name) => byName.get(name) ?? []);
    if (found.length > 0) return found;
    const near = misses++ < MAX_SUGGESTIONS ? nearest(pattern.replaceAll("*", ""), names, String, 3) : [];
    const details = near.length > 0 ? { near: near.map((name) => byName.get(name)?.[0]?.name) } : {};
    throw new ToolError("NODE_NOT_FOUND", `No node matches '${pattern}'.`, details);
  }
  return { find, byNumber };
}
