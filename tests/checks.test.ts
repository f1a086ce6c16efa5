import { expect, test } from "vitest";
import type { SceneSpec } from "./support/scenes.ts";
import { type Agent, studio } from "./support/studio.ts";

const SCENE: SceneSpec = {
  materials: [
    { name: "Red" },
    { name: "Blue" },
    { name: "Paint", choices: ["Red", "Blue"], choice: 1 },
    { name: "Leather" },
  ],
  nodes: [
    { name: "Block", box: [100, 100, 100], material: "Paint" },
    { name: "Lid", box: [100, 100, 10], translation: [0, 0, 80], material: "Red" },
    {
      name: "Seats",
      type: "material",
      material: "Leather",
      children: [{ name: "Seat", box: [9, 9, 9], material: "Red" }],
    },
    { name: "Shelf", children: [{ name: "Spare", box: [9, 9, 9], hidden: true }] },
    { name: "Outlier", box: [9, 9, 9], translation: [9000, 0, 0] },
    { name: "Beam", box: [9000, 9, 9] },
  ],
  viewpoints: [{ name: "Near", from: [0, -1000, 0], at: [0, 0, 0], fov: 40 }],
};

const check = (id: string, kind: string, parts: string, expected: unknown, tolerance?: number) => ({
  id,
  kind,
  unique_paths: parts.split(" "),
  expected,
  tolerance,
});
const statuses = (reply: any) => reply.guided_flow_state.required_checks.map(({ status }: any) => status);

async function manualFlow(agent: Agent, checks?: object[]) {
  const opened = await agent.call("set_goal", { goal: "a chore", macro: "manual", checks });
  const { flow_id } = opened.guided_flow_state;
  const run = (name: string, args: object = {}) =>
    agent.call("call_tool", { name, arguments: args, flow_id });
  return { opened, run };
}

test("each kind of check passes on the truth and fails on anything else", async () => {
  const { vred, agent } = await studio({ scene: SCENE, profile: "llm-guided" });
  await vred.py('vrCameraService.getViewpoint("Near").activate(True)');
  const cases: [kind: string, parts: string, right: unknown, wrong: unknown, found: unknown][] = [
    ["visible", "Block", "true", false, true],
    ["visible", "Shelf", false, true, false],
    ["position", "Lid", [null, 0, 80.4], [null, 0, 81], [0, 0, 80]],
    ["size", "Lid", "[100, null, 10]", [10, null, null], [100, 100, 10]],
    ["size", "Block Lid", [100, 100, null], [100, 100, 100], expect.objectContaining({})],
    ["gap", "Block Lid", "25", 25.2, 25],
    ["gap", "Block Lid", { min: 20 }, '{"max": 20}', 25],
    ["gap", "Seat Block", "inside", "contact", "inside"],
    ["material", "Block", "Paint", "Red", "Blue"],
    ["material", "Block", "blue", "Velvet", "Blue"],
    ["material", "Seat", "Leather", "Red", "Leather"],
    ["in_frame", "Block", true, false, "in_frame"],
    ["in_frame", "Outlier", false, true, "off_frame"],
    ["in_frame", "Spare", false, true, "hidden"],
    ["in_frame", "Beam", "partly", true, "partly"],
  ];
  const { run } = await manualFlow(agent, [
    ...cases.flatMap(([kind, parts, right, wrong], index) => [
      check(`right${index}`, kind, parts, right),
      check(`wrong${index}`, kind, parts, wrong),
    ]),
    check("loose", "gap", "Block Lid", 27, 2),
  ]);
  expect((await run("finish_flow")).checks).toMatchObject([
    ...cases.flatMap(([, , , , found]) => [{ status: "passed" }, { status: "failed", found }]),
    { status: "passed" },
  ]);
});

test("a malformed check is refused with what it should be", async () => {
  const { agent } = await studio({ scene: SCENE, profile: "llm-guided" });
  const faults: [object, string][] = [
    [check("a", "position", "Lid", [1, 2]), "[x, y, z]"],
    [check("a", "size", "Lid", [null, null, null]), "[x, y, z]"],
    [check("a", "visible", "Lid", undefined), "true or false"],
    [check("a", "gap", "Lid", 3), "two parts"],
    [check("a", "gap", "Lid Block", -3), "distance in mm"],
    [check("a", "gap", "Lid Block", { min: 5, max: 1 }), "distance in mm"],
    [check("a", "material", "Lid", ["Red"]), "material's name"],
    [check("a", "colour", "Lid", "Red"), "in_frame"],
  ];
  for (const [fault, hint] of faults) {
    const error = await agent.fail("set_goal", { goal: "a chore", macro: "manual", checks: [fault] });
    expect(error).toMatchObject({ code: "INVALID_ARGUMENTS", message: expect.stringContaining(hint) });
  }
});

test("checks go from pending to failed, stale, passed or waived, and a part that is gone only fails", async () => {
  const { vred, agent } = await studio({ scene: SCENE, profile: "llm-guided" });
  const { opened, run } = await manualFlow(agent, [
    check("seated", "gap", "Block Lid", "contact"),
    check("kept", "visible", "Outlier", true),
  ]);
  expect(statuses(opened)).toEqual(["pending", "pending"]);
  const early = await run("finish_flow");
  expect([early.guided_flow_state.current_step, ...statuses(early)]).toEqual(["manual", "failed", "passed"]);
  expect(statuses(await run("set_node_translation", { unique_path: "Lid", value: [0, 0, 55] }))).toEqual([
    "stale",
    "stale",
  ]);

  await vred.py('vrScenegraphService.deleteNodes([node("Outlier")])');
  expect((await run("finish_flow")).checks).toMatchObject([
    { status: "passed" },
    { status: "failed", found: "No node is called 'Outlier'." },
  ]);
  const waived = await run("finish_flow", { waive: ["kept"] });
  expect(waived).toMatchObject({ verified: false, guided_flow_state: { current_step: "completed" } });
  expect(statuses(waived)).toEqual(["passed", "waived"]);

  const unchecked = await (await manualFlow(agent)).run("finish_flow");
  expect(unchecked).toMatchObject({ verified: false, guided_flow_state: { current_step: "completed" } });
});

test("a macro's flow completes only if its checks hold", async () => {
  const { agent } = await studio({ scene: SCENE, profile: "llm-guided" });
  for (const [height, current_step] of [
    [80, "completed"],
    [200, "manual"],
  ] as const) {
    await (await manualFlow(agent)).run("set_node_translation", { unique_path: "Lid", value: [0, 0, 200] });
    const { handoff } = await agent.call("set_goal", {
      goal: "put the lid back",
      macro: "restore_transform",
      inputs: { unique_paths: ["Lid"] },
      checks: [check("back", "position", "Lid", [0, 0, height])],
    });
    expect(await agent.run(handoff.next_call)).toMatchObject({
      verified: height === 80,
      checks: [{ found: [0, 0, 80] }],
      guided_flow_state: { current_step },
    });
  }
});
