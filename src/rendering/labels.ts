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
  /** What the steps that all pictures of the call share have done. */
  sharedSteps?: string[];
};

/** What coded sets switch to, by their references. */
export type Meanings = Map<string, string | undefined>;

export function variantLabel(
  { variant_sets }: Pick<ShotRequest, "variant_sets">,
  meanings?: Meanings,
): string {
  const labels = variant_sets.map((set) => (meanings?.get(set) ? `${meanings.get(set)} (${set})` : set));
  return labels.join(" + ") || "As it is";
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

const STEPS_SHOWN = 10;

/** For a reply: the parts that a picture is of. */
export function describeSubject({ partNames, frameNames }: Labelled) {
  return { isolated: partNames && someOf(partNames), framed: frameNames && someOf(frameNames) };
}

export function describeSetup(shot: Labelled | undefined) {
  return { setup_did: shot?.sharedSteps?.length ? someOf(shot.sharedSteps, STEPS_SHOWN) : undefined };
}

/** The lines under a picture in a report. */
export function reportLabels(
  shot: Labelled,
  meanings: Meanings,
): Record<"title" | "shortTitle" | "caption", string> {
  const caption = [shot.label, viewLabel(shot)].filter(Boolean).join(" · ");
  const withoutCodes = shot.variant_sets.map((set) => meanings.get(set) ?? set);
  return {
    title: variantLabel(shot, meanings),
    shortTitle: variantLabel({ variant_sets: withoutCodes }),
    caption,
  };
}

export function shotLabel(shot: Labelled): string {
  return `${variantLabel(shot)}, ${viewLabel(shot)}`;
}
