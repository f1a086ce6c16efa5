import * as z from "zod";
import { change, creation } from "../changes/plan.ts";
import { readable } from "../changes/values.ts";
import { invalid, type Json, ToolError } from "../lib/errors.ts";
import { byId, count, someOf } from "../lib/lists.ts";
import { fold, matching, pick, referencesFor } from "../lib/names.ts";
import { material, PAINTABLE, planAssignments, surfacesOf } from "../scene/materials.ts";
import { atLeastOne, labelOf, labelsOf } from "../scene/nodes.ts";
import { color, name, nodeSelection, selecting, uniquePaths } from "../tool/inputs.ts";
import { type Paging, pageOf, paging } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";
import type { Vred } from "../vred/client.ts";
import type { Look, Row, Target } from "../vred/protocol.ts";

/** The types that `create_material` offers, and whether VRED gives each a roughness. */
const HAS_ROUGHNESS = {
  Plastic: true,
  ReflectivePlastic: false,
  Phong: true,
  Chrome: true,
  BrushedMetal: false,
  UnicolorCarpaint: false,
  MetallicCarpaint: false,
  FlipflopCarpaint: false,
  Glass: false,
};
type MaterialType = keyof typeof HAS_ROUGHNESS;
const TYPES = Object.keys(HAS_ROUGHNESS) as MaterialType[];
const ROUGH_TYPES = TYPES.filter((type) => HAS_ROUGHNESS[type]).join(", ");

const DESCRIBED = ["look", "choice", "choices"] as const;

function materialDescriber(all: Target[]): (material: Row<(typeof DESCRIBED)[number]>) => Json {
  const reference = referencesFor(all);
  return (material) => ({
    name: reference(material),
    type: material.type,
    ...(readable({ ...material.look, use_roughness: undefined }) as Json),
    choice: material.choices?.[material.choice ?? -1],
    choices: material.choices,
  });
}

async function listMaterials(
  vred: Vred,
  from: "materials" | "selected_materials",
  args: Paging & { name?: string },
): Promise<Json> {
  const { found, all } = await vred.read({ found: { from, fields: DESCRIBED }, all: { from: "materials" } });
  const rows = found.rows.filter((material) => fold(material.name).includes(fold(args.name ?? "")));
  return pageOf("materials", rows, args, materialDescriber(all.rows));
}

async function listUsedMaterials(vred: Vred, refs: string[] | undefined, args: Paging): Promise<Json> {
  const { worn, assigned, all, parts } = await vred.read({
    worn: { from: "nodes", refs, expand: "worn_materials", fields: DESCRIBED },
    assigned: { from: "nodes", refs, expand: "materials", fields: DESCRIBED },
    all: { from: "materials" },
    parts: { from: "nodes", refs: refs ?? [], fields: ["material_group"] },
  });
  const [describe, shown] = [materialDescriber(all.rows), byId(worn.rows)];
  const overrides = parts.rows.flatMap(({ material_group: group, ...part }) =>
    group ? `${labelOf(part)} shows ${group.material.name}, from the material group ${group.path}.` : [],
  );
  const rows = [...worn.rows, ...assigned.rows.filter(({ id }) => !shown.has(id))];
  return {
    notes: overrides.length > 0 ? overrides.slice(0, 10) : undefined,
    ...pageOf("materials", rows, args, (material) => ({
      ...describe(material),
      shown: shown.has(material.id),
    })),
  };
}

const roughness = z.number().min(0).max(40).describe(`0 is glossy, more is duller. Only for ${ROUGH_TYPES}`);

export const materialTools = [
  tool({
    name: "get_materials",
    description: "Lists the scene's materials with type and colour. Use it to find a material's name.",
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
      "Puts one existing material on parts; on a group, on all geometry in it. Use it to paint something.",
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
    ],
    input: {
      material,
      ...nodeSelection,
      recursive: z.boolean().default(false).describe("Also paint the children of a geometry"),
    },
    async plan({ material: reference, recursive, ...selection }, { vred }) {
      const { roots, subtree, materials } = await vred.read({
        roots: selecting(selection),
        subtree: { ...selecting(selection), expand: "subtree", fields: PAINTABLE },
        materials: { from: "materials" },
      });
      const material = pick(materials.rows, reference, "material");
      const found = surfacesOf(atLeastOne(roots.rows), subtree.rows, recursive);
      // A search by material finds a material group with all in it, which keeps its own materials.
      const groups = byId(selection.where?.material && !recursive ? found : []);
      const surfaces = found.filter(({ material_group }) => !groups.has(material_group?.id ?? -1));
      if (surfaces.length === 0) throw invalid(`There is no geometry in ${labelsOf(roots.rows)}.`);
      const summary = `Apply ${material.name} to ${labelsOf(roots.rows)}`;
      return { summary, ...planAssignments(surfaces.map((node) => ({ node, material }))) };
    },
  }),

  editTool({
    name: "set_material_properties",
    description:
      "Changes a material's colour or roughness, on every part that carries it. Use it to tune a finish.",
    phrases: [
      "make the paint darker",
      "more matte or glossy",
      "tint this shader",
      "tweak the base colour",
      "change the roughness of a material",
      "set the RGB colour of the paint",
      "edit shader parameters",
      "make a material more transparent or reflective",
    ],
    input: { material, color: color.optional(), roughness: roughness.optional() },
    async plan({ material: reference, ...given }, { vred }) {
      const values = Object.keys(given) as (keyof typeof given)[];
      if (values.length === 0) throw invalid("Give color or roughness.");
      const material = pick(
        await vred.rows({ from: "materials", fields: ["look", "choices"] }),
        reference,
        "material",
      );
      const lacking = values.find((key) => !(key in material.look));
      if (lacking) {
        const hint = material.choices ? ` Edit one of its choices: ${someOf(material.choices, 10)}.` : "";
        const message = `${material.name} is a ${material.type} material, which has no ${lacking} to set.${hint}`;
        throw new ToolError("UNSUPPORTED_OPERATION", message);
      }
      const look: Look = { ...material.look, ...given };
      if ("roughness" in given && "use_roughness" in look) look.use_roughness = true;
      return { summary: `Edit the material ${material.name}`, changes: [change(material, "look", look)] };
    },
  }),

  editTool({
    name: "create_material",
    description:
      "Adds a new material, on no part yet. Use it when the scene lacks the finish, then apply_material_to_nodes.",
    phrases: [
      "make a new blue car paint",
      "add a plastic shader",
      "define a fresh finish",
      "create a new material",
      "I need a new glass or chrome material",
    ],
    input: {
      name,
      type: z.enum(TYPES).default("Plastic"),
      color: color.optional(),
      roughness: roughness.optional(),
    },
    async plan({ name, type, ...given }, { vred }) {
      const hasRoughness = "roughness" in given;
      if (hasRoughness && !HAS_ROUGHNESS[type])
        throw invalid(
          `A ${type} material has no roughness to set. Leave it out, or use one of ${ROUGH_TYPES}.`,
        );
      const taken = matching(await vred.rows({ from: "materials", named: [name] }), name).length;
      if (taken > 0) {
        throw new ToolError(
          "CONFLICT",
          `The scene already has ${count(taken, "material")} called '${name}'. Choose another name.`,
        );
      }
      const look: Look = { ...given, use_roughness: (hasRoughness && type === "Chrome") || undefined };
      return {
        summary: `Create the ${type} material ${name}`,
        changes: [creation("material", { name, type, look })],
      };
    },
  }),
];
