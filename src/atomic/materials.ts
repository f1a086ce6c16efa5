import * as z from "zod";
import { describeColor } from "../lib/colors.ts";
import { invalid } from "../lib/errors.ts";
import { listMaterials, listUsedMaterials } from "../scene/material-lists.ts";
import { readLook, resolveMaterial } from "../scene/material-references.ts";
import { planPainting } from "../scene/materials.ts";
import { planNewMaterial } from "../scene/new-material.ts";
import { lookInputs, MATERIAL_TYPES, planLook } from "../scene/paints.ts";
import { planSwitchMaterial } from "../scene/switch-materials.ts";
import { name, nodeSelection, uniquePaths } from "../tool/inputs.ts";
import { paging } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";

const material = name.describe("Its name, name#id among namesakes, or of:NODE");
const choices = z.array(name).min(1).max(500);

export const materialTools = [
  tool({
    name: "get_materials",
    description:
      "Lists the scene's materials with type and colour (color is linear). Use it to find a material's name.",
    phrases: [
      "which materials exist",
      "browse the material library",
      "list all shaders",
      "is there a leather finish",
      "list every material in the scene",
      "find a material by name",
      "what paints are in the file",
      "search the shaders",
    ],
    input: { name: name.optional().describe("Part of the name"), ...paging },
    run: (args, { vred }) => listMaterials(vred, "materials", args),
  }),

  tool({
    name: "get_selected_materials",
    description:
      "Lists the materials selected in VRED's material editor. Use it when the user says this material.",
    phrases: [
      "which material have I picked",
      "what is highlighted in the material editor",
      "currently selected materials",
      "the shader I have selected",
    ],
    input: paging,
    run: (args, { vred }) => listMaterials(vred, "selected_materials", args),
  }),

  tool({
    name: "get_used_materials",
    description:
      "Lists the materials in the scene or under some nodes. shown is false for a switch's other choices and for what a material group overrides. Use it to learn what a part is made of.",
    phrases: [
      "what materials are on the door",
      "which shaders does this assembly use",
      "materials actually in use",
      "materials assigned to these parts",
      "which materials are applied to geometry",
      "what is the seat made of",
      "which materials are really applied, leaving out unused ones",
      "what finishes is the car actually wearing",
      "materials in use under a subtree",
    ],
    input: { unique_paths: uniquePaths.optional(), ...paging },
    run: (args, { vred }) => listUsedMaterials(vred, args.unique_paths, args),
  }),

  editTool({
    name: "apply_material_to_nodes",
    description:
      "Puts one existing material, or a part's (material: of:NODE, with * for several), on all surfaces of parts or groups, unless where.material names the one to replace. Use it to paint something.",
    phrases: [
      "make the mirrors chrome",
      "paint the roof black",
      "put leather on the seats",
      "assign a shader to a part",
      "apply a material to these nodes",
      "give the calipers the red material",
      "assign carbon to the spoiler",
      "put a material on this node",
      "drop an existing material onto the fender",
      "this panel in matte black",
      "repaint one part",
      "give it the same material as that part",
      "give these a new colour",
    ],
    input: {
      material,
      ...nodeSelection,
      recursive: z.boolean().default(false).describe("Also paint the children of a geometry"),
    },
    plan: async ({ material, recursive, ...selection }, { vred }) =>
      planPainting(vred, selection, await resolveMaterial(vred, material), recursive),
  }),

  editTool({
    name: "set_material_properties",
    description:
      "Changes a material's colour, roughness, clearcoat or flakes, on every part that carries it. Use it to tune a finish.",
    phrases: [
      "make a material rougher",
      "make the paint darker",
      "more matte or glossy",
      "tint this shader",
      "tweak the base colour",
      "change the roughness of a material",
      "set the RGB colour of the paint",
      "edit shader parameters",
      "make a material more transparent or reflective",
    ],
    input: { material, ...lookInputs },
    async plan({ material: reference, ...given }, { vred }) {
      if (Object.keys(given).length === 0)
        throw invalid("Give color, finish, roughness, clearcoat or flakes.");
      const { material } = await readLook(vred, reference);
      return {
        summary: `Edit the material ${material.name}`,
        changes: planLook(material, given),
        reply: describeColor(given.color),
      };
    },
  }),

  editTool({
    name: "create_material",
    description:
      "Adds a new material, on no part yet; like (a material, or of:NODE) makes it a copy with the values given. Use it when the scene lacks the finish, then apply_material_to_nodes.",
    phrases: [
      "make a new blue car paint",
      "a satin or pearl paint from a hex code",
      "add a plastic shader",
      "define a fresh finish",
      "create a new material",
      "create another leather or plastic material like the others",
      "duplicate a material and give the copy another colour",
      "I need a new glass or chrome material",
    ],
    input: {
      name,
      like: name.optional(),
      type: z.enum(MATERIAL_TYPES).optional().describe("Default: the car paint for finish, else Plastic"),
      ...lookInputs,
    },
    plan: (args, { vred }) => planNewMaterial(vred, args),
  }),

  editTool({
    name: "edit_switch_material",
    description:
      "Adds or removes the choices of a switch material, or creates one. Use it to offer existing materials as options of a part.",
    phrases: [
      "add this paint to the paint switch",
      "create a material switch from these leathers",
      "remove an option from the switch material",
      "offer another finish as a choice",
    ],
    input: {
      name,
      create: z.boolean().optional(),
      add: choices.optional().describe("Materials"),
      remove: choices.optional().describe("They stay in the scene"),
    },
    plan: (args, { vred }) => planSwitchMaterial(vred, args),
  }),
];
