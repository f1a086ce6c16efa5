import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { afterEach, beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { documented, drop, extension } from "./support/extensions.ts";
import {
  type Agent,
  confirmed,
  connect,
  HAS_VARIANT_SERVICE,
  type Simulator,
  studio,
  tempFolder,
} from "./support/studio.ts";

const SMALL = { width: 64, height: 64 };
const step = (tool: string, args: object = {}, id?: string) => ({ id, tool, arguments: args });
const lift = (part: string) =>
  step("set_node_translation", { unique_path: part, value: [0, 0, 100], relative: true });
const hide = (part: unknown) => step("hide_nodes", { unique_paths: part });
const isHidden = (part: string) => ({ id: "off", kind: "visible", unique_paths: [part], expected: false });

let vred: Simulator;
let agent: Agent;
let saved: string;
beforeAll(async () => {
  saved = tempFolder();
  ({ vred, agent } = await studio({
    profile: "llm-guided",
    env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: saved },
  }));
});
afterEach(() => vred.py("sim.open()"));

const raw = (name: string, args: object = {}, flow_id?: string) =>
  agent.raw("call_tool", { name, arguments: args, flow_id });
const use = async (name: string, args: object = {}, flow_id?: string) =>
  (await raw(name, args, flow_id)).data;
const plan = (steps: object[], more: object = {}, flow_id?: string) =>
  use("run_plan", { steps, ...more }, flow_id);
const flowOf = (reply: any): string => reply.guided_flow_state.flow_id;
const agree = (asked: any) => {
  const { next_call } = asked.handoff;
  return agent.call(next_call.tool, {
    ...next_call.arguments,
    confirm_token: asked.error.details.confirm_token,
  });
};
const openFlow = async (more: object = {}) =>
  flowOf(await agent.call("set_goal", { goal: "a chore", macro: "manual", ...more }));
const addRecipe = (name: string, steps: object[], more: object = {}) =>
  drop(
    vred.home,
    "recipes",
    `${name}.yaml`,
    stringify({ version: 1, description: "A chore.", steps, ...more }),
  );
const isOn = (part: string) => vred.value(`node("${part}").getVisibilityFlag()`);
const height = (part: string) => vred.value(`node("${part}").getTranslation().z()`);

/** Four siblings called Bolt. Gives the second one's path. */
async function addBolts(): Promise<string> {
  await vred.py(`
bolts = [vrScenegraphService.createNode(vrScenegraphTypes.NodeType.TransformNode, vrNodeService.getRootNode(), "B") for _ in range(4)]
for bolt in bolts: bolt.setName("Bolt")`);
  return vred.value("bolts[1].getUniquePath()");
}
const deleteFirstBolt = () => vred.py("vrScenegraphService.deleteNodes([bolts[0]])");
const boltHeights = () => vred.value("[bolt.getTranslation().z() for bolt in bolts[1:]]");

test("a plan is previewed, runs in the goal's flow, shows its reads and last picture, is saved and undone", async () => {
  const before = await vred.state();
  const flow_id = await openFlow({ checks: [isHidden("Window_L")] });
  const steps = [
    step("create_material", { name: "$5 Red" }, "paint"),
    step("apply_material_to_nodes", { material: "$steps.paint.name", unique_paths: ["Hood"] }),
    step("find_nodes", { tag: "glazing" }, "glass"),
    hide("$steps.glass.nodes.unique_path"),
    step("render_image", { viewpoint: "rear", ...SMALL }),
    step("render_image", { viewpoint: "front", width: 96, height: 64 }),
  ];
  const preview = await plan(steps, { dry_run: true }, flow_id);
  expect([preview.steps.length, await vred.state()]).toEqual([6, before]);

  const { data, images } = await raw("run_plan", { steps }, flow_id);
  expect(data).toMatchObject({
    verified: true,
    checks: [{ status: "passed" }],
    guided_flow_state: { flow_id, current_step: "completed" },
  });
  expect(data.steps[2].nodes.map(({ name }: any) => name)).toContain("Window_L");
  expect([images.length, (await sharp(images[0]).metadata()).width]).toEqual([1, 96]);
  expect(await vred.value('node("Hood").getMaterial().getName()')).toBe("$5 Red");
  const after = await vred.state();

  const { run_call } = await use("save_recipe", { name: "red_hood", description: "Paints it." }, flow_id);
  await agent.run(data.handoff.undo_call);
  expect(await vred.state()).toEqual(before);
  const replay = await agent.run(run_call);
  expect([replay.checks_passed, await vred.state()]).toEqual([["off"], after]);
});

test("the manual's plan runs, and a step can use the node that an earlier one created", async () => {
  expect((await use("run_plan", JSON.parse(documented("json")))).checks_passed).toEqual(["red"]);
  const before = await vred.state();
  const done = await plan([
    step("create_node", { type: "group", name: "$ Spares", parent: "Car" }, "made"),
    step("move_nodes", { unique_paths: ["Hood"], parent: "$steps.made.unique_path" }),
    hide(["$ Spares"]),
    hide(["$ Spares"]),
  ]);
  expect(done).toMatchObject({
    verified: true,
    notes: [expect.stringMatching(/^Step 4 .* Nothing changes/)],
  });
  expect(await vred.value('node("Hood").getParent().getName()')).toBe("$ Spares");
  await agent.run(done.handoff.undo_call);
  expect(await vred.state()).toEqual(before);
});

test("a read that fails costs a plan of reads no other result", async () => {
  const steps = [
    step("find_variant_sets", { query: "red" }),
    step("find_nodes", { material: "Crome" }, "typo"),
    step("measure_nodes", { unique_paths: "$steps.typo.nodes.unique_path" }),
    step("find_nodes", { material: "carb*", name: "Wing" }, "wing"),
    step("get_node_info", { unique_path: "$steps.wing.nodes.0.unique_path" }),
  ];
  for (const tool of ["read_tool", "call_tool"]) {
    const { data } = await agent.raw(tool, { name: "run_plan", arguments: { steps } });
    expect(data).toMatchObject({
      verified: false,
      failed_steps: [
        { step: "1", signature: expect.stringContaining("text?") },
        { near: expect.arrayContaining(["Chrome"]) },
        { step: "3" },
      ],
    });
    expect(data.steps.slice(3)).toMatchObject([
      { nodes: [{ hidden: true, material: "Carbon" }] },
      { name: "RearWing" },
    ]);
  }
  expect((await plan(steps.slice(1, 3))).error.code).toBe("NOT_FOUND");
});

test("a plan imports the file that it has exported, but writes nothing if it names another", async () => {
  const roundTrip = (file: string) =>
    plan([
      step("export_nodes", { unique_paths: ["Hood"], path: "lid.obj" }),
      step("import_files", { paths: [file] }),
    ]);
  expect((await roundTrip("other.obj")).error.code).toBe("NOT_FOUND");
  expect(readdirSync(saved)).not.toContain("lid.obj");
  expect(await roundTrip("lid.obj")).toMatchObject({
    verified: true,
    steps: [{ coordinates: expect.stringContaining("millimetres with Z up") }, { failed: [] }],
  });
});

test("a plan that cannot run names the step, tells how to call its tool, and leaves nothing", async () => {
  const before = await vred.state();
  const errorOf = async (...steps: object[]) => (await plan([lift("Hood"), ...steps])).error;
  expect(await errorOf(step("hide_nodes", { nodes: ["Roof"] }))).toMatchObject({
    message: expect.stringMatching(/^Step 2 \(hide_nodes\): arguments.nodes: unknown key/),
    details: { step: "2", signature: expect.stringContaining("unique_paths") },
  });
  expect(await errorOf(step("hide_node"))).toMatchObject({
    code: "UNKNOWN_TOOL",
    message: expect.stringContaining("the nearest is hide_nodes"),
  });
  expect((await errorOf(step("hide_nodes", { unique_paths: ["Roof"], dry_run: true }))).message).toContain(
    "dry_run is for the whole plan, so give it beside steps",
  );
  for (const tool of ["run_plan", "call_tool", "read_tool", "undo_change"])
    expect((await errorOf(step(tool))).message).toContain("cannot be a step");
  expect((await errorOf(hide("$steps.later.nodes"))).message).toContain(
    "no earlier step with the id 'later'",
  );
  expect((await errorOf(hide(["Nothing"]))).message).toMatch(/^Step 2 .* Undid the plan's 1 edit/);

  const none = step("find_nodes", { name: "no such part" }, "none");
  const repaint = step("assign_materials", {
    replace: "Chrome",
    material: "Carbon",
    unique_paths: "$steps.none.nodes.unique_path",
  });
  expect((await errorOf(none, repaint)).message).toMatch(/^Step 3 .* found nothing/);
  expect((await plan([lift("Hood")], { checks: [isHidden("Roof")] })).error.code).toBe("NOT_VERIFIED");
  expect(await vred.state()).toEqual(before);
});

test("a plan shows few values and leaves out many, and a coded set says what it switches", async () => {
  const coded = step("edit_variant_set", { name: "P_01", create: true, include: ["Lagoon Blue"] });
  const { steps } = await plan([hide(["Hood"]), coded, step("get_variant_sets")]);
  expect(steps[0].changes).toEqual([
    {
      unique_path: await vred.value('node("Hood").getUniquePath()'),
      property: "visible",
      before: true,
      after: false,
    },
  ]);
  expect(steps[1].activated).toBe(false);
  expect(steps[2].variant_sets.filter(({ switches }: any) => switches)).toMatchObject([
    { name: "P_01", switches: HAS_VARIANT_SERVICE ? "Lagoon Blue" : "Paint" },
  ]);
  expect((await plan(Array(12).fill(lift("Hood")))).steps[0].changes).toBeUndefined();
});

test("a name that a step gives away means its new owner, previewed or not", async () => {
  const rename = (part: string, name: string) => step("rename_nodes", { unique_paths: [part], name });
  const steps = [rename("Hood", "Old"), rename("Roof", "Hood"), hide(["Hood"])];
  await agent.run((await plan(steps, { dry_run: true })).handoff.next_call);
  expect([await isOn("Old"), await isOn("Hood")]).toEqual([true, false]);
});

test("passed checks do not make up for a step that is not verified", async () => {
  drop(vred.home, "extensions", "stamp.py", extension("stamp", "edit", "return 7"));
  const done = await agree(await plan([hide(["Roof"]), step("stamp")], { checks: [isHidden("Roof")] }));
  expect([done.verified, done.checks_passed, done.notes]).toEqual([
    undefined,
    ["off"],
    ["Step 2 (stamp) is not verified."],
  ]);
  const flow_id = await openFlow({ checks: [isHidden("Roof")] });
  expect((await agree(await plan([step("stamp")], {}, flow_id))).verified).toBe(false);
  expect(await use("finish_flow", {}, flow_id)).toMatchObject({
    verified: false,
    checks: [{ status: "passed" }],
  });
  expect((await use("list_changes", { flow_id })).changes[0].verified).toBe(false);
});

test("a retry saves again, so the file holds the scene that passed the check", async () => {
  addRecipe("hand_over", [step("save_scene_as", { path: "out.vpb" })], { checks: [isHidden("Roof")] });
  const failed = await use("hand_over");
  expect(failed.error.code).toBe("NOT_VERIFIED");
  await vred.py('node("Roof").setVisibilityFlag(False)');
  expect((await agree(await use("hand_over", {}, flowOf(failed)))).verified).toBe(true);
  await vred.py(`sim.open(${JSON.stringify(join(saved, "out.vpb"))})`);
  expect(await isOn("Roof")).toBe(false);
});

test("a paused plan goes on only while its finished edits hold", async () => {
  const save = step("save_scene_as", { path: "twice.vpb" });
  const paused = await plan([lift("Hood"), save, save, hide(["Roof"])]);
  expect(paused.guided_flow_state.current_step).toBe("awaiting_confirmation");
  await vred.py('node("Hood").setTranslation(QVector3D(0, 0, 5))');
  await expect(agree(paused)).rejects.toThrow(/finished steps no longer hold.*Hood/);
  expect([await height("Hood"), await isOn("Roof")]).toEqual([5, true]);
});

test("a stored result is verified only while its edits, files and checks hold", async () => {
  const again = (done: any) => use(done.guided_flow_state.macro, {}, flowOf(done));
  const isolated = await use("isolate_parts", { unique_paths: ["Hood"] });
  expect(await again(isolated)).toMatchObject({ verified: true, change_id: isolated.change_id });
  await vred.py("sim.open()");
  expect((await again(isolated)).verified).toBe(false);

  const lifted = await plan([lift("Hood")]);
  await vred.py('node("Hood").setTranslation(QVector3D(0, 0, 5))');
  for (const reply of [await again(lifted), await agent.call("get_status", { flow_id: flowOf(lifted) })])
    expect([reply.verified, reply.notes.join()]).toEqual([false, expect.stringContaining("Hood")]);
  expect(await height("Hood")).toBe(5);

  const review = await use("stage_variant_review", { variant_sets: [], viewpoints: ["rear"], ...SMALL });
  rmSync(review.images[0].path);
  expect((await again(review)).verified).toBe(false);

  const flow_id = await openFlow({ checks: [isHidden("Roof")] });
  expect((await plan([hide(["Roof"])], {}, flow_id)).verified).toBe(true);
  await vred.py('node("Roof").setVisibilityFlag(True)');
  expect(await use("finish_flow", {}, flow_id)).toMatchObject({
    verified: false,
    guided_flow_state: { current_step: "manual" },
  });
});

test("a previewed plan's check never passes on a namesake", async () => {
  const bolt = await addBolts();
  const inputs = { steps: [lift("Hood")], checks: [isHidden(bolt)] };
  const { next_call } = (await agent.call("set_goal", { macro: "run_plan", inputs })).handoff;
  await deleteFirstBolt();
  await vred.py(`node("${bolt}").setVisibilityFlag(False)`);
  expect((await agent.fail(next_call.tool, next_call.arguments)).code).toBe("NOT_VERIFIED");
});

test("a previewed or confirmed call never runs on a namesake", async () => {
  const { handoff } = await agent.call("set_goal", {
    macro: "run_plan",
    inputs: { steps: [lift(await addBolts())] },
  });
  await deleteFirstBolt();
  await agent.run(handoff.next_call);
  expect(await boltHeights()).toEqual([100, 0, 0]);

  await vred.py("sim.open()");
  const [move, flow_id] = [lift(await addBolts()), await openFlow()];
  await use(move.tool, { ...move.arguments, dry_run: true }, flow_id);
  await deleteFirstBolt();
  await use(move.tool, move.arguments, flow_id);
  expect(await boltHeights()).toEqual([100, 0, 0]);

  const ready = await plan([step("hide_nodes", { where: { name: "Bolt" } })], { dry_run: true });
  await vred.py('node("Roof").setName("Bolt")');
  const { error } = (await agent.raw("call_tool", ready.handoff.next_call.arguments)).data;
  expect(error).toMatchObject({ code: "CONFLICT", message: expect.stringContaining("would now find Bolt") });
  expect((await agent.run((await agent.run(error.next_call)).handoff.next_call)).steps[0].changed).toBe(4);

  const careful = await connect({ env: { ...vred.env, VRED_CONFIRM: "always" } });
  expect(
    (await confirmed(careful, "create_node", { type: "group", name: "New", parent: "Car" })).verified,
  ).toBe(true);
  for (const wrap of [(call: any) => call, (call: any) => step("run_plan", { steps: [call] })]) {
    await vred.py("sim.open()");
    const call = wrap(lift(await addBolts()));
    const { confirm_token } = (await careful.fail(call.tool, call.arguments)).details;
    await deleteFirstBolt();
    expect((await careful.fail(call.tool, { ...call.arguments, confirm_token })).code).toBe(
      "CONFIRMATION_INVALID",
    );
    expect(await boltHeights()).toEqual([0, 0, 0]);
  }
});

test("a recipe that was edited after its preview does not run unseen", async () => {
  for (const [macro, inputs] of [
    ["tidy", {}],
    ["run_plan", { steps: [step("tidy")] }],
  ] as const) {
    addRecipe("tidy", [hide(["Hood"])]);
    const { next_call } = (await agent.call("set_goal", { macro, inputs })).handoff;
    addRecipe("tidy", [hide(["Roof"]), hide(["Hood"])]);
    const error = await agent.fail(next_call.tool, next_call.arguments);
    expect([error.code, await isOn("Roof")]).toEqual(["CONFLICT", true]);
    const done = await agent.run((await agent.run(error.next_call)).handoff.next_call);
    expect(await isOn("Roof")).toBe(false);
    await agent.run(done.handoff.undo_call);
  }
});

test("a table that was edited after its preview does not run unseen", async () => {
  const call = step("assign_materials", { table_path: "paints.csv" });
  addRecipe("by_table", [call]);
  for (const { tool, arguments: args } of [call, step("by_table"), step("run_plan", { steps: [call] })]) {
    drop(vred.home, "input", "paints.csv", "Part,Material\nRoof,Carbon\n");
    const { next_call } = (await use(tool, { ...args, dry_run: true })).handoff;
    drop(vred.home, "input", "paints.csv", "Part,Material\nRoof,Chrome\n");
    expect((await agent.fail(next_call.tool, next_call.arguments)).message).toContain(
      "table file has changed",
    );
  }
});

test("a previewed plan goes on after a pause, repeats no edit, and still shows its picture", async () => {
  const save = step("save_scene_as", { path: "paused.vpb" });
  const group = step("create_node", { type: "group", name: "New", parent: "Car" });
  const ready = await plan([group, step("render_image", SMALL), lift("Hood"), save, save, lift("New")], {
    dry_run: true,
  });
  const { error } = await use("run_plan", {}, flowOf(ready));
  const { data, images } = await raw(
    "run_plan",
    { confirm_token: error.details.confirm_token },
    flowOf(ready),
  );
  expect([data.verified, images.length, await height("Hood"), await height("New")]).toEqual([
    true,
    1,
    100,
    100,
  ]);
});

test("a YAML value keeps its spelling where text is wanted", async () => {
  const names = ["0040.10", "1e3", "0x10", "0o17", "True", "2027-01-02", "+5", "12345678901234567890", "1.0"];
  const renames = names.map(
    (name, index) =>
      `  - {tool: rename_nodes, arguments: {unique_paths: [${names[index - 1] ?? "Hood"}], name: ${name}}}`,
  );
  const last = "  - {tool: rename_nodes, arguments: {unique_paths: 1.0, name: $inputs.code}}";
  const head = "version: 1\ndescription: 1.10\ninputs: {code: {type: text, default: 007}}\nsteps:";
  drop(vred.home, "recipes", "codes.yaml", [head, ...renames, last].join("\n"));
  await vred.py('hood = node("Hood")');
  const { steps } = await use("codes");
  for (const [index, name] of names.entries())
    expect(
      JSON.stringify((await use("list_changes", { change_id: steps[index].change_id })).changes),
    ).toContain(`"${name}"`);
  expect(await vred.value("hood.getName()")).toBe("007");
});

test("read_tool reads and previews, and by no route changes the scene, a flow or a file", async () => {
  addRecipe("peek", [step("find_nodes", { name: "Hood" })]);
  addRecipe("snap", [step("capture_screenshot", { path: "snap.png" })]);
  addRecipe("lifter", [lift("Hood")]);
  const flow_id = await openFlow();
  const files = () =>
    readdirSync(vred.home, { recursive: true, encoding: "utf8" })
      .filter((file) => file !== "pruned.json")
      .map((file) => [file, statSync(join(vred.home, file)).mtimeMs]);
  const before = [await vred.state(), files()];
  const read = async ({ tool, arguments: args }: any) =>
    (await agent.raw("read_tool", { name: tool, arguments: args })).data;
  const { images } = await agent.raw("read_tool", { name: "capture_screenshot" });

  const keepsSnapshot = step("capture_scene_snapshot", {}, "kept");
  const allowed = [
    step("find_nodes", { name: "Hood" }),
    step("audit_scene"),
    step("peek"),
    step("run_plan", { steps: [step("get_materials"), step("peek"), step("capture_screenshot")], flow_id }),
    step("hide_nodes", { unique_paths: ["Hood"], dry_run: true, flow_id }),
    step("isolate_parts", { unique_paths: ["Hood"], dry_run: true, flow_id }),
    step("match_reference", { image_base64: images[0]!.toString("base64"), dry_run: true }),
    step("run_plan", { steps: [keepsSnapshot, lift("Hood"), step("render_image")], dry_run: true }),
  ];
  for (const call of allowed) expect((await read(call)).error, call.tool).toBeUndefined();
  const found = await read(step("run_plan", { steps: [step("find_nodes", { name: "Hood" })] }));
  expect(found.steps[0].nodes[0].name).toBe("Hood");
  const shown = await read(step("isolate_parts", { unique_paths: ["Hood"], dry_run: true, flow_id }));
  expect(shown.handoff.message).toContain("That was a preview");
  const refused = [
    step("hide_nodes", { unique_paths: ["Hood"], flow_id }),
    step("capture_screenshot", { path: "a.png" }),
    step("create_checkpoint", { dry_run: true }),
    ...[
      lift("Hood"),
      keepsSnapshot,
      step("snap"),
      step("lifter"),
      step("render_image"),
      step("new_scene"),
    ].map((last) => step("run_plan", { steps: [step("get_materials"), last] })),
    step("call_tool", { name: "new_scene" }),
    step("set_goal", { goal: "hide the hood" }),
    ...["cancel_flow", "finish_flow", "undo_change"].map((tool) => step(tool, { flow_id })),
    ...["capture_scene_snapshot", "render_image", "snap", "lifter", "new_scene"].map((tool) => step(tool)),
  ];
  for (const call of refused) expect((await read(call)).error?.code, call.tool).toBe("INVALID_ARGUMENTS");
  expect([await vred.state(), files()]).toEqual(before);
});

test("no tool changes the scene under a running flow", async () => {
  const hasty = await connect({ env: { ...vred.env, VRED_MCP_WAIT_MS: "0" } });
  const flow_id = flowOf(await hasty.call("run_plan", { steps: Array(100).fill(lift("Hood")) }));
  const refusals = await Promise.all([
    hasty.fail("new_scene"),
    hasty.fail("load_scene", { path: "out.vpb" }),
    hasty.fail("new_scene", { flow_id }),
    hasty.fail("save_scene_as", { path: "half.vpb", flow_id }),
    hasty.fail("undo_change", { flow_id }),
  ]);
  await hasty.call("cancel_flow", { flow_id });
  await hasty.client.close();
  for (const { message } of refusals) expect(message).toContain("is running run_plan");
});

test("a tool without a dry run refuses one, and does nothing", async () => {
  const refused = await use("cancel_flow", { dry_run: true }, await openFlow());
  expect([refused.error.code, refused.guided_flow_state.current_step]).toEqual([
    "INVALID_ARGUMENTS",
    "manual",
  ]);
});

test("a flow's changes are listed and undone after the flow is pruned", async () => {
  const before = await vred.state();
  const flow_id = flowOf(await plan([lift("Hood"), hide(["Roof"])]));
  rmSync(join(vred.home, "flows", `${flow_id}.json`));
  expect((await use("list_changes", { flow_id })).total).toBe(2);
  const { total } = await use("list_changes");
  expect((await use("list_changes", {}, await openFlow())).total).toBe(total);
  expect((await use("undo_change", { flow_id })).verified).toBe(true);
  expect(await vred.state()).toEqual(before);
  expect((await use("undo_change", { flow_id: "flow_unknown" })).error.code).toBe("FLOW_NOT_FOUND");
});

test("a plan's paths keep their parts when an earlier step shifts namesakes, and a later search is fresh", async () => {
  const parts = "node('Lamps').getChildren()";
  await vred.py(
    `for x, each in enumerate(${parts}): each.setName("Bolt"); each.setTranslation(QVector3D(x, 0, 0))`,
  );
  const shown = () =>
    vred.value(`[each.getTranslation().x() for each in ${parts} if each.getVisibilityFlag()]`);
  const paths = await vred.value(`[each.getUniquePath() for each in ${parts}]`);
  const bolt = (index: number): string => paths[index];
  const discard = step("discard_nodes", { unique_paths: [bolt(0)] });
  const flow_id = flowOf(await plan([discard, hide([bolt(1)])]));
  expect(await shown()).toEqual([2, 3]);
  const saving = await use("save_recipe", { flow_id, name: "bolts", description: "Drops two bolts." });
  expect(saving.error.message).toContain(`shift the path ${bolt(1)}`);
  await use("undo_change", { flow_id });
  await plan([
    discard,
    step("find_nodes", { name: "Bolt" }, "left"),
    hide(["$steps.left.nodes.0.unique_path"]),
  ]);
  expect(await shown()).toEqual([2, 3]);
});

test("a plan that has added a choice to a switch can still choose", async () => {
  const steps = [
    step("move_nodes", { unique_paths: ["Hood"], parent: "Wheels" }),
    step("set_switch_choice", { unique_path: "Wheels", choice: 1 }),
  ];
  expect(await plan(steps)).toMatchObject({ verified: true });
  expect(await vred.value('node("Wheels").getChoice()')).toBe(1);
});

test("a previewed index never picks another member of a switch material", async () => {
  const ready = await plan([step("activate_variant", { material: "Paint", state: 1 })], { dry_run: true });
  const paint = 'vrMaterialService.findMaterial("Paint")';
  await vred.py(`${paint}.setMaterials(${paint}.getMaterials()[1:])`);
  const before = await vred.state();
  expect((await use("run_plan", {}, flowOf(ready))).error.message).toContain("The choices of Paint");
  expect(await vred.state()).toEqual(before);
});

test("a step after a CAD update works on the new parts", async () => {
  await use("export_nodes", { unique_paths: ["Door_L"], path: "door.osb" });
  const update = step("update_cad_revision", { unique_path: "Door_L", path: "door.osb" });
  expect((await plan([update, hide(["Window_L"])])).verified).toBe(true);
  const window = 'node("Car").getChild(1).getChild(1)';
  expect(await vred.value(`[${window}.getName(), ${window}.getVisibilityFlag()]`)).toEqual([
    "Window_L",
    false,
  ]);
});

test("a plan that includes a set and then renames it is undone", async () => {
  const before = await vred.state();
  const edition = step("edit_variant_set", { name: "Edition", create: true, include: ["Lagoon Blue"] });
  const done = await plan([edition, step("edit_variant_set", { name: "Lagoon Blue", rename: "Blue" })]);
  expect((await use("undo_change", { flow_id: flowOf(done) })).verified).toBe(true);
  expect(await vred.state()).toEqual(before);
});

test("not even force writes a part's old transform under its new parent", async () => {
  const move = step("move_nodes", { unique_paths: ["Roof"], parent: "Door_R" });
  const { steps } = await plan([lift("Roof"), lift("Door_R"), move]);
  const before = await vred.state();
  for (const change_id of [undefined, steps[0].change_id]) {
    const { error } = await use("restore_transform", { unique_paths: ["Roof"], change_id, force: true });
    expect(error.message).toContain("under another parent");
  }
  expect(await vred.state()).toEqual(before);
});
