import * as z from "zod";
import { isRecord } from "../lib/json.ts";
import {
  CREATIONS,
  type Creation,
  PROPERTIES,
  type Properties,
  type Property,
  propertiesWhere,
  type Specs,
} from "./properties.ts";
import { isTarget, type Target, targetSchema } from "./target.ts";
import { markSchema } from "./topics/marks.ts";

/** The edits that the bridge applies in order, and that the journal keeps. */

const CREATION_NAMES = Object.keys(CREATIONS) as Creation[];
const creation = z.enum(CREATION_NAMES);

const world = z.array(z.number()).optional();

type Options = [z.ZodObject, ...z.ZodObject[]];

export type SetEdit<P extends Property = Property> = {
  [K in P]: {
    op: "set";
    target: Target;
    property: K;
    /** Null on something that the same list creates, until VRED has been read. */
    before: Properties[K] | null;
    /** Absent while VRED has yet to decide it, as when a variant set is executed. */
    after?: Properties[K] | null;
    /** The whole list fails unless the node ends up with this world matrix. */
    world?: number[];
  };
}[P];

const sets = z
  .discriminatedUnion(
    "property",
    propertiesWhere().map((name): z.ZodObject => {
      const value = PROPERTIES[name].value.nullable();
      const values = { before: value, after: value.optional(), world };
      return z.object({ op: z.literal("set"), target: targetSchema, property: z.literal(name), ...values });
    }) as Options,
  )
  .meta({ title: "SetEdit" });
export const setEdit = sets as z.ZodType as z.ZodType<SetEdit, SetEdit>;

/** What the bridge adds once it has created something. */
const created = z.object({
  /** As read back. It is removed only while it still reads so. */
  state: z.record(z.string(), z.unknown()).optional(),
  /** How many variant groups or camera tracks around it are new too, and go with it if empty. True is one. */
  owns_group: z.union([z.int(), z.boolean()]).optional(),
});

/** Until it is applied, `target` is a reference by which later edits of the list name the new object. */
export type CreateEdit<C extends Creation = Creation> = z.infer<typeof created> &
  { [K in C]: { op: "create"; target: Target; creation: K; spec?: Specs[K]; world?: number[] } }[C];

const creates = z
  .discriminatedUnion(
    "creation",
    CREATION_NAMES.map((name): z.ZodObject => {
      // Version 1 of the journal kept only the state.
      const spec = CREATIONS[name].spec.optional();
      return created.extend({
        op: z.literal("create"),
        target: targetSchema,
        creation: z.literal(name),
        spec,
        world,
      });
    }) as Options,
  )
  .meta({ title: "CreateEdit" });

export const createEdit = creates as z.ZodType as z.ZodType<CreateEdit, CreateEdit>;

/** Only what the product created is ever removed. */
const removeEdit = created
  .extend({ op: z.literal("remove"), target: targetSchema, creation })
  .meta({ title: "RemoveEdit" });
export type RemoveEdit = z.infer<typeof removeEdit>;

/** Right after the sibling `follows` if the parent still has it, else at `index`, else last. */
export const place = z
  .object({
    parent: targetSchema,
    index: z.int().optional(),
    follows: targetSchema.optional(),
    /** The next sibling, as read back. It only serves to tell that the node has been reordered since. */
    precedes: targetSchema.optional(),
  })
  .meta({ title: "Place" });
export type Place = z.infer<typeof place>;

/** A slot's value as a place. A recorded place whose parent is gone is none. */
export function placeIn(value: unknown): Place | undefined {
  return isPlace(value) ? value : undefined;
}

function isPlace(value: unknown): value is Place {
  return isRecord(value) && isTarget(value.parent);
}

/** The node keeps its local transform, and both parents go on showing the children that they show. */
const moveEdit = z
  .object({
    op: z.literal("move"),
    target: targetSchema,
    from: place,
    to: place,
    /** The whole list fails unless the node ends up where it was in the world. */
    keeps_world: z.boolean().optional(),
  })
  .meta({ title: "MoveEdit" });
export type MoveEdit = z.infer<typeof moveEdit>;

export type Edit = SetEdit | CreateEdit | RemoveEdit | MoveEdit;
export const edit = z
  .discriminatedUnion("op", [sets, creates, removeEdit, moveEdit])
  .meta({ title: "Edit" }) as z.ZodType as z.ZodType<Edit, Edit>;

/** What one edit writes: a property, the state of something created, or a node's place. */
export const slot = z
  .union([
    z.object({ target: targetSchema, property: z.enum(propertiesWhere()) }),
    z.object({ target: targetSchema, creation }),
    z.object({ target: targetSchema, place: z.literal(true) }),
  ])
  .meta({ title: "RecordedSlot" });
export type Slot = z.infer<typeof slot>;

export const appliedSchema = z
  .object({
    /** For each edit sent, the keys that VRED has filled in or corrected. */
    read_back: z.array(z.record(z.string(), z.unknown())),
    /** What changed along with them, such as clones. */
    side_effects: z.array(setEdit),
    /** What finds the objects of the edits again after a reload. */
    marks: z.array(markSchema).optional(),
  })
  .meta({ title: "Applied" });
export type Applied = z.infer<typeof appliedSchema>;

export function isSet(edit: Edit): edit is SetEdit {
  return edit.op === "set";
}

export function setsOf<P extends Property>(edits: Edit[], property: P): SetEdit<P>[] {
  return edits.filter((edit) => isSet(edit) && edit.property === property) as SetEdit<P>[];
}

/** For code that handles every property alike, and so cannot tie a value's type to its property. */
export function anySet(target: Target, property: Property, before: unknown, after: unknown): SetEdit {
  return { op: "set", target, property, before, after } as SetEdit;
}

export function slotOf(edit: Edit): Slot {
  const { target } = edit;
  if (edit.op === "set") return { target, property: edit.property };
  return edit.op === "move" ? { target, place: true } : { target, creation: edit.creation };
}

/** What its slot reads before and after the edit. Null where the target does not exist. */
export function valuesOf(edit: Edit): { before: unknown; after?: unknown } {
  if (edit.op === "set") return edit;
  if (edit.op === "move") return { before: edit.from, after: edit.to };
  return edit.op === "create" ? { before: null, after: edit.state } : { before: edit.state, after: null };
}
