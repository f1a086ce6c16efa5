/** Records are used again after the artist has worked among namesakes, saved, and reopened the file. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { reloadBridge, rpc } from "./support/bridge.ts";
import { type Agent, confirmed, type Simulator, sceneFile, studio, tempFolder } from "./support/studio.ts";

let vred: Simulator;
let agent: Agent;
let scene: string;
let folder: string;
let file: string;
let files = 0;

beforeAll(async () => {
  folder = tempFolder();
  scene = sceneFile({
    nodes: [
      {
        name: "Bolts",
        children: [0, 2, 4, 6].map((x) => ({ name: "Bolt", box: [1, 1, 1], translation: [x, 0, 0] })),
      },
      {
        name: "Parts",
        children: [1, 2].map((size) => ({ name: "Part", children: [{ name: "Mesh", box: [size, 1, 1] }] })),
      },
      { name: "Spares", children: [{ name: "Empty" }, { name: "Empty" }] },
      { name: "Hood", box: [3, 3, 1] },
    ],
  });
  ({ vred, agent } = await studio({
    scene,
    env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder },
  }));
});

beforeEach(async () => {
  file = join(folder, `scene${files++}.vpb`);
  await vred.py(`sim.open(${JSON.stringify(scene)})\nvrFileIOService.saveFile(${JSON.stringify(file)})`);
});

const BOLTS = 'node("Bolts").getChildren()';
const xs = () => vred.value(`[bolt.getTranslation().x() for bolt in ${BOLTS}]`);
const boltPath = (index: number) => vred.value(`${BOLTS}[${index}].getUniquePath()`);
const DELETE_FIRST = `vrScenegraphService.deleteNodes(${BOLTS}[:1])`;
const reverse = (name: string) =>
  `for child in node("${name}").getChildren()[::-1]:\n  node("Hood").children.append(child)\n  node("${name}").children.append(child)`;
const reopen = (work = "") =>
  vred.py(`${work}\nvrFileIOService.saveFile(${JSON.stringify(file)})\nsim.open(${JSON.stringify(file)})`);
const moveBolt = async (index: number, x: number) =>
  agent.call("set_node_translation", { unique_path: await boltPath(index), value: [x, 0, 0] });

/** Takes from a checkpoint what version 1 did not store. */
function asVersion1(id: string) {
  const path = join(vred.home, "checkpoints/states", `${id}.json`);
  const { marks, items, ...state } = JSON.parse(readFileSync(path, "utf8"));
  const older = items.map(({ parent, shape, contents, chosen, ...item }: any) => item);
  writeFileSync(path, JSON.stringify({ ...state, version: 1, items: older }));
}

test.each([
  [2, undefined],
  [2, "Bolts"],
  [1, undefined],
  [1, "Bolts"],
])(
  "a checkpoint of version %i (subtree %s) moves no bolt for one that was deleted",
  async (version, subtree) => {
    const { checkpoint_id } = await agent.call("create_checkpoint", { subtree });
    if (version === 1) asVersion1(checkpoint_id);
    await reopen(`${DELETE_FIRST}\n${BOLTS}[1].setVisibilityFlag(False)`);
    const reply = await confirmed(agent, "restore_checkpoint", { checkpoint_id });
    expect(await xs()).toEqual([2, 4, 6]);
    expect(reply).toMatchObject({
      changed: 1,
      verified: false,
      not_verified: [expect.stringMatching(/Gone.*Bolt/)],
    });
    expect(await vred.value(`${BOLTS}[1].getVisibilityFlag()`)).toBe(true);
  },
);

test("reordered namesakes are told apart by place and by shape, and are no difference", async () => {
  const { checkpoint_id } = await agent.call("create_checkpoint");
  const { snapshot_id: before } = await agent.call("capture_scene_snapshot");
  await reopen(`${reverse("Bolts")}\n${reverse("Parts")}`);
  expect(await agent.call("compare_scene_snapshots", { before })).toMatchObject({ identical: true });
  await vred.py('node("Parts").getChild(0).setTranslation(QVector3D(9, 0, 0))');
  expect(await confirmed(agent, "restore_checkpoint", { checkpoint_id })).toMatchObject({
    changed: 1,
    verified: true,
  });
  expect(await xs()).toEqual([6, 4, 2, 0]);
  expect(await vred.value('node("Parts").getChild(0).getTranslation().x()')).toBe(0);
});

test("a copy is not taken for the deleted bolt, and what is certain is restored", async () => {
  const { checkpoint_id } = await agent.call("create_checkpoint");
  const { snapshot_id: before } = await agent.call("capture_scene_snapshot");
  await reopen(`${DELETE_FIRST}
copy = vrScenegraphService.duplicateNodes(${BOLTS}[2:])[0]
copy.setName("Bolt"); copy.setTranslation(QVector3D(8, 0, 0))
node("Hood").setVisibilityFlag(False)`);
  expect((await agent.call("compare_scene_snapshots", { before })).counts).toEqual({
    uncertain: 1,
    visibility: 1,
  });
  const refusal = await agent.fail("restore_transform", {
    unique_paths: [await boltPath(3)],
    checkpoint_id,
    force: true,
  });
  expect(refusal).toMatchObject({ code: "CONFLICT", message: expect.stringContaining("not certain") });
  const reply = await confirmed(agent, "restore_checkpoint", { checkpoint_id });
  expect(reply).toMatchObject({
    changed: 1,
    verified: false,
    not_verified: [expect.stringContaining("not certain")],
  });
  expect(await xs()).toEqual([2, 4, 6, 8]);
});

test("undo and restore_transform follow their bolt to another position", async () => {
  const { change_id } = await moveBolt(1, 3);
  await moveBolt(2, 5);
  await reopen(DELETE_FIRST);
  await confirmed(agent, "restore_transform", { unique_paths: [await boltPath(1)] });
  expect(await xs()).toEqual([3, 4, 6]);
  expect(await confirmed(agent, "undo_change", { change_id })).toMatchObject({ verified: true });
  expect(await xs()).toEqual([2, 4, 6]);
});

test("undo leaves alone the namesake that has taken a deleted node's path, even by force", async () => {
  const unique_paths = [await vred.value('node("Spares").getChild(0).getUniquePath()')];
  const { change_id } = await agent.call("hide_nodes", { unique_paths });
  await reopen('vrScenegraphService.deleteNodes([node("Empty")])\nnode("Empty").setVisibilityFlag(False)');
  for (const force of [false, true]) {
    expect((await agent.fail("undo_change", { change_id, force })).message).toContain("not certain");
  }
  expect(await vred.value('node("Empty").getVisibilityFlag()')).toBe(false);
});

const SWAP_HOOD = `hood = node("Hood")
[copy] = vrScenegraphService.duplicateNodes([hood])
hood.setName("Old Hood"); copy.setName("Hood")`;
const hoodX = () => vred.value('node("Hood").getTranslation().x()');
/** As if the file had been saved by a VRED without the bridge. */
const reopenUnfollowed = (work: string) =>
  vred.py(`import os\n${work}\nvrFileIOService.saveFile(${JSON.stringify(file)})
os.utime(${JSON.stringify(file)}, (1, 1))\nsim.open(${JSON.stringify(file)})`);

test.each<[string, () => Promise<unknown>]>([
  ["before the save", () => reopen(`${SWAP_HOOD}\nhood.setTranslation(QVector3D(1, 1, 1))`)],
  [
    "between two reloads",
    () => reopen().then(() => reopen(`${SWAP_HOOD}\nhood.setTranslation(QVector3D())`)),
  ],
  ["after the reload", () => reopen().then(() => vred.py(SWAP_HOOD))],
  [
    "before another file failed to load",
    () =>
      reopen().then(() =>
        vred.py(`${SWAP_HOOD}
parent = hood.getParent()
parent.children.move(parent.getChildIndex(copy), parent.getChildIndex(hood))
vrFileIOService.projectLoadFinished.emit("broken.vpb", False)`),
      ),
  ],
  ["where the bridge did not see the save", () => reopenUnfollowed(SWAP_HOOD)],
])("a copy that took the edited part's place %s is left alone", async (_, swap) => {
  const { checkpoint_id } = await agent.call("create_checkpoint");
  const { change_id } = await agent.call("set_node_translation", { unique_path: "Hood", value: [5, 0, 0] });
  await swap();
  const uncertain = expect.stringMatching(/not certain.*Hood/);
  expect((await agent.fail("undo_change", { change_id, force: true })).message).toEqual(uncertain);
  for (const args of [{}, { change_id }, { checkpoint_id }]) {
    const refusal = await agent.fail("restore_transform", { unique_paths: ["Hood"], ...args, force: true });
    expect(refusal.message).toEqual(uncertain);
  }
  expect(await confirmed(agent, "restore_checkpoint", { checkpoint_id })).toMatchObject({
    verified: false,
    not_verified: [uncertain],
  });
  expect(await hoodX()).toBe(5);
});

test.each([reopen, reopenUnfollowed])(
  "a subtree's checkpoint leaves such a copy alone (%#)",
  async (load) => {
    const { checkpoint_id } = await agent.call("create_checkpoint", { subtree: "Parts" });
    await load(`mesh = node("Parts").getChild(1).getChild(0); mesh.setVisibilityFlag(False)
[copy] = vrScenegraphService.duplicateNodes([mesh])
copy.setName("Mesh"); node("Hood").children.append(mesh)`);
    expect(await confirmed(agent, "restore_checkpoint", { checkpoint_id })).toMatchObject({
      changed: 0,
      verified: false,
      not_verified: [expect.stringMatching(/not certain.*Mesh/)],
    });
  },
);

test("a part is still undone and restored among identical ones elsewhere that hold the same value", async () => {
  await vred.py(`for name in ("Left", "Right"):
  [copy] = vrScenegraphService.duplicateNodes([node("Hood")])
  copy.setName(name); copy.setTranslation(QVector3D(5, 0, 0))`);
  const { checkpoint_id } = await agent.call("create_checkpoint", { subtree: "Hood" });
  const { change_id } = await agent.call("set_node_translation", { unique_path: "Hood", value: [5, 0, 0] });
  await reloadBridge(vred);
  await reopen();
  await reopen(reverse("Spares"));
  expect(await confirmed(agent, "undo_change", { change_id })).toMatchObject({ verified: true });
  expect(await hoodX()).toBe(0);
  await vred.py('node("Hood").setTranslation(QVector3D(5, 0, 0))');
  expect(await confirmed(agent, "restore_checkpoint", { checkpoint_id })).toMatchObject({ verified: true });
  expect(await hoodX()).toBe(0);
});

test("an undo that finds a look-alike with the earlier values is not verified, and not marked as done", async () => {
  const { change_id } = await agent.call("hide_nodes", { unique_paths: ["Hood"] });
  await reopenUnfollowed(`${SWAP_HOOD}; copy.setVisibilityFlag(True)`);
  expect(await confirmed(agent, "undo_change", { change_id })).toMatchObject({
    verified: false,
    not_verified: [expect.stringContaining("another part of the same name")],
  });
  expect((await agent.call("list_changes", { change_id })).undone).toBeFalsy();
  expect(await vred.value('node("Old Hood").getVisibilityFlag()')).toBe(false);
});

test("a deleted node that VRED keeps valid is gone, also when it is asked for after the root", async () => {
  const { result } = await rpc(vred, "read", { all: { from: "nodes", expand: "tree" } });
  const [root, child] = result.all.rows;
  const targets = [child, root, result.all.rows.find(({ name }: any) => name === "Hood")];
  await vred.py(`quirk = "deleted-objects-stay-valid"; was_on = sim.quirks()[quirk]
sim.set_quirks(quirk); vrScenegraphService.deleteNodes([node("Hood")]); sim.set_quirks(quirk, was_on)`);
  const { error } = await rpc(vred, "read", { some: { from: "nodes", targets } });
  expect(error?.message).toMatch(/Hood.* is no longer in the scene/);
});

test("a switch is not turned to a copy that stands where its choice stood", async () => {
  await vred.py(`switch = vrScenegraphService.createNode(vrScenegraphTypes.NodeType.SwitchNode, node("Hood"), "Switch")
for bolt in ${BOLTS}[:2]: switch.children.append(bolt)
switch.setChoice(1)`);
  await reopen();
  const { checkpoint_id } = await agent.call("create_checkpoint");
  await reopen(`[copy] = vrScenegraphService.duplicateNodes([node("Switch").getChild(1)])
copy.setName("Bolt"); node("Switch").getChild(1).setTranslation(QVector3D(9, 0, 0))`);
  expect(await confirmed(agent, "restore_checkpoint", { checkpoint_id })).toMatchObject({ verified: false });
  expect(await vred.value('node("Switch").getChoice()')).toBe(1);
});

test("a node under another parent keeps its place, and the restore says so", async () => {
  const { checkpoint_id } = await agent.call("create_checkpoint");
  await vred.py(
    `bolt = ${BOLTS}[1]\nnode("Hood").children.append(bolt)\nbolt.setTranslation(QVector3D(7, 0, 0))`,
  );
  const reply = await agent.call("restore_checkpoint", { checkpoint_id });
  expect(reply).toMatchObject({
    changed: 0,
    verified: false,
    not_verified: [expect.stringContaining("another parent")],
  });
});

test("records follow a scene through each Save As, and into no other file", async () => {
  await vred.py("sim.open()");
  const before = await vred.state();
  const { checkpoint_id } = await agent.call("create_checkpoint");
  const { change_id } = await agent.call("hide_nodes", { unique_paths: ["Hood"] });
  await agent.call("save_scene_as", { path: "second.vpb" });
  const third = JSON.stringify(join(folder, "third.vpb"));
  await vred.py(
    `sim.open(${JSON.stringify(join(folder, "second.vpb"))})\nvrFileIOService.saveFile(${third})`,
  );
  await reloadBridge(vred);
  await vred.py(`sim.open(${third})\nnode("Roof").setVisibilityFlag(False)`);
  await confirmed(agent, "undo_change", { change_id });
  expect(await confirmed(agent, "restore_checkpoint", { checkpoint_id })).toMatchObject({
    changed: 1,
    verified: true,
  });
  expect(await vred.state()).toEqual(before);

  await vred.py(`sim.open()\nvrFileIOService.saveFile(${third})\nsim.open(${third})`);
  expect((await agent.fail("restore_checkpoint", { checkpoint_id, force: true })).code).toBe("CONFLICT");
});
