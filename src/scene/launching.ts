import { realpathSync } from "node:fs";
import { requireFiles, requireLaunch } from "../changes/policy.ts";
import { newRecord } from "../changes/record.ts";
import { savedScenePath } from "../config/folders.ts";
import type { Settings } from "../config/settings.ts";
import type { Json } from "../lib/errors.ts";
import type { Context } from "../tool/tool.ts";
import { EXPOSURE, requireScene, sceneTypes } from "../vred/launch/launch.ts";
import { Launches } from "../vred/launch/launches.ts";
import { executableOf } from "../vred/launch/process.ts";

const launches = new Launches();

function allowedScene(settings: Settings, path: string): string {
  requireFiles(settings);
  const file = savedScenePath(settings, path, sceneTypes(settings));
  requireScene(settings, file);
  // A link must lead to a scene too.
  requireScene(settings, realpathSync(file));
  return file;
}

/** Starts a VRED for a caller, or goes on waiting for the one that an earlier call started. */
export async function launchFor(context: Context, path?: string): Promise<Json> {
  const { settings, caller, journal } = context;
  requireLaunch(settings);
  executableOf(settings);
  const scene = path === undefined ? undefined : allowedScene(settings, path);
  const summary = `Start VRED${scene ? ` with ${scene}` : ""}`;
  if (context.dryRun) return { summary, warnings: [EXPOSURE], dry_run: true };

  const { launch, isNew } = await launches.of(settings, scene);
  if (isNew) journal.add({ ...newRecord(context, summary, "applied"), operation: "launch" });
  const ready = await launches.wait(launch, context.waitMs, caller.signal);
  const { pid } = launch.process;
  if (!ready) {
    const notes = ["VRED is still starting. Repeat the call to go on waiting; that starts no other."];
    const next_call = context.callTo("launch_vred", context.args);
    return { status: "starting", notes, pid, verified: false, next_call };
  }
  const { host, port, instance, version } = ready;
  return {
    status: "ready",
    notes: [`To work in this VRED, pass instance: "${instance}".`],
    warnings: [EXPOSURE],
    ...{ instance, host, port, pid, version, scene, verified: true },
  };
}
