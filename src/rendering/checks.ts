import { digest } from "../changes/tokens.ts";
import { isVerified } from "../changes/verdict.ts";
import { type Inspection, inspect } from "../lib/images/images.ts";
import { byId, unique } from "../lib/lists.ts";
import { ORTHOGRAPHIC, PERSPECTIVE } from "../scene/framing.ts";
import { MAX_TRIANGLES, solidOf } from "../scene/parts.ts";
import { Sight } from "../scene/sight.ts";
import type { Vred } from "../vred/client.ts";
import type { Evidence, Picture } from "./capture.ts";
import type { Shot } from "./shots.ts";

/** Judges whether a picture is what its label says: by its size, its subject and the sets in it. */

export interface Findings {
  /** Why the picture is not what was asked for. Any of these leaves it unverified. */
  faults: string[];
  /** What else its viewer should know. */
  warnings: string[];
}

export type Checked = Inspection & Findings;

const BLANK =
  "The picture is one flat colour. VRED's window may be covered or minimised, or the camera sees nothing.";
export const OUT_OF_VIEW =
  "No part of the model is in view. The camera looks away from it, or all of it is hidden or clipped.";

/** VRED judges by boxes. Where those only reach into the view, the meshes decide. */
async function showsModel(vred: Vred, { camera, subject }: Evidence, aspect: number): Promise<boolean> {
  const { in_view, borderline } = subject;
  if (in_view || borderline.length === 0) return in_view;
  if (![PERSPECTIVE, ORTHOGRAPHIC].includes(camera.projection)) return true;
  const meshes = byId(
    await vred.rows({
      from: "nodes",
      targets: borderline.map(({ target }) => target),
      optional: true,
      fields: ["object_box", "mesh"],
      max_triangles: MAX_TRIANGLES,
    }),
  );
  const solid = await solidOf(borderline.map(({ target, world }) => ({ ...meshes.get(target.id), world })));
  return new Sight(camera, aspect).outline(solid).framing !== "off_frame";
}

function unseenSets({ job, faults }: Shot, { unseen_sets = [] }: Evidence): string[] {
  const names = job.execute?.sets.filter(({ id }) => unseen_sets.includes(id)).map(({ name }) => name) ?? [];
  return faults.length > 0 ? [] : names.map((name) => `Nothing that '${name}' switches is in this picture.`);
}

/** For a series of pictures, which often share a view. A screenshot has no `shot`. */
export function pictureChecker(
  vred: Vred,
): (inspection: Inspection, evidence: Evidence, shot?: Shot) => Promise<Checked> {
  const known = new Map<string, boolean>();
  return async (inspection, evidence, shot) => {
    const { width, height, blank } = inspection;
    const view = digest([evidence.camera, evidence.subject, width / height]);
    if (!known.has(view)) known.set(view, await showsModel(vred, evidence, width / height));
    const asked = shot?.job ?? inspection;
    const faults = [
      blank && BLANK,
      !known.get(view) && OUT_OF_VIEW,
      (width !== asked.width || height !== asked.height) &&
        `VRED gave ${width} × ${height} pixels, not ${asked.width} × ${asked.height}.`,
    ].filter((fault) => fault !== false);
    return {
      ...inspection,
      faults: [...faults, ...(shot?.faults ?? [])],
      warnings: shot ? [...unseenSets(shot, evidence), ...shot.warnings] : [],
    };
  };
}

export async function checkPicture(vred: Vred, picture: Picture, shot?: Shot): Promise<Checked> {
  return pictureChecker(vred)(await inspect(picture.bytes), picture, shot);
}

export function areVerified(...all: Pick<Findings, "faults">[]): boolean {
  return isVerified({ status: "applied", unverified: all.flatMap(({ faults }) => faults) });
}

/** The faults first, and each sentence once. */
export function remarksOn(...all: Partial<Findings>[]): string[] {
  return unique([
    ...all.flatMap(({ faults = [] }) => faults),
    ...all.flatMap(({ warnings = [] }) => warnings),
  ]);
}
