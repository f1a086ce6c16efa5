import { type Call, ToolError } from "../lib/errors.ts";
import { unique } from "../lib/lists.ts";
import { referencesFor } from "../lib/names.ts";
import { setsInGroup } from "../scene/variant-groups.ts";
import type { Vred } from "../vred/client.ts";

/** What pictures are asked for, in the caller's own words. */

export const MAX_IMAGES = 5000;

export interface ShotRequest {
  variant_sets: string[];
  viewpoint: string;
  /** Parts to show alone. A standard view then frames them. */
  isolate?: string[];
  /** Parts that the view is framed on. */
  frame?: string[];
  environment?: string;
  /** Tool calls whose edits hold for this picture only. */
  setup?: Call[];
  /** The user's own name for the image. `/` makes a folder. */
  file?: string;
  /** What the user calls the shot, such as an order number. */
  label?: string;
}

/** A shot's environment is chosen first, so that its steps adjust that one, and none of them chooses another. */
export function stepsOf({ environment: name, setup = [] }: ShotRequest): Call[] {
  if (name === undefined) return setup;
  return [{ tool: "set_environment", arguments: {} }, ...setup].map((step) =>
    step.tool === "set_environment" ? { ...step, arguments: { ...step.arguments, name } } : step,
  );
}

export function checkImageCount(total: number): void {
  if (total > MAX_IMAGES)
    throw new ToolError("LIMIT_EXCEEDED", `That is ${total} images, and a review has at most ${MAX_IMAGES}.`);
}

async function groupMembers(vred: Vred, groups: string[]): Promise<string[][]> {
  if (groups.length === 0) return [];
  const sets = await vred.rows({ from: "variant_sets", fields: ["group"] });
  return unique(groups).map((group) => setsInGroup(sets, group).map(referencesFor(sets)));
}

/** One of the sets with one set of each group, from each view. */
export async function everyCombination(
  vred: Vred,
  sets: string[],
  groups: string[],
  views: string[],
): Promise<ShotRequest[]> {
  const axes = [unique(sets), ...(await groupMembers(vred, groups))].filter((axis) => axis.length > 0);
  const viewpoints = unique(views);
  checkImageCount(axes.reduce((product, axis) => product * axis.length, viewpoints.length));
  const combinations = axes.reduce<string[][]>(
    (rows, axis) => rows.flatMap((row) => axis.map((set) => [...row, set])),
    [[]],
  );
  return combinations.flatMap((variant_sets) => viewpoints.map((viewpoint) => ({ variant_sets, viewpoint })));
}
