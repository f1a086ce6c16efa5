import type { Box3 } from "three";
import * as z from "zod";
import { change, creation, type Plan, type PlannedChange } from "../changes/plan.ts";
import { round } from "../changes/values.ts";
import { invalid, type Json, ToolError } from "../lib/errors.ts";
import { mm3, union, vector } from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import { first } from "../lib/lists.ts";
import { refuseTakenName } from "../lib/names.ts";
import { length, type NodeSelection, selecting, vec3 } from "../tool/inputs.ts";
import type { Args } from "../tool/tool.ts";
import type { Vred } from "../vred/client.ts";
import { type CreateEdit, setsOf } from "../vred/edits.ts";
import type { Camera, Row, Target } from "../vred/protocol.ts";
import {
  axesOf,
  distanceOf,
  focalLengthOf,
  framed,
  ORTHOGRAPHIC,
  PERSPECTIVE,
  type StandardView,
  standardView,
  withFocalLength,
} from "./framing.ts";
import { HEADING_QUERIES, headingOf } from "./heading.ts";
import { atLeastOne, labelsOf } from "./nodes.ts";
import { LENS_QUERIES, type ViewRow, windowAspect } from "./views.ts";

/** The box around the parts' shown geometry, which must exist. */
export function boxToFrame(parts: Row<"shown_box">[]): Box3 {
  const box = union(parts.map((part) => part.shown_box));
  if (box.isEmpty())
    throw new ToolError(
      "NOT_FOUND",
      `There is no visible geometry to frame in ${labelsOf(parts) || "the scene"}.`,
    );
  return box;
}

export function planViewpoint(name: string, camera: Camera, existing: Target[]): CreateEdit {
  refuseTakenName(existing, name, "viewpoint");
  return creation("viewpoint", { name, camera });
}

export function describeCamera(camera: Camera): Json {
  const lens =
    camera.projection === ORTHOGRAPHIC
      ? { ortho_size: round(camera.ortho_size) }
      : { fov: round(camera.fov), fov_mode: camera.fov_mode.toLowerCase() };
  const projection = camera.projection.replace("Projection", "").toLowerCase();
  return {
    from: mm3(vector(camera.from)),
    at: mm3(vector(camera.at)),
    up: mm3(vector(camera.up)),
    projection,
    ...lens,
  };
}

/** A level camera's up leans with its line of sight, which is no roll. Straight down, only up tells the turn. */
export function hasRoll(camera: Camera): boolean {
  const { right, up } = axesOf(camera);
  return Math.abs(right.z) > 1e-4 || up.z < 1e-4;
}

export const poseInputs = {
  from: vec3.optional().describe("The eye, in world millimetres"),
  at: vec3.optional().describe("The point looked at"),
  up: vec3.optional(),
  fov: z.number().min(1).max(170).optional().describe("Degrees, along the camera's fov_mode"),
  projection: z.enum(["perspective", "orthographic"]).optional(),
  ortho_size: z.number().positive().max(1e9).optional(),
};

export function withPose(camera: Camera, { projection, ...given }: Args<typeof poseInputs>): Camera {
  const mode = projection && { perspective: PERSPECTIVE, orthographic: ORTHOGRAPHIC }[projection];
  const next = { ...camera, ...given, projection: mode ?? camera.projection };
  if (!given.from && !given.at && !given.up) return next;
  if (vector(next.from).distanceTo(vector(next.at)) < 1e-3) throw invalid("from and at are the same point.");
  // A camera that has moved is made upright again, unless it looks straight up or down.
  const ups = given.up ? [given.up] : [[0, 0, 1], camera.up, [0, 1, 0]];
  const up = ups
    .map((each) => axesOf({ ...next, up: vector(each).toArray() }).up)
    .find((each) => each.length() > 0.5);
  if (!up) throw invalid("up must not lie along the line of sight.");
  return { ...next, up: up.toArray() };
}

const cameraLookInputs = {
  exposure: z.number().min(0).max(1000).optional().describe("Of the tone mapper; 1 is VRED's default"),
  depth_of_field: z.boolean().optional().describe("f_stop and focus_distance turn it on"),
  f_stop: z.number().min(0.5).max(128).optional(),
  focus_distance: length.positive().optional().describe("Millimetres. Default: to the point looked at"),
};

function planCameraLook(row: ViewRow, camera: Camera, given: Args<typeof cameraLookInputs>): PlannedChange[] {
  if (Object.values(given).every((value) => value === undefined)) return [];
  const before = row.camera_look;
  if (!before)
    throw new ToolError(
      "UNSUPPORTED_OPERATION",
      "This release of VRED cannot set exposure or depth of field.",
    );
  const { exposure = before.exposure, f_stop = before.f_stop } = given;
  const wasOn = before.depth_of_field !== "Off";
  const isOn = given.depth_of_field ?? (wasOn || (given.f_stop ?? given.focus_distance) !== undefined);
  const after = {
    ...before,
    exposure,
    f_stop,
    depth_of_field: !isOn ? "Off" : wasOn ? before.depth_of_field : "Always",
    focus_distance: given.focus_distance ?? (isOn && !wasOn ? distanceOf(camera) : before.focus_distance),
    iso: before.iso_follows ? before.iso * (f_stop / before.f_stop) ** 2 : before.iso,
  } as const;
  return [change(row, "camera_look", after)];
}

export function describeCameraLook({ camera, camera_look: look, sensor }: ViewRow): Json {
  const isBlurring = look && look.depth_of_field !== "Off";
  return {
    focal_length: camera.projection === PERSPECTIVE ? round(focalLengthOf(camera, sensor)) : undefined,
    exposure: look && round(look.exposure),
    ...(isBlurring && { f_stop: round(look.f_stop), focus_distance: round(look.focus_distance) }),
  };
}

export async function readActiveCamera(vred: Vred): Promise<ViewRow> {
  return first(await vred.rows(LENS_QUERIES.camera));
}

export const cameraInputs = {
  ...poseInputs,
  focal_length: z.number().min(2).max(1200).optional().describe("Millimetres"),
  ...cameraLookInputs,
};

export async function planCamera(vred: Vred, args: Args<typeof cameraInputs>): Promise<Plan> {
  const { focal_length, exposure, depth_of_field, f_stop, focus_distance, ...given } = args;
  if (Object.keys(args).length === 0)
    throw invalid(
      "Give a pose (from, at, up), a lens (fov, focal_length, projection, ortho_size), exposure or depth of field.",
    );
  if (focal_length && (given.fov || given.projection === "orthographic"))
    throw invalid(
      "focal_length sets the field of view of a perspective camera. Leave out fov and projection.",
    );
  const row = await readActiveCamera(vred);
  const placed = withPose(row.camera, given);
  const camera = focal_length ? withFocalLength(placed, row.sensor, focal_length) : placed;
  return {
    summary: `Set the camera ${row.name}`,
    changes: [
      change(row, "camera", camera),
      ...planCameraLook(row, camera, { exposure, depth_of_field, f_stop, focus_distance }),
    ],
    replyFrom(applied) {
      const now = setsOf(applied, "camera")[0]?.after ?? row.camera;
      return { focal_length: describeCameraLook({ ...row, camera: now }).focal_length };
    },
  };
}

/** An empty selection is the whole model. */
export async function planFraming(
  vred: Vred,
  selection: NodeSelection,
  view?: StandardView,
  forward?: Forward,
): Promise<Plan> {
  const nodes =
    selection.unique_paths || selection.where ? selecting(selection) : ({ from: "nodes" } as const);
  const tables = await vred.read({
    parts: { ...nodes, fields: ["shown_box"] },
    ...LENS_QUERIES,
    ...(view && !forward ? HEADING_QUERIES : {}),
  });
  const row = first(tables.camera.rows);
  const heading = headingOf(tables, forward);
  const subject = {
    box: boxToFrame(atLeastOne(tables.parts.rows)),
    aspect: windowAspect(tables),
    forward: heading.forward,
  };
  const camera = view
    ? standardView(row.camera, subject, view)
    : framed(row.camera, subject.box, subject.aspect);
  return {
    summary: `Frame ${labelsOf(tables.parts.rows)}`,
    changes: [change(row, "camera", camera)],
    warnings: view && heading.warnings,
    reply: { forward: view && subject.forward },
  };
}
