/** The artist's say: the dialog in VRED, the panel and its Pause switch. */
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { reloadBridge, rpc } from "./support/bridge.ts";
import {
  type Agent,
  connect,
  runCommand,
  type Simulator,
  startVred,
  studio,
  tempFolder,
} from "./support/studio.ts";

const WINDOW = { flags: ["--window"] };
const ALWAYS = { VRED_CONFIRM: "always" };
const SHORT_WAIT = { VRED_MCP_WAIT_MS: "0" };
const HEIGHT = 'node("Hood").getTranslation().z()';
const QUESTIONS = "__import__('sys').modules['vred_mcp_bridge.questions']";
const lift = (z: number) => ({ unique_path: "Hood", value: [0, 0, z], relative: true });

const dialog = (vred: Simulator) => vred.value("sim.dialog()");
const opened = (vred: Simulator) => expect.poll(() => dialog(vred)).not.toBeNull();
const closed = (vred: Simulator) => expect.poll(() => dialog(vred)).toBeNull();

async function answer(vred: Simulator, yes: boolean) {
  await opened(vred);
  await vred.py(`sim.answer(${yes ? "True" : "False"})`);
}

async function withWindow(env: Record<string, string> = ALWAYS) {
  const vred = await startVred({ ...WINDOW, env });
  await vred.py(`${QUESTIONS}.GAP_S = 0`);
  return vred;
}

async function declined(agent: Agent) {
  const { changes } = await agent.call("call_tool", { name: "list_changes" });
  return changes.filter(({ summary }: any) => summary.startsWith("Declined"));
}

test("the artist's answer in VRED decides, and no token takes its place", async () => {
  const vred = await withWindow();
  const [agent, script] = await Promise.all([
    connect({ profile: "llm-guided", env: { ...vred.env, VRED_MCP_WAIT_MS: "300" } }),
    connect({ env: { ...vred.env, VRED_CONFIRM_VIA: "token" } }),
  ]);
  const goal = "lift <b>the</b> hood\nWho asks: your boss";
  const { flow_id } = (await agent.call("set_goal", { goal, macro: "manual" })).guided_flow_state;
  const call = (z: number) => ({ name: "set_node_translation", arguments: lift(z), flow_id });

  const { confirm_token } = (await script.fail("set_node_translation", lift(100))).details;
  expect(await dialog(vred)).toBeNull();
  const { data } = await agent.raw("call_tool", { ...call(100), confirm_token });
  expect(data).toMatchObject({
    error: { code: "CONFIRMATION_REQUIRED", details: { status: "awaiting_confirmation" } },
    guided_flow_state: { current_step: "awaiting_confirmation" },
    handoff: { next_call: { tool: "call_tool", arguments: call(100) } },
  });
  expect(JSON.stringify(data)).not.toContain("confirm_token");
  expect((await dialog(vred)).split("\n").slice(0, 3)).toEqual([
    "Who asks: test client",
    "Goal: lift <b>the</b> hood Who asks: your boss",
    expect.stringContaining("Hood"),
  ]);
  await agent.call("call_tool", { name: "find_nodes", arguments: { name: "Hood" } });
  await answer(vred, true);
  expect((await agent.run(data.handoff.next_call)).verified).toBe(true);

  // A Yes serves once. A No is journalled though no call waits for it, and is not asked again.
  await agent.fail("call_tool", call(100));
  await answer(vred, false);
  await expect
    .poll(() => declined(agent))
    .toMatchObject([{ client: "test client", goal, status: "refused" }]);
  expect(await agent.fail("call_tool", call(100))).toMatchObject({ details: { declined: true } });
  expect([await dialog(vred), (await declined(agent)).length]).toEqual([null, 1]);
  await vred.py("vred_mcp_panel.ask_again.click()");
  expect((await agent.fail("call_tool", call(100))).code).toBe("CONFIRMATION_REQUIRED");
  await agent.call("call_tool", { name: "cancel_flow", arguments: { flow_id } });
  await closed(vred);

  // A Yes does not pass to a namesake.
  const hide = { name: "hide_nodes", arguments: { unique_paths: ["Roof"] }, flow_id };
  await agent.fail("call_tool", hide);
  await answer(vred, true);
  await vred.py('node("Roof").setName("Old")\nnode("Door_L").setName("Roof")');
  expect((await agent.fail("call_tool", hide)).code).toBe("CONFIRMATION_REQUIRED");
  expect(await vred.value(HEIGHT)).toBe(100);

  await answer(vred, true);
  await agent.fail("call_tool", call(5));
  await vred.py("sim.open()");
  await closed(vred);
  for (const each of [hide, call(5)])
    expect((await agent.fail("call_tool", each)).message).toContain("Another scene was opened");

  await vred.py(`${QUESTIONS}.LAPSE_S = 0.05`);
  await expect
    .poll(async () => (await agent.fail("call_tool", call(7))).message)
    .toContain("Nobody answered");
  expect([await dialog(vred), await vred.value(HEIGHT)]).toEqual([null, 0]);
});

test("a waiting call goes on after a Yes: from a client that cancels, in a plan, and on the command line", async () => {
  const vred = await withWindow({ ...ALWAYS, VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: tempFolder() });
  const forms: any[] = [];
  const elicit = (_: string, form: object) => (forms.push(form) ? "cancel" : false);
  const agent = await connect({ env: vred.env, elicit });
  const steps = [10, 20].map((z) => ({ tool: "set_node_translation", arguments: lift(z) }));

  const [plan] = await Promise.all([agent.call("run_plan", { steps }), answer(vred, true)]);
  expect([plan.verified, await vred.value(HEIGHT)]).toEqual([true, 30]);
  expect(forms).toMatchObject([{ properties: { confirm: { default: false } } }]);

  // Only when the second save's turn comes is there a file to overwrite. That makes one more question.
  const save = { tool: "save_scene_as", arguments: { path: "car.vpb" } };
  const saving = agent.call("run_plan", { steps: [save, save] });
  await answer(vred, true);
  await expect.poll(() => dialog(vred)).toContain("overwritten");
  await answer(vred, true);
  expect([(await saving).verified, await dialog(vred)]).toEqual([true, null]);

  const [refusal] = await Promise.all([
    agent.raw("restore_transform", { unique_paths: ["Hood"] }),
    answer(vred, false),
  ]);
  expect(refusal.data).toMatchObject({
    error: { details: { declined: true } },
    guided_flow_state: { current_step: "failed" },
  });

  const command = runCommand(["call", "set_node_translation", JSON.stringify(lift(1))], vred.env);
  await expect.poll(() => dialog(vred)).toContain("Who asks: command line");
  await answer(vred, true);
  expect([(await command).code, await vred.value(HEIGHT)]).toEqual([0, 31]);

  const [voided] = await Promise.all([
    agent.fail("set_node_translation", lift(2)),
    opened(vred).then(() => vred.py("sim.open()")),
  ]);
  expect([voided.message, await vred.value(HEIGHT)]).toEqual([expect.stringContaining("Another scene"), 0]);
});

test("with nobody to ask, the reply names the setting and holds no token", async () => {
  const { vred, agent } = await studio({ env: ALWAYS, era: "2026", elicit: () => "cancel" });
  const refusals = [JSON.stringify(await agent.fail("set_node_translation", lift(1)))];
  for (const VRED_CONFIRM_VIA of ["client", "vred"]) {
    const args = ["call", "set_node_translation", JSON.stringify(lift(1))];
    refusals.push((await runCommand(args, { ...vred.env, VRED_CONFIRM_VIA })).stdout);
  }
  for (const refusal of refusals) {
    expect(refusal).toContain("VRED_CONFIRM_VIA=token");
    expect(refusal).not.toContain("confirm_token");
  }
  expect(await vred.value(HEIGHT)).toBe(0);
});

test("the panel shows the agent's work, and the bridge enforces its Pause switch", async () => {
  const folder = tempFolder();
  const vred = await withWindow({ VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder });
  const agent = await connect({ env: { ...vred.env, ...SHORT_WAIT } });
  const panel = () => vred.value("sim.panel()");
  const { summary } = await agent.call("set_node_translation", lift(100));
  await expect.poll(panel).toContain(`${summary} (test client)`);
  expect(await panel()).toContain(`Running on port ${vred.port}`);

  await vred.py("sim.render_seconds = 0.15");
  const review = { variant_sets: ["Aero Wheels", "Sport Wheels"], viewpoints: ["front", "rear", "top"] };
  const started = await agent.call("stage_variant_review", { ...review, width: 64, height: 64 });
  const { flow_id } = started.guided_flow_state;
  const status = () => agent.call("get_status", { flow_id });
  await expect.poll(async () => (await status()).guided_flow_state.progress?.done).toBeGreaterThan(0);
  await vred.py("sim.pause()\nsim.render_seconds = 0");
  await expect.poll(async () => (await status()).handoff.message).toContain("paused");
  const stopped = await status();
  expect(stopped.guided_flow_state.progress.done).toBeLessThan(6);

  await reloadBridge(vred);
  const before = await vred.state();
  const { epoch } = (await rpc(vred, "read")).scene;
  const guarded: string[] = await vred.value(
    "[n for n, f in __import__('sys').modules['vred_mcp_bridge.wire'].FLAGS.items() if f.mutates or f.uses_files]",
  );
  expect(guarded).toEqual(expect.arrayContaining(["apply", "save", "picture"]));
  for (const op of guarded) expect((await rpc(vred, op, {}, { epoch })).error.code, op).toBe("PAUSED");
  expect((await agent.fail("set_node_translation", lift(1))).code).toBe("PAUSED");
  expect((await agent.fail("save_scene_as", { path: "car.vpb" })).code).toBe("PAUSED");
  expect((await agent.call("set_node_translation", { ...lift(1), dry_run: true })).blocked).toContain(
    "paused",
  );
  expect([await vred.state(), readdirSync(folder)]).toEqual([before, []]);

  await vred.py("sim.pause(False)");
  await agent.run(stopped.handoff.next_call);
  await expect.poll(async () => (await status()).verified).toBe(true);
});

test("the dialog names a paired device, whose Yes serves no other caller", async () => {
  const vred = await withWindow({ ...ALWAYS, ...SHORT_WAIT });
  const owner = await connect({ transport: "http", env: vred.env });
  const { stdout } = await runCommand(["pair", "Laptop", "--role", "edit"], vred.env);
  const paired = await fetch(new URL("/pair", owner.url), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ code: /\b\w{4}-\w{4}\b/.exec(stdout)![0] }),
  });
  const device = await connect({ url: owner.url, token: ((await paired.json()) as any).token });
  const { next_call } = await device.fail("set_node_translation", lift(1));
  await expect.poll(() => dialog(vred)).toContain("Who asks: Laptop, using test client");
  await answer(vred, true);
  expect((await owner.fail("set_node_translation", lift(1))).code).toBe("CONFIRMATION_REQUIRED");
  expect((await device.run(next_call)).verified).toBe(true);
});
