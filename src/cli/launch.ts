import { resolve } from "node:path";
import { loadSettings } from "../config/settings.ts";
import { StartError, ToolError } from "../lib/errors.ts";
import { EXPOSURE, Launch, requireScene } from "../vred/launch/launch.ts";
import { executableOf } from "../vred/launch/process.ts";
import { withBridgeToken } from "./settings-file.ts";

async function start(scene?: string): Promise<void> {
  const stored = loadSettings();
  const executable = executableOf(stored);
  if (scene) requireScene(stored, scene);
  const settings = withBridgeToken(stored);
  console.log(`${EXPOSURE}\n\nStarting ${executable}${scene ? ` with ${scene}` : ""} ...`);
  const launch = new Launch(settings, scene);
  const ready = await launch.ready(Number.POSITIVE_INFINITY);
  console.log(
    `VRED ${ready?.version} is ready: process ${launch.process.pid}, instance ${ready?.instance}, ` +
      `bridge at ${ready?.host}:${ready?.port}.`,
  );
  if (ready?.port !== settings.VRED_PORT) {
    console.log(
      `Port ${settings.VRED_PORT} is taken. Calls reach this VRED with instance ${ready?.instance}.`,
    );
  }
}

/** The `launch` command. It returns once the bridge answers, and VRED goes on running. */
export async function launch(scene?: string): Promise<void> {
  await start(scene && resolve(scene)).catch((error) => {
    throw error instanceof ToolError ? new StartError(error.message) : error;
  });
}
