/** Which pairs of parts are worth relating, and how each pair lies. */

import { ToolError } from "../lib/errors.ts";
import { boxDistance, sizeOf } from "../lib/geometry/boxes.ts";
import { alignment, mirrorPlane } from "../lib/geometry/relations.ts";
import { byId, unlessEmpty } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { labelOf } from "./nodes.ts";
import {
  boxOfParts,
  centerOffset,
  hasGeometry,
  nodesQuery,
  type Part,
  partsOf,
  readParts,
  relateParts,
  shapesQuery,
  solidOf,
} from "./parts.ts";

export const MAX_PARTS = 100;
export const PAIRS_SHOWN = 20;
/** Parts are neighbours when their boxes are closer than this share of the model's diagonal. */
const NEAR = 0.02;
const MAIN = { parts: { limit: MAX_PARTS } };

type Remainder = Part & { isRemainder?: true };
type Pair = [Part, Remainder];

interface Graph {
  parts: Part[];
  pairs: Pair[];
  /** Some main parts were left out. */
  isPartial?: boolean;
}

const isDrawn = (part: Part) => part.node.shown && hasGeometry(part);
export const pairDistance = ([a, b]: Pair) => boxDistance(a.solid.box, b.solid.box);

function allPairs(parts: Part[]): Pair[] {
  return parts.flatMap((a, index) => parts.slice(index + 1).map((b): Pair => [a, b]));
}

function requireGeometry(parts: Part[]): Part[] {
  const empty = parts.find((part) => !hasGeometry(part));
  if (empty) throw new ToolError("NOT_FOUND", `${labelOf(empty.node)} has no visible geometry to relate.`);
  return parts;
}

function neighboursAndTwins(parts: Part[]): Pair[] {
  const reach = NEAR * sizeOf(boxOfParts(parts)).length();
  const isNotable = (pair: Pair) => pairDistance(pair) <= reach || mirrorPlane(pair[0].solid, pair[1].solid);
  const pairs = allPairs(parts);
  return pairs.length <= PAIRS_SHOWN / 2 ? pairs : pairs.filter(isNotable);
}

/** What remains of a part without the geometry of another. */
async function without(part: Part, other: Part): Promise<Remainder> {
  const taken = byId(other.shapes);
  const shapes = part.shapes.filter(({ id }) => !taken.has(id));
  return shapes.length === part.shapes.length
    ? part
    : { ...part, shapes, solid: await solidOf(shapes), isRemainder: true };
}

export async function graphAmong(vred: Vred, refs: string[]): Promise<Graph> {
  const parts = requireGeometry(await readParts(vred, refs));
  return { parts, pairs: allPairs(parts) };
}

/** The model's main parts against one node, or against each other if there is none or it holds them all. */
export async function graphInModel(vred: Vred, refs: string[]): Promise<Graph> {
  const tables = await vred.read({
    nodes: nodesQuery({ refs }),
    shapes: shapesQuery({ refs }),
    main: nodesQuery(MAIN),
    mainShapes: shapesQuery(MAIN),
    beyond: { from: "nodes", parts: { offset: MAX_PARTS, limit: 1 } },
  });
  const isPartial = tables.beyond.total > 0;
  const main = (await partsOf(tables.main, tables.mainShapes)).filter(isDrawn);
  const [focus] = requireGeometry(await partsOf(tables.nodes, tables.shapes));
  const rest = focus ? await Promise.all(main.map((part) => without(part, focus))) : [];
  const others = rest.filter((part) => hasGeometry(part) && part.node.id !== focus?.node.id);
  if (!focus || others.length === 0) return { parts: main, pairs: neighboursAndTwins(main), isPartial };
  return { parts: [focus, ...others], pairs: others.map((other) => [focus, other]), isPartial };
}

export function describePair([a, b]: Pair) {
  const aligned = alignment(a.solid.box, b.solid.box);
  const { relation, gap } = relateParts(a, b);
  return {
    a: a.node.path,
    b: b.node.path,
    b_without_a: b.isRemainder,
    relation,
    gap,
    offset: centerOffset(a, b),
    aligned: unlessEmpty(aligned),
    mirror: mirrorPlane(a.solid, b.solid),
  };
}
