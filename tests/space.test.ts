import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import sharp from "sharp";
import { expect, test } from "vitest";
import type { NodeSpec, SceneSpec, Vec3 } from "./support/scenes.ts";
import { type Agent, publicScene, studio, tempFolder } from "./support/studio.ts";

const cube = (name: string, side: number, translation: Vec3, rest: Partial<NodeSpec> = {}): NodeSpec => ({
  name,
  box: [side, side, side],
  translation,
  ...rest,
});
const nameOf = (path: string) => path.split(":").at(-1)!;
const byName = (rows: any[]) => Object.fromEntries(rows.map((row) => [nameOf(row.unique_path), row]));
const measure = (agent: Agent, ...unique_paths: string[]) => agent.call("measure_nodes", { unique_paths });
const close = (values: readonly number[], digits = 1) => values.map((value) => expect.closeTo(value, digits));

test("gaps and relations agree with closed forms", async () => {
  const nodes = [
    cube("Base", 100, [0, 0, 0]),
    cube("Diagonal", 100, [130, 140, 0]),
    cube("Turned", 100, [200, 0, 0], { rotation: [0, 0, 45] }),
    cube("Stacked", 100, [0, 0, 100]),
    cube("OnEdge", 20, [0, 0, 50 + 10 * Math.SQRT2], { rotation: [45, 0, 0] }),
    cube("Slid", 100, [99, 0, 0]),
    cube("Same", 100, [0, 0, 0]),
    cube("Core", 10, [5, 5, 5]),
    cube("Flush", 10, [45, 0, 0]),
    { name: "Bolts", children: [cube("Buried", 2, [0, 0, 0]), cube("Free", 2, [500, 0, 0])] },
    { name: "Fork", children: [cube("Prong1", 10, [-80, 0, 0]), cube("Prong2", 10, [90, 0, 0])] },
    { name: "Mirrored", scale: [-2, 1, 3], rotation: [0, 0, 90], children: [cube("Child", 10, [100, 0, 0])] },
    {
      name: "Option",
      type: "switch",
      choice: 1,
      children: [
        cube("Off", 10, [60, 0, 0]),
        {
          name: "On",
          children: [cube("Far", 10, [300, 0, 0]), cube("Unseen", 10, [70, 0, 0], { hidden: true })],
        },
      ],
    },
    { name: "Nothing" },
  ] satisfies NodeSpec[];
  const { agent } = await studio({ scene: { nodes } });
  const expected = {
    Diagonal: ["apart", 50],
    Turned: ["apart", 150 - 50 * Math.SQRT2],
    Stacked: ["contact", 0],
    OnEdge: ["contact", 0],
    Slid: ["overlap", 0],
    Same: ["overlap", 0],
    Core: ["contains", 0],
    Flush: ["contains", 0],
    Bolts: ["overlap", 0],
    Fork: ["apart", 25],
    Mirrored: ["apart", 140],
    Option: ["apart", 245],
  } as const;
  for (const [name, [relation, gap]] of Object.entries(expected)) {
    expect(await measure(agent, "Base", name), name).toMatchObject({
      relation,
      gap: expect.closeTo(gap, 1),
      from: "meshes",
    });
  }
  expect((await measure(agent, "Core", "Base")).relation).toBe("inside");
  expect((await measure(agent, "Fork", "Prong1")).relation).toBe("nested");
  expect((await measure(agent, "Child", "Off", "Nothing")).nodes).toMatchObject([
    { size: [10, 20, 30], center: [0, -200, 0] },
    { size: [10, 10, 10], hidden: true },
    { empty: true },
  ]);
  expect(await measure(agent, "Base", "Nothing")).not.toHaveProperty("gap");

  const relate = async (...unique_paths: string[]) =>
    (await agent.call("scene_relation_graph", { unique_paths })).pairs;
  expect(await relate("Base", "Stacked")).toMatchObject([
    { aligned: ["x", "y"], mirror: "z=50", offset: [0, 0, 100] },
  ]);
  expect((await relate("Base", "Flush"))[0].aligned).toEqual(["x_max", "y_center", "z_center"]);
  const around = await relate("Prong1");
  expect(around.find((pair: any) => nameOf(pair.b) === "Fork").gap).toBe(160);
  expect((await agent.fail("scene_relation_graph", { unique_paths: ["Base", "Nothing"] })).message).toContain(
    "Nothing",
  );
});

type Slab = { center: number[]; edges: number[][] };
const dot = (a: number[], b: number[]) => a.reduce((sum, value, axis) => sum + value * b[axis]!, 0);
const plus = (a: number[], b: number[], times = 1) => a.map((value, axis) => value + times * b[axis]!);

/** The distance between two parallelepipeds, by descent on one edge's share at a time. */
function slabDistance(a: Slab, b: Slab) {
  const edges = [...a.edges, ...b.edges];
  const shares = edges.map(() => 0);
  let between = plus(a.center, b.center, -1);
  for (let step = 0; step < 30_000; step++) {
    const index = step % edges.length;
    const [edge, share] = [edges[index]!, shares[index]!];
    shares[index] = Math.max(-1, Math.min(1, share - dot(between, edge) / dot(edge, edge)));
    between = plus(between, edge, shares[index]! - share);
  }
  return Math.hypot(...between);
}

function isWithin(a: Slab, b: Slab) {
  const corners = a.edges.reduce(
    (points, edge) => points.flatMap((p) => [plus(p, edge), plus(p, edge, -1)]),
    [a.center],
  );
  return corners.every((center) => slabDistance({ center, edges: [] }, b) < 1e-3);
}

test("random boxes under turned, stretched and mirrored parents agree with plain maths", async () => {
  const whole = (min: number, max: number) => fc.noBias(fc.integer({ min, max }));
  const triple = (min: number, max: number) => fc.tuple(whole(min, max), whole(min, max), whole(min, max));
  const part = fc.record({
    side: fc.constantFrom(6, 60, 120),
    at: triple(-40, 40),
    turn: triple(0, 359),
    stretch: triple(5, 20),
    mirror: fc.boolean(),
  });
  const samples = fc.sample(part, { seed: 7, numRuns: 160 });
  const turned = (point: number[], angles: number[]) =>
    angles.reduce((p, degrees, axis) => {
      const [u, v, angle] = [(axis + 1) % 3, (axis + 2) % 3, (degrees * Math.PI) / 180];
      return p
        .with(u, p[u]! * Math.cos(angle) - p[v]! * Math.sin(angle))
        .with(v, p[u]! * Math.sin(angle) + p[v]! * Math.cos(angle));
    }, point);
  const parts = samples.map(({ side, at, turn, stretch, mirror }, index) => {
    const scale: Vec3 = [(mirror ? -stretch[0] : stretch[0]) / 10, stretch[1] / 10, stretch[2] / 10];
    const toWorld = (point: number[]) =>
      turned(
        point.map((value, axis) => value * scale[axis]!),
        turn.toReversed(),
      );
    const rotation = turn.toReversed() as unknown as Vec3;
    return {
      node: { name: `P${index}`, scale, rotation, children: [cube("Box", side, at, { rotation: turn })] },
      center: toWorld(at),
      edges: [0, 1, 2].map((axis) => toWorld(turned([0, 0, 0].with(axis, side / 2), turn))),
    };
  });
  const { agent } = await studio({ scene: { nodes: parts.map(({ node }) => node) } });
  const seen = new Set<string>();
  for (let index = 0; index < parts.length; index += 2) {
    const [a, b] = [parts[index]!, parts[index + 1]!];
    const gap = slabDistance(a, b);
    const relation =
      gap > 0.02 ? "apart" : isWithin(a, b) ? "inside" : isWithin(b, a) ? "contains" : "overlap";
    const size = [0, 1, 2].map((axis) => 2 * a.edges.reduce((sum, edge) => sum + Math.abs(edge[axis]!), 0));
    expect(await measure(agent, a.node.name, b.node.name), a.node.name).toMatchObject({
      nodes: [{ size: close(size), center: close(a.center) }, {}],
      gap: expect.closeTo(gap, 1),
      relation,
    });
    seen.add(relation);
  }
  expect(seen.size).toBe(4);
});

const orientation = publicScene("OrientationTest.glb");
test.skipIf(!orientation)("each arrow of the orientation test points at its own target", async () => {
  const { agent } = await studio({ scene: orientation });
  expect((await agent.call("scene_scope_graph")).total).toBe(13);
  const ends = ["X1", "X2", "Y1", "Y2", "Z1", "Z2"];
  for (const end of ends) {
    const { gap, from } = await measure(agent, `Arrow${end}`, `Target${end}`);
    expect([from, gap < 100], `${end}: ${gap}`).toEqual(["meshes", true]);
  }
  // The file's bounds of TargetX1, in VRED's axes.
  expect((await measure(agent, "TargetX1")).nodes[0]).toMatchObject({
    size: close([661.3, 830.61, 973.02]),
    center: close([5000, 2137.95, 2946.07]),
  });
});

test("with no goal and no arguments, the three diagnostics describe the car and change nothing", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided", env: { VRED_ALLOW_MUTATIONS: "false" } });
  const before = await vred.state();
  const scope = byName((await agent.call("scene_scope_graph")).parts);
  expect(Object.keys(scope)).toEqual(await vred.value('[c.getName() for c in node("Car").getChildren()]'));
  expect(scope).toMatchObject({ Wheels: { switched_to: "Sport" }, LicensePlate: { hidden: true } });
  const wheels = await agent.call("scene_scope_graph", { unique_paths: ["Wheels"], limit: 1, cursor: "1" });
  expect(wheels).toMatchObject({ total: 2, parts: [{ hidden: true, children: 4 }] });

  const { pairs } = await agent.call("scene_relation_graph", { limit: 50 });
  const twins = pairs
    .filter((pair: any) => pair.mirror)
    .map((pair: any) => [nameOf(pair.a), nameOf(pair.b), pair.mirror]);
  expect(twins).toEqual([["Door_L", "Door_R", "y=0"]]);

  const seen = await agent.raw("scene_view_diagnostics", { picture: true });
  expect(seen.images).toHaveLength(1);
  expect(byName(seen.data.parts)).toMatchObject({
    Door_L: { status: "in_frame" },
    LicensePlate: { status: "hidden" },
  });
  const front = await agent.call("scene_view_diagnostics", { viewpoint: "front", unique_paths: ["Badge"] });
  expect(front).toMatchObject({ forward: "-x", parts: [{ status: "occluded" }] });
  expect((await agent.fail("scene_view_diagnostics", { viewpoint: "front", picture: true })).code).toBe(
    "MUTATIONS_DISABLED",
  );
  expect((await agent.fail("scene_view_diagnostics", { viewpoint: "Herp" })).details.near).toContain("Hero");
  expect(await vred.state()).toEqual(before);

  const listed = (await agent.client.listTools()).tools.filter(({ name }: any) => name.startsWith("scene_"));
  const text = listed.map(({ name, description, inputSchema }: any) =>
    JSON.stringify({ name, description, inputSchema }),
  );
  expect(listed).toHaveLength(3);
  expect(encode(text.join("")).length).toBeLessThan(520);
});

const EYE = { from: [0, -1000, 0], at: [0, 0, 0], far: 5000 } as const;
const STAGE: SceneSpec = {
  materials: [
    { name: "Red", color: [1, 0, 0] },
    { name: "Clear", type: "Glass" },
  ],
  nodes: [
    {
      name: "Rig",
      rotation: [10, 20, 30],
      scale: [-1, 2, 1],
      children: [cube("Marker", 60, [-170, -20, 120], { material: "Red" })],
    },
    cube("Wall", 100, [0, 0, 0]),
    cube("Behind", 40, [0, 300, 0]),
    { name: "Peeking", box: [40, 0.1, 40], translation: [-50, -49, 0] },
    cube("Pane", 60, [-200, -100, -100], { material: "Clear" }),
    cube("Exhibit", 10, [-210, 0, -105]),
    { name: "Floor", box: [90_000, 90_000, 1], translation: [0, 0, -300] },
    cube("AtBack", 50, [0, -2000, 0]),
    cube("TooFar", 50, [0, 6000, 900]),
    // Its box reaches into the picture, and itself passes the corner by.
    { name: "Rod", box: [6000, 1, 1], translation: [1500, 0, 1500], rotation: [0, 45, 0] },
  ],
  viewpoints: [
    { name: "Tall", ...EYE, fov: 40, fovMode: "Vertical" },
    { name: "Wide", ...EYE, fov: 60, fovMode: "Horizontal" },
    { name: "Flat", ...EYE, orthographicSize: 700 },
    { name: "Rolled", ...EYE, fov: 50, up: [1, 0, 2] },
  ],
};

async function redRect(image: Buffer) {
  const { data, info } = await sharp(image).raw().toBuffer({ resolveWithObject: true });
  const rect = [1, 1, 0, 0];
  for (let pixel = 0; pixel < info.width * info.height; pixel++) {
    const at = pixel * info.channels;
    if (data[at]! < data[at + 1]! + 50 || data[at + 1]! > 70) continue;
    for (const [axis, share] of [
      (pixel % info.width) / info.width,
      Math.floor(pixel / info.width) / info.height,
    ].entries()) {
      rect[axis] = Math.min(rect[axis]!, share);
      rect[axis + 2] = Math.max(rect[axis + 2]!, share);
    }
  }
  return rect;
}

test("what a view holds agrees with its pixels, for each kind of lens", async () => {
  const { vred, agent } = await studio({ scene: STAGE });
  const before = await vred.state();
  for (const { name: viewpoint } of STAGE.viewpoints!) {
    const { data, images } = await agent.raw("scene_view_diagnostics", { viewpoint, picture: true });
    const parts = byName(data.parts);
    for (const [index, edge] of (await redRect(images[0]!)).entries()) {
      expect(Math.abs(parts.Rig.rect[index] - edge), viewpoint).toBeLessThan(0.01);
    }
    expect(parts, viewpoint).toMatchObject({
      Wall: { status: "in_frame" },
      Behind: { status: "occluded", by: [expect.stringContaining("Wall")] },
      Peeking: { status: "in_frame", covered: expect.closeTo(0.5, 1) },
      Exhibit: { status: "in_frame", behind_glass: true },
      Floor: { status: "partly" },
      AtBack: { status: "off_frame" },
      TooFar: { status: "off_frame" },
      Rod: { status: "off_frame" },
    });
    expect(parts.Wall).not.toHaveProperty("covered");
  }
  expect(await vred.state()).toEqual(before);
});

test("the scope graph names a parent that has a mesh of its own", async () => {
  const children = ["Glass", "Trim"].map((name) => ({ name, box: [1, 1, 1] as const }));
  const { agent } = await studio({ scene: { nodes: [{ name: "Truck", box: [40, 20, 10], children }] } });
  const { parts, parents_with_own_mesh } = await agent.call("scene_scope_graph");
  expect(parts).toHaveLength(2);
  expect(parents_with_own_mesh).toMatchObject([{ size: [40, 20, 10] }]);
  expect(
    (await agent.call("scene_scope_graph", { unique_paths: ["Glass"] })).parents_with_own_mesh,
  ).toBeUndefined();
});

test("past the limits, boxes stand in and the replies say so", async () => {
  const children = Array.from({ length: 10_001 }, (_, index) =>
    cube("Grain", 1, [index % 100, 0, Math.floor(index / 100)]),
  );
  const { agent } = await studio({
    scene: { nodes: [{ name: "Heap", children }, cube("Stone", 10, [0, 100, 5])] },
  });
  expect(await measure(agent, "Heap", "Stone")).toMatchObject({
    nodes: [{ size: [100, 1, 101] }, {}],
    gap: 94.5,
    from: "boxes",
    limit: expect.stringContaining("300000 triangles"),
  });
  const view = (name: string) =>
    agent.call("scene_view_diagnostics", { viewpoint: "left", unique_paths: [name] });
  expect(await view("Heap")).toMatchObject({ notes: [expect.stringContaining("Occlusion was not tested")] });
  // Only what may be in a part's way counts toward the limit.
  const stone = await view("Stone");
  expect([stone.from, stone.notes, stone.parts[0].status]).toEqual(["meshes", undefined, "occluded"]);
  const scope = await agent.call("scene_scope_graph", { unique_paths: ["Heap"] });
  expect(scope).toMatchObject({ total: 10_001, next_cursor: "50" });
});

test("past the triangle limit, boxes that meet are not called an overlap", async () => {
  // Two slanted triangles side by side, whose boxes overlap. The heavy one repeats itself past the limit.
  const corners = Buffer.from(new Float32Array([0, 0, 0, 100, 100, 0, 0, 0, 100]).buffer);
  const indices = Buffer.alloc(3 * 300_000, Buffer.from([0, 1, 2]));
  const bytes = Buffer.concat([corners, indices]);
  const scene = join(tempFolder(), "heavy.gltf");
  const gltf = {
    asset: { version: "2.0", extras: { vredAxes: true } },
    scenes: [{ nodes: [0] }],
    nodes: [
      { name: "Frame", mesh: 0, translation: [0, 0, -500], children: [1, 2, 3] },
      { name: "Left", mesh: 0 },
      { name: "Right", mesh: 0, translation: [10, 0, 0] },
      { name: "Heavy", mesh: 1, translation: [10, 0, 0] },
    ],
    meshes: [1, 2].map((accessor) => ({ primitives: [{ attributes: { POSITION: 0 }, indices: accessor }] })),
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count: 3, min: [0, 0, 0], max: [100, 100, 100] },
      ...[3, indices.length].map((count) => ({ bufferView: 1, componentType: 5121, type: "SCALAR", count })),
    ],
    bufferViews: [
      { buffer: 0, byteLength: corners.length },
      { buffer: 0, byteOffset: corners.length, byteLength: indices.length },
    ],
    buffers: [
      { byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` },
    ],
  };
  writeFileSync(scene, JSON.stringify(gltf));
  const { agent } = await studio({ scene });
  expect(await measure(agent, "Left", "Right")).toMatchObject({
    gap: 7.07,
    relation: "apart",
    from: "meshes",
  });
  expect(await measure(agent, "Left", "Heavy")).toMatchObject({
    gap: 0,
    relation: "boxes_meet",
    from: "boxes",
  });
  const view = await agent.call("scene_view_diagnostics", { viewpoint: "rear", unique_paths: ["Left"] });
  expect(view.parts).toMatchObject([{ status: "in_frame", maybe_behind: expect.any(Array) }]);
  expect((await agent.call("scene_scope_graph")).total).toBe(3);
});
