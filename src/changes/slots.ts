import { first, groupBy } from "../lib/lists.ts";
import { type Edit, placeIn, type Slot, slotOf, valuesOf } from "../vred/edits.ts";
import { PROPERTIES } from "../vred/properties.ts";
import type { Target } from "../vred/target.ts";
import { same, sameValue } from "./values.ts";

export function targetKey({ kind, id }: Pick<Target, "kind" | "id">): string {
  return `${kind}:${id}`;
}

export function slotName(slot: Slot): string {
  return "property" in slot ? slot.property : "place" in slot ? "place" : "state";
}

export function slotKey(edit: Edit, keyOf: (target: Target) => string = targetKey): string {
  return `${keyOf(edit.target)}:${slotName(slotOf(edit))}`;
}

export function slotLabel(slot: Slot): string {
  const { kind, path } = slot.target;
  if ("creation" in slot) return `the ${kind.replace("_", " ")} ${path}`;
  return `the ${"place" in slot ? "parent or position" : PROPERTIES[slot.property].label} of ${path || "the scene"}`;
}

/** Places are compared by their parents: an index shifts whenever a sibling comes or goes. */
export function sameIn(slot: Slot, a: unknown, b: unknown): boolean {
  if ("property" in slot) return sameValue(slot.property, a, b);
  return "place" in slot ? same(placeIn(a)?.parent, placeIn(b)?.parent) : same(a, b);
}

export function isView(slot: Slot | Edit): boolean {
  return "property" in slot && PROPERTIES[slot.property].undo === "view";
}

export interface NetChange {
  key: string;
  slot: Slot;
  before: unknown;
  after: unknown;
  /** Someone else wrote to the slot between two of the edits. */
  interrupted: boolean;
}

/** The first `before` and the last `after` of one slot's edits. */
export function netChange(edits: Edit[]): NetChange {
  const slot = slotOf(first(edits));
  const values = edits.map(valuesOf);
  const interrupted = values.some(
    ({ before }, index) => index > 0 && !sameIn(slot, values[index - 1]?.after, before),
  );
  const [before, after] = [first(values).before, values.at(-1)?.after];
  return { key: slotKey(first(edits)), slot, before, after, interrupted };
}

export function netChanges(edits: Edit[]): NetChange[] {
  return [...groupBy(edits, (edit) => slotKey(edit)).values()].map(netChange);
}
