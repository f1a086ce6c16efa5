import { choiceName } from "../changes/values.ts";
import { unlessEmpty } from "../lib/lists.ts";
import { describeExtents, notesOnEstimates } from "../scene/parts.ts";
import { uniquePaths } from "../tool/inputs.ts";
import { page, paging, windowOf } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

export const scopeGraph = tool({
  name: "scene_scope_graph",
  description:
    "Lists the model's main parts, or those under unique_paths, with world size and centre in mm, Z up. Use it to see what is where.",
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
      above: { from: "nodes", refs, expand: "meshes_above_parts", fields: ["own_extent"] },
      parts: {
        from: "nodes",
        refs,
        parts: {},
        fields: ["shown", "extent", "children", "choice", "choices"],
        ...windowOf(args),
      },
      // Last, so that the branches just measured are not walked again.
      whole: { from: "nodes", refs, fields: ["extent"] },
    });
    const rows = parts.rows.map(({ path, shown, extent, children, choice, choices }) => ({
      unique_path: path,
      ...describeExtents(extent),
      children: children || undefined,
      switched_to: choices && choiceName(choices, choice),
      hidden: !shown || !extent || undefined,
    }));
    const parents = above.rows.filter(({ own_extent }) => own_extent);
    const ownMeshes = parents.map(({ path, own_extent }) => ({
      unique_path: path,
      ...describeExtents(own_extent),
    }));
    const notes = notesOnEstimates([
      ...[...whole.rows, ...parts.rows].map(({ extent }) => extent),
      ...parents.map(({ own_extent }) => own_extent),
    ]);
    return {
      ...describeExtents(...whole.rows.map(({ extent }) => extent)),
      from: notes ? "boxes" : "meshes",
      notes,
      ...page("parts", rows, parts.total, args),
      parents_with_own_mesh: unlessEmpty(ownMeshes),
    };
  },
});
