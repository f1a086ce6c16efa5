import * as z from "zod";
import { announcedExtension } from "./topics/extensions.ts";

/** Which VRED answered, and which scene it had open. */

export interface Address {
  host: string;
  port: number;
}

export const identitySchema = z
  .object({
    version: z.string(),
    protocol: z.int(),
    /** The date of VRED's build. The simulator gives "simulated". */
    vred_build: z.string(),
    /** Names the VRED process. It outlasts a reload of the plug-in, even on another port. */
    instance: z.string(),
    port: z.int(),
    /** The instances that were running when this one started. */
    beside: z.array(z.string()),
    /** Renewed whenever the bridge starts. */
    run: z.string(),
    mutations: z.boolean(),
    save: z.boolean(),
    /** The artist's switch in the panel. */
    paused: z.boolean(),
  })
  .meta({ title: "Identity" });
export type Identity = z.output<typeof identitySchema>;

const loadSchema = z
  .object({
    /** Renewed when the bridge starts and with every new or loaded scene. */
    epoch: z.string(),
    /** Empty for a scene that was never saved. */
    file: z.string(),
  })
  .meta({ title: "Load" });

export const sceneStampSchema = loadSchema
  .extend({
    port: z.int(),
    /** Absent from records of version 1. */
    instance: z.string().optional(),
    beside: z.array(z.string()).optional(),
    /** The scenes that became this file by being saved under a new name, newest first. */
    saved_from: z.array(loadSchema).optional(),
  })
  .meta({ title: "SceneStamp" });
export type SceneStamp = z.output<typeof sceneStampSchema>;

export const healthSchema = z.object({
  operations: z.array(z.string()),
  scene: sceneStampSchema,
  /** The other bridges on its machine. */
  siblings: z.array(z.object({ id: z.string(), port: z.int() })),
  extensions: z.array(announcedExtension).optional(),
  vred_version: z.string(),
  python_version: z.string(),
  variant_api: z.enum(["v1", "v2"]),
  save_dir: z.string(),
  frame_age_ms: z.number(),
  open_jobs: z.int(),
  in_job: z.boolean(),
});
export type Health = z.output<typeof healthSchema>;

type Process = Pick<SceneStamp, "instance" | "port" | "beside">;

/** Two VREDs that were open at the same time are never one another, whatever their files and ports. */
export function ranTogether(a: Process, b: Process): boolean {
  return Boolean(a.beside?.includes(b.instance ?? "") || b.beside?.includes(a.instance ?? ""));
}

/** A VRED that was started on the same port after another had ended takes its place. */
export function isSameInstance(a: Process, b: Process): boolean {
  return (a.instance !== undefined && a.instance === b.instance) || (a.port === b.port && !ranTogether(a, b));
}
