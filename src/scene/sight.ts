import { Box2, type Box3, Matrix4, Plane, Ray, Triangle, Vector2, Vector3 } from "three";
import { ToolError } from "../lib/errors.ts";
import { cornersOf, vector } from "../lib/geometry/boxes.ts";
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
const SCRATCH = new Vector3();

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
    this.bounds = this.planesAround(new Box2(new Vector2(0, 0), new Vector2(1, 1)), camera.far);
  }

  /** The planes that enclose all that can lie in front of a box, within a rectangle of the picture. */
  spaceBefore(box: Box3, rect: Box2): Plane[] {
    const depths = cornersOf(box).map((corner) => -corner.applyMatrix4(this.toCamera).z);
    return this.planesAround(rect, Math.max(...depths));
  }

  outline(solid: Solid): Outline {
    const [rect, triangle] = [new Box2(), new Triangle()];
    const [point, middle] = [new Vector2(), new Vector2()];
    const middles: number[] = [];
    const corners = cornersOf(solid.box);
    const cutting = this.bounds.filter((plane) =>
      corners.some((corner) => plane.distanceToPoint(corner) < 0),
    );
    let isCut = false;
    for (let number = 0; number < solid.triangles; number++) {
      const { a, b, c } = solid.triangle(number, triangle);
      let polygon = [a, b, c];
      for (const plane of cutting) {
        if (polygon.every((corner) => plane.distanceToPoint(corner) >= 0)) continue;
        polygon = clipped(polygon, plane);
        isCut = true;
      }
      middle.set(0, 0);
      for (const corner of polygon) {
        rect.expandByPoint(this.project(corner, point));
        middle.add(point);
      }
      if (polygon.length > 0) middles.push(middle.x / polygon.length, middle.y / polygon.length);
    }
    const step = 2 * Math.ceil(middles.length / 2 / MAX_SPOTS);
    const spots: Vector2[] = [];
    for (let at = 0; at < middles.length; at += step) spots.push(new Vector2().fromArray(middles, at));
    return { framing: rect.isEmpty() ? "off_frame" : isCut ? "partly" : "in_frame", rect, spots };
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

  private planesAround({ min, max }: Box2, far: number): Plane[] {
    /** `edge` is its distance from the picture's centre, at 1 for the border. */
    const side = (x: number, y: number, edge: number) => {
      const reach = edge * (x === 0 ? this.half.y : this.half.x);
      return this.isFlat
        ? new Plane(new Vector3(x, y, 0), reach)
        : new Plane(new Vector3(x, y, -reach), 0).normalize();
    };
    return [
      new Plane(new Vector3(0, 0, -1), -this.camera.near),
      new Plane(new Vector3(0, 0, 1), far),
      side(1, 0, 1 - 2 * min.x),
      side(0, 1, 2 * max.y - 1),
      side(-1, 0, 2 * max.x - 1),
      side(0, -1, 1 - 2 * min.y),
    ].map((plane) => plane.applyMatrix4(this.toWorld));
  }

  private project(point: Vector3, target = new Vector2()): Vector2 {
    const { x, y, z } = SCRATCH.copy(point).applyMatrix4(this.toCamera);
    return target
      .set(x, -y)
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
