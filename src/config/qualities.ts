import * as z from "zod";
import { fromJsonText } from "../lib/json.ts";

/** How a picture is rendered. A studio's own qualities are in the setting VRED_QUALITIES. */

const RENDERERS = ["opengl", "vulkan", "cpu_raytracing", "gpu_raytracing"] as const;

export const renderOverrides = z.strictObject({
  renderer: z.enum(RENDERERS).optional(),
  samples: z.int().min(1).max(1_048_576).optional(),
  denoise: z.boolean().optional(),
  time_limit_s: z.int().min(1).max(86_400).optional(),
});

export const qualitySchema = renderOverrides.extend({
  /** `raytracing` is the GPU where it can, and else the CPU. */
  renderer: z.enum([...RENDERERS, "raytracing"]).optional(),
  global_illumination: z.boolean().optional(),
});
export type Quality = z.output<typeof qualitySchema>;

/** What a quality leaves out stays as the scene has it. `draft` changes nothing, so it is the viewport's picture. */
export const BUILT_IN_QUALITIES: Record<string, Quality> = {
  draft: {},
  preview: { renderer: "raytracing", samples: 32, denoise: true, global_illumination: true },
  final: { renderer: "raytracing", samples: 256, denoise: true, global_illumination: true },
};

export const SAMPLES_OR_TIME = "takes samples or time_limit_s, not both: VRED stops by one of them alone";

const EXAMPLE = '{"print": {"renderer": "cpu_raytracing", "samples": 1024}}';

export const studioQualities = z
  .string()
  .transform(fromJsonText)
  .pipe(
    z.record(
      z.string(),
      qualitySchema.refine(({ samples, time_limit_s }) => !(samples && time_limit_s), SAMPLES_OR_TIME),
      { error: `must be a JSON object such as ${EXAMPLE}` },
    ),
  )
  .optional();
