import { isRecord } from "../lib/json.ts";
import { first, groupBy, unique } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Slot } from "../vred/edits.ts";
import type { SceneStamp } from "../vred/instance.ts";
import { isTarget, LISTED_IN, SCENE, type Target, targetOf, targetsIn } from "../vred/target.ts";
import type { Mark } from "../vred/topics/marks.ts";
import { matchMarks, withoutNamesakes } from "./matching.ts";
import { targetKey } from "./slots.ts";
import { findStandIns } from "./stand-ins.ts";

/** Finds in the open scene what an edit, a checkpoint or a snapshot has recorded. */

export interface Recording {
  scene?: SceneStamp;
  marks?: Mark[];
  /** The marks are those of every node in the scene. */
  isWhole?: boolean;
}

export function cannotTell(labels: string): string {
  return `The scene has been loaded again, and it is not certain which of the parts of that name is meant by ${labels}.`;
}

export interface Found {
  /** The target in the open scene. Within one load that is itself, even if it has been deleted. */
  find(target: Target): Target | undefined;
  /** It was not found, but may be among its namesakes. */
  isUncertain(target: Target): boolean;
}

/** The nodes and other objects of the open scene that could be the targets, with their marks. */
async function readCandidates(vred: Vred, marks: Map<string, Mark>, targets: Target[]) {
  const [marked, paths] = [new Set<Mark>(), [] as string[]];
  for (const node of targets.filter(({ kind }) => kind === "node")) {
    const mark = marks.get(targetKey(node));
    if (mark) marked.add(mark);
    else paths.push(node.path);
  }
  for (const { parent } of marked) {
    const above = parent === undefined ? undefined : marks.get(targetKey({ kind: "node", id: parent }));
    if (above) marked.add(above);
  }
  const through = { names: unique([...marked].map(({ name }) => name)), paths };
  const others = unique(targets.flatMap(({ kind }) => (kind === "node" || kind === "scene" ? [] : kind)));
  const tables = await vred.read({
    ...Object.fromEntries(
      others.map((kind) => [
        kind,
        { from: LISTED_IN[kind], fields: kind === "material" ? ["look" as const] : [] },
      ]),
    ),
    node: { from: "nodes", through, fields: ["parent", "shape", "contents", "transform"] },
  });
  return Object.values(tables).flatMap(({ rows }) => rows);
}

/**
 * The one way to find recorded targets again: by id within a load, and after that by name, type, parent
 * and shape, unless that leads to a stand-in. The recordings are of one load, oldest first. The scene must
 * have been read.
 */
export async function findTargets(vred: Vred, recordings: Recording[], slots: Slot[]): Promise<Found> {
  if (slots.length === 0 || recordings.every(({ scene }) => scene?.epoch === vred.scene.epoch)) {
    return { find: (target) => target, isUncertain: () => false };
  }
  const targets = slots.map(({ target }) => target);
  const marks = new Map(recordings.flatMap(({ marks = [] }) => marks).map((mark) => [targetKey(mark), mark]));
  const candidates = await readCandidates(vred, marks, targets);
  const { pairs, uncertain } = matchMarks<Mark>([...marks.values()], candidates);
  const byKey = new Map(candidates.map((row) => [targetKey(row), row]));

  // Version 1, and an edit whose answer was lost, left only a path.
  const placeOf = ({ kind, type, path }: Target) => `${kind}:${type}:${path}`;
  const [byPlace, certain] = [groupBy(candidates, placeOf), withoutNamesakes(candidates)];
  const atPlace = (target: Target) => byPlace.get(placeOf(target)) ?? [];

  for (const target of targets.filter((each) => !marks.has(targetKey(each)))) {
    const row = atPlace(target).find((each) => certain.has(targetKey(each)));
    if (row) pairs.set(targetKey(target), row);
    else if (atPlace(target).length > 0) uncertain.earlier.add(targetKey(target));
  }

  const match = (target: Target) => {
    const mark = pairs.get(targetKey(target));
    const row = mark && byKey.get(targetKey(mark));
    return row && targetOf(row);
  };
  const matched = slots.flatMap((slot) => {
    const target = match(slot.target);
    return target ? { ...slot, target } : [];
  });
  const standIns = await findStandIns(vred, first(recordings), pairs, matched);
  for (const [key, mark] of pairs) {
    if (!standIns.has(targetKey(mark))) continue;
    pairs.delete(key);
    uncertain.earlier.add(key);
  }
  return {
    find: (target) => (target.kind === "scene" ? SCENE : match(target)),
    isUncertain: (target) => uncertain.earlier.has(targetKey(target)),
  };
}

/** A value with each target that it names replaced by `find`'s, and left out where that has none. */
export function translateWith(find: Found["find"], value: unknown): unknown {
  if (Array.isArray(value)) return value.flatMap((item) => translateWith(find, item) ?? []);
  if (isTarget(value)) {
    const found = find(value);
    if (!found || !value.surfaces) return found;
    return targetsIn(value.surfaces).every(find)
      ? { ...found, surfaces: translateWith(find, value.surfaces) }
      : undefined;
  }
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, translateWith(find, item)]));
}

export type Current = { target: Target; value: unknown } | null;

/**
 * Reads recorded slots in the open scene. `translate` carries a recorded value over, since one may
 * itself name targets; it gives undefined if one of those is gone.
 */
export async function findRecorded(vred: Vred, recordings: Recording[], slots: Slot[], values: unknown[]) {
  const named = [...new Map(targetsIn(values).map((each) => [targetKey(each), each])).values()];
  const all = [...slots, ...named.map((target) => ({ target, property: "name" as const }))];
  // Most records are of the open load, and this read also tells whether these are.
  let rows = await vred.rows({ slots: all });
  const { find, isUncertain } = await findTargets(vred, recordings, all);
  if (recordings.some(({ scene }) => scene?.epoch !== vred.scene.epoch)) {
    const moved = all.map((slot) => ({ ...slot, target: find(slot.target) }));
    const found = moved.flatMap(({ target, ...slot }) => (target ? [{ ...slot, target }] : []));
    const read = (await vred.rows({ slots: found })).values();
    rows = moved.map(({ target }) => (target && read.next().value) ?? null);
  }
  const now = new Map(named.map((target, index) => [targetKey(target), rows[slots.length + index]?.target]));
  const current: Current[] = rows.slice(0, slots.length);
  const translate = (value: unknown) => translateWith((target) => now.get(targetKey(target)), value);
  return { current, translate, isUncertain };
}
