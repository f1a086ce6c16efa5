import type { GLTF } from "@gltf-transform/core";
import type { MeshDescription } from "../description.ts";
import { packMesh } from "../mesh.ts";
import type { Decoded } from "./decode.ts";

const [TRIANGLES, STRIP, FAN] = [4, 5, 6] as const;
const NORMALIZED_UNIT: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535 };

export function hasTriangles({ mode = TRIANGLES }: GLTF.IMeshPrimitive): boolean {
  return mode >= TRIANGLES;
}

/** The box that the file states for a primitive. */
export function statedBox(json: GLTF.IGLTF, { attributes }: GLTF.IMeshPrimitive): number[] | undefined {
  const { min, max, normalized, componentType = 0 } = json.accessors?.[attributes.POSITION ?? -1] ?? {};
  const unit = (normalized && NORMALIZED_UNIT[componentType]) || 1;
  return min && max && [...min, ...max].map((value) => value / unit);
}

function triangleList(order: Uint32Array, mode?: number): Uint32Array {
  if (mode !== STRIP && mode !== FAN) return order.subarray(0, order.length - (order.length % 3));
  const list = new Uint32Array(3 * Math.max(order.length - 2, 0));
  for (let i = 0; i < list.length / 3; i++) {
    const corners = mode === FAN ? [0, i + 1, i + 2] : [i, i + 1 + (i % 2), i + 2 - (i % 2)];
    list.set(
      corners.map((corner) => order[corner]!),
      3 * i,
    );
  }
  return list;
}

/** The triangles with only the points that they use, since primitives may share one long list; or what is wrong. */
export function meshOf({ attributes, indices }: Decoded, mode?: number): MeshDescription | string {
  const { POSITION: points, NORMAL: normals, TEXCOORD_0: uvs } = attributes;
  if (!points) return "it has no positions";
  const count = points.length / 3;
  const order = triangleList(indices ?? new Uint32Array(count).map((_, i) => i), mode);
  if (order.length === 0) return "it has no triangles";
  if (order.some((index) => index >= count)) return "it refers to points that it lacks";
  const places = new Int32Array(count).fill(-1);
  const kept: number[] = [];
  const renumbered = order.map((index) => {
    if (places[index]! < 0) places[index] = kept.push(index) - 1;
    return places[index]!;
  });
  const pick = (all: Float32Array | undefined, size: number) =>
    all?.length === size * count
      ? new Float32Array(size * kept.length).map((_, i) => all[size * kept[(i / size) | 0]! + (i % size)]!)
      : undefined;
  const mesh = packMesh(pick(points, 3)!, renumbered, pick(normals, 3), pick(uvs, 2));
  return mesh.box.every(Number.isFinite) ? mesh : "some of its positions are not numbers";
}
