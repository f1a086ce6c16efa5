import { Matrix3, Triangle, type Vector2, Vector3 } from "three";
import type { Camera } from "./camera.ts";
import { type Placed, type Raster, SAMPLE_X, SAMPLES } from "./raster.ts";

/** What one sample of a raster shows, in view space. It is reused, and keeps its triangle while that stays. */
export class Surface {
  part!: Placed;
  readonly point = new Vector3();
  /** Smooth, and on the side that is seen. */
  readonly normal = new Vector3();
  readonly toEye = new Vector3(0, 0, 1);
  readonly #camera: Camera;
  readonly #normalMatrix = new Matrix3();
  readonly #corners = new Triangle();
  readonly #normals = [new Vector3(), new Vector3(), new Vector3()] as const;
  readonly #face = new Vector3();
  /** A step from the first corner, times these, gives the shares of the second and third. */
  readonly #towardB = new Vector3();
  readonly #towardC = new Vector3();
  readonly #step = new Vector3();
  #triangle = -1;
  #shareOfB = 0;
  #shareOfC = 0;

  constructor(camera: Camera) {
    this.#camera = camera;
  }

  /** `index` is the sample's place in the raster; it is number `sample` of the pixel at `x` and `y`. */
  moveTo(raster: Raster, index: number, x: number, y: number, sample: number): void {
    const part = raster.parts[raster.part[index]!]!;
    if (part !== this.part) {
      this.part = part;
      this.#triangle = -1;
      this.#normalMatrix.getNormalMatrix(part.toView);
    }
    if (raster.triangle[index] !== this.#triangle) this.#loadTriangle(raster.triangle[index]!);
    const camera = this.#camera;
    const distance = camera.distanceOf(raster.nearness[index]!);
    camera.unproject(x + SAMPLE_X[sample]!, y + (sample + 0.5) / SAMPLES, distance, this.point);
    if (!camera.isFlat) this.toEye.copy(this.point).multiplyScalar(-1 / this.point.length());
    const step = this.#step.subVectors(this.point, this.#corners.a);
    const b = step.dot(this.#towardB);
    const c = step.dot(this.#towardC);
    this.#shareOfB = b;
    this.#shareOfC = c;
    const normals = this.#normals;
    const normal = this.normal.copy(normals[0]).multiplyScalar(1 - b - c);
    normal.addScaledVector(normals[1], b).addScaledVector(normals[2], c);
    if (!(normal.lengthSq() > 0)) normal.copy(this.#face);
    const side = normal.dot(this.#face) * this.#face.dot(this.toEye) < 0 ? -1 : 1;
    normal.multiplyScalar(side / normal.length());
  }

  /** The texture coordinates, for a mesh that has them. */
  getUv(out: Vector2): Vector2 {
    const { uvs, indices } = this.part.mesh;
    out.set(0, 0);
    for (let i = 0; i < 3; i++) {
      const share = i === 0 ? 1 - this.#shareOfB - this.#shareOfC : i === 1 ? this.#shareOfB : this.#shareOfC;
      const start = 2 * indices[this.#triangle + i]!;
      out.set(out.x + share * uvs[start]!, out.y + share * uvs[start + 1]!);
    }
    return out;
  }

  #loadTriangle(triangle: number): void {
    this.#triangle = triangle;
    const { mesh, toView } = this.part;
    const { a, b, c } = this.#corners;
    for (let i = 0; i < 3; i++) {
      const corner = i === 0 ? a : i === 1 ? b : c;
      corner.fromArray(mesh.positions, 3 * mesh.indices[triangle + i]!).applyMatrix4(toView);
      this.#normals[i]!.fromArray(mesh.normals, mesh.normalOffset(triangle + i)).applyNormalMatrix(
        this.#normalMatrix,
      );
    }
    const face = this.#face.crossVectors(b.sub(a), c.sub(a));
    this.#towardB.crossVectors(c, face).divideScalar(face.lengthSq());
    this.#towardC.crossVectors(face, b).divideScalar(face.lengthSq());
  }
}
