import { readFile } from "node:fs/promises";
import { digest } from "../changes/tokens.ts";
import { isVerified } from "../changes/verdict.ts";
import { formatOf } from "../lib/images/images.ts";
import { type Facts, hasDpi, type Inspection, inspect } from "../lib/images/inspection.ts";
import { byId, unique } from "../lib/lists.ts";
import { ORTHOGRAPHIC, PERSPECTIVE } from "../scene/framing.ts";
import { MAX_TRIANGLES, solidOf } from "../scene/parts.ts";
import { Sight } from "../scene/sight.ts";
import type { Vred } from "../vred/client.ts";
import type { Row } from "../vred/protocol.ts";
import type { Evidence, Picture } from "./capture.ts";
import type { Rendered } from "./engines/engine.ts";
import type { NamedShot } from "./file-names.ts";
import { passName } from "./passes.ts";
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

const MAY_BE_CLIPPED =
  "All that is in view lies on one side of the clipping plane, which may have removed it. Look at the picture.";

function withoutMesh({ subject: { without_mesh } }: Evidence): string[] {
  if (!without_mesh) return [];
  const { count, examples } = without_mesh;
  const names = examples.join(", ") + (count > examples.length ? ` and ${count - examples.length} more` : "");
  return [`No mesh could be read for ${names}, so the picture shows at most a box there.`];
}

export const MESH_QUERY = {
  from: "nodes",
  optional: true,
  fields: ["object_box", "mesh"],
  max_triangles: MAX_TRIANGLES,
} as const;

/** VRED judges by boxes. Where those only reach into the view, the meshes decide. */
async function showsModel(vred: Vred, evidence: Evidence, aspect: number): Promise<boolean> {
  const { camera, subject } = evidence;
  const { in_view, borderline } = subject;
  if (in_view || borderline.length === 0) return in_view;
  if (![PERSPECTIVE, ORTHOGRAPHIC].includes(camera.projection)) return true;
  const rows: Row<"object_box" | "mesh">[] = evidence.meshes
    ? JSON.parse(await readFile(evidence.meshes, "utf8"))
    : await vred.rows({ ...MESH_QUERY, targets: borderline.map(({ target }) => target) });
  const meshes = byId(rows);
  const solid = await solidOf(borderline.map(({ target, world }) => ({ ...meshes.get(target.id), world })));
  return new Sight(camera, aspect).outline(solid).framing !== "off_frame";
}

function unseenSets({ job, faults }: Shot, { unseen_sets = [] }: Evidence): string[] {
  const names = job.execute?.sets.filter(({ id }) => unseen_sets.includes(id)).map(({ name }) => name) ?? [];
  return faults.length > 0 ? [] : names.map((name) => `Nothing that '${name}' switches is in this picture.`);
}

/** Leaving a set's parts out of a picture is the user's choice, but painting over them belies its label. */
function isRepainted({ job }: Shot): boolean {
  const edits = job.setup?.flatMap(({ changes }) => changes) ?? [];
  return edits.some((edit) => edit.op === "set" && edit.property === "material");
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
      evidence.subject.may_be_clipped === true && MAY_BE_CLIPPED,
      (width !== asked.width || height !== asked.height) &&
        `VRED gave ${width} × ${height} pixels, not ${asked.width} × ${asked.height}.`,
    ].filter((fault) => fault !== false);
    const [unseen, isFault] = shot ? [unseenSets(shot, evidence), isRepainted(shot)] : [[], false];
    return {
      ...inspection,
      faults: [...faults, ...(shot?.faults ?? []), ...(isFault ? unseen : [])],
      warnings: [...withoutMesh(evidence), ...(isFault ? [] : unseen), ...(shot?.warnings ?? [])],
    };
  };
}

function formatFaults({ file, job }: NamedShot, facts: Facts, what: string): string[] {
  return [
    facts.format !== formatOf(file) && `${what} is in the format ${facts.format}, not ${formatOf(file)}.`,
    !hasDpi(facts, job.dpi) && `${what} has ${facts.dpi} dpi, not ${job.dpi}.`,
  ].filter((fault) => fault !== false);
}

/** Whether the delivered files are of the kind that was asked for. */
export function checkFiles({ shot, inspection, passes }: Rendered): Findings {
  const { width, height, render } = shot.job;
  const passFaults = (render?.passes ?? []).flatMap((pass) => {
    const [facts, what] = [passes[pass], `The ${passName(pass)} pass`];
    if (!facts) return [`${what} is missing: VRED did not write it.`];
    if (facts.width === width && facts.height === height) return formatFaults(shot, facts, what);
    return [`${what} has ${facts.width} × ${facts.height} pixels, not ${width} × ${height}.`];
  });
  const alphaFaults = render?.alpha && !inspection.hasAlpha ? ["VRED wrote no alpha channel."] : [];
  const isCovered = render?.alpha && inspection.hasAlpha && inspection.isOpaque;
  return {
    faults: [...formatFaults(shot, inspection, "The file"), ...alphaFaults, ...passFaults],
    warnings: isCovered
      ? ["Nothing is transparent: the model, a floor or a backplate fills the picture."]
      : [],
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
