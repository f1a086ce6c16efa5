import { join } from "node:path";
import { expect, test } from "vitest";
import { connect, startVred, tempFolder } from "./support/processes.ts";
import { writeLargeScene } from "./support/scenes.ts";

const NODES = 120;
const LEAF = 'vrNodeService.findNode("Part_0")';

test("a very deep node has its unique path wherever it is shown, and long reads outlast the time limit", async () => {
  const scene = writeLargeScene(join(tempFolder(), "deep.gltf"), {
    nodes: NODES,
    shape: "deep",
    materials: 0,
  });
  const vred = await startVred({ scene });
  const agent = await connect({ env: vred.env });
  const unique_path = await vred.value(`${LEAF}.getUniquePath()`);
  const before = await vred.state();
  const calls = await vred.value("sim.api_calls()");
  const { restore_call } = await agent.call("create_checkpoint");
  expect((await vred.value("sim.api_calls()")) - calls).toBeLessThan(21 * NODES);
  const { snapshot_id } = await agent.call("capture_scene_snapshot");

  await vred.py(`${LEAF}.setVisibilityFlag(False)`);
  const report = await agent.call("get_scene_health_report");
  expect(report.hidden_nodes.examples).toEqual([{ unique_path }]);
  expect(report.heaviest_parts.examples).toMatchObject([{ unique_path }]);
  const { differences } = await agent.call("compare_scene_snapshots", { before: snapshot_id });
  expect(differences).toMatchObject([{ unique_path }]);
  expect(await agent.run(restore_call)).toMatchObject({ verified: true });
  expect(await vred.state()).toEqual(before);

  // Each node now takes 12 ms or more, so the read needs several times the limit.
  await vred.py(
    "import time; from vrKernelServices import vrdNode as Node; children = Node.getChildren; " +
      "Node.getChildren = lambda node: time.sleep(0.012) or children(node)",
  );
  const hurried = await connect({ env: { ...vred.env, VRED_TIMEOUT_MS: "500" } });
  const notices: unknown[] = [];
  const { isError } = await hurried.client.callTool(
    { name: "get_scene_health_report", arguments: {} },
    undefined,
    { onprogress: (notice: unknown) => notices.push(notice) },
  );
  expect([Boolean(isError), notices.length > 0]).toEqual([false, true]);
});
