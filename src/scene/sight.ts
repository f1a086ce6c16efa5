import { Box2, Matrix4, Plane, Ray, Triangle, Vector2, Vector3 } from "three";
import { ToolError } from "../lib/errors.ts";
import { vector } from "../lib/geometry/boxes.ts";
import type { Solid } from "../lib/geometry/solid.ts";
import type { Camera } from "../vred/protocol.ts";
import { axesOf, halfExtent, ORTHOGRAPHIC, PERSPECTIVE } from "./framing.ts";

export type Framing = "in_frame" | "partly" | "off_frame";

export interface Outline {
  framing: Framing;
  /** Around what is in the picture, whose top left corner is (0, 0) and bottom right (1, 1). */
  rect: Box2;
  /** Some points of the picture that the solid covers. */
  spots: Vector2[];
}

const GRID = 24;
const FEWEST_RAYS = 20;
const MAX_SPOTS = 100;

/** What is left of a polygon on a plane's positive side. */
function clipped(polygon: Vector3[], plane: Plane): Vector3[] {
  return polygon.flatMap((point, index) => {
    const previous = polygon.at(index - 1) as Vector3;
    const [from, to] = [plane.distanceToPoint(previous), plane.distanceToPoint(point)];
    const crossing = from < 0 !== to < 0 ? [previous.clone().lerp(point, from / (from - to))] : [];
    return to < 0 ? crossing : [...crossing, point];
  });
}

/** What a camera takes in, for a picture of a given shape. */
export class Sight {
  private readonly toWorld: Matrix4;
  private readonly toCamera: Matrix4;
  private readonly half: Vector2;
  private readonly isFlat: boolean;
  private readonly bounds: Plane[];

  constructor(
    private readonly camera: Camera,
    aspect: number,
  ) {
    this.isFlat = camera.projection === ORTHOGRAPHIC;
    if (!this.isFlat && camera.projection !== PERSPECTIVE) {
      const message = `Only perspective and orthographic views can be worked out, and this is ${camera.projection}.`;
      throw new ToolError("UNSUPPORTED_OPERATION", message);
    }
    const { right, up, back } = axesOf(camera);
    this.toWorld = new Matrix4().makeBasis(right, up, back).setPosition(vector(camera.from));
    this.toCamera = this.toWorld.clone().invert();
    this.half = new Vector2(...halfExtent(camera, aspect));
    const side = (x: number, y: number, half: number) =>
      this.isFlat
        ? new Plane(new Vector3(x, y, 0), half)
        : new Plane(new Vector3(x, y, -half), 0).normalize();
    this.bounds = [
      new Plane(new Vector3(0, 0, -1), -camera.near),
      new Plane(new Vector3(0, 0, 1), camera.far),
      ...[1, -1].flatMap((sign) => [side(sign, 0, this.half.x), side(0, sign, this.half.y)]),
    ].map((plane) => plane.applyMatrix4(this.toWorld));
  }

  outline(solid: Solid): Outline {
    const [rect, triangle] = [new Box2(), new Triangle()];
    const middles: Vector2[] = [];
    let isCut = false;
    for (let number = 0; number < solid.triangles; number++) {
      const { a, b, c } = solid.triangle(number, triangle);
      let polygon = [a, b, c];
      for (const plane of this.bounds) {
        if (polygon.every((point) => plane.distanceToPoint(point) >= 0)) continue;
        polygon = clipped(polygon, plane);
        isCut = true;
      }
      const middle = new Vector2();
      for (const point of polygon.map((corner) => this.project(corner))) {
        rect.expandByPoint(point);
        middle.add(point);
      }
      if (polygon.length > 0) middles.push(middle.divideScalar(polygon.length));
    }
    const step = Math.ceil(middles.length / MAX_SPOTS);
    return {
      framing: rect.isEmpty() ? "off_frame" : isCut ? "partly" : "in_frame",
      rect,
      spots: middles.filter((_, index) => index % step === 0),
    };
  }

  /** Lines of sight that end on a solid, spread evenly over its picture. */
  linesTo(solid: Solid, { rect, spots }: Outline): { ray: Ray; distance: number }[] {
    const through = (points: Vector2[]) =>
      points.flatMap((point) => {
        const ray = this.rayThrough(point);
        const hit = solid.firstHit(ray, this.unproject(point, this.camera.far).distanceTo(ray.origin));
        return hit ? [{ ray, distance: hit.distance }] : [];
      });
    const cell = rect.getSize(new Vector2()).divideScalar(GRID);
    const grid = Array.from({ length: GRID * GRID }, (_, index) =>
      new Vector2(index % GRID, Math.floor(index / GRID)).addScalar(0.5).multiply(cell).add(rect.min),
    );
    const lines = through(grid);
    // A thin or scattered part slips through the grid.
    return lines.length >= FEWEST_RAYS ? lines : [...lines, ...through(spots)];
  }

  /** The line of sight through a point of the picture, from the near plane on. */
  rayThrough(point: Vector2): Ray {
    const start = this.unproject(point, this.camera.near);
    return new Ray(start, this.unproject(point, this.camera.far).sub(start).normalize());
  }

  /** Where a point of the world is in the picture, if it is. */
  placeOf(point: Vector3): Vector2 | undefined {
    return this.bounds.every((plane) => plane.distanceToPoint(point) >= 0) ? this.project(point) : undefined;
  }

  private project(point: Vector3): Vector2 {
    const { x, y, z } = point.clone().applyMatrix4(this.toCamera);
    return new Vector2(x, -y)
      .divide(this.half)
      .divideScalar(this.isFlat ? 2 : -2 * z)
      .addScalar(0.5);
  }

  private unproject(point: Vector2, depth: number): Vector3 {
    const { x, y } = point
      .clone()
      .subScalar(0.5)
      .multiply(this.half)
      .multiplyScalar(this.isFlat ? 2 : 2 * depth);
    return new Vector3(x, -y, -depth).applyMatrix4(this.toWorld);
  }
}
