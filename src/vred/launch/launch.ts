import { statSync } from "node:fs";
import { extname, join } from "node:path";
import { packageFile } from "../../config/package.ts";
import type { Settings } from "../../config/settings.ts";
import { ToolError } from "../../lib/errors.ts";
import { readTextIfThere } from "../../lib/storage/disk.ts";
import { Vred } from "../client.ts";
import { Connection } from "../connection.ts";
import type { Address } from "../instance.ts";
import { SIMULATOR } from "./executable.ts";
import { VredProcess } from "./process.ts";

export const EXPOSURE =
  "VRED's Python sandbox is lifted for this one process. Until it closes, every plug-in, and every script " +
  "stored in a scene that it opens, can read and write your files, use the network and start programs " +
  "without asking. Open only scenes that you trust. No preference is changed.";

const PROJECTS = [".vpb", ".vpe", ".vpf", ".osb"];

/** What vred_mcp_launch.py reports from inside VRED. */
type Report = Started | { reason: string; message: string };

interface Started {
  port: number;
  /** The id that the bridge gives its VRED. */
  instance: string;
  /** The open scene, as VRED spells it. */
  file: string;
}

export interface Launched extends Address, Started {
  version: string;
}

/** Listed, since VRED would run a Python file that is named as the scene. */
export function sceneTypes({ VRED_EXECUTABLE }: Settings): string[] {
  return VRED_EXECUTABLE === SIMULATOR ? [...PROJECTS, ".glb", ".gltf"] : PROJECTS;
}

export function requireScene(settings: Settings, file: string): void {
  const types = sceneTypes(settings);
  if (!types.includes(extname(file).toLowerCase())) {
    throw new ToolError("PATH_NOT_ALLOWED", `'${file}' is not a scene. Use one of ${types.join(", ")}.`);
  }
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new ToolError("NOT_FOUND", `There is no file ${file}.`);
  }
}

/** A VRED with a window and this version's bridge, on VRED_PORT if that is free and else on any free port. */
export class Launch {
  readonly process: VredProcess;
  private readonly deadline: number;
  private launched?: Launched;

  constructor(
    private readonly settings: Settings,
    readonly scene?: string,
  ) {
    if (!settings.VRED_BRIDGE_TOKEN) {
      throw new ToolError("AUTHENTICATION_FAILED", "There is no VRED_BRIDGE_TOKEN. Run `vred-mcp install`.");
    }
    this.deadline = Date.now() + settings.VRED_LAUNCH_TIMEOUT_MS;
    this.process = new VredProcess(settings, {
      scene,
      script: packageFile("vred_bridge", "vred_mcp_launch.py"),
      env: { VRED_MCP_LAUNCH_SCENE: scene, VRED_MCP_LAUNCH_PORT: `${settings.VRED_PORT}` },
    });
  }

  /** Gives undefined if VRED is still starting after `waitMs`. It can be called again. */
  async ready(waitMs: number, signal?: AbortSignal): Promise<Launched | undefined> {
    const read = () => readTextIfThere(join(this.process.folder, "report.json"));
    const text = await this.process.waitFor(read, Math.min(waitMs, this.deadline - Date.now()), signal);
    if (text === undefined) {
      if (Date.now() < this.deadline) return undefined;
      // It has a window, in which someone may have begun to work.
      const message =
        `VRED (process ${this.process.pid}) was not ready within VRED_LAUNCH_TIMEOUT_MS, and was left running. ` +
        "It may still be loading, or show a dialog about its licence or the scene.";
      throw this.process.failure("timeout", message);
    }
    const report: Report = JSON.parse(text);
    if ("port" in report) return this.confirmStarted(report);
    await this.process.stop();
    throw this.process.failure(report.reason, `${report.message} VRED was closed again.`);
  }

  /** It was ready once, and has since been closed or given another scene. */
  async isOutdated(): Promise<boolean> {
    if (!this.launched) return false;
    if (!this.process.isRunning) return true;
    const file = await this.ask(this.launched, async (vred) => {
      await vred.read({});
      return vred.scene.file;
    });
    return this.scene !== undefined && file !== this.launched.file;
  }

  private async confirmStarted({ port, instance, file }: Started): Promise<Launched> {
    const address = { host: "127.0.0.1", port };
    const version = await this.ask(address, async (vred) => {
      const { vred_version } = await vred.health(this.settings.VRED_TIMEOUT_MS);
      if (vred.bridge.instance === instance) return vred_version;
      throw this.process.failure(
        "bridge",
        `Another VRED has taken port ${port} from the one that was started.`,
      );
    });
    this.launched = { ...address, instance, file, version };
    return this.launched;
  }

  private async ask<T>({ host, port }: Address, question: (vred: Vred) => Promise<T>): Promise<T> {
    const connection = new Connection(this.settings, { host, port });
    try {
      return await question(new Vred(connection));
    } catch (error) {
      // A crash explains more than the lost connection does.
      await this.process.throwIfEnding();
      throw error;
    } finally {
      connection.close();
    }
  }
}
