import { unique } from "../../lib/lists.ts";
import { viewLabel } from "../labels.ts";
import type { ShotRequest } from "../requests.ts";

const UNGROUPED = "Variant";

/** The page's pickers: one for each variant group, and one for the views. `groups` goes by a set's reference. */
export function pickersOf(
  shots: ShotRequest[],
  groups: Map<string, string>,
): { pickers: string[]; choicesOf(shot: ShotRequest): string[] } {
  const groupOf = (set: string) => groups.get(set) || UNGROUPED;
  const names = unique(shots.flatMap(({ variant_sets }) => variant_sets.map(groupOf)));
  return {
    pickers: [...names, "View"],
    choicesOf: (shot) => [
      ...names.map(
        (name) => shot.variant_sets.filter((set) => groupOf(set) === name).join(" + ") || "As it is",
      ),
      viewLabel(shot),
    ],
  };
}
