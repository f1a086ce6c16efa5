import type { Box3 } from "three";
import { describeBox, mm, mm3 } from "../lib/geometry/boxes.ts";
import { describeBasis, hasGeometry, MAX_TRIANGLES, readParts, relateParts } from "../scene/parts.ts";
import { uniquePaths } from "../tool/inputs.ts";
import { page, paging, windowOf } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

const describeCorners = ({ min, max }: Box3) => ({ min: mm3(min), max: mm3(max), lowest_z: mm(min.z) });

export const measureNodes = tool({
  name: "measure_nodes",
  description: `Gives parts' world size, centre, min and max corners and lowest point in mm, and for a pair the smallest gap: from meshes up to ${MAX_TRIANGLES} triangles, else from boxes. Use it for dimensions and clearances.`,
  phrases: [
    "how big is this part",
    "length, width and height",
    "distance between two parts",
    "how much clearance is there",
    "bounding box dimensions",
    "ground clearance and ride height",
    "measure the gap between the door and the fender",
    "size and centre of a node",
  ],
  input: { unique_paths: uniquePaths, ...paging },
  async run({ unique_paths, ...args }, { vred }) {
    const { offset, limit } = windowOf(args);
    const parts = await readParts(vred, unique_paths.slice(offset, offset + limit));
    const rows = parts.map((part) => ({
      unique_path: part.node.path,
      ...describeBox(part.solid.box),
      ...(hasGeometry(part) && describeCorners(part.solid.box)),
      hidden: !part.node.shown || undefined,
      empty: !hasGeometry(part) || undefined,
    }));
    const [a, b] = parts.filter(hasGeometry);
    return {
      ...page("nodes", rows, unique_paths.length, args),
      ...(unique_paths.length === 2 && a && b ? relateParts(a, b) : {}),
      ...describeBasis(parts),
    };
  },
});
