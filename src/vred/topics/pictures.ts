import * as z from "zod";
import { qualitySchema } from "../../config/qualities.ts";
import { camera, cameraLook } from "../editable/cameras.ts";
import { edit, setEdit } from "../edits.ts";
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
  .object({ changes: z.array(edit), execute: execution.optional() })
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
    /** That depends on the side that the clipping plane keeps, which is not known. */
    may_be_clipped: z.boolean().optional(),
    /** The names of the geometry in view that has a size but no triangles. */
    without_mesh: z.object({ count: z.int(), examples: z.array(z.string()) }).optional(),
  })
  .meta({ title: "PictureSubject" });

/** With it, VRED's file renderer takes the picture. What is left out stays as the scene has it. */
const renderOrder = qualitySchema
  .extend({
    /** Otherwise a PNG. */
    exr: z.boolean().optional(),
    alpha: z.boolean().optional(),
    /** By VRED's own names. */
    passes: z.array(z.string()).optional(),
  })
  .meta({ title: "RenderOrder" });
export type RenderOrder = z.output<typeof renderOrder>;

/** `name` is that of a pass, and `beauty` for the image itself. `path` is on VRED's machine. */
const file = z.object({ name: z.string(), path: z.string(), size: z.int() }).meta({ title: "PictureFile" });

const shown = { camera, subject };

const picture = {
  args: z
    .object({
      width: z.int(),
      height: z.int(),
      dpi: z.number().optional(),
      render: renderOrder.optional(),
      view: view.optional(),
      ...stage,
      animation: z.object({ clip: z.string(), frame: z.number() }).meta({ title: "ClipFrame" }).optional(),
      changes: z.array(setEdit).optional(),
      report_changes: z.boolean().optional(),
      fingerprint: z.boolean().optional(),
    })
    .meta({ title: "PictureArgs" }),
  result: z
    .object({
      ...shown,
      folder: z.string(),
      files: z.array(file),
      /** The ids of the executed sets that switch nothing which is drawn. */
      unseen_sets: z.array(z.int()).optional(),
      /** With `fingerprint`: the state of the scene before it was set up. */
      fingerprint: z.string().optional(),
      /** With it: the `definition` of each executed set, and the values of the saved view. */
      definitions: z.array(z.string()).optional(),
      saved_view: z
        .object({ camera, camera_look: cameraLook.nullable() })
        .meta({ title: "SavedView" })
        .optional(),
      /** A large scene was not read for this picture, since nothing suggested an edit. */
      is_fingerprint_reused: z.boolean().optional(),
      /** With `report_changes`: what the variant sets changed, before it was put back. */
      changes: z.array(setEdit).optional(),
    })
    .meta({ title: "TakenPicture" }),
};

export type PictureArgs = z.output<typeof picture.args>;
export type PictureResult = z.output<typeof picture.result>;

const jobId = z.object({ id: z.string() });
const pending = z.object({ has_started: z.boolean() }).meta({ title: "PicturePending" });
const status = z.union([picture.result, pending]);

export const pictureOperations = {
  screenshot: {
    args: nothing,
    result: z.object({ image: base64, ...shown }).meta({ title: "ScreenshotResult" }),
    repeatable: true,
  },
  /** Refuses what this VRED cannot render. `seconds` is how long it would take, where that is known. */
  picture_check: {
    args: picture.args,
    result: z.object({ renderer: z.string().nullable(), seconds: z.number().nullable() }),
    repeatable: true,
  },
  /** Starts a job with the request's id, or joins it. The job has no time limit. */
  picture: { args: picture.args, result: status, mutates: true },
  /** Like `picture`, it waits a second for the job to finish. */
  picture_status: { args: jobId, result: status, immediate: true },
  picture_piece: {
    args: jobId.extend({ name: z.string(), offset: z.int() }),
    result: z.object({ data: base64 }),
    immediate: true,
  },
  /** Cancels a job that has not started, and removes a finished one's files. One under way stays. */
  picture_end: {
    args: jobId.extend({ keep_result: z.boolean().optional() }),
    result: z.object({ was_waiting: z.boolean() }),
    immediate: true,
  },
  /** Tries which side a clipping plane keeps: 1 for the one that its normal points to, null if no picture tells. */
  clipping_side: {
    args: z.object({ flipped: z.boolean() }),
    result: z.object({ kept: z.int().nullable() }),
    mutates: true,
    repeatable: true,
  },
  /** Reads the scene as it is set up for a picture, and puts it back. */
  staged_read: {
    args: z.object({ ...stage, queries: readingOperations.read.args }),
    result: readingOperations.read.result,
    mutates: true,
    repeatable: true,
  },
} satisfies Operations;
