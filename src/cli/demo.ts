import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Call, type Json, messageOf, StartError } from "../lib/errors.ts";
import { connectToOwnServer, type OwnClient } from "../mcp/client.ts";
import type { Guided } from "../router/payloads.ts";
import { progressBar } from "./progress.ts";
import { findPython } from "./python.ts";

const REVIEW = "Review every paint from the Hero view, the side and the rear";
const DELIVERY = { title: "Paint review", deliver: ["pptx"] };
const RESTORE = "Put the left door back";

async function tour(client: OwnClient): Promise<void> {
  const run = async (call: Call | undefined) => {
    if (!call) throw new Error("the router gave no next call");
    console.log(`  → ${call.tool} ${JSON.stringify(call.arguments)}`);
    const bar = progressBar();
    return (await client.call(call, bar.update).finally(bar.stop)) as Json & Guided;
  };
  const prepare = async (goal: string) =>
    (await run({ tool: "set_goal", arguments: { goal } })).handoff.next_call;
  const doorPosition = async () => {
    const call = {
      tool: "call_tool",
      arguments: { name: "get_node_info", arguments: { unique_path: "Door_L" } },
    };
    return JSON.stringify((await client.call(call, () => {})).world_position);
  };

  console.log(`1. "${REVIEW}"`);
  const prepared = await prepare(REVIEW);
  // An agent adds what the goal's own words did not ask for.
  const inputs = { ...(prepared?.arguments.arguments as Json), ...DELIVERY };
  const review = await run(
    prepared && { ...prepared, arguments: { ...prepared.arguments, arguments: inputs } },
  );
  console.log(`  ${review.total} images
  Contact sheet: ${review.contact_sheet}
  Page:          ${review.report}
                 Open it to pick variants, compare two pictures and pin remarks.
  Deck:          ${review.pptx}`);

  const start = await doorPosition();
  console.log(`\n2. "Move the left door 400 mm outward" (it is at ${start})`);
  const { flow_id } = (
    await run({ tool: "set_goal", arguments: { goal: "Move the left door 400 mm outward" } })
  ).guided_flow_state;
  const move = { unique_path: "Door_L", value: [0, -400, 0], relative: true, space: "world" };
  await run({ tool: "call_tool", arguments: { name: "set_node_translation", arguments: move, flow_id } });
  console.log(`  The door is at ${await doorPosition()}`);

  console.log(`\n3. "${RESTORE}"`);
  await run(await prepare(RESTORE));
  const end = await doorPosition();
  if (end !== start) throw new StartError(`The door is at ${end}, not back at ${start}.`);
  console.log(`  The door is back at ${end}`);
}

/** It has a home folder of its own, so the user's settings and journal play no part. */
export async function demo({ out }: { out: string }): Promise<void> {
  const python = findPython(process.env.VRED_PYTHON);
  try {
    mkdirSync(out, { recursive: true });
  } catch (error) {
    throw new StartError(`The demo cannot make its folder (${messageOf(error)}). Name another with --out.`);
  }
  const home = mkdtempSync(join(tmpdir(), "vred-mcp-demo-"));
  const env = { VRED_MCP_HOME: home, VRED_ALLOWED_OUTPUT_DIR: resolve(out), VRED_PYTHON: python };
  console.log("vred-mcp demo, on the simulator and its built-in concept car\n");
  const client = await connectToOwnServer(["--simulate"], env);
  try {
    await tour(client);
  } finally {
    await client.close();
    rmSync(home, { recursive: true, force: true });
  }
}
