import { type Json, ToolError } from "../lib/errors.ts";
import { stringsIn } from "../lib/json.ts";
import { unique } from "../lib/lists.ts";
import { nearest } from "../lib/names.ts";
import type { Vred } from "./client.ts";

/** Adds to a "node not found" the paths that may have been meant. */

/** Each costs three searches of the scene. */
const MAX_MISSING_HELPED = 3;

export async function withNearNames(
  vred: Vred,
  error: { message: string; details: Json },
): Promise<ToolError> {
  const missing = stringsIn(error.details.missing).slice(0, MAX_MISSING_HELPED);
  const near: string[] = [];
  for (const each of missing) near.push(...(await pathsNear(vred, each)));
  // With nothing near, the scene's own names are the best help.
  const next = near.length > 0 ? undefined : { tool: "get_scene_tree", arguments: { depth: 4 } };
  return new ToolError("NODE_NOT_FOUND", error.message, { ...error.details, near: unique(near) }, next);
}

async function pathsNear(vred: Vred, missing: string): Promise<string[]> {
  // It may be a path that has shifted, in whatever format. Its last words are then the best clue.
  const name = missing.match(/\p{L}[\p{L}\p{N}_. -]*/gu)?.at(-1) ?? missing;
  const fragments = name.match(/[\p{L}\p{N}]{2,3}/gu)?.slice(0, 8) ?? [name];
  const search = (names: string[]) => ({ from: "nodes", where: { names }, limit: 500 }) as const;
  const tables = await vred.read({
    whole: search([name]),
    parts: search(fragments),
    start: search([name.slice(0, 2)]),
  });
  const found = new Map(
    Object.values(tables).flatMap(({ rows }) => rows.map((row) => [row.path, row] as const)),
  );
  const rows = unique([missing, name]).flatMap((clue) =>
    nearest(clue, [...found.values()], (row) => row.name),
  );
  return unique(rows.map((row) => row.path)).slice(0, 5);
}
