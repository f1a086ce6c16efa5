import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import sharp from "sharp";
import {
  BoxGeometry,
  type BufferGeometry,
  DoubleSide,
  FloatType,
  MeshBasicMaterial,
  Raycaster,
  SphereGeometry,
  Mesh as ThreeMesh,
  Vector3,
} from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { expect, test } from "vitest";
import { draw } from "../../src/simulator/drawing/draw.ts";
import { Mesh, packMesh } from "../../src/simulator/mesh.ts";
import type { Options, Picture } from "../../src/simulator/picture.ts";
import { tempFolder } from "../support/cleanup.ts";

const [WIDTH, HEIGHT] = [96, 64];
const OPTIONS: Options = {
  alpha: false,
  dpi: 0,
  render_pass: "beauty",
  antialias: true,
  raytraced: false,
  samples: 64,
  denoise: false,
  backplate: "",
  environment_rotation: 0,
  exposure: 1,
  focus_distance: 0,
  f_stop: 1,
  annotations: true,
  blank: false,
};
const BALL = [new SphereGeometry(300, 16, 12)];

/** Draws the first shape in red and the others in blue, from 2,000 mm along -Y. */
async function drawn(
  shapes: BufferGeometry[],
  options: Partial<Options> = {},
  more: Partial<Picture> = {},
  name = "a.png",
) {
  const meshes = shapes.map(
    ({ attributes, index }) =>
      new Mesh(packMesh(attributes.position!.array as Float32Array, Uint32Array.from(index!.array))),
  );
  const parts = Float64Array.from(
    shapes.flatMap((_, i) => [i, Math.min(i, 1), 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]),
  );
  const picture: Picture = {
    path: join(tempFolder(), name),
    width: WIDTH,
    height: HEIGHT,
    options: { ...OPTIONS, ...options },
    lens: {
      eye: [0, -2000, 0],
      at: [0, 0, 0],
      up: [0, 0, 1],
      fov: 30,
      fov_mode: "Vertical",
      projection: "ProjectionPerspective",
      height: 1,
      near: 10,
      far: 1e6,
    },
    clipping: { enabled: false, position: [0, 0, 0], normal: [1, 0, 0], flipped: false },
    sky: [0.7, 0.7, 0.7],
    light: 1,
    parts: Buffer.from(parts.buffer).toString("base64"),
    materials: [
      { name: "Red", kind: "Plastic", color: [0.8, 0, 0], roughness: 0.5 },
      { name: "Blue", kind: "Glass", color: [0, 0, 0.8], roughness: 0 },
    ],
    annotations: [],
    ...more,
  };
  await draw(picture, new Map(meshes.entries()));
  return readFileSync(picture.path);
}

async function pixelsOf(file: Buffer) {
  const data = await sharp(file).ensureAlpha().raw().toBuffer();
  return (x: number, y: number) => [...data.subarray(4 * (y * WIDTH + x), 4 * (y * WIDTH + x + 1))];
}

test("the depth pass agrees with three.js's rays, for boxes that cross each other and the near plane", async () => {
  const number = (most: number) => fc.integer({ min: -most, max: most });
  const box = fc.tuple(number(300), number(2000), number(300), number(100), number(100));
  await fc.assert(
    fc.asyncProperty(fc.array(box, { minLength: 1, maxLength: 4 }), async (boxes) => {
      const shapes = boxes.map(([x, y, z, turn, tilt]) =>
        new BoxGeometry(401, 3000, 303).rotateZ(turn).rotateX(tilt).translate(x, y, z),
      );
      const file = await drawn(shapes, { render_pass: "depth", alpha: true }, {}, "a.exr");
      const { data } = new EXRLoader().setDataType(FloatType).parse(new Uint8Array(file).buffer);
      const solids = shapes.map((shape) => new ThreeMesh(shape, new MeshBasicMaterial({ side: DoubleSide })));
      const zoom = HEIGHT / 2 / Math.tan(Math.PI / 12);
      for (let y = 1; y < 50; y += 6) {
        for (let x = 1; x < WIDTH; x += 9) {
          const way = new Vector3(x + 0.375 - WIDTH / 2, zoom, HEIGHT / 2 - y - 0.125).normalize();
          const [hit] = new Raycaster(new Vector3(0, -2000, 0), way, 10 / way.y).intersectObjects(solids);
          const i = 4 * ((HEIGHT - 1 - y) * WIDTH + x);
          expect([data[i], data[i + 3]]).toEqual(hit ? [expect.closeTo(hit.point.y + 2000, 0), 1] : [0, 0]);
        }
      }
    }),
    { seed: 14, numRuns: 15 },
  );
});

test("edges and shading are smooth, glass lets light through, a section cuts, and the mark stays", async () => {
  const at = await pixelsOf(await drawn(BALL, { alpha: true }));
  const coverage = async (options: Partial<Options>) => {
    const alphas = await sharp(await drawn(BALL, { alpha: true, ...options }))
      .extractChannel(3)
      .raw()
      .toBuffer();
    return new Set(alphas).size;
  };
  expect([await coverage({}), await coverage({ antialias: false })]).toEqual([5, 2]);
  const reds = Array.from({ length: 20 }, (_, x) => at(38 + x, 32)[0]!);
  expect(Math.max(...reds.slice(1).map((red, i) => Math.abs(red - reds[i]!)))).toBeLessThan(8);
  expect([at(0, 0)[3], at(3, HEIGHT - 4)[3]]).toEqual([0, 255]);

  const pane = new BoxGeometry(2000, 10, 200).translate(0, -500, 0);
  const through = await pixelsOf(await drawn([...BALL, pane], { alpha: true }));
  expect(through(48, 32)[0]).toBeGreaterThan(through(5, 32)[0]! + 20);
  expect(through(5, 32)[3]).toBeLessThan(230);

  const clipping: Picture["clipping"] = {
    enabled: true,
    position: [0, 0, 0],
    normal: [1, 0, 0],
    flipped: false,
  };
  const cut = await pixelsOf(await drawn(BALL, { alpha: true }, { clipping }));
  expect([cut(42, 32)[3], cut(54, 32)[3]]).toEqual([255, 0]);
});

test("a picture repeats exactly, and each option changes it", async () => {
  const backplate = join(tempFolder(), "plate.png");
  await sharp({ create: { width: 3, height: 3, channels: 3, background: "#0f0" } }).toFile(backplate);
  const passes = [
    "depth",
    "normal",
    "position",
    "material_id",
    "object_id",
    "mask",
    "diffuse",
    "specular",
    "occlusion",
  ] as const;
  const variations: Partial<Options>[] = [
    {},
    { backplate },
    { environment_rotation: 90 },
    { exposure: 2 },
    { focus_distance: 500 },
    { blank: true },
    { raytraced: true },
    { raytraced: true, samples: 4 },
    { raytraced: true, denoise: true },
    ...passes.map((render_pass) => ({ render_pass })),
  ];
  const files = await Promise.all(variations.map((options) => drawn(BALL, options)));
  const annotations: Picture["annotations"] = [{ text: "<b>Gap & flush", position: [0, -300, 0] }];
  files.push(await drawn(BALL, {}, { annotations }));
  expect(new Set(files.map((file) => file.toString("base64"))).size).toBe(files.length);
  expect(await drawn(BALL, { annotations: false }, { annotations })).toEqual(files[0]);
  expect(await drawn(BALL, { raytraced: true, samples: 4 })).toEqual(files[7]);
  expect((await pixelsOf(files[1]!))(0, 0)).toEqual([0, 255, 0, 255]);
});

test("files have the format, alpha, dpi and size that were asked for", async () => {
  for (const [name, format] of [
    ["a.png", "png"],
    ["a.JPG", "jpeg"],
    ["a.tif", "tiff"],
  ]) {
    const file = await drawn(BALL, { alpha: true, dpi: 300 }, { width: 16_384, height: 40 }, name);
    expect(await sharp(file).metadata()).toMatchObject({
      format,
      density: 300,
      width: 16_384,
      height: 40,
      hasAlpha: format !== "jpeg",
    });
  }
  await expect(drawn(BALL, {}, { width: 16_385 })).rejects.toThrow("from 1 to 16384");
  await expect(drawn(BALL, {}, {}, "a.bmp")).rejects.toThrow("cannot write .bmp");
  await expect(drawn(BALL, {}, {}, "missing/a.png")).rejects.toThrow("ENOENT");
});
