import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { reloadBridge } from "./support/bridge.ts";
import { type BridgeProxy, dropReply, EVERY_TRY, startProxy } from "./support/proxy.ts";
import {
  type Agent,
  confirmed,
  connect,
  type Simulator,
  sceneFile,
  startVred,
  tempFolder,
} from "./support/studio.ts";

let vred: Simulator;
let agent: Agent;
let proxy: BridgeProxy;
let folder: string;
beforeAll(async () => {
  folder = tempFolder();
  vred = await startVred({ env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder } });
  proxy = await startProxy(vred.port);
  agent = await connect({ env: { ...vred.env, ...proxy.env } });
});

async function loseAnswer(tool: string, args: object) {
  proxy.intercept(dropReply, EVERY_TRY, /^(apply|save|import)$/);
  const { code, details } = await agent.fail(tool, args);
  const error =
    code === "CONFIRMATION_REQUIRED"
      ? await agent.fail(tool, { ...args, confirm_token: details.confirm_token })
      : { details };
  expect(error.details.outcome).toBe("unknown");
}

test.for([
  ["in its flow", true],
  ["in a new flow", false],
] as const)(
  "a mirroring that is retried %s is verified only while the twin lies opposite",
  async ([, inFlow]) => {
    const move = () =>
      vred.py("node('Door_L').setTranslation(QVector3D(0, node('Door_L').getTranslation().y() - 40, 0))");
    for (const movesAgain of [false, true]) {
      await move();
      const args = { unique_path: "Door_L", target: "Door_R", axis: "y", position: 0 };
      proxy.intercept(dropReply, EVERY_TRY, /^apply$/);
      const { flow_id } = (await agent.raw("mirror_pair", args)).data.guided_flow_state;
      if (movesAgain) await move();
      const before = await vred.state();
      const retried = await agent.call("mirror_pair", inFlow ? { ...args, flow_id } : args);
      expect([retried.verified, await vred.state()]).toEqual([!movesAgain, before]);
    }
  },
);

test("a retried save writes the file again, with what the artist has done since", async () => {
  const path = join(folder, "car.vpb");
  await agent.call("save_scene_as", { path });
  await loseAnswer("save_scene", {});
  await vred.py('node("Hood").setName("Bonnet")');
  expect((await confirmed(agent, "save_scene")).verified).toBe(true);
  expect(await vred.py(`print(sim.objects(${JSON.stringify(path)}))`)).toContain("Bonnet");
});

test.each([
  ["hide_nodes", { unique_paths: ["Roof"] }, 'node("Roof").setVisibilityFlag(True)'],
  ["isolate_parts", { unique_paths: ["Door_L"] }, 'node("Door_L").setVisibilityFlag(False)'],
  [
    "create_material",
    { name: "Gold" },
    'vrMaterialService.deleteMaterials([vrMaterialService.findMaterial("Gold")])',
  ],
  ["activate_variant", { name: "Aero Wheels" }, 'node("Wheels").setChoice(0)'],
])("a retried %s is not verified once the artist has changed its outcome", async (tool, args, byHand) => {
  await vred.py("sim.open()");
  await loseAnswer(tool, args);
  await vred.py(byHand);
  const artists = await vred.state();
  expect(await agent.call(tool, args)).toMatchObject({
    verified: false,
    not_verified: [expect.stringContaining("changed since")],
  });
  expect(await vred.state()).toEqual(artists);
  expect((await agent.call(tool, args)).verified).toBe(true);
});

test("the journal says of a partial import what the reply says, also when the answer was lost", async () => {
  const [good, bad] = [join(folder, "good.obj"), join(folder, "bad.fbx")];
  writeFileSync(good, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  writeFileSync(bad, "not a model");
  const args = { paths: [good, bad] };
  const partial = { verified: false, not_verified: [expect.stringContaining("bad.fbx")] };
  expect(await agent.call("import_files", args)).toMatchObject(partial);
  await loseAnswer("import_files", args);
  expect((await agent.call("list_changes", { tool: "import_files" })).changes).toMatchObject([
    partial,
    partial,
  ]);
  const imported = await vred.state();
  expect((await agent.call("import_files", args)).verified).toBe(false);
  expect(await vred.state()).toEqual(imported);
});

test("a relative move of a namesake is not applied twice, whenever the bridge restarts", async () => {
  const bolt = { name: "Bolt", box: [1, 1, 4] as const };
  const scene = sceneFile({ nodes: [{ name: "A", children: [bolt, bolt] }, { name: "B" }] });
  const heights = '[bolt.getTranslation().z() for group in "AB" for bolt in node(group).getChildren()]';
  const lift = async (by: number) => {
    await vred.py(`sim.open(${JSON.stringify(scene)})`);
    const unique_path = await vred.value('node("A").getChild(0).getUniquePath()');
    const args = { unique_path, value: [0, 0, by], relative: true };
    await loseAnswer("set_node_translation", args);
    return args;
  };

  // The lost answer has been looked up before the restart.
  const settled = await lift(10);
  await agent.call("list_changes");
  await reloadBridge(vred);
  await agent.raw("set_node_translation", settled);
  expect(await vred.value(heights)).toEqual([10, 0]);

  // The namesake has taken the target's path, with the value that the target had.
  const displaced = await lift(20);
  await reloadBridge(vred);
  await vred.py('node("B").children.append(node("A").getChild(0))');
  expect((await agent.fail("set_node_translation", displaced)).message).toContain("may have taken effect");
  expect(await vred.value(heights)).toEqual([0, 20]);
});

test("a choice among namesakes is the child that was planned, though the artist reorders them meanwhile", async () => {
  await vred.py("sim.open()");
  await vred.py(
    'wheels = node("Wheels").getChildren()\nfor each in wheels: each.setName("Wheel")\nnode("Wheels").setChoice(-1)',
  );
  proxy.intercept(
    (forward) => vred.py('node("Wheels").children.move(1, 0)').then(() => forward()),
    1,
    /^apply$/,
  );
  await agent.call("set_switch_choice", { unique_path: "Wheels", choice: 1 });
  const shown = 'node("Wheels").getChild(node("Wheels").getChoice()).getObjectId()';
  expect(await vred.value(shown)).toBe(await vred.value("wheels[1].getObjectId()"));
});

test("a move that a reorder has put at another index is not verified", async () => {
  await vred.py("sim.open()");
  const reorder = () => vred.py('node("Wheels").children.move(1, 0)');
  proxy.intercept((forward) => reorder().then(() => forward()), 1, /^apply$/);
  const reply = await agent.call("move_nodes", { unique_paths: ["Hood"], parent: "Wheels", index: 1 });
  const index = await vred.value('node("Wheels").getChildIndex(node("Hood"))');
  expect([reply.verified, reply.index, index]).toEqual([false, 2, 2]);
});
