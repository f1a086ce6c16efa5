/** Triangles, as base64 of 32-bit numbers. */
export interface PackedMesh {
  positions: string;
  indices: string;
  /** One for each position. */
  normals?: string;
  /** Texture coordinates, two for each position. */
  uvs?: string;
  /** Closed, so that the backs of its triangles never show. */
  solid?: boolean;
}

/** Faces that meet at more than 40 degrees keep their edge. */
const CREASE = Math.cos((40 * Math.PI) / 180);
/** Bounds the work at a point where very many triangles meet. */
const MAX_NEIGHBOURS = 32;

export function unpack(text: string): ArrayBuffer {
  return new Uint8Array(Buffer.from(text, "base64")).buffer;
}

function boxAround(positions: Float32Array): number[] {
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (let i = 0; i < positions.length; i++) {
    const axis = i % 3;
    box[axis] = Math.min(box[axis]!, positions[i]!);
    box[axis + 3] = Math.max(box[axis + 3]!, positions[i]!);
  }
  return box;
}

export function packMesh(
  positions: Float32Array,
  indices: Uint32Array,
  normals?: Float32Array,
  uvs?: Float32Array,
) {
  const pack = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
    Buffer.from(buffer, byteOffset, byteLength).toString("base64");
  return {
    positions: pack(positions),
    indices: pack(indices),
    normals: normals && pack(normals),
    uvs: uvs && pack(uvs),
    box: boxAround(positions),
  };
}

export class Mesh {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  readonly uvs: Float32Array;
  readonly solid: boolean;
  /** The lowest corner, then the highest. */
  readonly box: number[];
  #normals: Float32Array;
  #isNormalPerCorner = false;

  constructor({ positions, indices, normals = "", uvs = "", solid = false }: PackedMesh) {
    this.positions = new Float32Array(unpack(positions));
    this.indices = new Uint32Array(unpack(indices));
    this.#normals = new Float32Array(unpack(normals));
    this.uvs = new Float32Array(unpack(uvs));
    this.solid = solid;
    this.box = boxAround(this.positions);
  }

  /** The file's own normals, or else smooth ones. They need not be of unit length. */
  get normals(): Float32Array {
    if (this.#normals.length === 0) {
      this.#normals = cornerNormals(this.positions, this.indices);
      this.#isNormalPerCorner = true;
    }
    return this.#normals;
  }

  /** Where the normal of an entry of `indices` starts in `normals`. */
  normalOffset(corner: number): number {
    return 3 * (this.#isNormalPerCorner ? corner : this.indices[corner]!);
  }
}

function faceNormals(points: Float32Array, indices: Uint32Array): Float32Array {
  const normals = new Float32Array(indices.length);
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i]!;
    const b = 3 * indices[i + 1]!;
    const c = 3 * indices[i + 2]!;
    let squares = 0;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const part =
        (points[b + u]! - points[a + u]!) * (points[c + v]! - points[a + v]!) -
        (points[b + v]! - points[a + v]!) * (points[c + u]! - points[a + u]!);
      normals[i + axis] = part;
      squares += part * part;
    }
    const length = Math.sqrt(squares) || 1;
    for (let axis = 0; axis < 3; axis++) normals[i + axis]! /= length;
  }
  return normals;
}

function cornerNormals(points: Float32Array, indices: Uint32Array): Float32Array {
  const faces = faceNormals(points, indices);
  // The corners at each point, as linked lists.
  const first = new Int32Array(points.length / 3).fill(-1);
  const next = new Int32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    next[corner] = first[indices[corner]!]!;
    first[indices[corner]!] = corner;
  }
  const normals = new Float32Array(3 * indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const own = corner - (corner % 3);
    let other = first[indices[corner]!]!;
    for (let count = 0; other >= 0 && count < MAX_NEIGHBOURS; other = next[other]!, count++) {
      const face = other - (other % 3);
      const cosine =
        faces[own]! * faces[face]! + faces[own + 1]! * faces[face + 1]! + faces[own + 2]! * faces[face + 2]!;
      if (cosine < CREASE) continue;
      for (let axis = 0; axis < 3; axis++) normals[3 * corner + axis]! += faces[face + axis]!;
    }
  }
  return normals;
}
