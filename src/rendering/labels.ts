import { someOf } from "../lib/lists.ts";
import { asStandardView, CURRENT_VIEW } from "../scene/views.ts";
import type { ShotRequest } from "./requests.ts";

/** What people read under a picture. */

export type Labelled = ShotRequest & {
  /** The names of the parts in `isolate`, and of those in `frame`. */
  partNames?: string[];
  frameNames?: string[];
  /** The steps of its setup that not all shots have, in words. */
  ownSteps?: string[];
};

export function variantLabel({ variant_sets }: ShotRequest): string {
  return variant_sets.join(" + ") || "As it is";
}

export function viewLabel(shot: Labelled): string {
  const { viewpoint } = shot;
  const isBuiltIn = asStandardView(viewpoint) === viewpoint || viewpoint === CURRENT_VIEW;
  const view = isBuiltIn
    ? viewpoint
        .replace("three_", "three-")
        .replace("_", " ")
        .replace(/^./, (letter) => letter.toUpperCase())
    : viewpoint;
  const only = shot.partNames && `only ${someOf(shot.partNames)}`;
  const closeUp = shot.frameNames && `close on ${someOf(shot.frameNames)}`;
  return [view, only, closeUp, shot.environment, ...(shot.ownSteps ?? [])].filter(Boolean).join(", ");
}

export function shotLabel(shot: Labelled): string {
  return `${variantLabel(shot)}, ${viewLabel(shot)}`;
}
