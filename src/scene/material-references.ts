import { asToolError, invalid, ToolError } from "../lib/errors.ts";
import { byId, someOf, uniqueById } from "../lib/lists.ts";
import { matching, pick, referencesFor } from "../lib/names.ts";
import { isWildcard } from "../lib/patterns.ts";
import type { Vred } from "../vred/client.ts";
import type { Query, Row, Target } from "../vred/protocol.ts";
import { targetsIn } from "../vred/target.ts";
import { PAINTABLE, surfacesOf } from "./materials.ts";
import { labelsOf } from "./nodes.ts";

/** Names a material by a part that wears it, as in `of:Hood` or `of:BOLT*`. */

const PREFIX = "of:";
const MATERIALS_SHOWN = 10;

async function readSurfaces(vred: Vred, nodes: Pick<Query, "refs" | "where">) {
  const { roots, subtree } = await vred.read({
    roots: { from: "nodes", ...nodes },
    subtree: { from: "nodes", ...nodes, expand: "subtree", fields: PAINTABLE },
  });
  return surfacesOf(roots.rows, subtree.rows, false);
}

/** Namesakes are no obstacle, as long as they agree. */
async function surfacesCalled(vred: Vred, name: string) {
  if (isWildcard(name)) return readSurfaces(vred, { where: { names: [name], match: "wildcard" } });
  return readSurfaces(vred, { refs: [name] }).catch((error) => {
    if (asToolError(error).code !== "AMBIGUOUS_NAME" || name.includes("/")) throw error;
    return readSurfaces(vred, { where: { names: [name], match: "exact" } });
  });
}

/** The name of the material that `of:NODE` stands for. Any other reference comes back as it is, with no read. */
export async function resolveMaterial(vred: Vred, reference: string): Promise<string> {
  if (!reference.startsWith(PREFIX)) return reference;
  const all = await vred.rows({ from: "materials" });
  if (matching(all, reference).length > 0) return reference;
  const node = reference.slice(PREFIX.length).trim();
  if (!node) throw invalid(`Give a node after ${PREFIX}, as in ${PREFIX}Hood.`);
  const worn = (await surfacesCalled(vred, node)).flatMap((part) =>
    targetsIn(part.material_group?.material ?? part.material).map((material) => ({ ...material, part })),
  );
  const [found, nameOf] = [uniqueById(worn), referencesFor(all)];
  if (!found[0]) throw new ToolError("NOT_FOUND", `No part that '${node}' names has a material.`);
  if (found.length === 1) return nameOf(found[0]);
  const shown = found.slice(0, MATERIALS_SHOWN);
  const wearers = (material: Target) => worn.filter(({ id }) => id === material.id).map(({ part }) => part);
  const uses = shown.map((material) => `${nameOf(material)} (on ${labelsOf(wearers(material), 2)})`);
  throw new ToolError(
    "AMBIGUOUS_NAME",
    `'${node}' has ${found.length} materials: ${someOf(uses, MATERIALS_SHOWN)}. Give the one you mean.`,
    { candidates: shown.map(nameOf) },
  );
}

const LOOK_FIELDS = ["look", "layers", "choices", "choice", "members"] as const;
type LookRow = Row<(typeof LOOK_FIELDS)[number]>;

/** The material itself or, for a switch material, the choice that it shows. */
export function shownBy<R extends Row<"choice" | "members">>(material: R, all: R[]): R {
  const chosen = byId(all).get(material.members[material.choice ?? -1]?.id ?? -1);
  return chosen ? shownBy(chosen, all) : material;
}

export async function readLook(
  vred: Vred,
  reference: string,
): Promise<{ material: LookRow; all: LookRow[] }> {
  const name = await resolveMaterial(vred, reference);
  const all = await vred.rows({ from: "materials", fields: LOOK_FIELDS });
  return { material: pick(all, name, "material"), all };
}
