/** Each folder of tests/fixtures/vN is a home folder as that format version wrote it. It is never written again. */
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { confirmed, connect, startVred, tempFolder } from "./support/studio.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");
const PARTS = '[node("Hood").getTranslation().z(), node("Door").getVisibilityFlag()]';

/** A simulator and a server on a copy of the home folder, with the scene as its records left it. */
async function openHome(version: string, spell: (file: string) => string = String) {
  const [home, scene] = [tempFolder(), join(FIXTURES, "v1/scene.gltf")];
  const copy = (replace: (text: string) => string) => {
    for (const name of readdirSync(join(FIXTURES, version, "home"), { recursive: true }) as string[]) {
      const file = join(FIXTURES, version, "home", name);
      if (!statSync(file).isFile()) continue;
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), replace(readFileSync(file, "utf8")));
    }
  };
  copy(String);
  const vred = await startVred({
    scene,
    env: { VRED_MCP_HOME: home, VRED_BRIDGE_TOKEN: "", VRED_ALLOW_MUTATIONS: "" },
  });
  const file = await vred.value("vrFileIOService.getFileName()");
  copy((text) =>
    text
      .replaceAll('"D:/Cars/scene.gltf"', JSON.stringify(spell(file)))
      .replace(/(port": ?)8765/gi, `$1${vred.port}`),
  );
  await vred.py('node("Hood").setTranslation(QVector3D(0, 0, 100))\nnode("Door").setVisibilityFlag(False)');
  const agent = await connect({ env: { VRED_MCP_HOME: home } });
  return { home, vred, agent };
}

test("a home folder of version 1 opens whole, and all that it holds can be used", async () => {
  const { home, vred, agent } = await openHome("v1");
  const { changes, damaged } = await agent.call("list_changes");
  expect(damaged).toBeUndefined();
  expect(changes).toMatchObject([
    { summary: "Hide Door", status: "applied" },
    { tool: "hide_nodes", status: "refused" },
    { tool: "undo_change", status: "applied" },
    { summary: "Hide Roof", undone: true },
    { goal: "lift the hood", undone: false, changes: [{ after: { translation: [0, 0, 100] } }] },
  ]);
  const { flow_id } = changes[0];
  expect(await agent.call("finish_flow", { flow_id })).toMatchObject({
    verified: true,
    checks: [{ id: "roof" }],
  });
  const [snapshot] = readdirSync(join(home, "snapshots"));
  const { counts } = await agent.call("compare_scene_snapshots", { before: snapshot!.replace(".json", "") });
  expect(counts).toEqual({ moved: 1, visibility: 1 });

  await confirmed(agent, "undo_change", { flow_id });
  expect(await vred.value(PARTS)).toEqual([0, true]);
  await agent.call("lift_hood");
  expect(await vred.value(PARTS)).toEqual([100, true]);
  await confirmed(agent, "restore_checkpoint", { checkpoint_id: "Start" });
  expect(await vred.value(PARTS)).toEqual([0, true]);
});

test("a home folder of version 2 opens whole, even with its scene's path spelled another way", async () => {
  const { home, vred, agent } = await openHome("v2", (file) => file.replaceAll("/", "\\"));
  const { changes, damaged } = await agent.call("list_changes");
  expect(damaged).toBeUndefined();
  expect(changes).toHaveLength(4);
  const [snapshot] = readdirSync(join(home, "snapshots"));
  const { counts } = await agent.call("compare_scene_snapshots", { before: snapshot!.replace(".json", "") });
  expect(counts).toEqual({ moved: 1, visibility: 1 });

  await confirmed(agent, "undo_change", { flow_id: changes[0].flow_id });
  expect(await vred.value(PARTS)).toEqual([0, true]);
  for (const checkpoint_id of ["Start", "Hood alone"]) {
    await vred.py('node("Hood").setTranslation(QVector3D(0, 0, 7))');
    expect(await confirmed(agent, "restore_checkpoint", { checkpoint_id })).toMatchObject({ verified: true });
    expect(await vred.value(PARTS)).toEqual([0, true]);
  }
});

test("the plans, creations and moves of version 2 open whole", async () => {
  const { home, vred, agent } = await openHome("v2-plans");
  const { changes, damaged } = await agent.call("list_changes");
  expect([changes.length, damaged]).toEqual([5, undefined]);
  const [snapshot] = readdirSync(join(home, "snapshots"));
  const { counts } = await agent.call("compare_scene_snapshots", { before: snapshot!.replace(".json", "") });
  expect(counts).toEqual({ moved: 1, visibility: 1 });
  const { flow_id } = changes.at(-1);
  expect((await agent.call("get_status", { flow_id })).guided_flow_state.current_step).toBe("completed");
  await confirmed(agent, "undo_change", { flow_id });
  expect(await vred.value(PARTS)).toEqual([0, true]);
  await vred.py('node("Hood").setTranslation(QVector3D(0, 0, 7))');
  await confirmed(agent, "restore_checkpoint", { checkpoint_id: "Start" });
  expect(await vred.value(PARTS)).toEqual([0, true]);
});
