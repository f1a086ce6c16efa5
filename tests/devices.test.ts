import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { benchScene, CASES } from "../bench/cases.ts";
import { CODE_LIFE_MS, Devices, MAX_WRONG_TRIES } from "../src/mcp/devices.ts";
import { pairDevice, postCode } from "./support/devices.ts";
import { drop, extension } from "./support/extensions.ts";
import { HEADERS, INITIALIZE, PING } from "./support/http.ts";
import { connect, runCommand, startHttpServer, startVred, tempFolder } from "./support/studio.ts";

const HIDE = { unique_paths: ["Door_L"] };
const STEP = { tool: "hide_nodes", arguments: HIDE };
const SMALL = { width: 64, height: 64 };

function filesIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return paths.filter((path) => !path.endsWith("pruned.json")).map((path) => `${path} ${readFileSync(path)}`);
}

function send(url: string, token: string, body?: string, session?: string) {
  const headers = {
    ...HEADERS,
    authorization: `Bearer ${token}`,
    ...(session && { "mcp-session-id": session }),
  };
  return fetch(url, { method: body ? "POST" : "GET", headers, body });
}

test("a code lapses after ten minutes or five wrong tries, and may be typed loosely", () => {
  const devices = new Devices(tempFolder());
  const afterWrongTries = (count: number) => {
    const code = devices.issueCode("tablet", "read");
    for (let tries = 0; tries < count; tries++) expect(devices.redeem("0000-0000")).toBeUndefined();
    return devices.redeem(` ${code.toLowerCase().replace("-", " ")}\n`);
  };
  expect(afterWrongTries(MAX_WRONG_TRIES)).toBeUndefined();
  expect(afterWrongTries(MAX_WRONG_TRIES - 1)).toMatchObject({ name: "tablet", role: "read" });
  const code = devices.issueCode("laptop", "edit");
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(Date.now() + CODE_LIFE_MS);
  expect(devices.redeem(code)).toBeUndefined();
});

test("pairing closes an open server for good, and revoking ends sessions and streams", async () => {
  const env = { VRED_MCP_HOME: tempFolder(), VRED_MCP_TOKEN: "" };
  const { url, log } = await startHttpServer(env, ["--simulate"]);
  expect((await send(url, "", INITIALIZE)).status).toBe(200);
  const [code] = /^\w{4}-\w{4}/.exec((await runCommand(["pair", "設計 laptop"], env)).stdout)!;
  const stored = filesIn(env.VRED_MCP_HOME);
  expect((await postCode(url, 1234)).status).toBe(400);
  const { token } = (await (await postCode(url, code)).json()) as { token: string };
  expect((await postCode(url, code)).status).toBe(401);
  const written = [...stored, ...filesIn(env.VRED_MCP_HOME), ...log].join();
  for (const secret of [token, code, code.replace("-", "")]) expect(written).not.toContain(secret);
  expect((await runCommand(["devices"], env)).stdout).toMatch(/^設計 laptop {2}edit +paired/);
  expect((await send(url, "", INITIALIZE)).status).toBe(401);

  const session = (await send(url, token, INITIALIZE)).headers.get("mcp-session-id")!;
  const other = await pairDevice(env.VRED_MCP_HOME, url, "tablet");
  expect((await send(url, other, PING, session)).status).toBe(404);
  const stream = (await send(url, token, undefined, session)).text().catch(() => "cut off");
  expect((await runCommand(["revoke", "設計 Laptop"], env)).code).toBe(0);
  expect((await send(url, token, PING, session)).status).toBe(401);
  expect(await stream).toBe("cut off");
  await runCommand(["revoke", "tablet"], env);
  for (const bearer of [other, ""]) expect((await send(url, bearer, INITIALIZE)).status).toBe(401);
});

test("work belongs to its device, and a role is kept to by every route", async () => {
  const allowed = { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: tempFolder(), VRED_ALLOW_LAUNCH: "true" };
  const vred = await startVred({ scene: benchScene(100, "flat"), env: allowed });
  const { url } = await startHttpServer({ ...vred.env, VRED_MCP_WAIT_MS: "300" }, ["--profile", "manual"]);
  const device = async (name: string, role: "read" | "edit" | "files", era: "2025" | "2026" = "2025") =>
    connect({ url, era, token: await pairDevice(vred.home, url, name, role) });
  const [desk, laptop, wall] = [
    await device("desk", "files"),
    await device("laptop", "edit", "2026"),
    await device("wall", "read"),
  ];
  const owner = await connect({ url });

  const { checkpoint_id } = await desk.call("create_checkpoint");
  const { flow_id } = (await laptop.call("set_goal", { goal: "hide", macro: "manual" })).guided_flow_state;
  const { change_id } = await laptop.call("hide_nodes", { ...HIDE, flow_id });
  await laptop.call("set_node_translation", { unique_path: "Door_R", value: [1, 2, 3] });
  expect((await wall.call("list_changes", { change_id })).device).toBe("laptop");
  expect((await desk.call("get_status")).flows).toEqual([]);
  await expect(desk.client.readResource({ uri: `vred://flows/${flow_id}` })).rejects.toThrow();
  for (const tool of ["get_status", "cancel_flow", "finish_flow"])
    expect((await desk.fail(tool, { flow_id })).code, tool).toBe("PERMISSION_DENIED");
  expect((await owner.call("get_status", { flow_id })).guided_flow_state.goal).toBe("hide");
  const goingBack = [
    ["undo_change", { change_id }],
    ["undo_change", { flow_id }],
    ["restore_checkpoint", { checkpoint_id }],
    ["restore_transform", { unique_paths: ["Door_R"] }],
  ] as const;
  for (const [tool, args] of goingBack)
    expect((await desk.fail(tool, args)).message, tool).toContain("the work of laptop");
  await desk.call("undo_change", { flow_id, force: true });

  const save = { tool: "save_scene_as", arguments: { path: "copy.vpb" } };
  for (const [tool, args] of [
    [save.tool, save.arguments],
    ["run_plan", { steps: [save] }],
    ["new_scene", {}],
    ["launch_vred", {}],
  ] as const)
    expect((await laptop.fail(tool, args)).code, tool).toBe("PERMISSION_DENIED");
  await desk.call(save.tool, save.arguments);
  const { confirm_token } = (await desk.fail("new_scene")).details;
  expect((await owner.fail("new_scene", { confirm_token })).code).toBe("CONFIRMATION_INVALID");

  drop(
    vred.home,
    "extensions",
    "wipe.py",
    extension("wipe", "edit", 'vrNodeService.findNode("Door_L").setName("x")'),
  );
  drop(
    vred.home,
    "recipes",
    "tidy.yaml",
    JSON.stringify({ version: 1, description: "Hides the door.", steps: [STEP] }),
  );
  await owner.call("tidy", { dry_run: true });
  const { tools } = await wall.client.listTools();
  expect(tools.map(({ name }: any) => name)).toEqual(expect.arrayContaining(["wipe", "tidy"]));
  const everything = async () => [
    await vred.state(),
    filesIn(vred.home),
    filesIn(allowed.VRED_ALLOWED_SAVE_DIR),
  ];
  const before = await everything();
  for (const { name, annotations } of tools) {
    const args = typeof CASES[name] === "object" ? CASES[name] : {};
    const { data } = await wall.raw("call_tool", { name, arguments: args });
    if (annotations.readOnlyHint) continue;
    expect(data.error?.code, name).toBe("PERMISSION_DENIED");
    await wall.raw(name, { ...args, dry_run: true });
  }
  const detours = [
    ["run_plan", { steps: [STEP] }],
    ["render_image", { ...SMALL, setup: [STEP] }],
    ["capture_screenshot", { path: "a.png" }],
    ["cancel_flow", { flow_id }],
    ["set_goal", { goal: "hide Door_L" }],
  ] as const;
  for (const [tool, args] of detours)
    expect((await wall.fail(tool, args)).code, tool).toBe("PERMISSION_DENIED");
  expect(await everything()).toEqual(before);

  await vred.py("sim.render_seconds = 0.5");
  const review = {
    ...SMALL,
    variant_sets: ["Variant_0", "Variant_1", "Variant_2"],
    viewpoints: ["front", "rear", "left", "right", "top"],
  };
  const { guided_flow_state } = await laptop.call("stage_variant_review", review);
  expect((await runCommand(["revoke", "laptop"], vred.env)).stdout).toContain(guided_flow_state.flow_id);
  const status = () => owner.call("get_status", { flow_id: guided_flow_state.flow_id });
  await expect
    .poll(async () => (await status()).guided_flow_state.current_step, { timeout: 20_000 })
    .toBe("cancelled");
});
