/** Panels with known seams, as meshes. */
import { writeFileSync } from "node:fs";

export type Point = [number, number, number];
export type Mesh = { positions: number[]; indices: number[] };

/** A sheet over the unit square, with that many cells each way. */
export function sheet(at: (u: number, v: number) => number[], columns = 1, rows = 1): Mesh {
  const mesh: Mesh = { positions: [], indices: [] };
  for (let i = 0; i <= columns; i++) {
    for (let j = 0; j <= rows; j++) {
      mesh.positions.push(...at(i / columns, j / rows));
      const [here, next] = [i * (rows + 1) + j, (i + 1) * (rows + 1) + j];
      if (i < columns && j < rows) mesh.indices.push(here, next, next + 1, here, next + 1, here + 1);
    }
  }
  return mesh;
}

export function joined(...meshes: Mesh[]): Mesh {
  return meshes.reduce((all, { positions, indices }) => ({
    positions: all.positions.concat(positions),
    indices: all.indices.concat(indices.map((index) => index + all.positions.length / 3)),
  }));
}

export function block(min: Point, max: Point): Mesh {
  const face = (axis: number, end: Point) =>
    sheet((u, v) => {
      const share = [u, v].toSpliced(axis, 0, 0);
      return min.map((low, each) => (each === axis ? end[axis]! : low + share[each]! * (max[each]! - low)));
    });
  return joined(...[0, 1, 2].flatMap((axis) => [face(axis, min), face(axis, max)]));
}

/** A flat panel whose edge at `x` rolls down into a flange. `side` is where the panel lies. */
export function flanged(x: number, z: number, side: number, radius: number): Mesh {
  const roll = (u: number) => [
    radius * (1 - Math.sin((u * Math.PI) / 2)),
    radius * (Math.cos((u * Math.PI) / 2) - 1),
  ];
  return joined(
    sheet((u, v) => [x + side * (radius + 300 * u), 600 * v, z]),
    sheet((u, v) => [x + side * roll(u)[0]!, 600 * v, z + roll(u)[1]!], 8),
    sheet((u, v) => [x, 600 * v, z - radius - 15 * u]),
  );
}

/** A band of a sphere, between two angles from its pole. */
export function cap(radius: number, from: number, to: number, rings: number, spokes: number): Mesh {
  return sheet(
    (u, v) => {
      const [polar, turn] = [from + u * (to - from), 2 * Math.PI * v];
      return [Math.sin(polar) * Math.cos(turn), Math.sin(polar) * Math.sin(turn), Math.cos(polar)].map(
        (each) => each * radius,
      );
    },
    rings,
    spokes,
  );
}

export function encoded({ positions, indices }: Mesh) {
  const base64 = (array: Float32Array | Uint32Array) => Buffer.from(array.buffer).toString("base64");
  return { positions: base64(new Float32Array(positions)), indices: base64(new Uint32Array(indices)) };
}

/** A glTF file with one part for each mesh. glTF has metres and Y up. */
export function writeMeshes(file: string, meshes: Record<string, Mesh>) {
  const arrays = Object.values(meshes).flatMap(({ positions, indices }) => [
    new Float32Array(
      positions.map((_, at) => [positions[at]!, positions[at + 1]!, -positions[at - 1]!][at % 3]! / 1000),
    ),
    new Uint32Array(indices),
  ]);
  const bound = (values: ArrayLike<number>, pick: typeof Math.min) =>
    [0, 1, 2].map((axis) =>
      Array.from(values)
        .filter((_, at) => at % 3 === axis)
        .reduce((a, b) => pick(a, b)),
    );
  const gltf = {
    asset: { version: "2.0" },
    scenes: [{ nodes: Object.keys(meshes).map((_, at) => at) }],
    nodes: Object.keys(meshes).map((name, mesh) => ({ name, mesh })),
    meshes: Object.keys(meshes).map((_, at) => ({
      primitives: [{ attributes: { POSITION: 2 * at }, indices: 2 * at + 1 }],
    })),
    accessors: arrays.map((array, bufferView) =>
      bufferView % 2
        ? { bufferView, componentType: 5125, type: "SCALAR", count: array.length }
        : {
            bufferView,
            componentType: 5126,
            type: "VEC3",
            count: array.length / 3,
            min: bound(array, Math.min),
            max: bound(array, Math.max),
          },
    ),
    bufferViews: arrays.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    buffers: arrays.map(({ buffer, byteLength }) => ({
      byteLength,
      uri: `data:application/octet-stream;base64,${Buffer.from(buffer).toString("base64")}`,
    })),
  };
  writeFileSync(file, JSON.stringify(gltf));
  return file;
}
