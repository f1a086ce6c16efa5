import { Box3 } from "three";
import { ToolError } from "../lib/errors.ts";
import { boxDistance, centerOf, mm3, sizeOf } from "../lib/geometry/boxes.ts";
import { alignment, mirrorPlane } from "../lib/geometry/relations.ts";
import { byId, unlessEmpty } from "../lib/lists.ts";
import { labelOf } from "../scene/nodes.ts";
import {
  describeBasis,
  hasGeometry,
  nodesQuery,
  type Part,
  partsOf,
  relateParts,
  shapesQuery,
  solidOf,
} from "../scene/parts.ts";
import { uniquePaths } from "../tool/inputs.ts";
import { page, paging, windowOf } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";
import type { Vred } from "../vred/client.ts";

const MAX_PARTS = 100;
const PAIRS_SHOWN = 20;
/** Parts are neighbours when their boxes are closer than this share of the model's diagonal. */
const NEIGHBOURLY = 0.02;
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
const distanceOf = ([a, b]: Pair) => boxDistance(a.solid.box, b.solid.box);

function allPairs(parts: Part[]): Pair[] {
  return parts.flatMap((a, index) => parts.slice(index + 1).map((b): Pair => [a, b]));
}

function requireGeometry(parts: Part[]): Part[] {
  const empty = parts.find((part) => !hasGeometry(part));
  if (empty) throw new ToolError("NOT_FOUND", `${labelOf(empty.node)} has no visible geometry to relate.`);
  return parts;
}

function neighboursAndTwins(parts: Part[]): Pair[] {
  const reach =
    NEIGHBOURLY * sizeOf(parts.reduce((box, { solid }) => box.union(solid.box), new Box3())).length();
  const isNotable = (pair: Pair) => distanceOf(pair) <= reach || mirrorPlane(pair[0].solid, pair[1].solid);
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

async function among(vred: Vred, refs: string[]): Promise<Graph> {
  const { nodes, shapes } = await vred.read({ nodes: nodesQuery({ refs }), shapes: shapesQuery({ refs }) });
  const parts = requireGeometry(await partsOf(nodes, shapes));
  return { parts, pairs: allPairs(parts) };
}

/** The model's main parts against one node, or against each other if there is none or it holds them all. */
async function inModel(vred: Vred, refs: string[]): Promise<Graph> {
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

function describePair([a, b]: Pair) {
  const aligned = alignment(a.solid.box, b.solid.box);
  const { relation, gap } = relateParts(a, b);
  return {
    a: a.node.path,
    b: b.node.path,
    b_without_a: b.isRemainder,
    relation,
    gap,
    offset: mm3(centerOf(b.solid.box).sub(centerOf(a.solid.box))),
    aligned: unlessEmpty(aligned),
    mirror: mirrorPlane(a.solid, b.solid),
  };
}

export const relationGraph = tool({
  name: "scene_relation_graph",
  description:
    "Gives gap, contact, overlap, offset of centres, alignment and symmetry between parts; for one part, against the rest; for none, among the main parts. Use it to check fit.",
  phrases: [
    "do these parts touch or intersect",
    "find collisions and clashes",
    "are left and right symmetrical",
    "is it lined up and flush",
    "what is next to this part",
    "spatial relations between parts",
    "does the tyre clash with the arch",
    "how do the parts sit relative to each other",
    "is one part hitting another",
    "are the two lamps symmetric and aligned",
  ],
  input: { unique_paths: uniquePaths.optional(), ...paging },
  async run({ unique_paths: refs = [], ...args }, { vred }) {
    if (refs.length > MAX_PARTS)
      throw new ToolError("LIMIT_EXCEEDED", `Relate at most ${MAX_PARTS} parts at once.`);
    const { parts, pairs, isPartial } = await (refs.length > 1 ? among : inModel)(vred, refs);
    const { offset, limit } = windowOf({ limit: PAIRS_SHOWN, ...args });
    const nearest = pairs.toSorted((one, other) => distanceOf(one) - distanceOf(other));
    const hidden = parts.filter(({ node }) => !node.shown).map(({ node }) => node.path);
    return {
      ...describeBasis(parts),
      ...page("pairs", nearest.slice(offset, offset + limit).map(describePair), pairs.length, args),
      hidden: unlessEmpty(hidden),
      notes: isPartial
        ? [`Only the first ${MAX_PARTS} main parts were compared. Name others in unique_paths.`]
        : undefined,
    };
  },
});
