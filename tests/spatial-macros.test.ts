import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import type { AddressInfo } from "node:net";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type NodeSpec, writeLargeScene } from "./support/scenes.ts";
import {
  connect,
  onCleanup,
  publicScene,
  type Simulator,
  startVred,
  studio,
  tempFolder,
} from "./support/studio.ts";

const concept = publicScene("CarConcept.structure.gltf");
const CUBE = [100, 100, 100] as const;
const SKEWED = { translation: [40, -70, 300], rotation: [20, -35, 50], scale: [2, -0.5, 1.5] } as const;

const closeTo = (values: number[]) => values.map((value) => expect.closeTo(value, 1));

/** VRED's own world box, which counts hidden children. */
function boxOf(vred: Simulator, name: string): Promise<number[]> {
  return vred.value(
    `(lambda box: [*box.getMin().toTuple(), *box.getMax().toTuple()])(node("${name}").getWorldBoundingBox())`,
  );
}

async function centerOf(vred: Simulator, name: string) {
  const box = await boxOf(vred, name);
  return [0, 1, 2].map((axis) => (box[axis]! + box[axis + 3]!) / 2);
}

async function expectMirrored(vred: Simulator, a: string, b: string, axis = 1, position = 0) {
  const box = await boxOf(vred, a);
  [box[axis], box[axis + 3]] = [2 * position - box[axis + 3]!, 2 * position - box[axis]!];
  expect(await boxOf(vred, b)).toEqual(closeTo(box));
}

const turn = (vred: Simulator, name: string, angles: readonly number[]) =>
  vred.py(`node("${name}").setRotationAsEuler(QVector3D(${angles}))`);
const flags = (vred: Simulator, ...names: string[]) =>
  vred.value(`[node(n).getVisibilityFlag() for n in ${JSON.stringify(names)}]`);

test("each macro previews without a trace, verifies, and is undone exactly", async () => {
  const { vred, agent } = await studio();
  await turn(vred, "Door_L", [0, 0, -40]);
  await vred.py('node("Roof").setVisibilityFlag(False)');
  const before = await vred.state();
  for (const [macro, args] of Object.entries({
    isolate_parts: { unique_paths: ["Door_L", "Quad"] },
    explode_assembly: { unique_paths: ["Car"] },
    align_parts: { unique_paths: ["Hood"], target: "Body", mode: "above", gap: 5 },
    mirror_pair: { unique_path: "Door_L" },
    create_standard_views: {},
  })) {
    const preview = await agent.call(macro, { ...args, dry_run: true });
    expect(preview.verified, macro).toBeUndefined();
    expect(await vred.state(), macro).toEqual(before);
    const done = await agent.call(macro, args);
    expect(done, macro).toMatchObject({ verified: true, changed: preview.changed, measured: {} });
    expect(await vred.state(), macro).not.toEqual(before);
    await agent.run(done.handoff.undo_call);
    expect(await vred.state(), macro).toEqual(before);
  }
});

test("isolating goes through switches and says which parent mesh stays", async () => {
  const cube = (name: string, more: Partial<NodeSpec> = {}) => ({ name, box: CUBE, ...more });
  const options: NodeSpec = { name: "Options", type: "switch", children: [cube("A"), cube("B"), cube("C")] };
  const shell = cube("Shell", {
    children: [cube("Lid", { children: [cube("Tag", { hidden: true })] }), cube("Other"), options],
  });
  const { vred, agent } = await studio({ scene: { nodes: [shell, { name: "Empty" }] } });
  expect((await agent.fail("isolate_parts", { unique_paths: ["Empty"] })).code).toBe("NOT_FOUND");
  const reply = await agent.call("isolate_parts", { unique_paths: ["Lid", "B", "C", "B"] });
  expect(reply).toMatchObject({
    verified: true,
    measured: { parts_shown: 3 },
    notes: [expect.stringContaining("Shell")],
  });
  expect(await flags(vred, "Lid", "Tag", "Other", "A", "B", "C")).toEqual([
    true,
    false,
    false,
    false,
    true,
    true,
  ]);
  expect(await vred.value('node("Options").getChoice()')).toBe(-2);
});

test("exploding moves pieces along world axes under any parent, through groups and switches", async () => {
  const pieces: NodeSpec[] = [
    { name: "Plain", box: CUBE, translation: [300, 0, 0], rotation: [10, 20, 30], rotatePivot: [50, 0, 9] },
    {
      name: "Matrix",
      type: "matrix",
      matrix: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, -300, 0, 0, 1],
      children: [{ name: "InMatrix", box: CUBE }],
    },
    {
      name: "Switch",
      type: "switch",
      children: [
        { name: "On", box: CUBE, translation: [0, 0, 200] },
        { name: "Off", box: CUBE, translation: [0, 0, 9000] },
      ],
    },
    { name: "Hidden", box: CUBE, hidden: true, translation: [90_000, 0, 0] },
  ];
  const scene = {
    nodes: [
      { name: "Top", ...SKEWED, children: [{ name: "Wrapper", type: "group", children: pieces } as const] },
    ],
  };
  const { vred, agent } = await studio({ scene });
  const names = ["Plain", "Matrix", "On", "Off", "Hidden"];
  const centers = () => Promise.all(names.map((name) => centerOf(vred, name)));
  const before = await centers();
  const reply = await agent.call("explode_assembly", {
    unique_paths: ["Top", "Plain"],
    axis: "x",
    distance: 200,
  });
  expect(reply).toMatchObject({ verified: true, measured: { farthest_move: 200 } });
  const moves = (await centers()).map((center, index) =>
    center.map((value, axis) => value - before[index]![axis]!),
  );
  for (const move of moves) expect(move.slice(1)).toEqual(closeTo([0, 0]));
  const [plain, matrix, on, off, hidden] = moves.map(([x]) => x!) as [number, number, number, number, number];
  expect(Math.max(plain, -matrix)).toBeCloseTo(200, 1);
  expect([Math.sign(plain), Math.sign(matrix), off, hidden]).toEqual(closeTo([1, -1, on, 0]));
  expect((await agent.fail("explode_assembly", { unique_paths: ["Plain"] })).message).toContain(
    "no visible parts",
  );
});

test("true clones move only on request, and transformable ones by themselves", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const [left, right] = (await agent.call("find_nodes", { name: "Seat", match: "exact" })).nodes.map(
    (node: any) => node.unique_path,
  );
  const refusal = await agent.fail("align_parts", { unique_paths: [left], mode: "ground" });
  expect(refusal.code).toBe("CONFLICT");
  expect((await agent.fail("mirror_pair", { unique_path: left, target: right })).code).toBe("CONFLICT");
  expect(
    (await agent.fail("align_parts", { unique_paths: [left], target: right, move_clones: true })).code,
  ).toBe("CONFLICT");
  expect((await agent.fail("explode_assembly", { unique_paths: [left, right] })).code).toBe("CONFLICT");
  expect(await vred.state()).toEqual(before);

  expect((await agent.run(refusal.next_call)).notes[0]).toContain("1 twin");
  expect((await boxOf(vred, right))[2]).toBeCloseTo(0, 1);
  const wheels = await agent.call("explode_assembly", { unique_paths: ["Wheels"], axis: "y", distance: 200 });
  expect(wheels).toMatchObject({ verified: true, changed: 4, measured: { farthest_move: 200 } });

  const door = await agent.call("explode_assembly", { unique_paths: ["Door_L"], axis: "y", distance: 400 });
  const sideways = door.moved.map(({ world_offset }: any) => world_offset[1]);
  expect([sideways.length, Math.min(...sideways), Math.max(...sideways)]).toEqual(closeTo([4, -400, 0]));
});

test("aligning leaves the stated gap on each side, from the visible geometry", async () => {
  const part: NodeSpec = {
    name: "Part",
    children: [
      { name: "Mesh", box: CUBE },
      { name: "Ghost", box: [9000, 9000, 9000], hidden: true },
    ],
  };
  const nodes = [
    {
      name: "Base",
      box: [400, 200, 100],
      translation: [0, 0, 1000],
      children: [{ name: "Arm", ...SKEWED, children: [part] }],
    } as NodeSpec,
  ];
  const { vred, agent } = await studio({ scene: { nodes } });
  // The target holds the part, and counts without it.
  for (const [args, side, expected] of [
    [{ mode: "above" }, 2, 1057],
    [{ mode: "below" }, 5, 943],
    [{ mode: "min", axis: "z" }, 2, 957],
    [{ mode: "in_front" }, 3, -207],
    [{ gap: 30 }, 3, -230],
    [{ mode: "in_front", forward: "+y" }, 1, 107],
    [{ mode: "left" }, 4, -107],
    [{ mode: "max", axis: "X", gap: 0 }, 3, 200],
    [{ mode: "ground", target: undefined }, 2, 7],
  ] as const) {
    const call = { unique_paths: ["Part", "Mesh"], target: "Base", gap: 7, ...args };
    expect(await agent.call("align_parts", call)).toMatchObject({
      verified: true,
      from: "meshes",
      measured: { gap: call.gap },
    });
    expect((await boxOf(vred, "Mesh"))[side], JSON.stringify(args)).toBeCloseTo(expected, 1);
  }
  const seat = { unique_paths: ["Mesh"], target: "Base", mode: "above", gap: 7, also_center: true };
  expect(await agent.call("align_parts", seat)).toMatchObject({
    verified: true,
    measured: { off_center: 0 },
  });
  const [x, y] = await centerOf(vred, "Mesh");
  expect([x, y, (await boxOf(vred, "Mesh"))[2]]).toEqual(closeTo([0, 0, 1057]));
  for (const args of [
    { mode: "ground", also_center: true },
    { target: "Mesh" },
    { target: "Arm" },
    { target: "Base", mode: "ground" },
    { target: "Base", mode: "above", axis: "x" },
  ])
    expect((await agent.fail("align_parts", { unique_paths: ["Part"], ...args })).code).toBe(
      "INVALID_ARGUMENTS",
    );
});

test("a rolled wheel is put on the ground by its tyre, not by the corner of its box", async () => {
  const { vred, agent } = await studio();
  await vred.py('node("Wheel_FL").setRotationAsEuler(QVector3D(0, 45, 0))');
  const { from, verified } = await agent.call("align_parts", {
    unique_paths: ["2:Car/5:Wheels/0:Sport/0:Wheel_FL"],
    mode: "ground",
  });
  expect([from, verified]).toEqual(["meshes", true]);
  const hubHeight = await vred.value('node("Wheel_FL").getWorldTransform().data()[14]');
  expect(Math.abs(hubHeight - 350)).toBeLessThan(5);
});

test("a move that drags its own target along is reported as not verified", async () => {
  const nodes: NodeSpec[] = [
    { name: "A", box: CUBE },
    { name: "Holder", translation: [0, 0, 500], children: [{ name: "B", cloneOf: "A" }] },
  ];
  const { agent } = await studio({ scene: { nodes } });
  const [{ unique_path }] = (await agent.call("find_nodes", { name: "A", match: "exact" })).nodes;
  const reply = await agent.call("align_parts", {
    unique_paths: [unique_path],
    target: "Holder",
    mode: "below",
    move_clones: true,
  });
  expect(reply).toMatchObject({
    verified: false,
    measured: { gap: 400 },
    guided_flow_state: { current_step: "failed" },
  });
});

test("twins at rest stay, and an open door or a steered wheel is matched", async () => {
  const { vred, agent } = await studio();
  const wheels = ["2:Car/5:Wheels/0:Sport/0:Wheel_FL", "2:Car/5:Wheels/0:Sport/1:Wheel_FR"] as const;
  for (const unique_path of ["Door_L", "Door_R", "Headlamp_L", "Taillamp_R", "Seat_L", wheels[0]])
    expect(await agent.call("mirror_pair", { unique_path }), unique_path).toMatchObject({
      changed: 0,
      verified: true,
    });

  for (const angle of [55, 130, 0]) {
    await turn(vred, "Door_L", [0, 0, -angle]);
    const reply = await agent.call("mirror_pair", { unique_path: "Door_L", target: "Door_R" });
    expect(reply).toMatchObject({ plane: { axis: "y", position: 0 }, measured: { mismatch: 0 } });
    const pose =
      '[*node("Door_R").getRotationAsEuler().toTuple(), *node("Door_R").getTranslation().toTuple(), *node("Door_R").getScale().toTuple()]';
    expect(await vred.value(pose)).toEqual(closeTo([0, 0, angle, 0, 0, 0, 1, 1, 1]));
  }

  // The car is turned and moved, and a door stands open: the plane is still its own.
  await vred.py('node("Car").setTranslation(QVector3D(500, 3000, 0))');
  await turn(vred, "Car", [0, 0, 30]);
  await turn(vred, "Door_L", [0, 0, -55]);
  await turn(vred, wheels[0], [0, 0, 205]);
  await agent.call("mirror_pair", { unique_path: wheels[0] });
  expect(await vred.value(`node("${wheels[1]}").getRotationAsEuler().toTuple()`)).toEqual(
    closeTo([0, 0, -25]),
  );
  await turn(vred, "Car", [0, 0, 0]);
  await expectMirrored(vred, wheels[0], wheels[1], 1, 3000);
  expect((await agent.fail("mirror_pair", { unique_path: "Door_L", target: "Window_L" })).code).toBe(
    "INVALID_ARGUMENTS",
  );
  expect((await agent.fail("mirror_pair", { unique_path: "Badge", target: "Body" })).message).toContain(
    "unlike",
  );
});

test("identical twins are mirrored under any parents, pivots and Euler order", async () => {
  const triple = (min: number, max: number) =>
    fc.tuple(fc.integer({ min, max }), fc.integer({ min, max }), fc.integer({ min, max }));
  const factor = fc.constantFrom(1, 2, 0.5, -1, -1.5);
  const pose = {
    translation: triple(-900, 900),
    rotation: triple(-180, 180),
    scale: fc.tuple(factor, factor, factor),
  };
  const own = fc.record({
    ...pose,
    rotatePivot: triple(-90, 90),
    scalePivot: triple(-90, 90),
    rotatePivotTranslation: triple(-9, 9),
    rotationOrientation: triple(-90, 90),
  });
  const samples = fc.sample(fc.tuple(fc.record(pose), own, fc.record(pose), own), { seed: 4, numRuns: 16 });
  const kinds: Partial<NodeSpec>[] = (["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"] as const).map(
    (rotationOrder) => ({ rotationOrder }),
  );
  // Three arms of different lengths: no turn makes this its own mirror image.
  const shape = (name: string, isHanded: boolean): NodeSpec[] => [
    { name: `${name}0`, box: [400, 40, 60], translation: [200, 0, 0] },
    { name: `${name}1`, box: [40, 250, 60], translation: [0, 125, 0] },
    { name: `${name}2`, box: [50, 50, 330], translation: [0, 0, isHanded ? 300 : 0] },
  ];
  const nodes = samples.flatMap(([parentA, a, parentB, b], index): NodeSpec[] => {
    const kind = index % 8;
    const twin = kind < 6 ? { ...b, ...kinds[kind] } : ({ type: kind === 6 ? "matrix" : "group" } as const);
    return [
      {
        name: "Parent",
        ...parentA,
        children: [{ name: `A${index}`, ...a, children: shape(`a${index}_`, index >= 8) }],
      },
      {
        name: "Parent",
        ...parentB,
        children: [{ name: `B${index}`, ...twin, children: shape(`b${index}_`, index >= 8) }],
      },
    ];
  });
  const { vred, agent } = await studio({ scene: { nodes } });
  for (const [index, [, , , b]] of samples.entries()) {
    const reply = await agent.call("mirror_pair", {
      unique_path: `A${index}`,
      target: `B${index}`,
      axis: "x",
      position: 120,
    });
    expect(reply.verified, `${index}`).toBe(true);
    if (index < 8) expect(reply.notes).toBeUndefined();
    for (const mesh of [0, 1, 2])
      await expectMirrored(vred, `a${index}_${mesh}`, `b${index}_${mesh}`, 0, 120);
    if (index % 8 < 6)
      expect(await vred.value(`node("B${index}").getRotatePivot().toTuple()`)).toEqual(b.rotatePivot);
  }
});

test("the centre plane is the model's, wherever its geometry was modelled", async () => {
  const nodes: NodeSpec[] = [
    { name: "Body", box: [4000, 1800, 1000], translation: [0, 700, 0] },
    { name: "Lamp_L", box: [50, 200, 80], translation: [-2000, -900, 30], rotation: [0, 0, 20] },
    { name: "Lamp_R", box: [50, 200, 80], translation: [-1900, 1300, 0] },
  ];
  const { vred, agent } = await studio({ scene: { nodes } });
  expect((await agent.call("mirror_pair", { unique_path: "Lamp_L" })).plane).toEqual({
    axis: "y",
    position: 700,
  });
  await expectMirrored(vred, "Lamp_L", "Lamp_R", 1, 700);
});

test("a turntable circles its part at one distance, and no viewpoint is overwritten", async () => {
  const { vred, agent } = await studio();
  const args = { unique_paths: ["Hood"], turntable: 4, elevation: 0 };
  const reply = await agent.call("create_standard_views", args);
  expect(reply).toMatchObject({
    viewpoints: ["Hood 000", "Hood 090", "Hood 180", "Hood 270"],
    measured: { wholly_in_frame: 4 },
  });
  const center = await centerOf(vred, "Hood");
  const eyes: number[][] = await vred.value(
    `[vrCameraService.getViewpoint(n).getFromAtUp().getFrom().toTuple() for n in ${JSON.stringify(reply.viewpoints)}]`,
  );
  const arms = eyes.map((eye) => eye.map((value, axis) => value - center[axis]!));
  const reach = Math.hypot(...arms[0]!);
  expect(arms).toEqual(
    [
      [-reach, 0, 0],
      [0, -reach, 0],
      [reach, 0, 0],
      [0, reach, 0],
    ].map(closeTo),
  );

  expect((await agent.call("create_standard_views", args)).viewpoints[0]).toBe("Hood 2 000");
  expect((await agent.fail("create_standard_views", { ...args, prefix: "Hood" })).code).toBe("CONFLICT");
  expect((await agent.fail("create_standard_views", { turntable: 5000 })).code).toBe("INVALID_ARGUMENTS");
});

test("a macro's round trips do not grow with the number of parts", async () => {
  const tripsOn = async (nodes: number) => {
    const vred = await startVred({
      scene: writeLargeScene(`${tempFolder()}/flat.gltf`, { nodes, shape: "flat" }),
    });
    let trips = 0;
    const relay = createServer((request, response) => {
      trips++;
      const { url: path, method, headers } = request;
      const options = {
        host: "127.0.0.1",
        port: vred.port,
        path,
        method,
        headers: { ...headers, host: `127.0.0.1:${vred.port}` },
      };
      request.pipe(
        httpRequest(options, (answer) => answer.pipe(response.writeHead(answer.statusCode!, answer.headers))),
      );
    }).listen(0, "127.0.0.1");
    onCleanup(() => relay.close());
    await once(relay, "listening");
    const agent = await connect({
      env: { ...vred.env, VRED_PORT: `${(relay.address() as AddressInfo).port}` },
    });
    const counts: number[] = [];
    for (const [macro, args] of Object.entries({
      explode_assembly: { unique_paths: ["Model"] },
      align_parts: { unique_paths: ["Part_1", "Part_2"], target: "Part_3" },
      mirror_pair: { unique_path: "Part_0", target: "Part_8" },
      create_standard_views: { turntable: 12 },
      isolate_parts: { unique_paths: ["Part_1"] },
    })) {
      trips = 0;
      expect((await agent.call(macro, args)).verified, macro).toBe(true);
      counts.push(trips);
    }
    return counts;
  };
  for (const nodes of [12, 600]) expect(await tripsOn(nodes)).toEqual([3, 3, 3, 3, 3]);
});

test.skipIf(!concept)(
  "a model whose parents are all geometry is isolated, mirrored and exploded",
  async () => {
    const { vred, agent } = await studio({ scene: concept });
    const doors = { unique_path: "BodyDoorLColor1", target: "BodyDoorRColor1" };
    await turn(vred, doors.unique_path, [0, 0, -50]);
    expect(await agent.call("mirror_pair", doors)).toMatchObject({
      verified: true,
      plane: { axis: "x", position: 0 },
    });
    expect(await vred.value('node("BodyDoorRColor1").getRotationAsEuler().toTuple()')).toEqual(
      closeTo([0, 0, 50]),
    );

    const exploded = await agent.call("explode_assembly", { unique_paths: ["BodyHood"], distance: 300 });
    expect(exploded).toMatchObject({
      verified: true,
      changed: 5,
      notes: [expect.stringContaining("BodyHood stays")],
    });
    const isolated = await agent.call("isolate_parts", { unique_paths: ["BodyHeadlights"] });
    expect(isolated).toMatchObject({
      verified: true,
      notes: [expect.stringContaining("BodyUnderside, BodyHood")],
    });
  },
);
