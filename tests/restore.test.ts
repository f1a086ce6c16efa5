import fc from "fast-check";
import { expect, test } from "vitest";
import { confirmed, connect, publicScene, studio } from "./support/studio.ts";

const concept = publicScene("CarConcept.structure.gltf");
const DOOR = { unique_path: "Door_L" };
const position = 'node("Door_L").getTranslation().toTuple()';

test.each([["Door_L", undefined], ...(concept ? [["BodyDoorLColor1", concept]] : [])])(
  "%s is put back exactly by a server that did not move it",
  async (unique_path, scene) => {
    const { vred, agent } = await studio({ scene });
    const before = await vred.state();
    await agent.call("set_node_translation", { unique_path, value: [0.1, -300.7, 12], relative: true });
    await agent.call("set_node_rotation", { unique_path, value: [3, 0, -41.3] });
    await agent.call("set_node_scale", { unique_path, value: [1.1, -2, 1] });
    expect(await vred.state()).not.toEqual(before);
    await agent.kill();

    const next = await connect({ profile: "llm-guided", env: vred.env });
    const { handoff } = await next.call("set_goal", { goal: `put ${unique_path} back` });
    expect((await next.run(handoff.next_call)).guided_flow_state.current_step).toBe("completed");
    expect(await vred.state()).toEqual(before);
  },
);

test("any series of moves is put back exactly", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const number = fc.double({ min: 0.01, max: 500, noNaN: true });
  const move = fc.record({
    tool: fc.constantFrom("set_node_translation", "set_node_rotation", "set_node_scale"),
    unique_path: fc.constantFrom("Door_L", "Hood", "Car"),
    value: fc.tuple(number, number, number),
    relative: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(move, { minLength: 1, maxLength: 4 }), async (moves) => {
    for (const { tool, ...args } of moves) await agent.call(tool, args);
    await agent.call("restore_transform", { unique_paths: moves.map((each) => each.unique_path) });
    expect(await vred.state()).toEqual(before);
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
});

test("it refuses to overwrite the artist's later move, and keeps one made between two excursions", async () => {
  const { vred, agent } = await studio();
  await agent.call("set_node_translation", { ...DOOR, value: [1, 2, 3] });
  await vred.py('node("Door_L").setTranslation(QVector3D(7, 7, 7))');
  expect((await agent.fail("restore_transform", { unique_paths: ["Door_L"] })).code).toBe("CONFLICT");
  expect(await vred.value(position)).toEqual([7, 7, 7]);
  await agent.call("restore_transform", { unique_paths: ["Door_L"], force: true });

  await vred.py('node("Door_L").setTranslation(QVector3D(9, 9, 9))');
  await agent.call("set_node_translation", { ...DOOR, value: [1, 2, 3] });
  await agent.call("restore_transform", { unique_paths: ["Door_L"] });
  expect(await vred.value(position)).toEqual([9, 9, 9]);
});

test("it goes back to before a change, to a checkpoint and to a transform variant", async () => {
  const { vred, agent } = await studio();
  const unique_paths = ["Door_L"];
  await vred.py('node("Door_L").setTranslation(QVector3D(5, 5, 5))');
  await agent.call("create_checkpoint", { name: "Morning" });
  await agent.call("set_node_translation", { ...DOOR, value: [1, 1, 1] });
  const { change_id } = await agent.call("set_node_translation", { ...DOOR, value: [2, 2, 2] });

  await agent.call("restore_transform", { unique_paths, change_id });
  expect(await vred.value(position)).toEqual([1, 1, 1]);
  await agent.call("restore_transform", { unique_paths, checkpoint_id: "morning" });
  expect(await vred.value(position)).toEqual([5, 5, 5]);

  const asked = await agent.call("restore_transform", { unique_paths, to: "variant" });
  expect(asked.handoff.questions[0].options).toContain("Open");
  await agent.call("restore_transform", { flow_id: asked.guided_flow_state.flow_id, variant: "Open" });
  const restored = await vred.state();
  await vred.py('node("Door_L").findTransformVariant("Open").apply()');
  expect(await vred.state()).toEqual(restored);
});

test("with several parts moved, a goal that names none is asked which", async () => {
  const { agent } = await studio({ profile: "llm-guided" });
  const { flow_id } = (await agent.call("set_goal", { goal: "open up", macro: "manual" })).guided_flow_state;
  for (const unique_path of ["Door_L", "Door_R", "Hood"]) {
    await agent.call("call_tool", {
      name: "set_node_rotation",
      arguments: { unique_path, value: [0, 0, 30] },
      flow_id,
    });
  }
  const handoff = async (goal: string) =>
    (await agent.call("set_goal", { goal, macro: "restore_transform" })).handoff;
  const doors = ["2:Car/1:Door_L", "2:Car/2:Door_R"];
  expect((await handoff("put the door back")).questions[0].options).toEqual([
    ...doors,
    "2:Car/0:Exterior/1:Hood",
  ]);
  const both = await handoff("put the left door and the right door back");
  expect(both.next_call.arguments.arguments.unique_paths).toEqual(doors);
});

test("after the file is saved and opened again, it asks before it matches by path", async () => {
  const { vred, agent } = await studio();
  const start = await vred.value(position);
  const file = JSON.stringify(`${vred.home}/car.vpb`);
  await vred.py(`vrFileIOService.saveFile(${file})`);
  await agent.call("set_node_translation", { ...DOOR, value: [1, 2, 3] });
  await vred.py(`vrFileIOService.saveFile(${file})\nsim.open(${file})`);
  await confirmed(agent, "restore_transform", { unique_paths: ["Door_L"] });
  expect(await vred.value(position)).toEqual(start);
});

test("a part that was never moved is an error, not a success", async () => {
  const { agent } = await studio();
  expect((await agent.fail("restore_transform", { unique_paths: ["Hood"] })).code).toBe("NOT_FOUND");
});
