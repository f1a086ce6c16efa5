import * as z from "zod";
import { renderOverrides } from "../config/qualities.ts";
import { MAX_SIDE } from "../lib/images/images.ts";
import { name } from "../tool/inputs.ts";

const side = z.int().min(16).max(MAX_SIDE);

export const imageOptions = {
  width: side.default(1280),
  height: side.default(720),
  quality: name
    .optional()
    .describe("draft (the default: as the viewport), preview, final, or a studio's own"),
  render: renderOverrides.optional().describe("Overrides the quality's values"),
  format: z.enum(["png", "jpg", "tif", "exr"]).optional(),
  alpha: z.boolean().optional().describe("A transparent background"),
  dpi: z.number().min(1).max(10_000).optional(),
  passes: z.array(name).max(50).optional().describe("Further files, such as depth, normal or material_id"),
};
export type ImageOptions = z.output<z.ZodObject<typeof imageOptions>>;
