import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  BRIDGE_TOKEN,
  runCommand,
  type Simulator,
  startVred,
  tempFolder,
  VERSIONS,
} from "./support/studio.ts";

async function selftest(vred: Simulator, env = {}) {
  const { code, stdout } = await runCommand(["selftest", "--json"], { ...vred.env, ...env });
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  const lines = (status: string): string =>
    checks
      .filter((check: any) => check.status === status)
      .map((check: any) => `${check.name}: ${check.detail}`)
      .join("\n");
  return { stdout, failed: lines("failed"), passed: lines("passed"), notRun: lines("not_run") };
}

test.each(VERSIONS)("selftest passes on %s, covers every operation and leaves no trace", async (version) => {
  const folder = join(tempFolder(), "not made yet");
  const vred = await startVred({ version, env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder } });
  await vred.py(`
vrScenegraphService.setSelection([node("Door_L")])
vrScenegraphService.setSyncShowHide(True)
vrScenegraphService.setTransformableCloneRootEnabled(True)
enableClippingPlane(True)
vrUndoService.beginUndo(); node("Door_L").setVisibilityFlag(False); vrUndoService.endUndo()`);
  const before = await vred.state();
  const { stdout, failed, passed, notRun } = await selftest(vred);
  expect(failed).toBe("");
  expect(await vred.state()).toEqual(before);
  const rest =
    "[sim.undo_steps(), vrFileIOService.getFileName(), vrUndoService.undoBlocked(), vrScenegraphService.getTransformableCloneRootEnabled()]";
  expect(await vred.value(rest)).toEqual([["Edit", "vred-mcp selftest"], "", false, true]);
  expect(readdirSync(folder)).toEqual([]);
  expect(readFileSync(join(vred.home, "output", "selftest.json"), "utf8")).toBe(stdout);

  const operations: string[] = await vred.value("vred_mcp_running_bridge.health()['result']['operations']");
  const isIn = (lines: string, name: string) =>
    new RegExp(`^Operations? [^:]*\\b${name}\\b`, "m").test(lines);
  const untried = operations.filter((name) => !name.startsWith("selftest") && !isIn(passed, name));
  expect(untried.sort()).toEqual([
    "copy_scene",
    "extension",
    "extension_read",
    "find_input",
    "followed_ids",
    "load",
    "new_scene",
    "optimize",
    "save",
    "upload",
  ]);
  expect(untried.filter((name) => !isIn(notRun, name))).toEqual([]);
  expect(notRun.split("\n")).toHaveLength(version === "2027.0" ? 32 : 24);
});

test("with edits off on either side it only reads, and says so", async () => {
  const [locked, open] = [await startVred({ env: { VRED_ALLOW_MUTATIONS: "false" } }), await startVred()];
  await open.py("sim.fail('createNode', times=1e9)");
  for (const report of [
    await selftest(locked, { VRED_ALLOW_MUTATIONS: "true" }),
    await selftest(open, { VRED_ALLOW_MUTATIONS: "false" }),
  ]) {
    expect(report).toMatchObject({ failed: "", notRun: expect.stringContaining("--allow-mutations") });
    expect(report.passed).toMatch(/API name.*: \d{3} names/);
  }
  await open.stop();
  expect(await runCommand(["selftest"], open.env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("vred-mcp doctor"),
  });
});

const PATCHING = `
import unittest.mock as mock
def patch(owner, name, value): mock.patch.object(owner, name, value).start()
def wrap(owner, name, new):
    old = getattr(owner, name)
    patch(owner, name, lambda *args: new(old, *args))
def always(fault, *names):
    for name in names: fault(name, times=1e9)`;

const ODDITIES: [oddity: string, findings: RegExp[]][] = [
  [
    `patch(type(vrReferenceService), "getSceneReferences", None); del vrdReferenceNode.getSmartPath
patch(type(vrImageService), "loadImage", None)
patch(type(vrNodeService), "getNodeFromId", lambda *_: 0)`,
    [
      /missing: getSmartPath, vrImageService.loadImage, vrReferenceService.getSceneReferences$/m,
      /failed look-up.*AttributeError/,
    ],
  ],
  [
    `vrdReferenceNode.getSmartPath = lambda self: ""
always(sim.ignore, "setIntensity", "setRotationAsEuler"); sim.blank = True`,
    [/restore light: VRED_ERROR at/, /Euler angles/, /one colour only/, /box is 0 pixels/],
  ],
  [
    `wrap(vrdNode, "applyMaterial", lambda old, node, material: material.isValid() and old(node, material))
wrap(type(vrVariantService), "execute", lambda old, service, item, flags: old(service, item, type(flags).None_))
wrap(vrdCameraBaseNode, "setOrthographicSize", lambda old, camera, size: old(camera, 2 * size))
wrap(vrdCameraBaseNode, "getOrthographicSize", lambda old, camera: old(camera) / 2)
wrap(vrdNode, "getUniquePath", lambda old, node: old(node).replace("b:c", "b_c"))
wrap(vrdNode, "setVisibilityFlag", lambda old, node, on: [old(each, on) for each in (node, *node.getSharedNodes())])`,
    [
      /material stayed/,
      /the script ran/,
      /orthographic size.*: the box is 2\d pixels/,
      /not for node 3/,
      /hid its clone/,
    ],
  ],
  [
    `wrap(vrMovieExport, "createSnapshotFastInit", lambda old, width, height: old(640, 480))
patch(vrdViewpointNode, "activate", lambda *_: None)
patch(vrTransformTypes.EulerRotationOrder, "_member_map_", {})`,
    [/size asked for: png, 640 x 480/, /did not take the viewpoint's values/, /restore transform: KeyError/],
  ],
  [
    `sim.fail("setChoice", after=2); sim.fail("deleteMaterials", times=1); sim.fail("setText")`,
    [/RuntimeError at/],
  ],
];

test("selftest catches a VRED that behaves otherwise, and still cleans up", async () => {
  const vred = await startVred();
  const before = await vred.state();
  for (const [oddity, findings] of ODDITIES) {
    await vred.py(`${PATCHING}\nmock.patch.stopall(); sim.heal()\n${oddity}`);
    const { failed } = await selftest(vred);
    for (const finding of findings) expect(failed).toMatch(finding);
    expect(await vred.state()).toEqual(before);
  }
});

test("it cleans up another way if removeNodes does nothing, and stops at the first thing that stays", async () => {
  const vred = await startVred();
  const before = await vred.state();
  await vred.py(`${PATCHING}\nsim.ignore("removeNodes", times=1e9)`);
  const { failed } = await selftest(vred);
  expect(failed).toMatch(/removeNodes.*the camera stayed/);
  expect(await vred.state()).toEqual(before);

  await vred.py(`sim.ignore("deleteNodes", times=1e9)`);
  const stuck = await selftest(vred);
  expect(stuck.failed).toMatch(/The scene is as it was: left behind: .*node/);
  expect(await vred.value("len(vrNodeService.findNodes('vred-mcp*root', True))")).toBe(1);
});

test("the report holds no name, path or token, whatever VRED's errors say", async () => {
  const vred = await startVred();
  await vred.py(`${PATCHING}
vrFileIOService.saveFile(${JSON.stringify(join(vred.home, "Prototype.vpb"))})
def blurt(*_): raise RuntimeError(f"Door_L in {vrFileIOService.getFileName()} ${BRIDGE_TOKEN}")
for owner, name in [(vrdTransformNode, "setShear"), (vrdAnnotationNode, "setText"), (vrOSGWidget, "createScreenshot"), (vrMovieExport, "createSnapshotFast")]:
    patch(owner, name, blurt)`);
  const { nodes, materials, variant_sets } = await vred.state();
  const names = [...Object.values(nodes), ...materials, ...variant_sets].map((each: any) => each.name);
  const secrets = [BRIDGE_TOKEN, vred.home, "Prototype", ...names.filter((name) => /[_ ]/.test(name))];
  expect(secrets).toContain("Door_L");
  const check = async (place: RegExp) => {
    const { stdout } = await runCommand(["selftest"], vred.env);
    expect(stdout).toMatch(place);
    expect(secrets.filter((secret) => stdout.includes(secret))).toEqual([]);
  };
  await check(/FAILED .*restore transform: RuntimeError at .*values\.write_parts:\d+/);
  await vred.py(`patch(vrClippingModule, "getClippingPlaneState", blurt)`);
  await check(/FAILED .*review_aids\.get_clipping/);
  await vred.py(`patch(type(vrFileIOService), "getFileName", lambda _: int("Prototype"))`);
  await check(/FAILED +The checks that read ran to their end: VRED_ERROR/);
});
