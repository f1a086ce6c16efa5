import { unique } from "../../lib/lists.ts";
import { variantLabel, viewLabel } from "../labels.ts";
import type { ShotRequest } from "../requests.ts";
import { meaningsOf, type SetInUse } from "./sets-in-use.ts";

const UNGROUPED = "Variant";

/** The page's pickers: one for each variant group, and one for the views. */
export function pickersOf(
  shots: ShotRequest[],
  sets: SetInUse[],
): { pickers: string[]; choicesOf(shot: ShotRequest): string[] } {
  const groups = new Map(sets.map(({ reference, group }) => [reference, group]));
  const groupOf = (set: string) => groups.get(set) || UNGROUPED;
  const names = unique(shots.flatMap(({ variant_sets }) => variant_sets.map(groupOf)));
  const meanings = meaningsOf(sets);
  return {
    pickers: [...names, "View"],
    choicesOf: (shot) => [
      ...names.map((name) =>
        variantLabel({ variant_sets: shot.variant_sets.filter((set) => groupOf(set) === name) }, meanings),
      ),
      viewLabel(shot),
    ],
  };
}
