import * as z from "zod";
import { planCopies } from "../scene/copies.ts";
import { planDiscard } from "../scene/discarding.ts";
import {
  checkIndex,
  movedPaths,
  parentOfFirst,
  planMove,
  planNode,
  readFamily,
  selectBranches,
} from "../scene/hierarchy.ts";
import { LABELLED, planMetadata } from "../scene/metadata.ts";
import {
  atLeastOne,
  labelOf,
  labelsOf,
  refuseExceptedClones,
  refuseExceptedContents,
} from "../scene/nodes.ts";
import { SETS_QUERY } from "../scene/set-breakage.ts";
import {
  axis,
  length,
  name,
  nodeSelection,
  selecting,
  text,
  uniquePath,
  uniquePaths,
} from "../tool/inputs.ts";
import { editTool } from "../tool/tool.ts";
import { nodeType } from "../vred/editable/nodes.ts";

const words = z.array(name).min(1).max(1000);

export const hierarchyTools = [
  editTool({
    name: "create_node",
    description:
      "Creates a group, a switch or a material group ($steps.ID.unique_path), and can move nodes into it. They keep their positions in the world. Use it to group parts.",
    phrases: [
      "group these parts under a new name",
      "make a switch from these parts",
      "group these parts",
      "make a new empty group",
      "put the nodes into a new group",
      "create a switch node from these parts",
      "add a material group to the scene graph",
    ],
    input: {
      type: nodeType,
      name,
      parent: uniquePath.optional().describe("Default: the first child's parent, else the root"),
      children: uniquePaths
        .optional()
        .describe("Nodes to move into it. A switch shows the first that is shown now"),
    },
    async plan({ type, name, parent, children = [] }, { vred }) {
      const holder = parent ? { refs: [parent] } : await parentOfFirst(vred, children);
      const family = await readFamily(vred, { refs: children }, holder);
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
      "nest these inside that group",
      "put it under another node",
      "reparent the mirror under the door",
      "make it a child of another node",
      "move the part into the assembly, keeping its world position",
      "move these nodes into an existing group",
      "reorder the children in the scene graph",
      "change the parent in the hierarchy",
    ],
    input: {
      ...nodeSelection,
      parent: uniquePath,
      index: z.int().min(0).optional().describe("The first one's position among the children. Default: last"),
    },
    async plan({ parent, index, ...selection }, { vred }) {
      const nodes = await selectBranches(vred, selection);
      const family = await readFamily(vred, { ...nodes, discarded_too: true }, { refs: [parent] });
      const [moved, holder] = [labelsOf(family.nodes), labelOf(family.parent)];
      return {
        summary: `Move ${moved} into ${holder}`,
        ...planMove(family, index),
        whyUnchanged: `${holder} already holds ${moved}${index === undefined ? "" : " at that position"}.`,
        replyFrom: movedPaths,
        check: index === undefined ? undefined : () => checkIndex(vred, family, index),
      };
    },
  }),

  editTool({
    name: "duplicate_nodes",
    description:
      "Copies or clones nodes beside the originals ($steps.ID.unique_paths), and can mirror the copies. Use it to make the other side's part, or a second one to change.",
    phrases: [
      "duplicate the wheel",
      "make a copy of this part",
      "clone the seat",
      "create an instance of it",
      "mirrored copy for the other side",
      "copy and paste these nodes",
    ],
    input: {
      ...nodeSelection,
      clone: z.boolean().default(false).describe("Share what is inside with the original"),
      mirror: axis.describe("The world axis that is flipped"),
      mirror_at: length.optional().describe("Where the mirror plane crosses that axis. Default: 0"),
      name: name.optional().describe("Default: the original's, with a suffix"),
    },
    async plan({ unique_paths, where, ...options }, { vred }) {
      return {
        ...(await planCopies(vred, await selectBranches(vred, { unique_paths, where }), options)),
        replyFrom: (applied) => ({
          unique_paths: applied.flatMap((edit) =>
            edit.op === "create" && edit.creation === "branch" ? edit.target.path : [],
          ),
        }),
      };
    },
  }),

  editTool({
    name: "discard_nodes",
    description:
      "Takes nodes out of the model, into a hidden group that the artist can empty. Use it to delete or remove parts; searches and audits then pass them over.",
    phrases: [
      "we don't need these any more, bin them",
      "delete this part",
      "remove the old bumper from the scene",
      "get rid of these nodes",
      "throw away the construction geometry",
      "move it to the trash",
    ],
    input: nodeSelection,
    async plan(selection, { vred }) {
      await refuseExceptedContents(vred, selection);
      const targets = atLeastOne(await vred.rows({ ...selecting(selection), discarded_too: true }));
      return {
        ...(await planDiscard(vred, { targets })),
        replyFrom: movedPaths,
      };
    },
  }),

  editTool({
    name: "set_node_metadata",
    description:
      "Adds or removes tags and metadata entries on nodes. Use it to label parts, or to record a part number.",
    phrases: [
      "tag these parts",
      "add a tag",
      "remove the tag from the wheels",
      "set the part number attribute",
      "write metadata",
      "label the nodes with a key and value",
    ],
    input: {
      ...nodeSelection,
      add_tags: words.optional(),
      remove_tags: words.optional(),
      entries: z
        .record(name, z.unknown())
        .pipe(
          z.record(name, z.union([text, z.number(), z.boolean()], "must be text, a number, true or false")),
        )
        .optional()
        .describe("Keys with their new values"),
      remove_entries: words.optional().describe("Keys"),
    },
    async plan({ unique_paths, where, ...edit }, { vred }) {
      const { nodes, sets } = await vred.read({
        nodes: { ...selecting({ unique_paths, where }), fields: LABELLED },
        sets: SETS_QUERY,
      });
      await refuseExceptedClones(vred, nodes.rows, where?.except);
      return planMetadata(atLeastOne(nodes.rows), edit, sets.rows);
    },
  }),
];
