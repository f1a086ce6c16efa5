import * as z from "zod";
import { editSet } from "../scene/set-editing.ts";
import { STATE_FORMS, stateRequest } from "../scene/state-requests.ts";
import { name } from "../tool/inputs.ts";
import { tool } from "../tool/tool.ts";

const MAX_STATES = 2000;

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).min(1).max(MAX_STATES).optional();

export const editVariantSet = tool({
  name: "edit_variant_set",
  description:
    "Creates or edits one variant set: its states, the sets that it includes, its name and group. Use it for editions, packages and open doors. It is verified by executing it, and the scene is put back.",
  phrases: [
    "this set should also show a part",
    "create a launch edition from the blue paint and the aero wheels",
    "combine several variant sets into one package",
    "add the spoiler to the sport set",
    "remove a state from a variant set",
    "rename a variant set",
    "move the set to another variant group",
    "save the open door as a variant",
    "make a set that hides the roof",
    "edit a variant set",
    "the edition now comes in silver instead of red",
    "this variant should leave the paint alone",
    "name the sets by their codes",
    "create a trim line like the base one, but with other wheels",
    "fix the set that gives the wrong paint",
  ],
  effect: "edit",
  previews: true,
  input: {
    name,
    create: z.boolean().optional(),
    rename: name.optional(),
    group: name.optional().describe("Such as EXT/Trim, made if new; / for none"),
    include: listOf(name).describe("Other sets"),
    replace: z.record(name, name).optional().describe("Included sets, as {OLD: NEW}"),
    set: listOf(stateRequest).describe(STATE_FORMS),
    remove: listOf(stateRequest.extend({ include: name.optional() })).describe(
      "The targets whose states go, or included sets",
    ),
  },
  run: (args, context) => editSet(context, args),
});
