import * as z from "zod";
import { invalid } from "../lib/errors.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import { referencesFor } from "../lib/names.ts";
import { planChoice } from "../scene/nodes.ts";
import { describeSets } from "../scene/set-contents.ts";
import { editSet } from "../scene/set-editing.ts";
import { STATE_FORMS, stateRequest } from "../scene/state-requests.ts";
import { FLAT_GROUPS, setsInGroup } from "../scene/variant-groups.ts";
import { searchSets, switchesOfCodedSets } from "../scene/variant-search.ts";
import { hasVariantService, pickSet, planSet, runScripts, setQueries } from "../scene/variants.ts";
import { materialName, name, text, uniquePath } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";

/** Each set's states are read for it. */
const MAX_SETS_EXPLAINED = 300;

const MAX_STATES = 2000;

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).min(1).max(MAX_STATES).optional();

export const variantTools = [
  tool({
    name: "get_variant_sets",
    description:
      "Lists the variant sets with their groups, and what they switch to where the name does not say. Use it to learn which configurations the model has.",
    phrases: [
      "which colourways are there",
      "list the configurations",
      "what trim options exist",
      "available variants",
      "list all variant sets",
      "variant groups in this file",
      "what paint and wheel options do we have",
      "show the names of the variant sets",
    ],
    input: { group: name.optional().describe("Its name, or its path such as EXT/Trim"), ...paging },
    async run(args, { vred }) {
      const all = await vred.rows({ from: "variant_sets", fields: ["group"] });
      const sets = args.group === undefined ? all : setsInGroup(all, args.group);
      const reference = referencesFor(all);
      const isFlat = sets.some(({ group }) => group) && !(await hasVariantService(vred));
      const listed = (switches?: Map<number, string>) =>
        pageOf("variant_sets", sets, args, (set) => ({
          name: reference(set),
          group: set.group,
          switches: switches?.get(set.id),
        }));
      const [plain, full] = [
        listed(),
        listed(all.length > MAX_SETS_EXPLAINED ? undefined : await switchesOfCodedSets(vred)),
      ];
      return {
        notes: isFlat ? [FLAT_GROUPS] : undefined,
        // The names come first, so nothing else may cost another page.
        ...(full.next_cursor === plain.next_cursor ? full : plain),
      };
    },
  }),

  tool({
    name: "get_variant_set_details",
    description:
      "Gives what one variant set and those that it includes switch, and whether it has scripts or broken states. Use it before activating an unknown set.",
    phrases: [
      "what does this variant change",
      "what is inside the set",
      "contents and states of a configuration",
      "inspect one variant set",
      "does this set run a script",
      "which switches and materials a variant set drives",
      "what does this package toggle",
      "breakdown of a variant set",
      "which nodes and materials does this set drive",
      "targets of a named variant",
    ],
    input: { name, ...paging },
    async run(args, { vred }) {
      const set = pickSet(
        await vred.read(setQueries([args.name], ["group", "references", "includes"])),
        args.name,
      );
      const included = unlessEmpty(set.includes ?? []);
      const all = included ? await vred.rows({ from: "variant_sets", fields: ["states", "includes"] }) : [];
      const { code, certain, relative } = set.hazards;
      return {
        name: set.name,
        group: set.group,
        references: set.references,
        references_switch: included && describeSets(included, all),
        skipped_by_default: code,
        irreversible: certain,
        relative,
        ...pageOf("states", set.states, args, ({ type, target, value, valid }) => ({
          type,
          target,
          state: value ?? undefined,
          broken: valid ? undefined : true,
        })),
      };
    },
  }),

  editTool({
    name: "activate_variant",
    description:
      "Activates a variant set, its defaults, or one state of a node or material switch. Use it to change paint, wheels or trim. The camera stays put.",
    phrases: [
      "switch to the red paint",
      "put the sport wheels on",
      "apply this configuration",
      "change the colourway",
      "activate a variant set",
      "show the car in the sport trim",
      "turn on the black pack",
      "reset a set to its defaults",
      "execute a material variant",
      "flip over to another trim",
      "apply a material variant",
    ],
    input: {
      name: name.optional().describe("A variant set"),
      defaults: z.boolean().optional().describe("Reset the set's variants to their defaults"),
      run_scripts: runScripts,
      node: uniquePath.optional().describe("A switch node, with state"),
      material: name.optional().describe("A switch material, with state"),
      state: text.optional(),
    },
    async plan({ name, defaults, run_scripts, node, material, state: choice }, context) {
      // A choice may have no name, but beside a variant set an empty one is a strict model's filler.
      const state = name === undefined ? choice : choice || undefined;
      const given = [name, node, material].filter((each) => each !== undefined);
      if (given.length !== 1 || (name === undefined) === (state === undefined)) {
        throw invalid("Give name for a variant set, or state with one of node and material.");
      }
      if (state === undefined) return planSet(context, first(given), { scripts: run_scripts, defaults });
      return planChoice(context.vred, node === undefined ? "material" : "node", first(given), state);
    },
  }),

  tool({
    name: "find_variant_sets",
    description:
      "Finds the variant sets that touch a material or a node, through switches and referenced sets too, or that hold a text. Use it to learn which sets use something.",
    phrases: [
      "which sets use this material",
      "which variants touch this part",
      "what configurations show the spoiler",
      "where is chrome used in the variant sets",
      "which variant set switches this node",
      "search the variant sets for a word",
      "what breaks if I rename or remove this part",
      "which set gives me this paint",
    ],
    input: {
      material: materialName.optional(),
      unique_path: uniquePath.optional(),
      text: name.optional().describe("Part of a set's name or group, or of a state's target or value"),
      ...paging,
    },
    async run({ material, unique_path, text, ...args }, { vred }) {
      if ((material ?? unique_path ?? text) === undefined)
        throw invalid("Give material, unique_path or text.");
      const { found, notes } = await searchSets(vred, { material, unique_path, text });
      return { notes: unlessEmpty(notes), ...pageOf("variant_sets", found, args) };
    },
  }),

  tool({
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
  }),
];
