import * as z from "zod";

/** What the topics' declarations are made of. A schema's `title` is the name of its Python type. */

export interface Operation {
  args: z.ZodType;
  result: z.ZodType;
  /** Changes the scene, if only for a moment, and so needs VRED_ALLOW_MUTATIONS. */
  mutates?: true;
  /** Needs VRED_ALLOW_SAVE and an allowed folder. */
  usesFiles?: true;
  /** Harmless to run twice, so the bridge keeps no answer for a resent request. */
  repeatable?: true;
  replacesScene?: true;
  /** Answered by the bridge itself, without waiting for VRED's main thread. */
  immediate?: true;
}
export type Operations = Record<string, Operation>;

export const nothing = z.object({});
export const base64 = z.string();

const n = z.number();
export const vec3 = z.tuple([n, n, n]);
export const box = z.tuple([n, n, n, n, n, n]);
/** 16 numbers, column-major. */
export const matrix = z.array(n);
