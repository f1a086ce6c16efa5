import fc from "fast-check";
import { Euler, Matrix4, Vector3 } from "three";
import { expect, test } from "vitest";
import { surfaceDistance } from "../../src/lib/geometry/distance.ts";
import { findSeams } from "../../src/lib/geometry/seams.ts";
import { Solid } from "../../src/lib/geometry/solid.ts";
import { block, cap, encoded, flanged, joined, type Mesh, sheet } from "../support/panels.ts";

function measure(a: Mesh, b: Mesh, world = new Matrix4()) {
  const solid = (mesh: Mesh) => new Solid([{ mesh: encoded(mesh), world: world.toArray() }]);
  const stretches = findSeams([solid(a), solid(b)], 20, new Vector3(0, 0, -500).applyMatrix4(world));
  const range = (key: "gap" | "flush") => {
    const values = stretches.flat().map((station) => station[key]);
    return [Math.min(...values), Math.max(...values)];
  };
  return {
    stretches: stretches.length,
    length: 5 * stretches.flat().length,
    gap: range("gap"),
    flush: range("flush"),
  };
}

const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 1));
const plate = (from: number, to: number, z: number) => sheet((u, v) => [from + u * (to - from), 600 * v, z]);

test("sheets, solid plates and flanged panels give their gap and flush, however they are turned", () => {
  const forms = {
    sheets: (gap: number, flush: number) => [plate(-300, 0, 0), plate(gap, 300, flush)],
    plates: (gap: number, flush: number) => [
      block([-300, 0, -40], [0, 600, 0]),
      block([gap, 0, -25], [300, 600, flush]),
    ],
    flanges: (gap: number, flush: number) => [flanged(0, 0, -1, 2), flanged(gap, flush, 1, 4)],
  };
  const tenths = (min: number, max: number) =>
    fc.integer({ min: 10 * min, max: 10 * max }).map((each) => each / 10);
  const angles = fc.tuple(tenths(0, 6), tenths(0, 6), tenths(0, 6));
  const form = fc.constantFrom(...(Object.keys(forms) as (keyof typeof forms)[]));
  fc.assert(
    fc.property(form, tenths(0, 12), tenths(-4, 4), angles, (name, gap, flush, turn) => {
      const [a, b] = forms[name](gap, flush);
      const world = new Matrix4().makeRotationFromEuler(new Euler(...turn)).setPosition(900, -300, 400);
      const found = measure(a!, b!, world);
      expect(found).toMatchObject({ stretches: 1, gap: near(gap, gap), flush: near(flush, flush) });
      expect(Math.abs(found.length - 600)).toBeLessThanOrEqual(10);
    }),
    { seed: 7, numRuns: 15 },
  );
});

test("a seam that widens and sinks gives both of its ends", () => {
  const door = sheet((u, v) => [3 + 2 * v + 300 * u, 600 * v, 1 - 2 * v]);
  expect(measure(plate(-300, 0, 0), door)).toMatchObject({ gap: near(3, 5), flush: near(-1, 1) });
});

test("a panel's rounded corner is no part of its seam", () => {
  const corner = (y: number) => 25 - Math.sqrt(25 ** 2 - Math.max(0, y - 575) ** 2);
  const door = sheet((u, v) => [4 + corner(600 * v) + 300 * u, 600 * v, 0], 1, 600);
  const { gap, length } = measure(plate(-300, 0, 0), door);
  expect([gap[0], gap[1]! < 4.5, length > 570]).toEqual([expect.closeTo(4), true, true]);
});

test("a round lid in a curved panel is followed once around", () => {
  const [edge, gap] = [60 / 800, 3.5 / 800];
  const found = measure(cap(800, edge + gap, 0.4, 40, 120), cap(800.7, 0, edge, 10, 120));
  expect(found).toMatchObject({ stretches: 1, gap: near(3.5, 3.5), flush: near(0.7, 0.7) });
  expect(Math.abs(found.length - 2 * Math.PI * 61.7)).toBeLessThan(10);
});

test("a wavy seam is measured square to its course", () => {
  const edge = (v: number, offset: number) => {
    const slope = (40 / 60) * Math.cos(10 * v);
    const normal = 1 / Math.hypot(1, slope);
    return [40 * Math.sin(10 * v) + offset * normal, 600 * v - offset * slope * normal] as const;
  };
  const panel = (offset: number, width: number) =>
    sheet((u, v) => [edge(v, offset)[0] + u * width, edge(v, offset)[1], 0], 1, 200);
  expect(measure(panel(0, -300), panel(4, 300))).toMatchObject({ gap: near(4, 4), flush: near(0, 0) });
});

test("a square hatch has a stretch on each side, and a bad side shows", () => {
  const strip = (x0: number, x1: number, y0: number, y1: number, z = 0) =>
    sheet((u, v) => [x0 + u * (x1 - x0), y0 + v * (y1 - y0), z]);
  const frame = joined(
    strip(-100, -4, -100, 400),
    strip(306, 400, -100, 400),
    strip(-4, 306, -100, -4),
    strip(-4, 306, 304, 400),
  );
  const hatch = strip(0, 300, 0, 300, 1);
  expect(measure(frame, hatch)).toMatchObject({ stretches: 4, gap: near(4, 6), flush: near(1, 1) });
  expect(measure(hatch, frame)).toMatchObject({ stretches: 4, gap: near(4, 6), flush: near(-1, -1) });
});

test("parts that are far apart, or lie over each other, have no seam", () => {
  expect(measure(plate(-300, 0, 0), plate(30, 300, 0)).stretches).toBe(0);
  expect(measure(plate(0, 300, 0), plate(0, 300, 5)).stretches).toBe(0);
});

test("the smallest distance between two surfaces is that of their nearest triangles", () => {
  const corner = fc.integer({ min: -40, max: 40 });
  const triangle = fc.tuple(
    fc.array(corner, { minLength: 3, maxLength: 3 }),
    fc.array(corner, { minLength: 9, maxLength: 9 }),
  );
  const surface = fc.array(triangle, { minLength: 1, maxLength: 25 });
  fc.assert(
    fc.property(surface, surface, (...surfaces) => {
      const [a, b] = surfaces.map((triangles, side) =>
        triangles.map(([at, corners]) =>
          corners.map((each, index) => each + 10 * at[index % 3]! + 150 * side),
        ),
      );
      const distance = (one: number[], other: number[]) =>
        surfaceDistance(new Float64Array(one), new Float64Array(other));
      const nearest = Math.min(...a!.flatMap((one) => b!.map((other) => distance(one, other))));
      expect(distance(a!.flat(), b!.flat())).toBeCloseTo(nearest, 2);
    }),
    { seed: 3, numRuns: 40 },
  );
});
