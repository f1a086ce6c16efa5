import type { Settings } from "../../config/settings.ts";
import { ToolError } from "../../lib/errors.ts";
import { Launch, type Launched } from "./launch.ts";

/** Each takes memory and perhaps a licence, and only a person closes one. */
const MAX_RUNNING = 5;

/** The VREDs that this server has started. A repeated request joins its launch, and starts no other. */
export class Launches {
  private readonly byScene = new Map<string | undefined, Launch>();
  private started: Launch[] = [];

  async of(settings: Settings, scene?: string): Promise<{ launch: Launch; isNew: boolean }> {
    const earlier = this.byScene.get(scene);
    if (earlier && (await earlier.isOutdated())) this.forget(earlier);
    const current = this.byScene.get(scene);
    if (current) return { launch: current, isNew: false };

    this.started = this.started.filter(({ process }) => process.isRunning);
    if (this.started.length >= MAX_RUNNING) {
      const message = `This server has started ${MAX_RUNNING} VREDs that are still running. Ask the user to close one.`;
      throw new ToolError("LIMIT_EXCEEDED", message);
    }
    const launch = new Launch(settings, scene);
    this.started.push(launch);
    this.byScene.set(scene, launch);
    return { launch, isNew: true };
  }

  /** After a failure that ended VRED, the next request tries again. */
  async wait(launch: Launch, waitMs: number, signal: AbortSignal): Promise<Launched | undefined> {
    try {
      return await launch.ready(waitMs, signal);
    } catch (error) {
      if (!launch.process.isRunning) this.forget(launch);
      throw error;
    }
  }

  private forget(launch: Launch): void {
    if (this.byScene.get(launch.scene) === launch) this.byScene.delete(launch.scene);
  }
}
