import * as z from "zod";
import { planMove, planNode, readFamily } from "../scene/hierarchy.ts";
import { labelOf, labelsOf } from "../scene/nodes.ts";
import { name, uniquePath, uniquePaths } from "../tool/inputs.ts";
import { editTool } from "../tool/tool.ts";
import { nodeType } from "../vred/editable/nodes.ts";

export const hierarchyTools = [
  editTool({
    name: "create_node",
    description:
      "Creates a group, a switch or a material group, and can move nodes into it. They keep their positions in the world. Use it to group parts.",
    phrases: [
      "group these parts",
      "make a new empty group",
      "put the nodes into a new group",
      "create a switch node from these parts",
      "add a material group to the scene graph",
    ],
    input: {
      type: nodeType,
      name,
      parent: uniquePath.optional().describe("Default: the scene's root"),
      children: uniquePaths
        .optional()
        .describe("Nodes to move into it. A switch shows the first that is shown now"),
    },
    async plan({ type, name, parent, children = [] }, { vred }) {
      const family = await readFamily(vred, children, parent);
      const holding = children.length > 0 ? ` around ${labelsOf(family.nodes)}` : "";
      return {
        summary: `Create the ${type.replace("_", " ")} ${name}${holding}`,
        ...planNode(family, { type, name }),
        replyFrom: (applied) => ({ unique_path: applied.find(({ op }) => op === "create")?.target.path }),
      };
    },
  }),

  editTool({
    name: "move_nodes",
    description:
      "Gives nodes another parent, or another position among their siblings. They keep their positions in the world. Use it to reparent or reorder.",
    phrases: [
      "reparent the mirror under the door",
      "make it a child of another node",
      "move these nodes into an existing group",
      "reorder the children in the scene graph",
      "change the parent in the hierarchy",
    ],
    input: {
      unique_paths: uniquePaths,
      parent: uniquePath,
      index: z.int().min(0).optional().describe("The first one's position among the children. Default: last"),
    },
    async plan({ unique_paths, parent, index }, { vred }) {
      const family = await readFamily(vred, unique_paths, parent);
      const [moved, holder] = [labelsOf(family.nodes), labelOf(family.parent)];
      return {
        summary: `Move ${moved} into ${holder}`,
        ...planMove(family, index),
        whyUnchanged: `${holder} already holds ${moved}${index === undefined ? "" : " at that position"}.`,
        replyFrom: (applied) => ({
          unique_paths: applied.flatMap(({ op, target }) => (op === "move" ? target.path : [])),
        }),
      };
    },
  }),
];
