import { type Fingerprint, type Matching, matchMarks, valueText } from "../changes/matching.ts";
import type { PlannedChange } from "../changes/plan.ts";
import { translateWith } from "../changes/recorded.ts";
import { targetKey } from "../changes/slots.ts";
import { sameValue } from "../changes/values.ts";
import { reachable } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { anySet } from "../vred/edits.ts";
import { PROPERTIES, type Property } from "../vred/properties.ts";
import { isTarget, type Target, targetOf, targetsIn } from "../vred/target.ts";
import type { Mark } from "../vred/topics/marks.ts";
import { fillPaths } from "./paths.ts";
import { type Item, isAnchored, marksOf, readStateLike, type SceneState, storedFields } from "./state.ts";

export interface Comparison {
  /** On the later state's targets: `before` is the earlier value, `after` the later. */
  changes: PlannedChange[];
  added: Item[];
  removed: Item[];
  /** Later nodes that are under another parent. */
  reparented: Item[];
  /** Earlier items that cannot be told from their namesakes after a reload. */
  uncertain: Item[];
  /** Earlier values that name something which is gone, or not certain. */
  lost: PlannedChange[];
  /** Whether both cover the whole scene, or the same subtree. */
  isSameGround: boolean;
  /** The later objects, by the keys of the earlier ones. */
  pairs: Map<string, Mark>;
}

const STORED = storedFields("node");

const fingerprint: Fingerprint<Mark & { [P in Property]?: unknown }> = (top, children) => {
  const all = reachable([top], children);
  return valueText(
    [...all].map((node) => [
      node.name,
      node.type,
      children(node).length,
      STORED.map((key) => node[key] ?? null),
    ]),
  );
};

function matchStates(earlier: SceneState, later: SceneState): Matching<Mark> {
  const marks = isAnchored(earlier) && isAnchored(later) ? marksOf : withoutAncestors;
  if (earlier.scene.epoch !== later.scene.epoch) return matchMarks(marks(earlier), marks(later), fingerprint);
  const pairs = new Map(marksOf(later).map((mark) => [targetKey(mark), mark]));
  return { pairs, uncertain: { earlier: new Set(), later: new Set() } };
}

function withoutAncestors(state: SceneState): Mark[] {
  return marksOf({ ...state, marks: state.marks?.filter(({ kind }) => kind !== "node") });
}

export function compareStates(earlier: SceneState, later: SceneState, properties: Property[]): Comparison {
  const { pairs, uncertain } = matchStates(earlier, later);
  const isSameLoad = earlier.scene.epoch === later.scene.epoch;
  const unclaimed = new Map(later.items.map((item) => [targetKey(item), item]));
  const laterItems = new Map(unclaimed);
  const counterpart = (target: Target) => {
    const mark = pairs.get(targetKey(target));
    return mark?.type === target.type ? mark : undefined;
  };
  const find = (target: Target) => {
    const mark = counterpart(target);
    return mark && targetOf({ path: mark.name, ...mark });
  };

  const result: Comparison = {
    ...{ changes: [], added: [], removed: [], reparented: [], uncertain: [], lost: [] },
    pairs,
    isSameGround: (earlier.subtree && (find(earlier.subtree)?.id ?? Number.NaN)) === later.subtree?.id,
  };
  for (const old of earlier.items) {
    const mark = counterpart(old);
    const now = mark && laterItems.get(targetKey(mark));
    if (!now) {
      result[uncertain.earlier.has(targetKey(old)) ? "uncertain" : "removed"].push(old);
      continue;
    }
    unclaimed.delete(targetKey(now));
    if (isSameLoad && old.parent !== undefined && old.parent !== now.parent) result.reparented.push(now);
    for (const property of properties) {
      const [recorded, after] = [old[property] ?? null, now[property] ?? null];
      if (isSameLoad && sameValue(property, recorded, after)) continue;
      // An older state may not hold the property at all.
      if (recorded === null && !PROPERTIES[property].value.safeParse(null).success) continue;
      const before = translateWith(find, recorded);
      if (earlier.lacksSurfaces && isTarget(before) && isTarget(after) && before.id === after.id) continue;
      const isChild = property === "chosen" && isTarget(recorded) && recorded.kind === "node";
      if (before === undefined || (isChild && counterpart(recorded)?.parent !== now.id)) {
        result.lost.push(anySet(targetOf(now), property, recorded, after));
      } else if (!sameValue(property, before, after)) {
        result.changes.push({ ...anySet(targetOf(now), property, before, after), clones: now.clones });
      }
    }
  }
  result.added = [...unclaimed.values()].filter((item) => !uncertain.later.has(targetKey(item)));
  return result;
}

/** Compares a recorded state with the open scene, whose nodes that differ all have their paths. */
export async function compareWithScene(
  vred: Vred,
  earlier: SceneState,
  properties: Property[],
): Promise<Comparison> {
  const now = await readStateLike(vred, earlier);
  const comparison = compareStates(earlier, now, properties);
  const { changes, lost, added, reparented } = comparison;
  const named = new Set(targetsIn([changes, lost, added, reparented]).map(targetKey));
  const differing = now.items.filter((item) => item.pathless && named.has(targetKey(item)));
  return (await fillPaths(vred, differing)) ? compareStates(earlier, now, properties) : comparison;
}
