/** A depth buffer that finds the nearest triangle at four samples of each pixel, for some rows of a picture. */
import { Box3, type Matrix4, type Plane, Vector3 } from "three";
import type { Mesh } from "../mesh.ts";
import type { Camera } from "./camera.ts";

/** A row of pixels is four rows of samples, each shifted across, which smooths steep and shallow edges alike. */
export const SAMPLES = 4;
export const SAMPLE_X = [0.375, 0.875, 0.125, 0.625];
export const EMPTY = -Infinity;

export interface Part {
  mesh: Mesh;
  material: number;
  world: Matrix4;
}

/** A part as one camera sees it. */
export interface Placed extends Part {
  toView: Matrix4;
  /** The planes that pass through it. */
  cuts: Plane[];
  top: number;
  bottom: number;
}

const corners = Array.from({ length: 8 }, () => new Vector3());
const projected = new Float64Array(3);

export function boundsOf(parts: Part[]): Box3 {
  const [all, own] = [new Box3(), new Box3()];
  for (const { mesh, world } of parts) {
    own.min.fromArray(mesh.box);
    own.max.fromArray(mesh.box, 3);
    all.union(own.applyMatrix4(world));
  }
  return all;
}

/** The parts that may be in view. */
export function place(parts: Part[], camera: Camera): Placed[] {
  const placed: Placed[] = [];
  for (const { mesh, material, world } of parts) {
    const toView = camera.toView.clone().multiply(world);
    const { box } = mesh;
    for (let i = 0; i < 8; i++)
      corners[i]!.set(box[i & 1 ? 3 : 0]!, box[i & 2 ? 4 : 1]!, box[i & 4 ? 5 : 2]!).applyMatrix4(toView);
    const cuts = camera.planes.filter((plane) => corners.some((each) => plane.distanceToPoint(each) < 0));
    if (cuts.some((plane) => corners.every((each) => plane.distanceToPoint(each) < 0))) continue;
    let [top, bottom] = cuts.length > 0 ? [-Infinity, Infinity] : [Infinity, -Infinity];
    for (const { x, y, z } of corners) {
      camera.project(x, y, z, projected, 0);
      top = Math.min(top, projected[1]!);
      bottom = Math.max(bottom, projected[1]!);
    }
    placed.push({ mesh, material, world, toView, cuts, top, bottom });
  }
  return placed;
}

function clip(polygon: Vector3[], plane: Plane): Vector3[] {
  return polygon.flatMap((point, i) => {
    const previous = polygon.at(i - 1)!;
    const [height, before] = [plane.distanceToPoint(point), plane.distanceToPoint(previous)];
    const crossing =
      height < 0 !== before < 0 ? [point.clone().lerp(previous, height / (height - before))] : [];
    return height < 0 ? crossing : [...crossing, point];
  });
}

export class Raster {
  readonly nearness: Float32Array;
  /** For each sample, an index into `parts`, and where its triangle starts in the mesh's indices. */
  readonly part: Int32Array;
  readonly triangle: Int32Array;
  /** For each row of pixels, the columns outside of which nothing was drawn. */
  readonly left: Int32Array;
  readonly right: Int32Array;
  readonly parts: Placed[];
  readonly #camera: Camera;
  readonly #screen: Float64Array;
  /** For each point of a part, a bit for each plane that cuts it off. */
  readonly #outside: Uint8Array;
  #firstRow = 0;
  #endRow = 0;

  constructor(parts: Placed[], camera: Camera, maxRows: number) {
    const size = camera.width * maxRows * SAMPLES;
    this.nearness = new Float32Array(size);
    this.part = new Int32Array(size);
    this.triangle = new Int32Array(size);
    this.left = new Int32Array(maxRows);
    this.right = new Int32Array(maxRows);
    this.parts = parts;
    this.#camera = camera;
    const longest = parts.reduce((most, { mesh }) => Math.max(most, mesh.positions.length), 0);
    this.#screen = new Float64Array(longest);
    this.#outside = new Uint8Array(longest / 3);
  }

  /** Replaces the contents with the rows of pixels from `top` up to `bottom`. */
  draw(top: number, bottom: number): void {
    this.#firstRow = top * SAMPLES;
    this.#endRow = bottom * SAMPLES;
    this.nearness.fill(EMPTY);
    this.left.fill(this.#camera.width);
    this.right.fill(0);
    this.parts.forEach((part, index) => {
      if (part.bottom >= top && part.top <= bottom) this.#drawPart(part, index);
    });
  }

  #projectPoints({ mesh: { positions }, toView: { elements: m }, cuts }: Placed): void {
    for (let i = 0; i < positions.length; i += 3) {
      const a = positions[i]!;
      const b = positions[i + 1]!;
      const c = positions[i + 2]!;
      const x = m[0]! * a + m[4]! * b + m[8]! * c + m[12]!;
      const y = m[1]! * a + m[5]! * b + m[9]! * c + m[13]!;
      const z = m[2]! * a + m[6]! * b + m[10]! * c + m[14]!;
      this.#camera.project(x, y, z, this.#screen, i);
      let bits = 0;
      for (let k = 0; k < cuts.length; k++) {
        const { normal, constant } = cuts[k]!;
        if (normal.x * x + normal.y * y + normal.z * z + constant < 0) bits |= 1 << k;
      }
      this.#outside[i / 3] = bits;
    }
  }

  #drawPart(part: Placed, index: number): void {
    this.#projectPoints(part);
    const { indices, solid } = part.mesh;
    const [screen, outside] = [this.#screen, this.#outside];
    const [top, bottom] = [this.#firstRow / SAMPLES, this.#endRow / SAMPLES];
    const back = solid && part.cuts.length === 0 ? Math.sign(part.toView.determinant()) : 0;
    for (let i = 0; i < indices.length; i += 3) {
      const a = indices[i]!;
      const b = indices[i + 1]!;
      const c = indices[i + 2]!;
      if (outside[a]! | outside[b]! | outside[c]!) {
        if (!(outside[a]! & outside[b]! & outside[c]!)) this.#fillClipped(part, index, i);
        continue;
      }
      const ya = screen[3 * a + 1]!;
      const yb = screen[3 * b + 1]!;
      const yc = screen[3 * c + 1]!;
      if ((ya < top && yb < top && yc < top) || (ya > bottom && yb > bottom && yc > bottom)) continue;
      this.#fill(screen, 3 * a, 3 * b, 3 * c, back, index, i);
    }
  }

  #fillClipped({ mesh, toView, cuts }: Placed, index: number, triangle: number): void {
    const whole = [0, 1, 2].map((corner) =>
      new Vector3().fromArray(mesh.positions, 3 * mesh.indices[triangle + corner]!).applyMatrix4(toView),
    );
    const polygon = cuts.reduce(clip, whole);
    const screen = new Float64Array(3 * polygon.length);
    for (const [i, { x, y, z }] of polygon.entries()) this.#camera.project(x, y, z, screen, 3 * i);
    for (let i = 2; i < polygon.length; i++) this.#fill(screen, 0, 3 * i - 3, 3 * i, 0, index, triangle);
  }

  /** A triangle whose area has the sign of `back` is left out. */
  #fill(screen: Float64Array, a: number, b: number, c: number, back: number, part: number, triangle: number) {
    const x0 = screen[a]!;
    const y0 = screen[a + 1]!;
    const ux = screen[b]! - x0;
    const uy = screen[b + 1]! - y0;
    const vx = screen[c]! - x0;
    const vy = screen[c + 1]! - y0;
    const area = ux * vy - uy * vx;
    if (!area || area * back > 0) return;
    const un = screen[b + 2]! - screen[a + 2]!;
    const vn = screen[c + 2]! - screen[a + 2]!;
    const across = (un * vy - vn * uy) / area;
    const down = (vn * ux - un * vx) / area;
    const origin = screen[a + 2]! - across * x0 - down * y0;

    const high = uy < 0 && uy <= vy ? b : vy < 0 ? c : a;
    const low = uy > 0 && uy >= vy ? b : vy > 0 ? c : a;
    const middle = a + b + c - high - low;
    const highX = screen[high]!;
    const highY = screen[high + 1]!;
    const middleX = screen[middle]!;
    const middleY = screen[middle + 1]!;
    const longSlope = (screen[low]! - highX) / (screen[low + 1]! - highY);
    const upperSlope = (middleX - highX) / (middleY - highY);
    const lowerSlope = (screen[low]! - middleX) / (screen[low + 1]! - middleY);

    const { nearness, left, right, part: parts, triangle: triangles } = this;
    const { width } = this.#camera;
    const first = Math.min(Math.max(Math.ceil(highY * SAMPLES - 0.5), this.#firstRow), this.#endRow) | 0;
    const end = Math.max(Math.min(Math.ceil(screen[low + 1]! * SAMPLES - 0.5), this.#endRow), 0) | 0;
    for (let row = first; row < end; row++) {
      const y = (row + 0.5) / SAMPLES;
      const shift = SAMPLE_X[row % SAMPLES]!;
      const one = highX + (y - highY) * longSlope;
      const other = y < middleY ? highX + (y - highY) * upperSlope : middleX + (y - middleY) * lowerSlope;
      const from = Math.min(Math.max(Math.ceil(Math.min(one, other) - shift), 0), width) | 0;
      const to = Math.max(Math.min(Math.ceil(Math.max(one, other) - shift), width), 0) | 0;
      if (from >= to) continue;
      const line = ((row - this.#firstRow) / SAMPLES) | 0;
      if (from < left[line]!) left[line] = from;
      if (to > right[line]!) right[line] = to;
      const start = (row - this.#firstRow) * width;
      const base = origin + down * y + across * shift;
      for (let x = from; x < to; x++) {
        const value = Math.fround(base + across * x);
        if (value <= nearness[start + x]!) continue;
        nearness[start + x] = value;
        parts[start + x] = part;
        triangles[start + x] = triangle;
      }
    }
  }
}
