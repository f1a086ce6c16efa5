import * as z from "zod";
import { type Camera, camera } from "../editable/cameras.ts";
import type { SetEdit } from "../edits.ts";
import { targetSchema } from "../target.ts";
import { base64, nothing, type Operations } from "./topic.ts";
import { execution } from "./variants.ts";

/** A saved viewpoint, or a camera, which is the active one by default, with its own pose or the one given. */
const view = z.object({
  viewpoint: targetSchema.optional(),
  camera: targetSchema.optional(),
  pose: camera.optional(),
});
export type View = z.output<typeof view>;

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
      execute: execution.optional(),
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
} satisfies Operations;
