import { first } from "../lib/lists.ts";
import { readNodeInfo } from "../scene/node-info.ts";
import { findNodes } from "../scene/node-search.ts";
import { planChoice } from "../scene/nodes.ts";
import { planRenaming, renaming } from "../scene/renaming.ts";
import { filter, text, uniquePath } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";

export const nodeTools = [
  tool({
    name: "find_nodes",
    description:
      "Finds nodes by name, type, material, tag or metadata, and gives their materials and which are hidden. Use it to get the unique paths that other tools take.",
    phrases: [
      "search for a part",
      "where is the mirror in the tree",
      "look up objects called",
      "everything tagged",
      "find parts by part number, supplier or another metadata value",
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
    run: (args, { vred }) => findNodes(vred, args),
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
    run: ({ unique_path }, { vred }) => readNodeInfo(vred, unique_path),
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
      "drop the part numbers from the node names",
      "find and replace in part names",
      "correct the naming of many parts",
    ],
    input: renaming,
    plan: (args, { vred }) => planRenaming(vred, args),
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
    plan: ({ unique_path, choice }, { vred }) => planChoice(vred, "node", unique_path, choice),
  }),
];
