import * as z from "zod";
import { setEdit } from "../edits.ts";
import { targetSchema } from "../target.ts";
import { box, type Operations } from "./topic.ts";

const names = z.array(z.string());

const variantState = z.object({
  type: z.string(),
  target: z.string(),
  /** Null where VRED has no vrVariantService. */
  value: z.string().nullable(),
  valid: z.boolean(),
  ids: z.array(z.int()),
});
export type VariantState = z.output<typeof variantState>;

/** Variant sets to execute in turn. `confirmed` lists the hazards that the caller has accepted. */
export const execution = z
  .object({
    sets: z.array(targetSchema),
    scripts: z.boolean().optional(),
    defaults: z.boolean().optional(),
    confirmed: names,
  })
  .meta({ title: "Execution" });
export type Execution = z.output<typeof execution>;

/** What executing a set makes of one target, as the values of a state that would do the same. */
const decidedState = z.object({ type: z.string(), item: targetSchema, values: names });
export type DecidedState = z.output<typeof decidedState>;

export const variantOperations = {
  /** Executes each in turn, and puts the scene back after each. */
  try_variant_sets: {
    args: z.object({ executions: z.array(execution) }),
    result: z.object({ outcomes: z.array(z.array(decidedState)) }),
    mutates: true,
    repeatable: true,
  },
} satisfies Operations;

export const variantFields = {
  group: z.string().optional(),
  states: z.array(variantState),
  references: names,
  referenced_ids: z.array(z.int()),
  /** A digest of its states, and of those of the sets that it refers to. */
  definition: z.string(),
  has_script: z.boolean(),
  /** The targets whose switching cannot be seen under any combination of sets, and whether it has no others. */
  unseen: z.object({ targets: names, all: z.boolean(), is_empty: z.boolean() }),
  /**
   * `code` runs only on request, as does `unlisted`: the scripts of sets that it may refer to, where
   * VRED does not tell. `certain` can be neither avoided nor undone.
   */
  hazards: z.object({ code: names, unlisted: names, certain: names, relative: names }),
  /** All that executing the set can touch, with the present values. */
  effects: z.array(setEdit),
  /** World box of the hidden geometry that the set may show. */
  adds_box: box.optional(),
};
