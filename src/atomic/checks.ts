import * as z from "zod";
import type { Vred } from "../bridge/vred.ts";
import { first } from "../core/lists.ts";
import { name, uniquePaths } from "../tool/inputs.ts";

export const checkSchema = z.strictObject({
  id: name,
  kind: z.enum(["visible"]),
  unique_paths: uniquePaths,
  expected: z.boolean(),
});

export type Check = z.output<typeof checkSchema>;
export type TrackedCheck = Check & { status: "pending" | "passed" | "failed" | "stale" | "waived" };

/** Reads the scene, and says for each check whether it holds and what was found. */
export async function evaluateChecks(
  vred: Vred,
  checks: Check[],
): Promise<{ holds: boolean; found: unknown }[]> {
  return Promise.all(
    checks.map(async ({ unique_paths, expected }) => {
      const rows = await vred.rows({ from: "nodes", refs: unique_paths, fields: ["shown"] });
      return { holds: rows.every(({ shown }) => shown === expected), found: first(rows).shown };
    }),
  );
}
