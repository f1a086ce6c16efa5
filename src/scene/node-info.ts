import { readableFields } from "../changes/values.ts";
import type { Json } from "../lib/errors.ts";
import { mm3 } from "../lib/geometry/boxes.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { describeWorn } from "./materials.ts";
import { describeNode } from "./nodes.ts";
import { describeExtents, notesOnEstimates } from "./parts.ts";
import { componentsOf } from "./posing.ts";
import { worldPositionOf } from "./transforms.ts";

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
  "light_kind",
  "choice",
  "choices",
  "clones",
  "totals",
  "tags",
] as const;

export async function readNodeInfo(vred: Vred, reference: string): Promise<Json> {
  const node = first(await vred.rows({ from: "nodes", refs: [reference], fields: INFO_FIELDS }));
  const { transform, material_group: group } = node;
  const { material: worn, on_some_surfaces } = describeWorn(node);
  return Object.assign(describeNode(node), {
    light_kind: node.light_kind,
    visible: node.visible,
    shown: node.shown,
    children: node.children,
    ...(transform && readableFields({ ...componentsOf(transform), ...transform })),
    transform_variants: unlessEmpty(node.transform_variants?.map(({ name }) => name)),
    world_position: mm3(worldPositionOf(node)),
    ...describeExtents(node.extent),
    triangles: node.totals.triangles,
    material: node.material?.name,
    shows: worn === node.material?.name ? undefined : worn,
    on_some_surfaces,
    overridden_by: group && { unique_path: group.path, material: group.material.name },
    choice: node.choice,
    choices: node.choices,
    clones: node.clones && node.clones.count - 1,
    tags: unlessEmpty(node.tags),
    notes: notesOnEstimates([node.extent]),
  });
}
