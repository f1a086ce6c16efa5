import { someOf } from "../lib/lists.ts";
import { asStandardView, CURRENT_VIEW } from "../scene/views.ts";
import type { ShotRequest } from "./requests.ts";

/** What people read under a picture. */

export function variantLabel({ variant_sets }: ShotRequest): string {
  return variant_sets.join(" + ") || "As it is";
}

export function partLabels({ isolate = [], partNames = isolate }: ShotRequest): string[] {
  return partNames;
}

export function viewLabel(shot: ShotRequest & { ownSteps?: string[] }): string {
  const { viewpoint } = shot;
  const isBuiltIn = asStandardView(viewpoint) === viewpoint || viewpoint === CURRENT_VIEW;
  const view = isBuiltIn
    ? viewpoint
        .replace("three_", "three-")
        .replace("_", " ")
        .replace(/^./, (letter) => letter.toUpperCase())
    : viewpoint;
  const only = shot.isolate && `only ${someOf(partLabels(shot.isolate))}`;
  const closeUp = shot.frame && `close on ${someOf(partLabels(shot.frame))}`;
  return [view, only, closeUp, shot.environment, ...(shot.ownSteps ?? [])].filter(Boolean).join(", ");
}

export function shotLabel(shot: ShotRequest): string {
  return `${variantLabel(shot)}, ${viewLabel(shot)}`;
}
