import { asToolError, type Json, ToolError } from "../lib/errors.ts";
import { byId, first, unlessEmpty } from "../lib/lists.ts";
import { fold, notFound, referencesFor } from "../lib/names.ts";
import { wildcardTest } from "../lib/patterns.ts";
import { type Filter, whereOf } from "../tool/inputs.ts";
import { type Paging, page, windowOf } from "../tool/paging.ts";
import type { Vred } from "../vred/client.ts";
import { targetOf } from "../vred/protocol.ts";
import { describeWorn, WORN } from "./materials.ts";
import { describeNode } from "./nodes.ts";
import { notesOnUnchosen } from "./switch-materials.ts";

/** The one material that a pattern with * and ? fits. */
async function materialLike(vred: Vred, text: string): Promise<string> {
  const all = await vred.rows({ from: "materials" });
  const names = all.map(referencesFor(all));
  const fits = wildcardTest(fold(text));
  const candidates = names.filter((name) => fits(fold(name)));
  if (candidates.length === 1) return first(candidates);
  if (candidates.length === 0) throw notFound("material", text, names);
  const message = `${candidates.length} materials fit '${text}'. Give one of the candidates.`;
  throw new ToolError("AMBIGUOUS_NAME", message, { candidates: candidates.slice(0, 20) });
}

async function search(vred: Vred, filter: Filter, paging: Paging, notes: string[] = []): Promise<Json> {
  const { material, metadata } = filter;
  const fields = [...WORN, "shown", "parent", ...(metadata ? (["metadata"] as const) : [])] as const;
  const { found } = await vred.read({
    found: { from: "nodes", where: whereOf(filter), ...windowOf(paging), fields },
  });
  // Only a search by material finds a shell's surfaces, whose own names say nothing.
  const above = {
    from: "nodes",
    targets: found.rows.map(targetOf),
    expand: "ancestors",
    pathless: true,
  } as const;
  const shells = byId(material ? (await vred.rows(above)).filter(({ type }) => type === "Geometry") : []);
  const nodes = found.rows.map((row) => ({
    ...describeNode(row),
    part_of: shells.get(row.parent ?? -1)?.name,
    hidden: !row.shown || undefined,
    ...describeWorn(row),
    metadata: metadata && Object.fromEntries(row.metadata.map(({ key, value }) => [key, value])),
  }));
  const unchosen = material ? await notesOnUnchosen(vred, material) : [];
  return { notes: unlessEmpty([...notes, ...unchosen]), ...page("nodes", nodes, found.total, paging) };
}

export function findNodes(vred: Vred, { limit, cursor, ...filter }: Filter & Paging): Promise<Json> {
  return search(vred, filter, { limit, cursor }).catch(async (error) => {
    const { code, details } = asToolError(error);
    if (!filter.material || code !== "NOT_FOUND" || !details?.missing) throw error;
    const material = await materialLike(vred, filter.material);
    const note = `'${filter.material}' is taken for ${material}, the only material that it fits.`;
    return search(vred, { ...filter, material }, { limit, cursor }, [note]);
  });
}
