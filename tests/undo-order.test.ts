import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { type Agent, connect, type Simulator, sceneFile, studio } from "./support/studio.ts";

let vred: Simulator;
let agent: Agent;
beforeAll(async () => {
  ({ vred, agent } = await studio());
});
beforeEach(() => vred.py("sim.open()"));

const lift = (by: Agent, z: number) =>
  by.call("set_node_translation", { unique_path: "Hood", value: [0, 0, z], relative: true });
const idsOf = ({ changes }: any) => changes.map(({ change_id }: any) => change_id);

test("a choice is a child: undo finds it after the artist has deleted an earlier one", async () => {
  const names = ["Old", "Small", "Medium", "Large"];
  const file = sceneFile({
    nodes: [
      { name: "Size", type: "switch", choice: 2, children: names.map((name) => ({ name, box: [1, 1, 1] })) },
    ],
    materials: [...names.map((name) => ({ name })), { name: "Finish", choices: names, choice: 2 }],
    variantSets: [{ name: "Oldest", states: [{ target: "Size", state: "Old" }] }],
  });
  const finish = 'vrMaterialService.findMaterial("Finish")';
  const ofNode = [
    'vrScenegraphService.deleteNodes([node("Small")])',
    'node("Size").getChild(node("Size").getChoice())',
  ];
  const ofMaterial = [
    `${finish}.setMaterials([m for m in ${finish}.getMaterials() if m.getName() != "Small"])`,
    `${finish}.getMaterials()[${finish}.getChoice()]`,
  ];
  for (const [tool, args, [deleteSmall, shown]] of [
    ["set_switch_choice", { unique_path: "Size", choice: "Old" }, ofNode],
    ["activate_variant", { name: "Oldest" }, ofNode],
    ["activate_variant", { material: "Finish", state: "Old" }, ofMaterial],
  ] as const) {
    await vred.py(`sim.open(${JSON.stringify(file)})`);
    const { change_id } = await agent.call(tool, args);
    await vred.py(deleteSmall!);
    const { changes } = await agent.call("undo_change", { change_id });
    expect([changes[0].after, await vred.value(`${shown}.getName()`)]).toEqual(["Medium", "Medium"]);
  }

  const { change_id } = await agent.call("set_switch_choice", { unique_path: "Size", choice: "Old" });
  await vred.py('node("Size").children.move(0, 1)');
  expect((await agent.fail("undo_change", { change_id })).code).toBe("CONFLICT");
});

test.each([
  ["writes the same values", "Door_L", "Hood"],
  ["relies on values that it did not have to write", "Exterior", "Hood"],
])("an edit is undone only after or with a later one that %s", async (_, ...parts) => {
  const before = await vred.state();
  const ids = [];
  for (const part of parts)
    ids.push((await agent.call("isolate_parts", { unique_paths: [part], frame: false })).change_id);
  const isolated = await vred.state();
  const { code, details, next_call } = await agent.fail("undo_change", { change_id: ids[0] });
  expect([code, details.later[0].change_id, await vred.state()]).toEqual(["CONFLICT", ids[1], isolated]);
  const both = await agent.run(next_call);
  expect(await vred.state()).toEqual(before);

  await agent.call("undo_change", { change_id: both.change_id });
  expect(await vred.state()).toEqual(isolated);
  await agent.call("undo_change", { change_id: ids[0], force: true });
  await agent.call("undo_change", { change_id: ids[1] });
  expect(await vred.state()).toEqual(before);
});

test("unrelated edits, and a later request that changed nothing, do not hold an undo up", async () => {
  const { change_id } = await agent.call("hide_nodes", { unique_paths: ["Roof"] });
  const again = await agent.call("hide_nodes", { unique_paths: ["Roof"] });
  expect(Object.entries(again)[0]).toEqual([
    "unchanged",
    expect.stringMatching(/^Nothing changes.*already.*Roof/),
  ]);
  await lift(agent, 10);
  expect((await agent.call("undo_change", { change_id })).changed).toBe(1);
});

test("a forced undo is verified and marked only as far as it found its targets", async () => {
  const none = await agent.call("hide_nodes", { unique_paths: ["Roof"] });
  const some = await agent.call("hide_nodes", { unique_paths: ["Hood", "Body"] });
  await vred.py('vrScenegraphService.deleteNodes([node("Roof"), node("Hood")])');
  expect((await agent.fail("undo_change", { change_id: none.change_id, force: true })).code).toBe("CONFLICT");
  expect((await agent.call("list_changes", { change_id: none.change_id })).undone).toBe(false);

  const undo = await agent.call("undo_change", { change_id: some.change_id, force: true });
  expect(undo).toMatchObject({
    verified: false,
    changed: 1,
    not_verified: [expect.stringContaining("Hood")],
  });
  expect((await agent.call("list_changes", { change_id: undo.change_id })).verified).toBe(false);
});

test("restore_transform keeps the artist's later move unless forced", async () => {
  const height = () => vred.value('node("Hood").getTranslation().z()');
  const start = await height();
  const { checkpoint_id } = await agent.call("create_checkpoint");
  const { change_id } = await lift(agent, 10);
  for (const to of [{ change_id }, { checkpoint_id }]) {
    await lift(agent, 5);
    await agent.call("restore_transform", { unique_paths: ["Hood"], ...to });
    expect(await height()).toBe(start);
  }
  for (const to of [{ change_id }, { checkpoint_id }]) {
    await vred.py('node("Hood").setTranslation(QVector3D(0, 0, 77))');
    expect((await agent.fail("restore_transform", { unique_paths: ["Hood"], ...to })).code).toBe("CONFLICT");
    expect(await height()).toBe(77);
    await agent.call("restore_transform", { unique_paths: ["Hood"], ...to, force: true });
    expect(await height()).toBe(start);
  }
});

test("the order holds between two servers, one of whose clocks is an hour behind", async () => {
  const NODE_OPTIONS = "--import=data:text/javascript,Date.now=(now=>()=>now()-3600000)(Date.now)";
  const late = await connect({ env: { ...vred.env, NODE_OPTIONS } });
  const before = await vred.state();
  const ids = [];
  for (const server of [agent, late, agent, late]) ids.push((await lift(server, 10)).change_id);
  expect(idsOf(await late.call("list_changes", { limit: 4 }))).toEqual(ids.toReversed());
  await late.call("restore_transform", { unique_paths: ["Hood"] });
  expect(await vred.state()).toEqual(before);
});

test("list_changes filters by since, tool and property", async () => {
  const since = (await lift(agent, 1)).change_id;
  const hidden = (await agent.call("hide_nodes", { unique_paths: ["Roof"] })).change_id;
  const switched = (await agent.call("activate_variant", { name: "Aero Wheels" })).change_id;
  const list = async (args: object) => idsOf(await agent.call("list_changes", args));
  expect(await list({ since })).toEqual([switched, hidden]);
  expect(await list({ since, tool: "hide_nodes" })).toEqual([hidden]);
  expect(await list({ since, property: "choice" })).toEqual([switched]);
  expect(await list({ since: "2000-01-01", limit: 1 })).toEqual([switched]);
  expect(await list({ since: "2999-01-01T08:00Z" })).toEqual([]);
  expect((await agent.fail("list_changes", { since: "yesterday" })).message).toContain("ISO date");
});

test("a flow is undone by its id after the flow itself was pruned", async () => {
  const guided = await connect({ profile: "llm-guided", env: vred.env });
  const before = await vred.state();
  const { flow_id } = (await guided.call("set_goal", { goal: "tidy up", macro: "manual" })).guided_flow_state;
  const hide = { name: "hide_nodes", arguments: { unique_paths: ["Roof"] }, flow_id };
  const { undo_call } = (await guided.call("call_tool", hide)).handoff;
  rmSync(join(vred.home, "flows", `${flow_id}.json`));
  expect(await guided.run(undo_call)).toMatchObject({ changed: 1, verified: true });
  expect(await vred.state()).toEqual(before);
});
