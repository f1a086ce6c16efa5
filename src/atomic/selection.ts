import * as z from "zod";
import { describeNode } from "../scene/nodes.ts";
import { planSelection } from "../scene/selection.ts";
import { name, nodeSelection, selecting } from "../tool/inputs.ts";
import { page, paging, windowOf } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";

const add = z.boolean().default(false).describe("Keep the present selection too");

export const selectionTools = [
  tool({
    name: "get_selected_nodes",
    description: "Lists the nodes selected in VRED. Use it when the user says this part, or what I clicked.",
    phrases: [
      "what have I got selected",
      "what did I pick",
      "current selection",
      "which parts are highlighted",
      "list the selected nodes",
      "what the user has clicked on",
      "read the selection",
      "what is selected right now",
    ],
    input: paging,
    async run(args, { vred }) {
      const { rows, total } = (await vred.read({ selection: { from: "selection", ...windowOf(args) } }))
        .selection;
      return page("nodes", rows.map(describeNode), total, args);
    },
  }),

  editTool({
    name: "select_nodes",
    description: "Selects nodes in VRED. Use it to point parts out to the artist.",
    phrases: [
      "highlight the wheels",
      "pick these objects",
      "add the door to the selection",
      "select these parts in the scenegraph",
      "set the selection to a node",
      "pick the brake discs",
      "mark a part in the viewport",
    ],
    input: { ...nodeSelection, add },
    plan: ({ add, ...selection }, { vred }) => planSelection(vred, [selecting(selection)], add),
  }),

  editTool({
    name: "clear_selection",
    description: "Selects nothing. Use it to remove the highlight before a picture.",
    phrases: [
      "deselect everything",
      "unselect",
      "drop the selection",
      "select none",
      "clear the current selection",
      "remove the highlight",
      "nothing selected",
    ],
    input: {},
    plan: (_, { vred }) => planSelection(vred, [], false),
  }),

  editTool({
    name: "select_nodes_by_materials",
    description:
      "Selects every node that carries or shows one of the materials. Use it to see where a material is used.",
    phrases: [
      "highlight everything in chrome",
      "pick all parts with this material",
      "select by shader",
      "select all geometry that uses a material",
      "which parts have this leather on them",
      "selection by material",
      "select the parts by their material",
    ],
    input: { materials: z.array(name).min(1).max(100), add },
    plan: ({ materials, add }, { vred }) =>
      planSelection(
        vred,
        materials.map((material) => selecting({ where: { material } })),
        add,
      ),
  }),
];
