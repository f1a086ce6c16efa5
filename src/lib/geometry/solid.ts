import { Box3, BufferAttribute, BufferGeometry, DoubleSide, Ray, Triangle, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";
import { makeRoom } from "../heap.ts";
import { cornersOf, union } from "./boxes.ts";
import { surfaceDistance } from "./distance.ts";
import { matrix } from "./matrix.ts";
import type { Box, Matrix } from "./types.ts";

/** This file brings in three-mesh-bvh, so it is only ever imported on first use. */

/** One geometry. Without a mesh, its box stands in, turned and scaled with it. */
export interface Shape {
  world?: Matrix;
  /** Base64 of 32-bit floats in object space, and of 32-bit indices. */
  mesh?: { positions: string; indices: string };
  object_box?: Box;
}

export interface Hit {
  distance: number;
  /** An index into the solid's shapes. */
  shape: number;
}

const MANY_TRIANGLES = 10_000;

/** Outward triangles over the corners that `cornersOf` gives. */
const BOX_INDICES = [
  [0, 1, 3, 0, 3, 2],
  [4, 6, 7, 4, 7, 5],
  [0, 4, 5, 0, 5, 1],
  [2, 3, 7, 2, 7, 6],
  [0, 2, 6, 0, 6, 4],
  [1, 5, 7, 1, 7, 3],
].flat();

/** Off the axes and diagonals, along which a ray would meet the edges of regular meshes. */
const WAYS_OUT = [
  new Vector3(1, 0.137, 0.291),
  new Vector3(-0.173, 1, 0.319),
  new Vector3(-0.257, -0.113, 1),
].flatMap((way) => [way.normalize(), way.clone().negate()]);

function arraysOf({ mesh, object_box }: Shape): Record<"positions" | "indices", ArrayLike<number>> {
  if (!mesh) {
    const corners = object_box ? cornersOf(union([object_box])) : [];
    return {
      positions: corners.flatMap((corner) => corner.toArray()),
      indices: object_box ? BOX_INDICES : [],
    };
  }
  // A copy, because a small Buffer lies at any offset of a shared pool.
  const bytes = (base64: string) => new Uint8Array(Buffer.from(base64, "base64")).buffer;
  return {
    positions: new Float32Array(bytes(mesh.positions)),
    indices: new Uint32Array(bytes(mesh.indices)),
  };
}

/** The triangles of some shapes, in world space. */
export class Solid {
  readonly box = new Box3();
  readonly triangles: number;
  /** The number of each shape's first triangle. */
  readonly starts: number[] = [];
  private readonly corners: Float64Array;
  private readonly owners: Uint32Array;
  private index?: MeshBVH;

  constructor(shapes: Shape[]) {
    const meshes = shapes.map((shape) => ({ ...arraysOf(shape), world: matrix(shape.world) }));
    this.triangles = meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0);
    if (this.triangles > MANY_TRIANGLES) makeRoom();
    this.corners = new Float64Array(9 * this.triangles);
    this.owners = new Uint32Array(this.triangles);
    const point = new Vector3();
    let start = 0;
    for (const [shape, { positions, indices, world }] of meshes.entries()) {
      // A mirror turns faces inside out; reading the corners backward turns them back.
      const isMirrored = world.determinant() < 0;
      for (let corner = 0; corner < indices.length; corner++) {
        const vertex = indices[isMirrored ? indices.length - 1 - corner : corner] as number;
        this.box.expandByPoint(point.fromArray(positions, 3 * vertex).applyMatrix4(world));
        point.toArray(this.corners, 9 * start + 3 * corner);
      }
      if (indices.length > 0) this.starts.push(start);
      this.owners.fill(shape, start, start + indices.length / 3);
      start += indices.length / 3;
    }
  }

  get tree(): MeshBVH {
    if (!this.index) {
      const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(this.corners, 3));
      this.index = new MeshBVH(geometry, { verbose: false });
    }
    return this.index;
  }

  triangle(number: number, target = new Triangle()): Triangle {
    target.a.fromArray(this.corners, 9 * number);
    target.b.fromArray(this.corners, 9 * number + 3);
    target.c.fromArray(this.corners, 9 * number + 6);
    return target;
  }

  distanceTo(other: Solid): number {
    return surfaceDistance(this.corners, other.corners);
  }

  isNear(point: Vector3, reach: number): boolean {
    return (this.tree.closestPointToPoint(point, undefined, reach, reach)?.distance ?? Infinity) <= reach;
  }

  /** Whether every way out leaves through more faces than it enters. An open sheet encloses nothing. */
  encloses(point: Vector3): boolean {
    const exits = (way: Vector3) =>
      this.tree
        .raycast(new Ray(point, way), DoubleSide)
        .reduce((sum, { face }) => sum + Math.sign(face?.normal.dot(way) ?? 0), 0);
    return this.box.containsPoint(point) && WAYS_OUT.every((way) => exits(way) !== 0);
  }

  firstHit(ray: Ray, far: number): Hit | undefined {
    const hit = this.triangles > 0 ? this.tree.raycastFirst(ray, DoubleSide, 0, far) : null;
    // The tree reorders triangles but not corners, so a corner tells whose triangle it is.
    const shape = hit?.face && this.owners[Math.floor(hit.face.a / 3)];
    return hit && typeof shape === "number" ? { distance: hit.distance, shape } : undefined;
  }
}
