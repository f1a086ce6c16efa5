import { beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { ACTIONS } from "../src/router/goals/actions.ts";
import { drop } from "./support/extensions.ts";
import { answerTo, catalog } from "./support/language.ts";
import { type Agent, connect, type Simulator, studio } from "./support/studio.ts";

let vred: Simulator;
let agent: Agent;
beforeAll(async () => {
  ({ vred, agent } = await studio({ profile: "llm-guided" }));
});

const ask = (goal: string, more?: object) => answerTo(agent, goal, more);

test("goals that only name things are ready, or ask for what they lack", async () => {
  expect((await ask("review every paint from the side and the rear")).ready).toEqual({
    stage_variant_review: { variant_groups: ["Paint"], viewpoints: ["left", "rear"] },
  });
  expect((await ask("isolate the left door")).ready).toEqual({
    isolate_parts: { unique_paths: ["2:Car/1:Door_L"] },
  });

  const { handoff, guided_flow_state } = (await ask("Beauty shots of Carmine Candy and Lagoon Blue")).reply;
  const { flow_id } = guided_flow_state;
  expect(handoff.questions).toMatchObject([
    { input: "viewpoints", options: expect.arrayContaining(["Hero"]) },
  ]);
  expect((await agent.fail("set_goal", { flow_id, inputs: { viewpoints: ["Heor"] } })).code).toBe(
    "NOT_FOUND",
  );
  expect((await ask("from Hero", { flow_id })).ready).toEqual({
    stage_variant_review: { variant_sets: ["Carmine Candy", "Lagoon Blue"], viewpoints: ["Hero"] },
  });
  expect((await ask("review Track Trim from the top", { flow_id })).ready).toEqual({
    stage_variant_review: { variant_sets: ["Track Trim"], viewpoints: ["top"] },
  });
});

test.each([
  ["all paints x both wheels, front 3/4 + side + rear, 4K", "4K", "stage_variant_review"],
  ["render all paints from Hero in the Sunset environment", "Sunset", "set_environment"],
  ["render all paints from Hero, A3 300dpi", "300dpi", "stage_variant_review"],
  ["add Aero wheels to the Track Trim variant set", "add", "edit_variant_set"],
  ["reparent the left mirror under the left door", "reparent", "move_nodes"],
  ["review Carmine Candy and Midnight Blue from the rear", "Midnight", "stage_variant_review"],
])("'%s' gets a brief", async (goal, unused, tool) => {
  const { reply, tools } = await ask(goal);
  expect(reply.guided_flow_state.current_step).toBe("manual");
  expect(reply.handoff.unused).toContain(unused);
  expect(tools).toContain(tool);
});

test("a brief names every tool once, and is enough for one call that does the chore", async () => {
  const before = await vred.state();
  const { reply, tools } = await ask("take the roof off and switch to Night");
  const others = Object.values<string>(reply.other_tools).flatMap((names) => names.split(" "));
  const listed = catalog.listed("llm-guided").map(({ name }) => name);
  const unlisted = (names: string[]) => names.filter((name) => !listed.includes(name)).sort();
  expect(unlisted([...tools, ...others])).toEqual(unlisted(catalog.tools.map(({ name }) => name)));
  expect(reply.not_offered).toContain("modelling");
  expect(reply.names).toMatchObject({
    nodes: { Exterior: ["Roof", expect.stringMatching(/not matching/)] },
    environments: expect.arrayContaining(["Night"]),
  });
  expect(tools).toEqual(expect.arrayContaining(["hide_nodes", "set_environment"]));

  const steps = [
    { tool: "hide_nodes", arguments: { unique_paths: ["Roof"] } },
    { tool: "set_environment", arguments: { name: "Night" } },
  ];
  const { flow_id } = reply.guided_flow_state;
  const done = await agent.call("call_tool", { name: "run_plan", arguments: { steps }, flow_id });
  expect([done.verified, await vred.value('node("Roof").getVisibilityFlag()')]).toEqual([true, false]);
  await agent.run(done.handoff.undo_call);
  expect(await vred.state()).toEqual(before);
});

test("namesakes go by their parents' names, in a brief and in a call", async () => {
  const { names, guided_flow_state } = (await ask("hide the left door's handle")).reply;
  expect(names.nodes.Door_L).toContain("Door_L/Handle");
  const hide = (part: string) =>
    agent.raw("call_tool", {
      name: "hide_nodes",
      arguments: { unique_paths: [part] },
      flow_id: guided_flow_state.flow_id,
    });
  expect((await hide("Car/Handle")).data.error.code).toBe("NODE_NOT_FOUND");
  const { data } = await hide("car/door_l/Handle");
  const handles =
    '[(each.getParent().getName(), each.getVisibilityFlag()) for each in node("Root").getChildrenRecursive() if each.getName() == "Handle"]';
  expect(Object.fromEntries(await vred.value(handles))).toEqual({ Door_L: false, Door_R: true });
  await agent.call("call_tool", { name: "undo_change", arguments: { change_id: data.change_id } });
});

test("a brief shows the start of a table that the goal names, within its budget", async () => {
  const rows = Array.from({ length: 300 }, (_, index) => `shot_${index};Hero;retake`);
  drop(vred.home, "input", "press.csv", ["File;View;Status", ...rows].join("\n"));
  const { reply, tokens, tools } = await ask("render the retakes in press.csv again");
  expect(reply.tables).toMatchObject([
    { total: 300, not_listed: 300 - reply.tables[0].rows.length, columns: ["File", "View", "Status"] },
  ]);
  expect(reply.tables[0].rows[3]).toEqual(["shot_3", "Hero", "retake"]);
  expect(tools).toContain("stage_variant_review");
  expect(tokens).toBeLessThanOrEqual(1400);

  drop(vred.home, "input", "secret.csv", "Part,Status\nSplitter,secret");
  expect((await ask("hide what secret.csv lists")).reply.names.nodes.Track).toContain("Splitter");
});

test("a brief has the selection, clips and earlier changes, and an edit invites no closing call", async () => {
  const before = await vred.state();
  const { flow_id } = (await ask("point out the roof and hide the hood")).reply.guided_flow_state;
  const edit = (name: string, part: string) =>
    agent.call("call_tool", { name, arguments: { unique_paths: [part] }, flow_id });
  const [selected, hidden] = [await edit("select_nodes", "Roof"), await edit("hide_nodes", "Hood")];
  expect(hidden.handoff.next_call).toBeUndefined();

  const film = await ask("render the door animation at 8 fps without the bonnet and this part");
  expect(film.tools).toContain("render_film");
  expect(film.reply.your_changes_newest_first).toBeUndefined();
  expect(film.reply.names).toMatchObject({
    clips: ["Open Doors"],
    nodes: { Exterior: expect.arrayContaining(["Hood"]) },
    selection: [expect.stringMatching(/Roof$/)],
  });

  await vred.py('node("Wheels").setVisibilityFlag(False)');
  expect((await ask("show all the hidden parts again")).reply.hidden_nodes).toEqual(
    await vred.value('[node(name).getUniquePath() for name in ("Hood", "Wheels", "LicensePlate")]'),
  );
  await vred.py('node("Wheels").setVisibilityFlag(True)');
  expect((await ask("slide the seats back by 40 mm")).reply.directions).toEqual({ front: "-x", left: "-y" });

  const { checkpoint_id } = await agent.call("call_tool", { name: "create_checkpoint", flow_id });
  const undo = await ask("undo what you just did");
  expect(undo.reply.checkpoints).toMatchObject([{ checkpoint_id }]);
  const [last] = undo.reply.your_changes_newest_first;
  expect([undo.tools[0], last.flow_id, Object.keys(last.changes)]).toEqual([
    "undo_change",
    flow_id,
    [hidden.change_id, selected.change_id],
  ]);
  const undone = await agent.call("call_tool", {
    name: "undo_change",
    arguments: { change_ids: Object.keys(last.changes) },
  });
  expect(await vred.state()).toEqual(before);
  const after = (await ask("undo what you just did")).reply;
  expect([after.your_changes_newest_first, Object.keys(after.undo_to_redo)[0]]).toEqual([
    undefined,
    undone.change_id,
  ]);
});

test("a goal's actions choose its tools in any language, and bring what would be read first", async () => {
  const door = await ask("Door_L aufmachen, Dach ausblenden", {
    actions: ["rotate", "Hide", "frame_nodes"],
  });
  expect(door.tools).toEqual(expect.arrayContaining(["rotate_nodes", "hide_nodes", "frame_nodes"]));
  expect(door.tools).not.toContain("stage_variant_review");
  const filters = door.reply.tools.flatMap(({ signature }) => /where\?:\{[\w ]+/.exec(signature) ?? []);
  expect(filters.slice(0, 3)).toEqual(["where?:{name", "where?:{as above", "where?:{as above"]);
  const pivot = await vred.value('node("Door_L").getRotatePivot().toTuple()');
  const [described, ...plain] = door.reply.names.nodes.Car;
  expect(described).toMatchObject({
    Door_L: expect.stringMatching(`poses .*Open.*pivot ${pivot}`),
    LicensePlate: "hidden",
  });
  expect(plain).toContain("Lamps");

  const { names } = (await ask("make the carbon parts match the hood", { actions: ["edit_material"] })).reply;
  expect(names.materials.Carbon).toMatch(/#[0-9A-F]{6}.*; on 2 × Mirror, RearWing, Splitter, all in Car$/);
  expect(names.nodes.Exterior.Hood).toBe(await vred.value('node("Hood").getMaterial().getName()'));

  const lit = (await ask("dim it, and tell the wheels", { actions: ["light", "camera", "hierarchy"] })).reply
    .names;
  const intensity = await vred.value('node("RimLight").getIntensity()');
  expect(lit.lights.RimLight).toContain(`spot, on, intensity ${intensity},`);
  expect(lit.views[0].Hero).toMatch(/^from [-\d.,]+ at [-\d.,]+ fov [\d.]+$/);
  expect(Object.values(lit.switch_choices)[0]).toBe("Sport (now), Aero");
});

test("every action has real tools", () => {
  for (const { tools } of ACTIONS.values())
    for (const name of tools) expect(catalog.find(name), name).toBeDefined();
});

test("a refusal holds what the next call needs", async () => {
  const refusal = (name: string, args: object) => agent.fail("call_tool", { name, arguments: args });
  expect((await refusal("delete_nodes", {})).details.signatures).toHaveProperty("discard_nodes");
  const setup = [{ tool: "set_camera", arguments: { zoom: 2 } }];
  expect((await refusal("render_image", { setup })).details.signature).toContain("focal_length");
  const { details, next_call } = await refusal("measure_nodes", { unique_paths: ["Rof", "Dashbord"] });
  expect(details.near.join()).toMatch(/Roof.*Dashboard/);
  expect(next_call).toBeUndefined();
});

test("a manual flow stays manual when it is given checks", async () => {
  const { flow_id } = (await ask("isolate the hood", { macro: "manual" })).reply.guided_flow_state;
  const checks = [{ id: "on", kind: "visible", unique_paths: ["Hood"], expected: true }];
  expect((await agent.call("set_goal", { flow_id, checks })).guided_flow_state.current_step).toBe("manual");
});

test("naming a macro does not make its goal's words count as read", async () => {
  const goal = "audit only the textures";
  const bare = await ask(goal, { macro: "audit_scene" });
  expect([bare.ready, bare.tools[0]]).toEqual([undefined, "audit_scene"]);
  const planned = await ask(goal, { macro: "audit_scene", inputs: { findings: ["missing_textures"] } });
  expect(planned.ready).toEqual({ audit_scene: { findings: ["missing_textures"] } });
  expect(planned.reply.handoff.unused).toContain("textures");
});

test.each(["Zeig mir Lagoon Blue von hinten, ohne Dach", "Lagoon Blueを後ろからレンダリングして"])(
  "'%s' gets the common tools and its names",
  async (goal) => {
    const { reply, tools } = await ask(goal);
    expect(tools).toEqual(expect.arrayContaining(["stage_variant_review", "activate_variant", "hide_nodes"]));
    expect(reply.names.variant_sets.Paint[0]).toBe("Lagoon Blue");
  },
);

test("a goal that cannot be prepared gets the reason and a brief, not an error", async () => {
  const neverMoved = await ask("put the hood back");
  expect([neverMoved.reply.not_prepared.code, neverMoved.tools[0]]).toEqual([
    "NOT_FOUND",
    "restore_transform",
  ]);

  const gone = await studio({ profile: "llm-guided" });
  await gone.vred.stop();
  for (const goal of ["review every paint from the rear", "hide the roof"]) {
    const { reply, tools } = await answerTo(gone.agent, goal);
    expect([reply.not_prepared.code, tools.length > 3]).toEqual(["BRIDGE_UNREACHABLE", true]);
  }

  const reader = await connect({
    profile: "llm-guided",
    env: { ...vred.env, VRED_ALLOW_MUTATIONS: "false" },
  });
  for (const goal of ["isolate the hood", "hide the roof"]) {
    const { reply, ready } = await answerTo(reader, goal);
    expect([ready, reply.not_prepared.message], goal).toEqual([
      undefined,
      expect.stringContaining("VRED_ALLOW_MUTATIONS"),
    ]);
  }
});

test("coded names are reached through what they switch to, and a crowded scene keeps the budget", async () => {
  const code = (index: number) => `M_EXT_Paint_${`${index}`.padStart(2, "0")}`;
  const paints = Array.from({ length: 200 }, (_, index) =>
    index === 3 ? "Tornadorot" : `LX${index}Q_zk${index * 7919}`,
  );
  const parts = Array.from({ length: 1200 }, (_, index) => ({
    name: `5G0_831_${index}_Xq_Halter`,
    box: [9, 9, 9] as const,
    material: "Lack",
  }));
  const crowded = await studio({
    profile: "llm-guided",
    version: "2027.2",
    scene: {
      nodes: [{ name: "Fahrzeug", children: parts }],
      materials: [...paints.map((name) => ({ name })), { name: "Lack", choices: paints }],
      variantSets: paints.map((state, index) => ({
        name: code(index),
        group: `EXT/G${index % 40}`,
        states: [{ type: "Material", target: "Lack", state }],
      })),
    },
  });
  for (let index = 0; index < 60; index++) {
    const recipe = {
      version: 1,
      description: `Does chore ${index}. Use it daily.`,
      steps: [{ tool: "clear_selection" }],
    };
    drop(crowded.vred.home, "recipes", `studio_chore_xq${index}.yaml`, stringify(recipe));
  }
  const { names } = (await answerTo(crowded.agent, "show the car in Tornadorot")).reply;
  expect(names.choice_of).toEqual({ Tornadorot: "Lack" });
  expect(names.variant_sets["EXT/G3"]).toMatchObject({
    M_EXT_Paint_03: "Tornadorot",
    M_EXT_Paint_43: paints[43],
  });
  expect((await answerTo(crowded.agent, "hide 5G0_831_1100_Xq_Halter")).reply.names.nodes.Fahrzeug[0]).toBe(
    "5G0_831_1100_Xq_Halter",
  );
  expect((await answerTo(crowded.agent, "isolate 5G0_831_1100_Xq_Halter")).ready).toHaveProperty(
    "isolate_parts",
  );

  const steps = parts.slice(0, 6).map(({ name }) => ({
    tool: "rename_nodes",
    arguments: { unique_paths: [name], name: "取付金具".repeat(20) },
  }));
  await crowded.agent.call("call_tool", { name: "run_plan", arguments: { steps } });
  for (const goal of [
    "undo the last rename",
    "render every EXT paint but M_EXT_Paint_17 with each Halter hidden, swap materials, align and mirror them",
    "do a variant review",
    "build variant sets",
    "isolate",
    paints.join(", ").slice(0, 4000),
    "全部の塗装を後ろから描画して、屋根を隠す。".repeat(150),
    "🚗🧿 ".repeat(700),
  ]) {
    for (const actions of [[], ["edit_variant", "edit_material", "undo"], [...ACTIONS.keys()]]) {
      const { tokens, tools } = await answerTo(crowded.agent, goal, { actions });
      expect(tokens, goal.slice(0, 40)).toBeLessThanOrEqual(1400);
      expect(tools.length, goal.slice(0, 40)).toBeGreaterThan(0);
    }
  }
});

test("a recipe whose description holds every word of a query comes first", async () => {
  const description = "Hides the glass nodes for the clay review. Use it on Mondays.";
  drop(
    vred.home,
    "recipes",
    "monday.yaml",
    stringify({ version: 1, description, steps: [{ tool: "clear_selection" }] }),
  );
  expect((await agent.call("search_tools", { query: "hide nodes glass" })).tools[0].name).toBe("monday");
});
