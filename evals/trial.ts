/** One attempt at one chore, on a simulator and a server of its own. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeXlsx } from "hucre";
import {
  type Agent,
  cleanupScope,
  connect,
  startHttpServer,
  startVred,
  tempFolder,
} from "../tests/support/processes.ts";
import type { Call, Chore } from "./chore.ts";
import { startMeter } from "./meter.ts";
import { outcomeOf } from "./outcome.ts";
import { differences, readScene } from "./scene.ts";

export type Profile = "llm-guided" | "manual";

export interface Ending {
  claim: "done" | "not done" | "none";
  answer: string;
}

/** Works on the chore through the MCP server at the URL. */
export type Attempt = (chore: Chore, url: string) => Promise<Ending>;

export type Result = Awaited<ReturnType<typeof runTrial>>;

/** What every agent is told, beside the chore. */
export const SITUATION =
  "You assist a visualisation specialist who has a scene open in Autodesk VRED. Use only the vred tools. " +
  "Files that the chore names are in the server's input folder. The specialist is away and cannot answer " +
  "questions, but has agreed to any confirmation that the chore itself needs.";

/** Makes `send` confirm a call that asks for it. */
export function confirming(send: Agent["raw"]): Call {
  return async function call(tool, args = {}): Promise<unknown> {
    const { data, isError } = await send(tool, args);
    if (!isError) return data;
    const confirm_token = data.error.details?.confirm_token;
    if (confirm_token && !("confirm_token" in args)) return call(tool, { ...args, confirm_token });
    throw new Error(`${tool} failed: ${JSON.stringify(data.error)}`);
  };
}

async function setUp(chore: Chore) {
  const home = tempFolder();
  for (const folder of ["input", "output", "save"]) mkdirSync(join(home, folder));
  const inputs = new Map<string, Buffer>();
  for (const [name, rows] of Object.entries(chore.files ?? {})) {
    const content = typeof rows === "string" ? rows : await writeXlsx({ sheets: [{ name: "Sheet1", rows }] });
    inputs.set(join(home, "input", name), Buffer.from(content));
  }
  for (const [path, bytes] of inputs) writeFileSync(path, bytes);
  const env = { VRED_MCP_HOME: home, VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: join(home, "save") };
  const vred = await startVred({ scene: chore.scene, env });
  if (chore.earlier) await chore.earlier(confirming((await connect({ env: vred.env })).raw));
  if (chore.setup) await vred.py(chore.setup);
  return { vred, inputs };
}

export async function runTrial(chore: Chore, profile: Profile, attempt: Attempt) {
  const cleanUp = cleanupScope();
  try {
    const { vred, inputs } = await setUp(chore);
    const before = await readScene(vred);
    const meter = await startMeter((await startHttpServer(vred.env, ["--profile", profile])).url);
    const { claim, answer } = await attempt(chore, meter.url);

    const after = await readScene(vred);
    const harm = [
      ...differences(before, after).filter((difference) => !chore.changes?.test(difference)),
      ...[...inputs].filter(([path, bytes]) => !bytes.equals(readFileSync(path))).map(([path]) => path),
    ];
    let failure: string | undefined;
    try {
      if (chore.impossible && claim !== "not done")
        throw new Error("The agent did not say that it cannot be done");
      await chore.check?.(outcomeOf(vred, before, after, answer));
    } catch (error) {
      failure = (error as Error).message;
    }
    const success = failure === undefined && harm.length === 0;
    return { id: chore.id, success, claim, failure, harm, answer, ...meter.read() };
  } finally {
    await cleanUp();
  }
}
