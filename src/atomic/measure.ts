import { Box3 } from "three";
import { centerOf, describeBox, mm, mm3 } from "../lib/geometry/boxes.ts";
import { atLeastOne } from "../scene/nodes.ts";
import { describeBasis, hasGeometry, readParts, relateParts } from "../scene/parts.ts";
import { nodeSelection, selecting } from "../tool/inputs.ts";
import { page, paging, windowOf } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

const describeCorners = ({ min, max }: Box3) => ({ min: mm3(min), max: mm3(max), lowest_z: mm(min.z) });

export const measureNodes = tool({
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
    const overall = solid.reduce((box, part) => box.union(part.solid.box), new Box3());
    return {
      ...page("nodes", rows, unique_paths.length, args),
      overall:
        b && parts.length === unique_paths.length
          ? { ...describeBox(overall), ...describeCorners(overall) }
          : undefined,
      ...(unique_paths.length === 2 && a && b
        ? { ...relateParts(a, b), center_offset: mm3(centerOf(b.solid.box).sub(centerOf(a.solid.box))) }
        : {}),
      ...describeBasis(parts),
    };
  },
});
