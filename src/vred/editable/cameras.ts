import * as z from "zod";
import { targetSchema } from "../target.ts";
import { vec3 } from "../topics/topic.ts";
import { property } from "./rows.ts";

export const camera = z.object({
  from: vec3,
  at: vec3,
  up: vec3,
  /** A vrCameraTypes name, such as ProjectionPerspective or ProjectionOrthographic. */
  projection: z.string(),
  fov_mode: z.enum(["Vertical", "Horizontal"]),
  fov: z.number(),
  ortho_size: z.number(),
  near: z.number(),
  far: z.number(),
});
export type Camera = z.infer<typeof camera>;

/** How a camera exposes and focuses. */
export const cameraLook = z.object({
  depth_of_field: z.enum(["Off", "Stillframe", "Always"]),
  focus_distance: z.number(),
  f_stop: z.number(),
  exposure: z.number(),
  /** VRED changes the ISO with the f-stop, to keep the brightness. */
  iso_follows: z.boolean(),
  iso: z.number(),
});

export const properties = {
  camera: property({
    value: camera,
    label: "camera",
    compare: "exact",
    storedFor: ["camera"],
    checkpoint: true,
    snapshot: "camera",
    undo: "view",
    sharedByClones: false,
  }),
  camera_look: property({
    value: cameraLook.optional(),
    label: "look",
    compare: "exact",
    storedFor: ["camera"],
    checkpoint: true,
    snapshot: "camera",
    undo: "work",
    sharedByClones: false,
  }),
  active_camera: property({
    value: targetSchema,
    label: "active_camera",
    compare: "exact",
    storedFor: ["scene"],
    checkpoint: true,
    snapshot: "camera",
    undo: "view",
    sharedByClones: false,
  }),
};

export const creations = {
  viewpoint: { kind: "viewpoint", spec: z.object({ name: z.string(), camera }) },
} as const;
