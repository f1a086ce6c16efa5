import * as z from "zod";
import { BUILT_IN_QUALITIES, type Quality, renderOverrides, SAMPLES_OR_TIME } from "../config/qualities.ts";
import type { Settings } from "../config/settings.ts";
import { invalid } from "../lib/errors.ts";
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

/** The quality with its overrides. Each value that the call itself gives is kept, or the call is refused. */
export function resolveQuality(
  settings: Pick<Settings, "VRED_QUALITIES">,
  { quality = "draft", render = {} }: Pick<ImageOptions, "quality" | "render">,
): { name: string; values: Quality } {
  const all = Object.entries({ ...BUILT_IN_QUALITIES, ...settings.VRED_QUALITIES });
  const found = all.findLast(([known]) => known.toLowerCase() === quality.trim().toLowerCase());
  if (!found)
    throw invalid(`There is no quality '${quality}'. Use ${all.map(([known]) => known).join(", ")}.`);
  if (render.samples && render.time_limit_s) throw invalid(`render ${SAMPLES_OR_TIME}.`);
  const { samples, time_limit_s, denoise, global_illumination, ...rest } = found[1];
  const isRasterized = render.renderer === "opengl" || render.renderer === "vulkan";
  const values = {
    ...rest,
    ...(!render.samples && !render.time_limit_s && { samples, time_limit_s }),
    ...(!isRasterized && { denoise, global_illumination }),
    ...render,
  };
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return { name: found[0], values: Object.fromEntries(given) };
}
