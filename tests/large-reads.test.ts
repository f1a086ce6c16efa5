import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect, startVred, tempFolder } from "./support/processes.ts";
import { type NodeSpec, writeLargeScene, writeScene } from "./support/scenes.ts";

const NODES = 120;
const LEAF = 'vrNodeService.findNode("Part_0")';

test("a very deep node has its unique path wherever it is shown, and long reads outlast the time limit", async () => {
  const scene = writeLargeScene(join(tempFolder(), "deep.gltf"), {
    nodes: NODES,
    shape: "deep",
    materials: 0,
  });
  const vred = await startVred({ scene, version: "2027.2", quirks: "" });
  const agent = await connect({ env: vred.env });
  const unique_path = await vred.value(`${LEAF}.getUniquePath()`);
  const before = await vred.state();
  expect(await vred.value("[sim.api_calls() > 0, sim.api_calls()]")).toEqual([true, 0]);
  const { restore_call } = await agent.call("create_checkpoint");
  expect(await vred.value("sim.api_calls()")).toBeLessThan(14 * NODES);
  const scope = await agent.call("scene_scope_graph", { unique_paths: ["Model"] });
  expect(scope.parts).toMatchObject([{ unique_path }]);
  expect(await vred.value("sim.api_calls()")).toBeLessThan(20 * NODES);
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
    "import time; from vrKernelServices import vrdNode as Node; flag = Node.getVisibilityFlag; " +
      "Node.getVisibilityFlag = lambda node: time.sleep(0.012) or flag(node)",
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

test("the short cuts of whole reads give the sizes and transforms that the long way gives", async () => {
  let seed = 20;
  const random = (most: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * most);
  };
  const vector = () => [random(900) / 7, -random(900) / 7, random(900) / 7] as const;
  const ODDITIES: Partial<NodeSpec>[] = [
    { scale: [-1, 0.3, 2] },
    { scale: [1, 0, 1], shear: [0.5, 0, 0] },
    { shear: [0, 0, 0.25] },
    { rotation: [0, 0, 360] },
    { rotation: [10, 20, 30] },
    { rotation: [0, 0, 90], rotationOrientation: [0, 0, -90] },
    { rotationOrder: "ZYX" },
    { rotatePivot: [1, 2, 3] },
    { scalePivot: [1, 2, 3], scale: [2, 2, 2] },
    { rotatePivotTranslation: [4, 0, 0] },
    { scalePivotTranslation: [0, 4, 0] },
    { hidden: true },
    { rotationOrientation: [0, 0, 180] },
  ];
  let made = 0;
  const branch = (levels: number): NodeSpec => ({
    ...ODDITIES[made % (2 * ODDITIES.length)],
    name: `Node_${made++}`,
    box: levels === 0 || random(4) > 0 ? [10 + random(300), 10 + random(300), 10] : undefined,
    translation: vector(),
    children: Array.from({ length: levels && 1 + random(5) }, () => branch(random(levels))),
  });
  const nodes = [{ name: "Model", children: Array.from({ length: 12 }, () => branch(4)) }];
  const vred = await startVred({ scene: writeScene(join(tempFolder(), "odd.gltf"), { nodes }) });
  const agent = await connect({ env: vred.env });

  const { parts, ...whole } = await agent.call("scene_scope_graph");
  const shown = parts.filter(({ hidden }: any) => !hidden);
  const unique_paths = shown.map(({ unique_path }: any) => unique_path);
  const measured = await agent.call("measure_nodes", { unique_paths });
  const sizeOf = ({ size, center }: any) => [...size, ...center];
  const near = (row: any) => sizeOf(row).map((value) => expect.closeTo(value, 1));
  expect(shown.length).toBeGreaterThan(8);
  expect(shown.map(sizeOf)).toEqual(measured.nodes.map(near));
  const all = await agent.call("measure_nodes", { unique_paths: ["Model"] });
  expect(sizeOf(whole)).toEqual(near(all.nodes[0]));

  const before = await vred.state();
  const { restore_call } = await agent.call("create_checkpoint");
  await vred.py(`
from PySide6.QtGui import QVector3D
for each in [node(f"Node_{n}") for n in range(${made})]:
    for part in ("Translation", "Scale", "Shear", "RotationAsEuler", "RotatePivot", "ScalePivotTranslation"):
        getattr(each, f"set{part}")(QVector3D(3, 4, 5))`);
  expect(await vred.state()).not.toEqual(before);
  expect(await agent.run(restore_call)).toMatchObject({ verified: true });
  expect(await vred.state()).toEqual(before);

  const expectOwnPaths = async (occasion: string) => {
    const { snapshot_id } = await agent.call("capture_scene_snapshot");
    const { items } = JSON.parse(readFileSync(join(vred.home, "snapshots", `${snapshot_id}.json`), "utf8"));
    const stored = items.flatMap(({ kind, id, parent = 0, path }: any) =>
      kind === "node" ? [[id, parent, path]] : [],
    );
    expect(stored, occasion).toEqual(
      await vred.value(
        "[[n.getObjectId(), n.getParent().getObjectId(), n.getUniquePath()] for n in node('Root').getChildrenRecursive()]",
      ),
    );
  };
  await vred.py(`
from vrKernelServices import vrdNode
sim.set_quirks("other-tree-info,other-path-format", False)
model, trigger, get_name = node("Model"), node("Node_${made - 1}").getObjectId(), vrdNode.getName
def name_and_edit(each):
    if each.getObjectId() == trigger:
        vrdNode.getName = get_name
        model.children.move(0, 5)
    return get_name(each)
vrdNode.getName = name_and_edit`);
  await expectOwnPaths("the artist reorders nodes during the read");

  // Ids, parents and paths are VRED's own, whatever its list of nodes leaves out and however it writes a path.
  await vred.py(`
node("Node_${made - 1}").setName("Left/Right")
whole = vrScenegraphService.getTreeInfo()
def without_last_node():
    numbers = whole[:-4]
    numbers[numbers[::4].index(whole[-3]) * 4 + 3] -= 1
    return numbers
def path(node, level):
    parent = node.getParent()
    return "" if parent.isNull() else f"{path(parent, level)}/{level(node, parent)}".lstrip("/")
def escaped(node, parent):
    return f"{parent.getChildIndex(node)}:{node.getName().replace('/', '%2F')}"`);
  for (const oddity of [
    "pass",
    "vrScenegraphService.getTreeInfo = without_last_node",
    "vrScenegraphService.getTreeInfo = lambda: whole[::-1]",
    "vrdNode.getUniquePath = lambda node: path(node, escaped)",
    "vrdNode.getUniquePath = lambda node: path(node, lambda node, _: f'0:{node.getName()}')",
  ]) {
    await vred.py(oddity);
    await expectOwnPaths(oddity);
  }
});

test("parts that are nested very deeply are painted, hidden and put back at a cost that grows with their number", async () => {
  const levels = 600;
  const scene = writeLargeScene(join(tempFolder(), "nested.gltf"), {
    nodes: levels,
    shape: "nested",
    materials: 0,
  });
  const vred = await startVred({ scene });
  const agent = await connect({ env: vred.env, elicit: () => true });
  await vred.py(`
Type = __import__("vrKernelServices").vrMaterialTypes.MaterialType
paints = [vrMaterialService.createMaterial(name, Type.Plastic) for name in ("Red", "Blue", "Green")]
def stripe(step):
    for number in range(${levels - 2}, -1, -1):
        part, paint = node(f"Part_{number}"), paints[number // step % 2]
        if part.getMaterial().getName() != paint.getName():
            part.applyMaterial(paint)
stripe(100)`);
  const before = await vred.state();
  const worn = () => vred.value('[node(f"Part_{n}").getMaterial().getName() for n in (598, 498, 398, 0)]');
  expect(await worn()).toEqual(["Blue", "Red", "Blue", "Red"]);

  await vred.value("sim.api_calls()");
  const painted = await agent.call("assign_materials", { replace: "Blue", material: "Green" });
  expect(await vred.value("sim.api_calls()")).toBeLessThan(150 * levels);
  expect([painted.verified, await worn()]).toEqual([true, ["Green", "Red", "Green", "Red"]]);
  await agent.call("undo_change", { change_id: painted.change_id });
  expect(await vred.state()).toEqual(before);

  // Past the first few, such nodes go by name and id.
  const id = await vred.value(`${LEAF}.getObjectId()`);
  const { change_id } = await agent.call("hide_nodes", { where: { name: "Part_*" } });
  expect(readFileSync(join(vred.home, "journal", `${change_id}.json`), "utf8")).toContain(`"Part_0#${id}"`);
  const info = await agent.call("get_node_info", { unique_path: `Part_0#${id}` });
  expect(info).toMatchObject({ name: "Part_0", visible: false });
  expect((await agent.fail("get_node_info", { unique_path: `Part_1#${id}` })).code).toBe("NODE_NOT_FOUND");
  await agent.call("undo_change", { change_id });
  expect(await vred.state()).toEqual(before);

  await vred.py("stripe(1)");
  const refusal = await agent.fail("apply_material_to_nodes", { unique_paths: ["Model"], material: "Green" });
  expect(refusal).toMatchObject({
    code: "LIMIT_EXCEEDED",
    message: expect.stringContaining("Nothing was changed"),
  });
});
