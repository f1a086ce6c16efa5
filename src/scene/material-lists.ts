import { readableFields } from "../changes/values.ts";
import { describeColor } from "../lib/colors.ts";
import type { Json } from "../lib/errors.ts";
import { byId } from "../lib/lists.ts";
import { fold, referencesFor } from "../lib/names.ts";
import { type Paging, pageOf } from "../tool/paging.ts";
import type { Vred } from "../vred/client.ts";
import type { Layers } from "../vred/editable/materials.ts";
import type { Look, Row, Target } from "../vred/protocol.ts";
import { labelOf } from "./nodes.ts";

/** Materials as replies list them. */

const DESCRIBED = ["look", "layers", "choice", "choices"] as const;

export function describeLook(look: Look, layers?: Layers | null): Json {
  return {
    ...readableFields({ ...look, use_roughness: undefined, ...layers }),
    ...describeColor(look.color),
  };
}

function materialDescriber(all: Target[]): (material: Row<(typeof DESCRIBED)[number]>) => Json {
  const reference = referencesFor(all);
  return (material) => ({
    name: reference(material),
    type: material.type,
    ...describeLook(material.look, material.layers),
    choice: material.choices?.[material.choice ?? -1],
    choices: material.choices,
  });
}

export async function listMaterials(
  vred: Vred,
  from: "materials" | "selected_materials",
  args: Paging & { name?: string },
): Promise<Json> {
  const { found, all } = await vred.read({ found: { from, fields: DESCRIBED }, all: { from: "materials" } });
  const rows = found.rows.filter((material) => fold(material.name).includes(fold(args.name ?? "")));
  return pageOf("materials", rows, args, materialDescriber(all.rows));
}

export async function listUsedMaterials(vred: Vred, refs: string[] | undefined, args: Paging): Promise<Json> {
  const { worn, assigned, all, parts } = await vred.read({
    worn: { from: "nodes", refs, expand: "worn_materials", fields: DESCRIBED },
    assigned: { from: "nodes", refs, expand: "materials", fields: DESCRIBED },
    all: { from: "materials" },
    parts: { from: "nodes", refs: refs ?? [], fields: ["material_group"] },
  });
  const [describe, shown] = [materialDescriber(all.rows), byId(worn.rows)];
  const overrides = parts.rows.flatMap(({ material_group: group, ...part }) =>
    group ? `${labelOf(part)} shows ${group.material.name}, from the material group ${group.path}.` : [],
  );
  const rows = [...worn.rows, ...assigned.rows.filter(({ id }) => !shown.has(id))];
  return {
    notes: overrides.length > 0 ? overrides.slice(0, 10) : undefined,
    ...pageOf("materials", rows, args, (material) => ({
      ...describe(material),
      shown: shown.has(material.id),
    })),
  };
}
