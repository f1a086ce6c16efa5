import { expect, test } from "vitest";
import { connect, startVred, studio } from "./support/studio.ts";

const MOVE = { unique_path: "Hood", value: [0, 0, 100], relative: true };

test("an edit is one named step for the artist's own undo", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  await agent.call("hide_nodes", { unique_paths: ["Hood", "Roof"] });
  expect(await vred.value("sim.undo_steps()")).toEqual(["vred-mcp: Hide Hood, Roof"]);
  await vred.py("vrUndoService.undo()");
  expect(await vred.state()).toEqual(before);
});

test.each(["fail", "ignore"])("a setter that does %s half-way leaves nothing behind", async (fault) => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  await vred.py(`sim.${fault}("setVisibilityFlag", after=2, times=2)`);
  expect((await agent.fail("hide_nodes", { unique_paths: ["Hood", "Roof", "Body"] })).code).toBe(
    "VRED_ERROR",
  );
  expect(await vred.state()).toEqual(before);
  expect((await agent.call("list_changes")).changes[0]).toMatchObject({ status: "failed", verified: false });
});

test.each(["server", "bridge"])(
  "edits are off while the %s does not allow them; dry runs work",
  async (side) => {
    const vred = await startVred({ env: { VRED_ALLOW_MUTATIONS: `${side !== "bridge"}` } });
    const agent = await connect({ env: { ...vred.env, VRED_ALLOW_MUTATIONS: `${side !== "server"}` } });
    const before = await vred.state();
    expect(await agent.fail("set_node_translation", MOVE)).toMatchObject({
      code: "MUTATIONS_DISABLED",
      message: expect.stringContaining(side),
    });
    expect((await agent.fail("render_image", { viewpoint: "front" })).code).toBe("MUTATIONS_DISABLED");
    expect(await agent.call("set_node_translation", { ...MOVE, dry_run: true })).toMatchObject({
      changed: 1,
      blocked: expect.any(String),
    });
    expect(await vred.state()).toEqual(before);
  },
);

test("undo refuses to overwrite the artist unless forced, and an undo can be undone", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const { change_id } = await agent.call("set_node_translation", MOVE);
  await vred.py('node("Hood").setScale(QVector3D(2, 2, 2))');
  const artists = await vred.state();
  expect((await agent.fail("undo_change", { change_id })).code).toBe("CONFLICT");
  expect(await vred.state()).toEqual(artists);

  const undo = await agent.call("undo_change", { change_id, force: true });
  expect(await vred.state()).toEqual(before);
  expect((await agent.fail("undo_change", { change_id })).code).toBe("CONFLICT");
  await agent.call("undo_change", { change_id: undo.change_id });
  expect(await vred.state()).toEqual(artists);
  expect((await agent.call("list_changes", { change_id })).undone).toBe(false);
});

test("an edit of a clone is planned once, says so, and is undone on all twins", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const seats = (await agent.call("find_nodes", { name: "Seat", match: "exact" })).nodes.map(
    (node: any) => node.unique_path,
  );
  const { change_id, notes, changed } = await agent.call("set_node_translation", {
    ...MOVE,
    unique_path: seats[0],
  });
  expect([notes, changed]).toEqual([[expect.stringContaining("1 twin")], 2]);
  await agent.call("undo_change", { change_id });
  expect(await vred.state()).toEqual(before);

  await vred.py("vrScenegraphService.setSyncShowHide(True)");
  await agent.call("hide_nodes", { unique_paths: [seats[0]] });
  expect(await vred.value(`[node(p).getVisibilityFlag() for p in ${JSON.stringify(seats)}]`)).toEqual([
    false,
    true,
  ]);
  expect(await vred.value("vrScenegraphService.getSyncShowHide()")).toBe(true);
});

test("undo follows a node that was renamed, and refuses once another scene is open", async () => {
  const { vred, agent } = await studio();
  const [first, second] = [
    await agent.call("set_node_translation", MOVE),
    await agent.call("hide_nodes", { unique_paths: ["Roof"] }),
  ];
  await vred.py('node("Hood").setName("Bonnet")');
  expect((await agent.call("undo_change", { change_id: first.change_id })).changes[0].unique_path).toContain(
    "Bonnet",
  );
  await vred.py('sim.open()\nnode("Roof").setVisibilityFlag(False)');
  expect((await agent.fail("undo_change", { change_id: second.change_id, force: true })).code).toBe(
    "CONFLICT",
  );
  expect(await vred.value('node("Roof").getVisibilityFlag()')).toBe(false);
});

test("a goal's edits collect under its flow, and one call takes them all back", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  const before = await vred.state();
  const refusal = await agent.fail("call_tool", { name: "set_node_translation", arguments: MOVE });
  expect(refusal.code).toBe("GOAL_REQUIRED");
  const { flow_id } = (await agent.run(refusal.next_call)).guided_flow_state;
  const edit = (name: string, args: object) => agent.call("call_tool", { name, arguments: args, flow_id });
  await edit("set_node_translation", MOVE);
  await edit("set_node_translation", MOVE);
  await edit("create_material", { name: "Gold", color: [1, 0.8, 0] });
  await edit("set_material_properties", { material: "Gold", roughness: 0.2 });
  await edit("apply_material_to_nodes", { material: "Gold", unique_paths: ["Door_L"] });
  const { handoff } = await edit("activate_variant", { name: "Aero Wheels" });

  expect((await agent.run(handoff.undo_call)).guided_flow_state.current_step).toBe("undone");
  expect(await vred.state()).toEqual(before);
});

test("undoing a flow refuses to lose what the artist did between its edits, but lets them look around", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  const open = async () => {
    const { flow_id } = (await agent.call("set_goal", { goal: "try things", macro: "manual" }))
      .guided_flow_state;
    return (name: string, args: object) => agent.call("call_tool", { name, arguments: args, flow_id });
  };
  const edit = await open();
  await edit("set_node_translation", MOVE);
  await vred.py('node("Hood").setScale(QVector3D(2, 2, 2))');
  const { undo_call } = (await edit("set_node_translation", MOVE)).handoff;
  expect((await agent.fail(undo_call.tool, undo_call.arguments)).code).toBe("CONFLICT");

  const look = await open();
  await look("hide_nodes", { unique_paths: ["Roof"] });
  const { handoff } = await look("frame_nodes", { unique_paths: ["Door_L"] });
  await vred.py('vrCameraService.getViewpoint("Hero").activate(True)');
  const { cameras } = await vred.state();
  expect((await agent.run(handoff.undo_call)).notes[0]).toContain("camera");
  expect([(await vred.state()).cameras, await vred.value('node("Roof").getVisibilityFlag()')]).toEqual([
    cameras,
    true,
  ]);
});

test("what was created stays once it has been changed or used", async () => {
  const { vred, agent } = await studio();
  const material = await agent.call("create_material", { name: "Gold" });
  const viewpoint = await agent.call("create_viewpoint", { name: "Mine" });
  await vred.py(
    'node("Hood").applyMaterial(vrMaterialService.findMaterial("Gold"))\nvrCameraService.getViewpoint("Mine").setFov(12.0)',
  );
  const before = await vred.state();
  expect((await agent.fail("undo_change", { change_id: material.change_id, force: true })).code).toBe(
    "CONFLICT",
  );
  expect((await agent.fail("undo_change", { change_id: viewpoint.change_id })).code).toBe("CONFLICT");
  expect(await vred.state()).toEqual(before);
});
