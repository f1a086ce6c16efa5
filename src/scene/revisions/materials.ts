import { Matrix4 } from "three";
import { byId, count } from "../../lib/lists.ts";
import { matchParts } from "../../lib/revisions/matching.ts";
import type { Vred } from "../../vred/client.ts";
import { type Row, targetOf } from "../../vred/protocol.ts";
import type { Worn } from "../../vred/target.ts";
import { carriesMaterial } from "../materials.ts";
import { labelsOf } from "../nodes.ts";
import { type AssemblyNode, measured } from "./assembly.ts";
import { sharesFrame, shiftOf } from "./differences.ts";

/** What the parts of a new revision are to wear. */

export type Successors = Map<AssemblyNode, AssemblyNode>;
type Shell = Row<"shell_surfaces">;

/** A material group of the artist's that the new revision lacks hands its material to the parts. */
function inherited(old: AssemblyNode, successors: Successors): Worn | undefined {
  const group = old.row.material_group;
  let above = group && old.parent;
  while (above && above.row.id !== group?.id) above = above.parent;
  return above && successors.get(above)?.row.type !== "MaterialGroup" ? group?.material : undefined;
}

function surfacesOf(shell: Shell | undefined, world: Matrix4) {
  return (shell?.shell_surfaces ?? []).flatMap(({ name, centre, box }, index) =>
    box ? { name, index, knownBy: centre, ...measured(box, world) } : [],
  );
}

/** Surfaces are matched as parts are, once the old shell has followed the new one's move. */
function onSurfaces(worn: Worn, old: AssemblyNode, part: AssemblyNode, shells: Map<number, Shell>) {
  const frame = (sharesFrame(old, part) ? part : old).world;
  const followed = new Matrix4().makeTranslation(shiftOf(old, part, frame)).multiply(frame);
  const { pairs } = matchParts(
    surfacesOf(shells.get(old.row.id), followed),
    surfacesOf(shells.get(part.row.id), part.world),
  );
  const materials = new Map(worn.surfaces?.map(({ index, material }) => [index, material]));
  const surfaces = [...pairs].flatMap(([{ index }, { part: surface }]) => {
    const material = materials.get(index);
    return material === undefined ? [] : { index: surface.index, centre: surface.knownBy, material };
  });
  surfaces.sort((a, b) => a.index - b.index);
  return {
    material: { ...targetOf(worn), ...(surfaces.length > 0 && { surfaces }) },
    isWhole: surfaces.length === materials.size,
  };
}

/** `incomplete` are the new parts on which the material of some old surface has found no place. */
export async function carriedMaterials(vred: Vred, successors: Successors) {
  const pairs = [...successors].filter(
    ([old, part]) => carriesMaterial(old.row) && old.row.type === part.row.type,
  );
  const targets = pairs.flatMap(([old, part]) =>
    old.row.material?.surfaces ? [old.row, part.row].map(targetOf) : [],
  );
  const shells = byId(
    targets.length > 0 ? await vred.rows({ from: "nodes", targets, fields: ["shell_surfaces"] }) : [],
  );
  const materials = new Map<AssemblyNode, Worn>();
  const incomplete: AssemblyNode[] = [];
  for (const [old, part] of pairs) {
    const worn = inherited(old, successors) ?? old.row.material;
    if (!worn) continue;
    const { material, isWhole } = worn.surfaces
      ? onSurfaces(worn, old, part, shells)
      : { material: worn, isWhole: true };
    materials.set(part, material);
    if (!isWhole) incomplete.push(part);
  }
  return { materials, incomplete };
}

/** "3 parts: Chrome ×2, Carbon" */
export function describeCarried(materials: Worn[]): string {
  return materials.length > 0 ? `${count(materials.length, "part")}: ${labelsOf(materials, 8)}` : "none";
}
