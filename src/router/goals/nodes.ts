import { byId, groupBy, unique } from "../../lib/lists.ts";
import { fold } from "../../lib/names.ts";
import type { Vred } from "../../vred/client.ts";
import type { Row, Where } from "../../vred/protocol.ts";

const MAX_WORDS = 32;
const MAX_NAME_WORDS = 4;
const MAX_ROWS = 400;

/** Every run of a few words, spelled as a node's name may be. */
export function possibleNames(goal: string): string[] {
  const words = (goal.match(/[^\s,;"“”]+/g) ?? [])
    .slice(0, 4 * MAX_WORDS)
    .map((word) => word.replace(/[.!?:]$/, ""));
  const runs = words.flatMap((_, start) =>
    Array.from({ length: MAX_NAME_WORDS }, (_, more) => words.slice(start, start + more + 1)),
  );
  return unique(runs.flatMap((run) => [run.join(" "), run.join("_")])).filter(Boolean);
}

type Node = Row<"choices" | "choice" | "family">;

export interface NodesFound {
  /** With each node, all others of the same name are here too. */
  nodes: Node[];
  /** Some of the nodes that hold a word, if there were too many to read. */
  sample: Node[];
  /** `nodes` has all that hold a word. */
  isComplete: boolean;
}

/** The nodes whose names hold one of the words. Its cost does not grow with the number that do. */
export async function nodesNamedIn(vred: Vred, goal: string, words: string[]): Promise<NodesFound> {
  const search = async (where: Where) =>
    (
      await vred.read({
        nodes: { from: "nodes", where, fields: ["choices", "choice", "family"], limit: MAX_ROWS },
      })
    ).nodes;
  if (words.length === 0) return { nodes: [], sample: [], isComplete: true };
  const holding = await search({ names: words.slice(0, MAX_WORDS), match: "contains" });
  if (holding.total <= MAX_ROWS)
    return { nodes: holding.rows, sample: [], isComplete: words.length <= MAX_WORDS };
  const whole = await search({ names: possibleNames(goal), match: "exact" });
  const nodes = whole.total <= MAX_ROWS ? whole.rows : [];
  const known = byId(nodes);
  return { nodes, sample: holding.rows.filter(({ id }) => !known.has(id)), isComplete: false };
}

/** For these nodes and for those in `known`: all nodes of the same name, unless there are too many to read. */
export async function namesakesOf(vred: Vred, nodes: Row[], known: Node[]) {
  const byName = (rows: Row<"family">[]) => groupBy(rows, ({ name }) => fold(name));
  const counted = byName(known);
  const names = unique(nodes.map(({ name }) => name)).filter((name) => name && !counted.has(fold(name)));
  const where = { names, match: "exact" } as const;
  const more =
    names.length > 0 ? await vred.rows({ from: "nodes", where, fields: ["family"], max_rows: MAX_ROWS }) : [];
  const all = new Map([...counted, ...byName(more)]);
  return ({ name }: Row) => all.get(fold(name));
}
