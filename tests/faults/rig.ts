/** The processes of the fault test, and its view of the truth: the simulator's Terminal and the files. */
import { copyFileSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Agent, connect, type Simulator, startVred, tempFolder } from "../support/processes.ts";
import { type BridgeProxy, startProxy } from "../support/proxy.ts";
import { writeScene } from "../support/scenes.ts";
import { SCENE_FILES } from "./artist.ts";
import { IMPORTS } from "./calls/files.ts";
import { Scene } from "./model.ts";
import { START } from "./start.ts";

export interface RigOptions {
  /** Another build's script, to test in place of this one's. */
  build?: string;
  /** More arguments for `simulate`. */
  flags?: string[];
}

export class Rig {
  home = "";
  private agent?: Agent;
  private killed?: Promise<void>;
  private folder = "";
  private files: Record<string, { written: string; scene: Scene }> = {};

  private constructor(
    readonly vred: Simulator,
    readonly proxy: BridgeProxy,
    private readonly root: string,
    private readonly build?: string,
  ) {}

  static async start({ build, flags }: RigOptions) {
    const root = tempFolder();
    const scene = writeScene(join(root, "start.gltf"), START);
    const vred = await startVred({
      scene,
      build,
      flags,
      env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: root },
    });
    await vred.py(`sim.objects()\nvrFileIOService.saveFile(${JSON.stringify(join(root, "start.vpb"))})`);
    return new Rig(vred, await startProxy(vred.port), root, build);
  }

  pathOf = (name: string) => join(this.folder, name);

  /** Opens the starting scene from a folder of its own, so that no earlier record speaks of it. */
  async openStart(round: number) {
    if (this.folder) rmSync(this.folder, { recursive: true });
    this.folder = join(this.root, `round-${round}`);
    this.files = {};
    mkdirSync(this.folder);
    copyFileSync(join(this.root, "start.vpb"), this.pathOf("start.vpb"));
    for (const [name, text] of Object.entries(IMPORTS)) writeFileSync(this.pathOf(name), text);
    return this.observe(`sim.heal(); sim.open(${JSON.stringify(this.pathOf("start.vpb"))})`);
  }

  /** Runs the Python, if any, and reads the scene and the scene files. */
  async observe(python = "") {
    const read = async (code: string) => JSON.parse((await this.vred.py(code)).split("\n").at(-1)!);
    const objects = await read(`${python}\nprint(sim.objects())`);
    for (const name of SCENE_FILES) {
      const written = statSync(this.pathOf(name), {
        bigint: true,
        throwIfNoEntry: false,
      })?.mtimeNs.toString();
      if (!written || written === this.files[name]?.written) continue;
      const scene = new Scene(await read(`print(sim.objects(${JSON.stringify(this.pathOf(name))}))`));
      this.files[name] = { written, scene };
    }
    const column = <K extends "written" | "scene">(key: K) =>
      Object.fromEntries(Object.entries(this.files).map(([name, file]) => [name, file[key]]));
    return new Scene({ ...objects, files: column("written") }, column("scene"));
  }

  /** Its user agrees to whatever is asked, so a confirmation excuses no wrong result. */
  async startServer(home = this.home) {
    await this.agent?.client.close();
    this.home = home;
    this.killed = undefined;
    const env = { ...this.vred.env, ...this.proxy.env, VRED_MCP_HOME: home };
    this.agent = await connect({ profile: "llm-guided", command: this.build, env, elicit: () => true });
  }

  killServer = () => {
    this.killed = this.agent!.kill();
    return this.killed;
  };

  /** The reply's data, or nothing if the server was killed meanwhile. */
  async send(tool: string, args: object): Promise<any> {
    const reply = await this.agent!.raw(tool, args).catch((error) => {
      if (!this.killed) throw error;
    });
    if (!this.killed) return reply.data;
    await this.killed;
    await this.startServer();
  }

  async read(name: string, args: object) {
    return this.agent!.call("call_tool", { name, arguments: args });
  }
}
