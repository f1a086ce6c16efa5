import { type Box3, Matrix4 } from "three";
import type { Session } from "../../changes/session.ts";
import { matrix } from "../../lib/geometry/matrix.ts";
import { nearestAmong } from "../../lib/geometry/nearest.ts";
import { first, itemAt } from "../../lib/lists.ts";
import { SAME_PLACE } from "../../lib/revisions/matching.ts";
import { isSameInstance } from "../../vred/instance.ts";
import type { Transform } from "../../vred/protocol.ts";
import { localMatrix } from "../posing.ts";
import { type Assembly, type AssemblyNode, assemble, geometryOf, wrappers } from "./assembly.ts";
import type { Successors } from "./materials.ts";

/** Tells the moves that were made in VRED from those that engineering made between two revisions. */

/** For each node that was moved, alone or with a parent: the move, in the world. */
export type Moves = Map<AssemblyNode, Matrix4>;
/** By node id: the transform that a node had before it was first moved in VRED. */
export type Origins = Map<number, Transform>;

const IDENTITY = new Matrix4();

function isSamePlace(a: Matrix4, b: Matrix4): boolean {
  return a.elements.every((value, at) => Math.abs(value - (b.elements[at] ?? 0)) < (at < 12 ? 1e-5 : 1e-2));
}

/** What the journal knows of this load of the scene. A new parent gives a transform another meaning. */
export function originsIn({ journal, vred }: Session): Origins {
  const [origins, reparented]: [Origins, number[]] = [new Map(), []];
  for (const { scene, status, changes } of journal.readEach(journal.ids().reverse())) {
    if (!scene || status !== "applied" || !isSameInstance(scene, vred.bridge)) continue;
    if (scene.epoch !== vred.scene.epoch) break;
    for (const edit of changes.toReversed()) {
      if (edit.op === "move") reparented.push(edit.target.id);
      if (edit.op === "set" && edit.property === "transform" && edit.before)
        origins.set(edit.target.id, edit.before);
    }
  }
  for (const id of reparented) origins.delete(id);
  return origins;
}

/** The nodes with a transform, other than those that place the whole assembly. */
function innerOf(nodes: Assembly) {
  const outer = wrappers(first(nodes), false);
  return nodes.flatMap((node) =>
    node.row.transform && !outer.includes(node) ? { node, local: localMatrix(node.row.transform) } : [],
  );
}

/** CAD data often has its places in its vertices. Any transform in such data was made in VRED. */
function hasNoTransforms(olds: Assembly, news: Assembly): boolean {
  const isAtRest = ({ local }: { local: Matrix4 }) => isSamePlace(local, IDENTITY);
  const [before, now] = [innerOf(olds), innerOf(news)];
  return now.every(isAtRest) && 2 * before.filter(isAtRest).length >= before.length;
}

function firstGeometryIn(node: AssemblyNode): AssemblyNode | undefined {
  return node.size ? node : node.children.map(firstGeometryIn).find(Boolean);
}

/** The old revision as it was delivered, as far as that can be known, and the moves made in it since. */
export function beforeMoves(
  olds: Assembly,
  news: Assembly,
  origins: Origins,
): { delivered: Assembly; moves: Moves } {
  const commonOrigin = hasNoTransforms(olds, news) ? IDENTITY : undefined;
  const locals = new Map(innerOf(olds).map(({ node, local }) => [node, local]));
  const nearest = nearestAmong(geometryOf(news), ({ centre }) => centre);
  const misfit = ({ box, centre }: AssemblyNode, by: Matrix4) => {
    const [a, b] = [box.clone().applyMatrix4(by), nearest(centre.clone().applyMatrix4(by)).item?.box as Box3];
    return a.min.distanceTo(b.min) + a.max.distanceTo(b.max);
  };

  const waysBack: Moves = new Map();
  for (const node of olds) {
    const inherited = node.parent && waysBack.get(node.parent);
    if (inherited) waysBack.set(node, inherited);
    const known = origins.get(node.row.id);
    const [local, origin] = [locals.get(node), commonOrigin ?? (known && localMatrix(known))];
    if (!local || !origin || isSamePlace(local, origin) || node.world.determinant() === 0) continue;
    const back = matrix(node.row.parent_world)
      .premultiply(inherited ?? IDENTITY)
      .multiply(origin)
      .multiply(node.world.clone().invert());
    // Where the new revision has the part just where it was moved to, engineering has adopted the move.
    const sample = firstGeometryIn(node);
    const isAdopted =
      sample && misfit(sample, inherited ?? IDENTITY) < Math.min(2 * SAME_PLACE, misfit(sample, back));
    if (!isAdopted) waysBack.set(node, back);
  }
  if (waysBack.size === 0) return { delivered: olds, moves: new Map() };

  const movedBack = (world: number[] | undefined, node?: AssemblyNode) =>
    matrix(world)
      .premultiply((node && waysBack.get(node)) ?? IDENTITY)
      .toArray();
  const delivered = assemble(
    olds.map((node) => ({
      ...node.row,
      world: movedBack(node.row.world, node),
      parent_world: movedBack(node.row.parent_world, node.parent),
    })),
  );
  const moves = delivered.flatMap((node, index) => {
    const back = waysBack.get(itemAt(olds, index));
    return back ? [[node, back.clone().invert()] as const] : [];
  });
  return { delivered, moves: new Map(moves) };
}

/** Each new node moves as its predecessor was moved. One that has none goes along with its parent. */
export function carriedMoves(moves: Moves, news: Assembly, successors: Successors): Moves {
  const predecessors = new Map([...successors].map(([old, part]) => [part, old]));
  const carried: Moves = new Map();
  for (const part of moves.size > 0 ? news.slice(1) : []) {
    const old = part.row.transform && predecessors.get(part);
    const inherited = part.parent && carried.get(part.parent);
    const move = old ? (moves.get(old) ?? (inherited && IDENTITY)) : inherited;
    if (move) carried.set(part, move);
  }
  return carried;
}

/** Those that need a transform of their own, and do not just go along with their parents. */
export function movedAlone(moves: Moves): AssemblyNode[] {
  return [...moves].flatMap(([node, move]) =>
    isSamePlace(move, (node.parent && moves.get(node.parent)) ?? IDENTITY) ? [] : node,
  );
}
