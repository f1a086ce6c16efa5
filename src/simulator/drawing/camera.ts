import { MathUtils, Matrix4, Plane, Vector3 } from "three";
import type { Lens, Picture } from "../picture.ts";

/** A lens and a picture's size. In view space the eye is at the origin and looks down -Z. */
export class Camera {
  readonly width: number;
  readonly height: number;
  readonly isFlat: boolean;
  /** Pixels to a millimetre, at a distance of 1 in a perspective view. */
  readonly zoom: number;
  readonly toWorld: Matrix4;
  readonly toView: Matrix4;
  /** In view space. What lies on the negative side of one is not drawn. */
  readonly planes: Plane[];

  constructor(lens: Lens, width: number, height: number, clipping?: Picture["clipping"]) {
    this.width = width;
    this.height = height;
    this.isFlat = lens.projection === "ProjectionOrthographic";
    const halfAngle = MathUtils.degToRad(MathUtils.clamp(lens.fov, 0.01, 179)) / 2;
    const span = lens.fov_mode === "Vertical" ? height : width;
    this.zoom = this.isFlat ? height / (lens.height || 1) : span / 2 / Math.tan(halfAngle);
    const eye = new Vector3(...lens.eye);
    this.toWorld = new Matrix4()
      .lookAt(eye, new Vector3(...lens.at), new Vector3(...lens.up))
      .setPosition(eye);
    this.toView = this.toWorld.clone().invert();
    const near = this.isFlat ? lens.near : Math.max(lens.near, 1e-3);
    this.planes = [new Plane(new Vector3(0, 0, -1), -near), new Plane(new Vector3(0, 0, 1), lens.far)];
    if (clipping?.enabled) {
      const normal = new Vector3(...clipping.normal).normalize().multiplyScalar(clipping.flipped ? 1 : -1);
      const cut = new Plane().setFromNormalAndCoplanarPoint(normal, new Vector3(...clipping.position));
      this.planes.push(cut.applyMatrix4(this.toView));
    }
  }

  /** Writes a point of view space as a pixel's x and y, and its nearness, which is linear across the picture. */
  project(x: number, y: number, z: number, out: Float64Array, offset: number): void {
    const scale = this.isFlat ? this.zoom : this.zoom / -z;
    out[offset] = this.width / 2 + x * scale;
    out[offset + 1] = this.height / 2 - y * scale;
    out[offset + 2] = this.isFlat ? z : -1 / z;
  }

  distanceOf(nearness: number): number {
    return this.isFlat ? -nearness : 1 / nearness;
  }

  /** The point of view space that a place in the picture shows at this distance. */
  unproject(x: number, y: number, distance: number, out: Vector3): Vector3 {
    const scale = (this.isFlat ? 1 : distance) / this.zoom;
    return out.set((x - this.width / 2) * scale, (this.height / 2 - y) * scale, -distance);
  }
}
