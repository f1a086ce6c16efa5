import type { Plan } from "../changes/plan.ts";
import { describeColor } from "../lib/colors.ts";
import { invalid } from "../lib/errors.ts";
import { refuseTakenName } from "../lib/names.ts";
import type { Vred } from "../vred/client.ts";
import { look } from "../vred/editable/materials.ts";
import { type Edit, setsOf } from "../vred/edits.ts";
import { describeLook } from "./material-lists.ts";
import { readLook, shownBy } from "./material-references.ts";
import { type LookRequest, type MaterialType, planMaterial, planMaterialCopy } from "./paints.ts";

/** Layers that a copy had already are read back too, but are not among the applied edits. */
function describeCreated(applied: Edit[], planned: Edit[]) {
  const state = applied.find((edit) => edit.op === "create")?.state;
  return describeLook(look.parse(state?.look ?? {}), setsOf([...applied, ...planned], "layers")[0]?.after);
}

export async function planNewMaterial(
  vred: Vred,
  { name, like, type, ...request }: LookRequest & { name: string; like?: string; type?: MaterialType },
): Promise<Plan> {
  const found = like === undefined ? undefined : await readLook(vred, like);
  const original = found && shownBy(found.material, found.all);
  if (original && type && type !== original.type)
    throw invalid(`A copy of ${original.name} is a ${original.type} material. Leave out type, or like.`);
  const made = original ? planMaterialCopy(name, original, request) : planMaterial(name, type, request);
  refuseTakenName(found?.all ?? (await vred.rows({ from: "materials", named: [name] })), name, "material");
  return {
    summary: `Create the ${made.type} material ${name}${original ? ` as a copy of ${original.name}` : ""}`,
    changes: made.changes,
    reply: describeColor(request.color),
    replyFrom: (applied) => describeCreated(applied, made.changes),
  };
}
