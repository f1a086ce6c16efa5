import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { documented, drop, extension } from "./support/extensions.ts";
import { confirmed, connect, type Simulator, startVred, studio, tempFolder } from "./support/studio.ts";

const step = (tool: string, args: object = {}, id?: string) => ({ id, tool, arguments: args });
const lift = (part: string) =>
  step("set_node_translation", { unique_path: part, value: [0, 0, 100], relative: true });
const hide = (part: string) => step("hide_nodes", { unique_paths: [part] });
const yaml = (steps: object[], more: object = {}) =>
  stringify({ version: 1, description: "A chore.", steps, ...more });
const add = (vred: Simulator, name: string, steps: object[], more?: object) =>
  drop(vred.home, "recipes", `${name}.yaml`, yaml(steps, more));
const height = (vred: Simulator, part: string) => vred.value(`node("${part}").getTranslation().z()`);
const isOn = (vred: Simulator, part: string) => vred.value(`node("${part}").getVisibilityFlag()`);

test("the manual's recipe is found by a goal, asks with the scene's options, runs and is undone", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  const before = await vred.state();
  await agent.call("search_tools", { query: "paint" });
  drop(vred.home, "recipes", "show_cabin.yaml", documented("yaml"));
  expect((await agent.call("search_tools", { query: "look into the cabin" })).tools[0].name).toBe(
    "show_cabin",
  );

  const asked = await agent.call("set_goal", { goal: "let me look into the cabin" });
  expect(asked.handoff.questions).toMatchObject([
    { input: "paint", options: ["Carmine Candy", "Torched Graphite", "Glacier White", "Lagoon Blue"] },
  ]);
  const ready = await agent.call("set_goal", { goal: "look into the cabin in Lagoon Blue" });
  expect(ready.preview.inputs).toEqual({ paint: "Lagoon Blue", cover: "Roof" });
  expect(await vred.state()).toEqual(before);
  const done = await agent.run(ready.handoff.next_call);
  expect(done).toMatchObject({ verified: true, guided_flow_state: { current_step: "completed" } });
  expect([await isOn(vred, "Roof"), await isOn(vred, "Window_L"), await isOn(vred, "Hood")]).toEqual([
    false,
    false,
    true,
  ]);
  await agent.run(done.handoff.undo_call);
  expect(await vred.state()).toEqual(before);
});

test("a failed step or check undoes the earlier ones, and a dry run says what it cannot know", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const paint = (material: string) => step("apply_material_to_nodes", { material, unique_paths: ["Hood"] });
  add(vred, "inner", [lift("$inputs.part")], { inputs: { part: { type: "node" } } });
  const start = [step("create_material", { name: "$$5 Red" }, "made"), step("inner", { part: "Hood" })];
  add(vred, "chore", [
    ...start,
    paint("$$5 Red"),
    step("list_changes", { change_id: "$steps.made.change_id" }),
  ]);
  expect((await agent.call("chore", { dry_run: true })).steps).toMatchObject([
    { step: "1", changed: 1 },
    { step: "2.1", changed: 1, provisional: true },
    { step: "3", not_previewed: expect.stringContaining("No material is called '$5 Red'") },
    { step: "4", not_previewed: expect.stringContaining("needs the result") },
  ]);

  const checks = [{ id: "gone", kind: "visible", unique_paths: ["Roof"], expected: false }];
  add(vred, "unchecked", start, { checks });
  expect(await agent.fail("unchecked")).toMatchObject({
    code: "NOT_VERIFIED",
    details: { checks: [{ id: "gone" }] },
  });
  add(vred, "paged", [
    step("find_nodes", { type: "Geometry", limit: 2 }, "all"),
    step("hide_nodes", { unique_paths: "$steps.all.nodes.unique_path" }),
  ]);
  expect((await agent.fail("paged")).message).toContain("only the first page");
  add(vred, "chore", [...start, paint("Unobtainium")]);
  const { error, guided_flow_state } = (await agent.raw("chore")).data;
  expect(error.message).toMatch(/^Step 3 \(apply_material_to_nodes\) failed: .* Undid the recipe's 2 edits/);
  expect(await vred.state()).toEqual(before);

  const rest = await height(vred, "Hood");
  add(vred, "chore", [...start, paint("$$5 Red")]);
  expect((await agent.call("chore", { flow_id: guided_flow_state.flow_id })).verified).toBe(true);
  expect(await vred.value('node("Hood").getMaterial().getName()')).toBe("$5 Red");
  expect(await height(vred, "Hood")).toBe(rest + 100);
});

test("confirmation is asked once before any edit, and a step that no dry run foresaw still asks", async () => {
  const { vred, agent } = await studio({
    env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: tempFolder() },
  });
  const before = await vred.state();
  drop(vred.home, "extensions", "stamp.py", extension("stamp", "edit", "return 7"));
  add(vred, "stamped", [lift("Hood"), step("stamp"), hide("Roof")]);
  const { details } = await agent.fail("stamped");
  expect(details.summary).toMatch(/Run 3 steps of stamped: .*stamp\.py/);
  add(vred, "stamped", [lift("Roof"), step("stamp")]);
  expect((await agent.fail("stamped", { confirm_token: details.confirm_token })).code).toBe(
    "CONFIRMATION_INVALID",
  );
  const locked = await connect({ env: { ...vred.env, VRED_ALLOW_MUTATIONS: "false" } });
  expect((await locked.fail("stamped")).code).toBe("MUTATIONS_DISABLED");

  const questions: string[] = [];
  const careful = await connect({
    env: { ...vred.env, VRED_CONFIRM: "always" },
    elicit: (text) => questions.push(text) > 0,
  });
  add(vred, "doomed", [lift("Hood"), hide("Roof"), step("stamp"), hide("Nothing")]);
  expect((await careful.fail("doomed")).message).toMatch(
    /Undid the recipe's 2 edits\. Cannot be undone: Run stamp/,
  );
  expect(questions).toHaveLength(1);
  expect(await vred.state()).toEqual(before);

  const rest = await height(vred, "Hood");
  const save = step("save_scene_as", { path: "twice.vpb" });
  add(vred, "twice", [lift("Hood"), save, step("stamp"), save, step("stamp")]);
  const first = (await agent.raw("twice")).data;
  const { flow_id } = first.guided_flow_state;
  const second = await agent.fail("twice", { flow_id, confirm_token: first.error.details.confirm_token });
  expect(second.details.summary).toMatch(/Run 2 steps.*twice\.vpb is overwritten/);
  const done = await agent.call("twice", { flow_id, confirm_token: second.details.confirm_token });
  expect(done.guided_flow_state.current_step).toBe("completed");
  expect(await height(vred, "Hood")).toBe(rest + 100);
  expect((await confirmed(agent, "stamped")).steps[1].result).toBe(7);
});

test("after a crash it goes on without repeating the edit that landed, but not on a changed recipe", async () => {
  const { vred, agent } = await studio();
  const rest = await height(vred, "Door_L");
  const steps = [lift("Door_L"), lift("Door_L"), lift("Door_L")];
  add(vred, "raise", steps);
  // The server is ended while VRED applies the second step.
  const closed = new Promise((onclose) => Object.assign(agent.client, { onclose }));
  await vred.py(`
import os
def end_during_second(begin=vrUndoService.beginUndo, calls=[], os=os):
    calls.append(1)
    if len(calls) == 2: os.kill(${agent.pid}, 9)  # SIGKILL, which Python on Windows has no name for
    begin()
vrUndoService.beginUndo = end_during_second`);
  await expect(agent.raw("raise")).rejects.toThrow();
  await closed;
  expect(await height(vred, "Door_L")).toBe(rest + 200);

  const next = await connect({ profile: "llm-guided", env: vred.env });
  const [{ flow_id, current_step }] = (await next.call("get_status")).flows;
  expect(current_step).toBe("interrupted");
  const again = await next.fail("call_tool", { name: "raise" });
  expect(again).toMatchObject({ code: "CONFLICT", next_call: { arguments: { name: "raise", flow_id } } });
  rmSync(join(vred.home, "recipes/raise.yaml"));
  await next.call("get_status");
  const { next_call } = (await next.call("get_status", { flow_id })).handoff;
  add(vred, "raise", [...steps, hide("Roof")]);
  expect((await next.fail(next_call.tool, next_call.arguments)).message).toContain("The recipe has changed");
  add(vred, "raise", steps);
  expect((await next.run(next_call)).guided_flow_state.current_step).toBe("completed");
  expect(await height(vred, "Door_L")).toBe(rest + 300);
});

test("a recipe may open a scene itself, but does not go on in one that the artist has opened", async () => {
  const { vred, agent } = await studio({
    env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: tempFolder() },
  });
  const rest = await height(vred, "Hood");
  await agent.call("save_scene_as", { path: "master.vpb" });
  add(vred, "reopen", [step("load_scene", { path: "master.vpb" }), lift("Hood"), hide("Nothing")]);
  await expect(confirmed(agent, "reopen")).rejects.toThrow(
    /Undid the recipe's 1 edit\. Cannot be undone: Load/,
  );
  expect(await height(vred, "Hood")).toBe(rest);

  const save = step("save_scene_as", { path: "twice.vpb" });
  add(vred, "twice", [lift("Hood"), save, save, lift("Hood")]);
  const { flow_id, current_step } = (await agent.raw("twice")).data.guided_flow_state;
  expect(current_step).toBe("awaiting_confirmation");
  await vred.py("sim.open()");
  expect((await agent.fail("twice", { flow_id })).message).toContain("another scene opened");
  expect(await height(vred, "Hood")).toBe(rest);
});

test("a bad file is reported with its line and harms no other", async () => {
  const team = tempFolder();
  const { vred, agent } = await studio({ env: { VRED_RECIPES_DIR: team } });
  const head = "version: 1\ndescription: Bad.\nsteps:\n";
  const calling = (tool: string, args = "{}") => `${head}  - tool: ${tool}\n    arguments: ${args}\n`;
  const bomb = [..."bcdefgh"].map((key, at) => `${key}: &${key} [${Array(9).fill(`*${"abcdefg"[at]}`)}]`);
  const bad: Record<string, [string | Buffer, string]> = {
    syntax: [`${head}  - tool: vred_ping\n\targuments: {}\n`, "line 5: Tabs"],
    newer: ["description: New.\nversion: 2\nloops: []\n", "line 2: version: must be the number 1"],
    mistyped: [`${head}  - tool: vred_ping\n    args: {}\n`, "line 5: steps.0.args: unknown key"],
    unknown: [
      calling("hide_node"),
      "line 4: steps.0.tool: there is no tool called hide_node; the nearest is hide_nodes",
    ],
    argument: [
      calling("hide_nodes", "{confirm_token: x}"),
      "line 5: steps.0.arguments.confirm_token: unknown key",
    ],
    value: [calling("set_node_scale", "{unique_path: Hood, value: [1]}"), "line 5: steps.0.arguments.value"],
    reference: [calling("hide_nodes", "{unique_paths: $inputs.part}"), "there is no input 'part'"],
    router: [calling("call_tool"), "line 4: steps.0.tool: call_tool cannot be a step"],
    circle: [calling("circle"), "in a circle: circle > circle"],
    caller: [calling("syntax"), "the recipe syntax cannot be loaded"],
    deep5: [calling("deep4"), "nest at most 4 deep"],
    aliases: [`a: &a [x]\n${bomb.join("\n")}`, "aliases cannot be expanded"],
    endless: ["a: &a [*a]\n", "aliases cannot be expanded"],
    long: [yaml(Array.from({ length: 101 }, () => hide("Hood"))), "<=100 items"],
    large: [`#${"x".repeat(300_000)}`, "larger than 256 KiB"],
    latin: [Buffer.from(`${calling("vred_ping")}# Tür`, "latin1"), "must be saved as UTF-8"],
  };
  for (const [name, [text]] of Object.entries(bad)) drop(vred.home, "recipes", `${name}.yaml`, text);
  for (const depth of [1, 2, 3, 4])
    add(vred, `deep${depth}`, [depth > 1 ? step(`deep${depth - 1}`) : hide("Hood")]);
  add(vred, "show_nodes", [hide("Roof")]);
  drop(team, "", "deep1.yaml", yaml([hide("Roof")]));
  drop(team, "", "Team Chore.yml", `\uFEFF${yaml([hide("Body")]).replaceAll("\n", "\r\n")}`);

  const reported: string[] = (await agent.call("get_status")).not_loaded;
  expect(reported).toHaveLength(Object.keys(bad).length + 2);
  expect(reported.join()).toMatch(/show_nodes is taken by a tool.*deep1 is taken by/);
  for (const [name, [, cause]] of Object.entries(bad)) {
    expect(reported.find((line) => line.includes(`${name}.yaml`))).toContain(cause);
    expect((await agent.fail(name)).message).toContain(cause);
  }
  await agent.call("deep4");
  await agent.call("team_chore");
  await agent.call("show_nodes", { unique_paths: ["Roof"] });
  expect([await isOn(vred, "Hood"), await isOn(vred, "Body"), await isOn(vred, "Roof")]).toEqual([
    false,
    false,
    true,
  ]);
});

test("save_recipe keeps what stands, replays on another copy, and refuses what would not", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  const open = async (more: object = {}) =>
    (await agent.call("set_goal", { goal: "prepare the bonnet shot", macro: "manual", ...more }))
      .guided_flow_state.flow_id;
  const checks = [{ id: "off", kind: "visible", unique_paths: ["Roof"], expected: false }];
  let flow_id = await open({ checks });
  const run = (call: { tool: string; arguments: object }) =>
    agent.call("call_tool", { name: call.tool, arguments: call.arguments, flow_id });
  const save = (name: string) => step("save_recipe", { name, description: "Lifts the bonnet: #1." });
  await expect(run(save("empty"))).rejects.toThrow("no finished step");
  await run(lift("Hood"));
  const { change_id } = await run(hide("Body"));
  await run(step("undo_change", { change_id }));
  await run(hide("Roof"));
  await run(step("rename_nodes", { unique_paths: ["Intakes"], name: "$inputs.x" }));
  await run(step("finish_flow"));
  const saved = await run(save("bonnet_shot"));
  expect(saved).toMatchObject({ steps: ["set_node_translation", "hide_nodes", "rename_nodes"], checks: 1 });
  const text = readFileSync(saved.path, "utf8");
  for (const taken of ["bonnet_shot", "hide_nodes"])
    await expect(run(save(taken))).rejects.toThrow("is taken");
  expect(readFileSync(saved.path, "utf8")).toBe(text);

  const copy = await startVred();
  drop(copy.home, "recipes", "bonnet_shot.yaml", text);
  const other = await connect({ profile: "llm-guided", env: copy.env });
  const { handoff } = await other.call("set_goal", { goal: "prepare the bonnet shot" });
  expect((await other.run(handoff.next_call)).checks_passed).toEqual(["off"]);
  expect(await copy.state()).toEqual(await vred.state());

  flow_id = await open();
  const id = await vred.value('vrMaterialService.findMaterial("Chrome").getObjectId()');
  await run(step("apply_material_to_nodes", { material: `Chrome#${id}`, unique_paths: ["Hood"] }));
  const moved = await run(lift("Door_L"));
  await run(step("restore_transform", { unique_paths: ["Door_L"], change_id: moved.change_id }));
  await expect(run(save("by_id"))).rejects.toThrow(/step 3 .* names a change_id, step 1 .* by an object id/);
});
