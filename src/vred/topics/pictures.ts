import * as z from "zod";
import { type Camera, camera, cameraLook } from "../editable/cameras.ts";
import type { Edit, SetEdit } from "../edits.ts";
import { targetSchema } from "../target.ts";
import { readingOperations } from "./reading.ts";
import { base64, nothing, type Operations } from "./topic.ts";
import { execution } from "./variants.ts";

/** A saved viewpoint, or a camera, which is the active one by default, with its own pose or the one given. */
const view = z.object({
  viewpoint: targetSchema.optional(),
  camera: targetSchema.optional(),
  pose: camera.optional(),
  look: cameraLook.optional(),
});
export type View = z.output<typeof view>;

/** One step of a setup. Later steps, and the view, may name what it creates by its reference. */
const setupStep = z
  .object({ changes: z.array(z.custom<Edit>()), execute: execution.optional() })
  .meta({ title: "SetupEdits" });
export type SetupEdits = z.output<typeof setupStep>;

/** The variant sets come first, and the setup's steps after them. */
const stage = { execute: execution.optional(), setup: z.array(setupStep).optional() };

const subject = z
  .object({
    /** Some part of the model surely is. */
    in_view: z.boolean(),
    /** Otherwise: the geometry whose box reaches into the view, placed as it was for the picture. */
    borderline: z.array(z.object({ target: targetSchema, world: z.array(z.number()) })),
  })
  .meta({ title: "PictureSubject" });

const shown = { image: base64, camera: z.custom<Camera>(), subject };

const picture = {
  args: z
    .object({
      width: z.int(),
      height: z.int(),
      view: view.optional(),
      ...stage,
      animation: z.object({ clip: z.string(), frame: z.number() }).meta({ title: "ClipFrame" }).optional(),
      changes: z.array(z.custom<SetEdit>()).optional(),
      report_changes: z.boolean().optional(),
      fingerprint: z.boolean().optional(),
    })
    .meta({ title: "PictureArgs" }),
  result: z
    .object({
      ...shown,
      /** The ids of the executed sets that switch nothing which is drawn. */
      unseen_sets: z.array(z.int()).optional(),
      /** With `fingerprint`: the state of the scene before it was set up. */
      fingerprint: z.string().optional(),
      /** With `report_changes`: what the variant sets changed, before it was put back. */
      changes: z.array(z.custom<SetEdit>()).optional(),
    })
    .meta({ title: "PictureResult" }),
};

export type PictureArgs = z.output<typeof picture.args>;
export type PictureResult = z.output<typeof picture.result>;

export const pictureOperations = {
  screenshot: {
    args: nothing,
    result: z.object(shown).meta({ title: "ScreenshotResult" }),
    repeatable: true,
  },
  picture: { ...picture, mutates: true, repeatable: true },
  /** A picture that runs a variant set's script must not run twice. */
  picture_once: { ...picture, mutates: true },
  /** Reads the scene as it is set up for a picture, and puts it back. */
  staged_read: {
    args: z.object({ ...stage, queries: readingOperations.read.args }),
    result: z.record(z.string(), z.custom<unknown>()),
    mutates: true,
    repeatable: true,
  },
} satisfies Operations;
