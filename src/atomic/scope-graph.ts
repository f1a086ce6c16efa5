import { choiceName } from "../changes/values.ts";
import { describeBox, union } from "../lib/geometry/boxes.ts";
import { withinAny } from "../scene/kinship.ts";
import { uniquePaths } from "../tool/inputs.ts";
import { page, paging, windowOf } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

/** Parts whose parents are looked at. Those of one node all have the same. */
const MAX_TRACED = 100;

export const scopeGraph = tool({
  name: "scene_scope_graph",
  description:
    "Lists the model's main parts, or those under unique_paths, with world size and centre in mm, Z up. Use it first to look around.",
  phrases: [
    "what is in this scene",
    "main parts of the model and their sizes",
    "what is this assembly made of",
    "overview of the components",
    "list the parts under a node with their sizes",
    "scope of an assembly",
    "map of the parts with their sizes",
    "what is in the front end and how large",
    "what parts are under this assembly and how big",
  ],
  input: { unique_paths: uniquePaths.optional(), ...paging },
  async run({ unique_paths: refs, ...args }, { vred }) {
    const { whole, parts, above } = await vred.read({
      whole: { from: "nodes", refs, fields: ["shown_box"] },
      above: { from: "nodes", refs, parts: { limit: MAX_TRACED }, expand: "ancestors", fields: ["own_box"] },
      parts: {
        from: "nodes",
        refs,
        parts: {},
        fields: ["shown", "shown_box", "children", "choice", "choices"],
        ...windowOf(args),
      },
    });
    const rows = parts.rows.map(({ path, shown, shown_box, children, choice, choices }) => ({
      unique_path: path,
      ...describeBox(union([shown_box])),
      children: children || undefined,
      switched_to: choices && choiceName(choices, choice),
      hidden: !shown || !shown_box || undefined,
    }));
    const parents = above.rows.filter(({ own_box }) => own_box).filter(withinAny(whole.rows));
    const ownMeshes = parents.map(({ path, own_box }) => ({
      unique_path: path,
      ...describeBox(union([own_box])),
    }));
    return {
      ...describeBox(union(whole.rows.map(({ shown_box }) => shown_box))),
      from: "boxes",
      ...page("parts", rows, parts.total, args),
      parents_with_own_mesh: ownMeshes.length > 0 ? ownMeshes : undefined,
    };
  },
});
