import type { Box3 } from "three";
import { choiceName } from "../changes/values.ts";
import { ToolError } from "../lib/errors.ts";
import { describeBox, mm, mm3 } from "../lib/geometry/boxes.ts";
import { unlessEmpty } from "../lib/lists.ts";
import { diagnoseView, diagnosisInputs } from "../rendering/diagnosis.ts";
import { atLeastOne } from "../scene/nodes.ts";
import {
  describePair,
  graphAmong,
  graphInModel,
  MAX_PARTS,
  PAIRS_SHOWN,
  pairDistance,
} from "../scene/pairs.ts";
import {
  boxOfParts,
  centerOffset,
  describeBasis,
  describeExtents,
  hasGeometry,
  notesOnEstimates,
  readParts,
  relateParts,
} from "../scene/parts.ts";
import { nodeSelection, selecting, uniquePaths } from "../tool/inputs.ts";
import { page, paging, windowOf } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

const describeCorners = ({ min, max }: Box3) => ({ min: mm3(min), max: mm3(max), lowest_z: mm(min.z) });

export const spaceTools = [
  tool({
    name: "measure_nodes",
    description:
      "Gives parts' world size, centre, min and max corners and lowest point in mm, their overall size, and for a pair the smallest gap and the offset of their centres. Use it for dimensions, clearances and the wheelbase.",
    phrases: [
      "how big is this part",
      "length, width and height",
      "distance between two parts",
      "how much clearance is there",
      "bounding box dimensions",
      "ground clearance and ride height",
      "measure the gap between the door and the fender",
      "size and centre of a node",
      "wheelbase, track and overhang",
    ],
    input: { ...nodeSelection, ...paging },
    async run(args, { vred }) {
      const query = selecting(args);
      const unique_paths = args.where
        ? atLeastOne(await vred.rows(query)).map(({ path }) => path)
        : (query.refs ?? []);
      const { offset, limit } = windowOf(args);
      const parts = await readParts(vred, unique_paths.slice(offset, offset + limit));
      const rows = parts.map((part) => ({
        unique_path: part.node.path,
        ...describeBox(part.solid.box),
        ...(hasGeometry(part) && describeCorners(part.solid.box)),
        hidden: !part.node.shown || undefined,
        empty: !hasGeometry(part) || undefined,
      }));
      const solid = parts.filter(hasGeometry);
      const [a, b] = solid;
      const overall = boxOfParts(solid);
      return {
        ...page("nodes", rows, unique_paths.length, args),
        overall:
          b && parts.length === unique_paths.length
            ? { ...describeBox(overall), ...describeCorners(overall) }
            : undefined,
        ...(unique_paths.length === 2 && a && b
          ? { ...relateParts(a, b), center_offset: centerOffset(a, b) }
          : {}),
        ...describeBasis(parts),
      };
    },
  }),

  tool({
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
  }),

  tool({
    name: "scene_relation_graph",
    description:
      "Gives gap, contact, overlap, offset of centres, alignment and symmetry between parts; for one part, against the rest; for none, among the main parts. Use it to check fit.",
    phrases: [
      "do these parts touch or intersect",
      "find collisions and clashes",
      "are left and right symmetrical",
      "is it lined up and flush",
      "what is next to this part",
      "spatial relations between parts",
      "does the tyre clash with the arch",
      "how do the parts sit relative to each other",
      "is one part hitting another",
      "are the two lamps symmetric and aligned",
    ],
    input: { unique_paths: uniquePaths.optional(), ...paging },
    async run({ unique_paths: refs = [], ...args }, { vred }) {
      if (refs.length > MAX_PARTS)
        throw new ToolError("LIMIT_EXCEEDED", `Relate at most ${MAX_PARTS} parts at once.`);
      const { parts, pairs, isPartial } = await (refs.length > 1 ? graphAmong : graphInModel)(vred, refs);
      const { offset, limit } = windowOf({ limit: PAIRS_SHOWN, ...args });
      const nearest = pairs.toSorted((one, other) => pairDistance(one) - pairDistance(other));
      const hidden = parts.filter(({ node }) => !node.shown).map(({ node }) => node.path);
      return {
        ...describeBasis(parts),
        ...page("pairs", nearest.slice(offset, offset + limit).map(describePair), pairs.length, args),
        hidden: unlessEmpty(hidden),
        notes: isPartial
          ? [`Only the first ${MAX_PARTS} main parts were compared. Name others in unique_paths.`]
          : undefined,
      };
    },
  }),

  tool({
    name: "scene_view_diagnostics",
    description:
      "Tells if parts are in frame, partly, off frame, hidden or occluded, and by what. rect is left, top, right, bottom, 0 to 1. Use it to check a view.",
    phrases: [
      "can the camera see this part",
      "why can't I see it",
      "is anything cut off or out of frame",
      "what is blocking the view",
      "which parts are visible from this camera",
      "is the badge in shot or occluded",
      "which parts lie outside the picture",
      "is it covered by other parts",
      "why can't I see the part from here",
      "does the wheel fit inside the picture",
      "framing check",
    ],
    input: diagnosisInputs,
    run: diagnoseView,
  }),
];
