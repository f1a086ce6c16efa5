import { beforeAll, expect, test } from "vitest";
import { EDITS, MACRO_CALLS } from "./support/edits.ts";
import { type Agent, runCommand, type Simulator, studio } from "./support/studio.ts";

// .ci/steps/71-releases.sh runs the tests of the main paths on VRED 2025 as well.

let vred: Simulator;
let agent: Agent;
beforeAll(async () => {
  ({ vred, agent } = await studio({ version: "2025" }));
});

test("the simulated VRED 2025 lacks what the 2024.2 stubs lack", async () => {
  const names = [
    'node("Hood"), "getObjectBoundingBox"',
    'vrNodeService, "findNodes"',
    'vrMovieExport, "getSnapshotNoShowImage"',
    'vrMovieExport, "getSnapshotNoSound"',
    'vrMovieExport, "setSnapshotNoSound"',
    '__import__("builtins"), "vrVariantService"',
  ];
  expect(await vred.value(`[${names.map((each) => `hasattr(${each})`)}]`)).toEqual(names.map(() => false));
  await expect(vred.py('node("Hood").getChildrenRecursive(False)')).rejects.toThrow("TypeError");
  await expect(vred.py('vrCameraTypes.FovMode["Vertical"]')).rejects.toThrow("TypeError");
  expect(await vred.py('print(node("Hood").getEulerRotationOrder().name)')).toBe("b'XYZ'");
});

test("selftest and doctor pass on VRED 2025, and selftest names what only newer releases have", async () => {
  const { code, stdout } = await runCommand(["selftest"], vred.env);
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(/only in newer releases: .*findNodes.*getObjectBoundingBox/);
  expect((await runCommand(["doctor"], vred.env)).stdout).toMatch(/VRED 17\.0.*Everything works/s);
});

test("VRED 2025 answers as VRED 2027 does", async () => {
  const [old, recent] = await Promise.all([studio({ version: "2025" }), studio({ version: "2027.0" })]);
  for (const [tool, args] of [
    ["find_nodes", { name: "door" }],
    ["find_nodes", { name: "Wheel_*L" }],
    ["find_nodes", { material: "Chrome" }],
    ["measure_nodes", { unique_paths: ["hood", "Door_L"] }],
    ["get_variant_sets", {}],
  ] as const) {
    const [found, expected] = [await old.agent.call(tool, args), await recent.agent.call(tool, args)];
    // The order of VRED's own search is not documented.
    for (const { nodes } of [found, expected])
      nodes?.sort((a: any, b: any) => a.unique_path.localeCompare(b.unique_path));
    expect(found, tool).toEqual(expected);
  }
});

test("on VRED 2025 every edit takes effect and is undone, and a review leaves the scene as it was", async () => {
  await vred.py('vrScenegraphService.setSelection([node("Roof")])\nnode("Trim").setChoice(1)');
  const before = await vred.state();
  for (const [tool, args, expression, expected] of [...EDITS, ...MACRO_CALLS]) {
    const { change_id } = await agent.call(tool, args);
    if (expression) expect(await vred.value(expression), tool).toEqual(expected);
    await agent.call("undo_change", { change_id });
  }
  const review = { variant_sets: ["Aero Wheels"], viewpoints: ["Hero", "front"], width: 160, height: 90 };
  expect((await agent.call("stage_variant_review", review)).verified).toBe(true);
  expect(await vred.state()).toEqual(before);
});

test("a film with a setup is rendered, and leaves nothing", async () => {
  const before = await vred.state();
  const setup = [
    { tool: "set_camera", arguments: { focal_length: 85, f_stop: 2 } },
    { tool: "create_node", arguments: { type: "group", name: "Top", children: ["Roof"] } },
  ];
  const film = await agent.call("render_film", { width: 64, height: 36, frames: 2, setup });
  expect([film.verified, await vred.state()]).toEqual([true, before]);
});

test("what a release cannot serve is refused as that, not as an outdated bridge", async () => {
  await vred.py(`from vred_mcp_bridge.features import require
vrOSGWidget.createScreenshot = lambda _: require(vrOSGWidget, "newer", "take screenshots")`);
  expect(await agent.fail("capture_screenshot")).toMatchObject({
    code: "UNSUPPORTED_OPERATION",
    message: "This release of VRED (17.0) cannot take screenshots. It needs a newer one.",
  });
});
