import { change } from "../changes/plan.ts";
import { readable } from "../changes/values.ts";
import { invalid } from "../lib/errors.ts";
import { mm3, vector } from "../lib/geometry/boxes.ts";
import { count, first, unlessEmpty } from "../lib/lists.ts";
import { matching } from "../lib/names.ts";
import { describeWorn } from "../scene/materials.ts";
import { atLeastOne, choose, describeNode, labelOf, labelsOf } from "../scene/nodes.ts";
import { describeExtents, notesOnEstimates } from "../scene/parts.ts";
import { componentsOf } from "../scene/posing.ts";
import { filter, nodeSelection, selecting, text, uniquePath, whereOf } from "../tool/inputs.ts";
import { page, pageOf, paging, windowOf } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";
import type { Vred } from "../vred/client.ts";

const INFO_FIELDS = [
  "visible",
  "shown",
  "children",
  "transform",
  "transform_variants",
  "world",
  "extent",
  "material",
  "material_group",
  "wears",
  "choice",
  "choices",
  "clones",
  "totals",
  "tags",
] as const;

/** A choice that is not chosen is on no part now, but one variant set away from it. */
async function notesOnUnchosen(vred: Vred, material: string): Promise<string[] | undefined> {
  const all = await vred.rows({ from: "materials", fields: ["members", "choice"] });
  const wanted = new Set(matching(all, material).map(({ id }) => id));
  const switches = all.filter(({ members, choice }) =>
    members.some(({ id }, at) => wanted.has(id) && choice !== undefined && at !== choice),
  );
  if (switches.length === 0) return undefined;
  return [
    `${material} is a choice of the switch material ${labelsOf(switches)}, but not the chosen one. Search for that switch material to find the parts that can show it.`,
  ];
}

export const nodeTools = [
  tool({
    name: "find_nodes",
    description:
      "Finds nodes by name, type, material or tag. Use it to get the unique paths that other tools take.",
    phrases: [
      "search for a part",
      "where is the mirror in the tree",
      "look up objects called",
      "everything tagged",
      "find nodes by name",
      "locate parts matching a wildcard",
      "get the unique path of an object",
      "is there a node named spoiler",
      "search for a node with this name",
      "where is the part called hinge",
      "anything with bolt in the name",
      "get the path for a part name",
      "nodes whose name starts with a prefix",
      "list all nodes of a type",
    ],
    input: { ...filter, ...paging },
    async run({ limit, cursor, ...conditions }, { vred }) {
      const { material } = conditions;
      const query = { from: "nodes", where: whereOf(conditions), ...windowOf({ limit, cursor }) } as const;
      const fields = material ? (["wears", "material_group"] as const) : [];
      const { rows, total } = (await vred.read({ found: { ...query, fields } })).found;
      const nodes = rows.map((row) => ({ ...describeNode(row), ...describeWorn(row) }));
      return {
        notes: material && (await notesOnUnchosen(vred, material)),
        ...page("nodes", nodes, total, { limit, cursor }),
      };
    },
  }),

  tool({
    name: "get_node_info",
    description:
      "Gives one node's transform, world position, size, visibility, material, switch choices and clones. Use it to inspect a part.",
    phrases: [
      "where is the pivot of a part",
      "details of this object",
      "what are its coordinates",
      "is this part visible",
      "properties of a node",
      "current translation, rotation and scale of a part",
      "node type, parent and material",
      "inspect one node",
      "tell me about this node",
      "read a part's transform and visibility",
    ],
    input: { unique_path: uniquePath },
    async run({ unique_path }, { vred }) {
      const node = first(
        await vred.rows({
          from: "nodes",
          refs: [unique_path],
          fields: INFO_FIELDS,
        }),
      );
      const { transform, material_group: group } = node;
      const worn = describeWorn(node).material;
      return {
        ...describeNode(node),
        visible: node.visible,
        shown: node.shown,
        children: node.children,
        ...(readable(transform && { ...componentsOf(transform), ...transform }) as object),
        transform_variants: node.transform_variants?.length
          ? node.transform_variants.map(({ name }) => name)
          : undefined,
        world_position: mm3(vector(node.world.slice(12))),
        ...describeExtents(node.extent),
        triangles: node.totals.triangles,
        material: node.material?.name,
        shows: worn === node.material?.name ? undefined : worn,
        overridden_by: group && { unique_path: group.path, material: group.material.name },
        choice: node.choice,
        choices: node.choices,
        clones: node.clones && node.clones.count - 1,
        tags: unlessEmpty(node.tags),
        notes: notesOnEstimates([node.extent]),
      };
    },
  }),

  tool({
    name: "get_node_metadata",
    description:
      "Gives a node's tags and metadata entries. Use it for part numbers and other CAD attributes.",
    phrases: [
      "part number and supplier",
      "key value attributes",
      "which tags does it have",
      "PLM data",
      "read the metadata of a part",
      "CAD attributes on this component",
      "custom data attached to an object",
      "user properties and tags",
    ],
    input: { unique_path: uniquePath, ...paging },
    async run(args, { vred }) {
      const node = first(
        await vred.rows({ from: "nodes", refs: [args.unique_path], fields: ["tags", "metadata"] }),
      );
      return { unique_path: node.path, tags: node.tags, ...pageOf("entries", node.metadata, args) };
    },
  }),

  editTool({
    name: "rename_nodes",
    description:
      "Renames nodes: to one name, by replacing text, or with a prefix or suffix. Use it to tidy names. Their unique paths change.",
    phrases: [
      "call this part something else",
      "give it a new name",
      "strip a suffix from names",
      "relabel objects",
      "add a prefix to the node names",
      "batch rename",
      "find and replace in part names",
      "correct the naming of many parts",
    ],
    input: {
      ...nodeSelection,
      name: text.optional().describe("The new name; {n} counts from 1"),
      find: text.min(1).optional().describe("Plain text to replace"),
      replace: text.default(""),
      prefix: text.default(""),
      suffix: text.default(""),
    },
    async plan({ name: given, find, replace, prefix, suffix, ...selection }, { vred }) {
      const editsText = Boolean(find || prefix || suffix);
      if (given === undefined && !editsText) throw invalid("Give name, find, prefix or suffix.");
      // Beside an edit of the text, an empty name is a strict model's filler.
      const name = editsText ? given || undefined : given;
      const { found, sets } = await vred.read({
        found: { ...selecting(selection), fields: ["clones"] },
        sets: { from: "variant_sets", fields: ["states"] },
      });
      const nodes = atLeastOne(found.rows);
      const numbers = new Map<number, number>();
      const changes = nodes.map((node) => {
        const family = node.clones?.group ?? node.id;
        numbers.set(family, numbers.get(family) ?? numbers.size + 1);
        const base = name?.replaceAll("{n}", String(numbers.get(family))) ?? node.name;
        return change(node, "name", prefix + (find ? base.split(find).join(replace) : base) + suffix);
      });
      const oldNames = new Set(changes.flatMap(({ before, after }) => (before === after ? [] : [before])));
      const users = sets.rows.filter(({ states }) =>
        states.some(({ target, value }) => oldNames.has(target) || oldNames.has(value)),
      );
      const notes =
        users.length > 0 ? [`Variant sets refer to the old names, and may break: ${labelsOf(users)}.`] : [];
      return { summary: `Rename ${count(nodes.length, "node")}`, changes, notes };
    },
  }),

  editTool({
    name: "set_switch_choice",
    description:
      "Chooses which child a switch node shows. Use it to flip between geometry options without a variant set.",
    phrases: [
      "toggle the switch to the next option",
      "show the other child of the switch",
      "pick option two",
      "set the switch node to index 1",
      "change the active child of a switch",
      "make a geometry switch show none or all",
      "flip a switch to another child",
      "set the exhaust switch to its second option",
      "choose the switch index",
    ],
    input: { unique_path: uniquePath, choice: text.describe("A child's name or index, or none or all") },
    async plan({ unique_path, choice }, { vred }) {
      const node = first(
        await vred.rows({ from: "nodes", refs: [unique_path], fields: ["chosen", "choices", "clones"] }),
      );
      return { summary: `Switch ${labelOf(node)} to ${choice}`, changes: [choose(node, choice)] };
    },
  }),
];
