import { change, type Plan } from "../../changes/plan.ts";
import type { Session } from "../../changes/session.ts";
import { invalid, ToolError } from "../../lib/errors.ts";
import { count, first, groupBy } from "../../lib/lists.ts";
import { notFound } from "../../lib/names.ts";
import { matchParts } from "../../lib/revisions/matching.ts";
import type { Vred } from "../../vred/client.ts";
import { isTarget, type Target, targetOf } from "../../vred/target.ts";
import { planDiscard } from "../discarding.ts";
import { parentOf, readFamily } from "../hierarchy.ts";
import { labelOf, labelsOf } from "../nodes.ts";
import {
  type Assembly,
  type AssemblyNode,
  carriersOf,
  geometryOf,
  layOver,
  readAssembly,
} from "./assembly.ts";
import { planCarryOver } from "./carry-over.ts";
import { type Differences, differencesOf } from "./differences.ts";
import { isAnotherAssembly } from "./likeness.ts";
import { beforeMoves, carriedMoves, movedAlone, originsIn } from "./moves.ts";
import type { Reach } from "./variant-sets.ts";

/** Plans the one edit by which an imported revision takes the old one's place. */

export interface NamedPair {
  old: string;
  new: string;
}

/** What a swap reports, as plain JSON. */
export interface Revision {
  top: Target;
  matched: number;
  differences: Differences;
  reach: Reach;
}

/** Names are looked up in one revision, since the other has most of them too. */
export function finderIn(nodes: Assembly, revision: string): (reference: string) => AssemblyNode {
  const [byPath, byName] = [groupBy(nodes, ({ row }) => row.path), groupBy(nodes, ({ name }) => name)];
  return (reference) => {
    const found = byPath.get(reference) ?? byName.get(reference);
    if (!found) throw notFound(`part of the ${revision} revision`, reference, [...byName.keys()]);
    if (found.length === 1) return first(found);
    const message = `The ${revision} revision has ${found.length} parts called '${reference}'. Update without this pair, and then pair them by the unique paths in the reply.`;
    throw new ToolError("AMBIGUOUS_NAME", message);
  };
}

export function refuseRepeats(pairs: AssemblyNode[][]): void {
  const [repeated] =
    [...groupBy(pairs.flat(), ({ row }) => row.id).values()].find(({ length }) => length > 1) ?? [];
  if (repeated) throw invalid(`${labelOf(repeated.row)} is named twice in pairs. A part has one successor.`);
}

/** The new top goes right after the old, which is then discarded with the import's empty wrappers. */
async function planExchange(vred: Vred, old: Target, top: Target, file: Target): Promise<Plan["changes"]> {
  const family = await readFamily(vred, { targets: [old, top] });
  const [leaving, arriving] = [first(family.nodes), first(family.nodes.slice(1))];
  const [parent, wrapper] = [parentOf(leaving, family), parentOf(arriving, family)];
  const from = { parent: targetOf(wrapper), index: arriving.index };
  const discard = await planDiscard(vred, { targets: top.id === file.id ? [old] : [old, file] });
  const wasShown = isTarget(parent.chosen) && parent.chosen.id === old.id;
  return [
    { op: "move", target: top, from, to: { parent: targetOf(parent), follows: old } },
    ...discard.changes,
    ...(wasShown ? [change({ ...parent, chosen: "none" }, "chosen", top)] : []),
  ];
}

/** `file` is the node that the import has added beside `old`. */
export async function planSwap(session: Session, old: Target, file: Target, named: NamedPair[]) {
  const { vred } = session;
  const [present, imported] = [await readAssembly(vred, old), await readAssembly(vred, file)];
  if (geometryOf(imported).length === 0) throw invalid("The file holds no geometry.");
  const news = layOver(present, imported);
  const { delivered: olds, moves } = beforeMoves(present, news, originsIn(session));
  const [oldTop, newTop] = [first(olds), first(news)];
  const [findOld, findNew] = [finderIn(olds, "old"), finderIn(news, "new")];
  const given = named.map((pair): [AssemblyNode, AssemblyNode] => [findOld(pair.old), findNew(pair.new)]);
  refuseRepeats(given);
  const isTopFree = !given.flat().some((node) => node === oldTop || node === newTop);
  if (isTopFree && !oldTop.size === !newTop.size) given.push([oldTop, newTop]);

  const matching = matchParts(olds, news, given);
  const matched = geometryOf([...matching.pairs.keys()]).length;
  if (matched + matching.unmatched.size === 0) {
    throw invalid(
      `No part in the file is like any of ${labelOf(old)}, by number, name, place or shape. If it is the right file, name some of its parts in pairs.`,
    );
  }
  if (named.length === 0 && isAnotherAssembly(olds, news, matching)) {
    throw invalid(
      `The file holds ${labelOf(newTop.row)}, which seems to be another assembly than ${labelOf(old)}: its name, its place and most of its geometry differ. Ask the user. If it is the right file, name one of its parts in pairs.`,
    );
  }
  const successors = new Map([...matching.pairs].map(([each, { part }]) => [each, part]));
  const newMoves = carriedMoves(moves, news, successors);
  const keptMoved = movedAlone(newMoves);
  const placed = [...carriersOf(newTop), ...keptMoved];
  const { reach, ...carried } = await planCarryOver(vred, olds, successors, placed, newMoves);
  const top = targetOf(newTop.row);
  const differences = differencesOf(matching, new Map([...moves, ...newMoves]));
  const open = differences.unmatched.length;
  const plan: Plan = {
    ...carried,
    reply: {
      ...carried.reply,
      moves_carried_over:
        labelsOf(
          keptMoved.map(({ row }) => row),
          20,
        ) || undefined,
    },
    summary: `Replace ${labelOf(old)} by its new revision ${labelOf(top)}`,
    changes: [...(await planExchange(vred, targetOf(old), top, targetOf(file))), ...carried.changes],
    skipped: [
      ...(open > 0
        ? [
            `Nothing was carried over for ${count(open, "unmatched part")}. Ask the user which new part each old one is, then call this tool with pairs alone, and no flow_id.`,
          ]
        : []),
      ...carried.skipped,
    ],
  };
  return { plan, revision: { top, matched, differences, reach } satisfies Revision };
}
