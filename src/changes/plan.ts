import { type Json, ToolError } from "../lib/errors.ts";
import { count } from "../lib/lists.ts";
import type { OperationCall } from "../vred/operations.ts";
import {
  type Change,
  type Execution,
  type Fields,
  type Kind,
  type Properties,
  type Slot,
  type Target,
  targetOf,
} from "../vred/protocol.ts";
import type { Intent } from "./policy.ts";
import { choiceName, difference, isTarget, readable, same } from "./values.ts";

export type PlannedChange = Change & Pick<Fields, "clones">;

export interface Plan extends Intent {
  changes: PlannedChange[];
  /** Variant sets that decide the `after` of the changes. */
  execute?: Execution;
  /** A bridge operation to run in place of applying changes. Its result joins the reply. */
  operation?: OperationCall;
  /** The journal records that this plan takes back. */
  undoes?: string[];
  notes?: string[];
  /** More for the reply. */
  reply?: Json;
}

type Editable = Exclude<keyof Properties, "exists">;

/** Plans one property of a row that was read with that field, and with `clones` if it may have any. */
export function change<P extends Editable>(
  row: Target & Pick<Fields, "clones"> & { [K in P]?: Properties[P] },
  property: P,
  after: Properties[P],
): PlannedChange {
  const value = isTarget(after) ? targetOf(after) : after;
  return { target: targetOf(row), property, before: row[property] ?? null, after: value, clones: row.clones };
}

export function creation(kind: Kind, after: { name: string } & Json): PlannedChange {
  const target = { kind, id: 0, path: after.name, name: after.name, type: "" };
  return { target, property: "exists", before: null, after };
}

export function slotKey({ target, property }: Slot): string {
  return `${target.kind}:${target.id}:${property}`;
}

/** Drops changes that change nothing, and plans each family of clones once. */
export function condense(planned: PlannedChange[]): { changes: Change[]; notes: string[] } {
  const changes = new Map<string, Change>();
  let twins = 0;
  planned.forEach(({ clones, ...each }, index) => {
    const family = each.property === "visible" ? undefined : clones;
    const isNew = each.property === "exists" && each.before === null;
    const key = isNew ? `${index}` : family ? `${family.group}:${each.property}` : slotKey(each);
    const earlier = changes.get(key);
    if (earlier && !same(earlier.after, each.after)) throw contradiction(earlier, each);
    if (earlier) return;
    changes.set(key, each);
    if (family && !same(each.before, each.after)) twins += family.count - 1;
  });
  return {
    changes: [...changes.values()].filter((each) => !("after" in each && same(each.before, each.after))),
    notes: twins > 0 ? [`Clones share this edit: it also changes ${count(twins, "twin")}.`] : [],
  };
}

function contradiction(a: Change, b: Change): ToolError {
  const message =
    a.target.id === b.target.id
      ? `${a.target.path} is given two different values of ${a.property}.`
      : `${a.target.path} and ${b.target.path} are clones, which share one ${a.property}, so it cannot differ.`;
  return new ToolError("CONFLICT", message);
}

export function describeChange({ target, property, before, after, choices }: Change): Json {
  const subject =
    target.kind === "scene" ? {} : { [target.kind === "node" ? "unique_path" : target.kind]: target.path };
  if (property === "exists") return { ...subject, [after ? "created" : "removed"]: true };
  const named = (value: unknown) => (choices ? choiceName(choices, value) : value);
  if (after === undefined) return { ...subject, property, before: readable(named(before)) };
  return { ...subject, property, ...difference(named(before), named(after)) };
}
