import * as z from "zod";
import type { Camera, Change, Execution, View } from "../protocol.ts";
import { base64, nothing, type Operations } from "./topic.ts";

const picture = {
  args: z
    .object({
      width: z.int(),
      height: z.int(),
      view: z.custom<View>().optional(),
      execute: z.custom<Execution>().optional(),
      changes: z.array(z.custom<Change>()).optional(),
      report_changes: z.boolean().optional(),
    })
    .meta({ title: "PictureArgs" }),
  result: z
    .object({
      image: base64,
      camera: z.custom<Camera>(),
      /** With `report_changes`: what the variant sets changed, before it was put back. */
      changes: z.array(z.custom<Change>()).optional(),
    })
    .meta({ title: "PictureResult" }),
};

export const pictureOperations = {
  screenshot: { args: nothing, result: z.object({ image: base64 }), repeatable: true },
  picture: { ...picture, mutates: true, repeatable: true },
  /** A picture that runs a variant set's script must not run twice. */
  picture_once: { ...picture, mutates: true },
} satisfies Operations;
