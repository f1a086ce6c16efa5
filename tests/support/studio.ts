import { existsSync } from "node:fs";
import { join } from "node:path";
import { connect, ROOT, type ServerOptions, startVred, tempFolder, type VredOptions } from "./processes.ts";
import { type SceneSpec, writeScene } from "./scenes.ts";

export * from "./processes.ts";

export const VERSIONS = ["2027.0", "2027.2"] as const;
/** False where TEST_VRED names a release that can neither skip a set's script nor read a state's value. */
export const HAS_VARIANT_SERVICE = (process.env.TEST_VRED ?? "2027.2") === "2027.2";

/** A public model from beside the project, if it is there. Tests of one skip without it. */
export function publicScene(name: string) {
  const file = join(ROOT, "../shared/scenes", name);
  return existsSync(file) ? file : undefined;
}

export function sceneFile(spec: SceneSpec) {
  return writeScene(join(tempFolder(), "scene.gltf"), spec);
}

/** A simulator, and a client of a server that shares its settings. `env` goes to both. */
export async function studio(
  options: Omit<VredOptions, "scene"> & ServerOptions & { scene?: string | SceneSpec } = {},
) {
  const scene = typeof options.scene === "object" ? sceneFile(options.scene) : options.scene;
  const vred = await startVred({ ...options, scene });
  const agent = await connect({ ...options, env: vred.env });
  return { vred, agent };
}

/** Repeats a call that asks for confirmation, with its token. */
export async function confirmed(agent: Awaited<ReturnType<typeof connect>>, name: string, args: object = {}) {
  const { code, details } = await agent.fail(name, args);
  if (code !== "CONFIRMATION_REQUIRED")
    throw new Error(`${name} gave ${code}, not a request for confirmation`);
  return agent.call(name, { ...args, confirm_token: details.confirm_token });
}
