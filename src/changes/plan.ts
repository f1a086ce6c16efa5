import { type Json, ToolError } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";
import { count } from "../lib/lists.ts";
import { anySet, type CreateEdit, type Edit, type SetEdit } from "../vred/edits.ts";
import type { OperationCall } from "../vred/operations.ts";
import {
  CREATIONS,
  type Creation,
  PROPERTIES,
  type Properties,
  type Property,
  type Specs,
} from "../vred/properties.ts";
import type { Execution, Fields } from "../vred/protocol.ts";
import { isTarget, type Target, targetOf } from "../vred/target.ts";
import type { Intent } from "./policy.ts";
import { slotKey } from "./slots.ts";
import { difference, readable, sameValue } from "./values.ts";

type Clones = Pick<Fields, "clones">;
export type PlannedChange<P extends Property = Property> = SetEdit<P> & Clones;
/** A change whose new value is known. */
export type PlannedValue<P extends Property> = PlannedChange<P> & { after: Properties[P] };

export interface Plan extends Intent {
  /** Planned again once it is done, it would go further. */
  isRelative?: boolean;
  /** Applied in this order. */
  changes: (Edit & Clones)[];
  /** Variant sets that decide the `after` of the changes. */
  execute?: Execution;
  /** A bridge operation to run in place of applying changes. Its result joins the reply. */
  operation?: OperationCall;
  /** The journal records that this plan takes back. */
  undoes?: string[];
  /** The record of the first half of the same work. Undoing this plan undoes that one too. */
  completes?: string;
  /** What was asked for and will not be done, each as a sentence. With any, the call is not verified. */
  skipped?: string[];
  /** Why there is nothing to do, should the plan hold no changes. */
  whyUnchanged?: string;
  /** What was guessed, or will not have the effect that its name promises. It comes first in the reply. */
  warnings?: string[];
  notes?: string[];
  /** Notes that matter only if the edit stays, so that a picture's setup leaves them out. */
  lastingNotes?: string[];
  /** More for the reply. */
  reply?: Json;
  /** More still, from the edits as VRED read them back. */
  replyFrom?(applied: Edit[]): Json;
}

/** Plans one property of a row that was read with that field, and with `clones` if it may have any. */
export function change<P extends Property>(
  row: Target & Clones & { [K in P]?: Properties[P] },
  property: P,
  after: Properties[P],
): PlannedValue<P> {
  const value = isTarget(after)
    ? { ...targetOf(after), ...(after.surfaces && { surfaces: after.surfaces }) }
    : after;
  const edit = anySet(targetOf(row), property, row[property] ?? null, value);
  return { ...edit, clones: row.clones } as PlannedValue<P>;
}

let lastReference = 0;

/** Later edits of the plan can use the `target` of this one, as their own target or in a value. */
export function creation<C extends Creation>(creation: C, spec: Specs[C]): CreateEdit<C> {
  const target = {
    kind: CREATIONS[creation].kind,
    id: --lastReference,
    path: spec.name,
    name: spec.name,
    type: "",
  };
  return { op: "create", target, creation, spec } as CreateEdit<C>;
}

export function changesNothing({ target, property, before, after }: SetEdit): boolean {
  return target.id >= 0 && after !== undefined && sameValue(property, before, after);
}

/** Sets aside the values that are `kept` as they are, and plans each family of clones once. */
export function condense(planned: Plan["changes"]): { changes: Edit[]; kept: SetEdit[]; notes: string[] } {
  const changes: Edit[] = [];
  const kept: SetEdit[] = [];
  const seen = new Map<string, SetEdit>();
  let twins = 0;
  for (const { clones, ...edit } of planned) {
    if (edit.op !== "set") {
      // Around a move, a switch may well be set twice.
      if (edit.op === "move") seen.clear();
      changes.push(edit);
      continue;
    }
    const family = PROPERTIES[edit.property].sharedByClones ? clones : undefined;
    const key = family ? `${family.group}:${edit.property}` : slotKey(edit);
    const earlier = seen.get(key);
    if (earlier && sameValue(edit.property, earlier.after, edit.after)) continue;
    if (earlier && !areTwinChoices(earlier, edit)) throw contradiction(earlier, edit);
    seen.set(key, edit);
    if (changesNothing(edit)) kept.push(edit);
    else {
      changes.push(edit);
      if (family && !earlier) twins += family.count - 1;
    }
  }
  return {
    changes,
    kept,
    notes: twins > 0 ? [`Clones share this edit: it also changes ${count(twins, "twin")}.`] : [],
  };
}

/** Each clone of a switch names a child of its own. The bridge finds out if they are not twins. */
function areTwinChoices(a: SetEdit, b: SetEdit): boolean {
  return a.property === "chosen" && a.target.id !== b.target.id && shown(a, a.after) === shown(b, b.after);
}

function contradiction(a: SetEdit, b: SetEdit): ToolError {
  const { label } = PROPERTIES[a.property];
  const message =
    a.target.id === b.target.id
      ? `${a.target.path} is given two different values of ${label}.`
      : `${a.target.path} and ${b.target.path} are clones, which share one ${label}, so it cannot differ.`;
  return new ToolError("CONFLICT", message);
}

/** A switch's choice goes by its name. */
function shown({ property }: SetEdit, value: unknown): unknown {
  return property === "chosen" && isRecord(value) ? (value.name ?? value.index) : value;
}

/** The `property` by which replies and filters know an edit. A creation or a removal has none. */
export function propertyLabel(edit: Edit): string | undefined {
  return edit.op === "set" ? PROPERTIES[edit.property].label : edit.op === "move" ? "parent" : undefined;
}

export function describeChange(edit: Edit): Json {
  const { kind, path } = edit.target;
  const subject = kind === "scene" ? {} : { [kind === "node" ? "unique_path" : kind]: path };
  const property = propertyLabel(edit);
  if (edit.op === "move") {
    const [before, after] = [edit.from, edit.to].map(({ parent, index }) => ({ parent: parent.path, index }));
    return { ...subject, property, before, after };
  }
  if (edit.op !== "set") return { ...subject, [edit.op === "create" ? "created" : "removed"]: true };
  if (edit.after === undefined) return { ...subject, property, before: readable(shown(edit, edit.before)) };
  return { ...subject, property, ...difference(shown(edit, edit.before), shown(edit, edit.after)) };
}

/** "2:Roof has visible false". A value with several parts is not spelled out. */
export function describeKept(edit: SetEdit): string {
  const [subject, label] = [edit.target.path || "the scene", propertyLabel(edit)];
  const value = readable(shown(edit, edit.before));
  return typeof value === "object"
    ? `${subject} has that ${label}`
    : `${subject} has ${label} ${JSON.stringify(value)}`;
}
