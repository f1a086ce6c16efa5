import { type Box3, Ray, Vector3 } from "three";
import { centerOf, sizeOf } from "../lib/geometry/boxes.ts";
import type { Vred } from "../vred/client.ts";
import type { Camera } from "../vred/protocol.ts";
import { PERSPECTIVE } from "./framing.ts";
import { crossedQuery, type Surface, surfaceFinder } from "./picking.ts";

/** Finds a camera that shows a point of the model, from the side where least is in its way. */

/** These two are shares of the model's diagonal. */
const DISTANCE = 0.55;
const ON_SURFACE = 0.005;

const AROUND = Array.from({ length: 8 }, (_, step) => (step * Math.PI) / 4);
const SIDES = [
  ...[0.35, 1.2].flatMap((height) =>
    AROUND.map((angle) => new Vector3(Math.cos(angle), Math.sin(angle), height)),
  ),
  new Vector3(0.3, 0, -1),
].map((side) => side.normalize());

/** `blocker` is the surface in front of the point, if no side has a clear view. */
export function closeUps(
  vred: Vred,
  base: Camera,
  model: Box3,
): (point: Vector3) => Promise<{ camera: Camera; blocker?: Surface }> {
  const findSurface = surfaceFinder(vred);
  const diagonal = sizeOf(model).length() || 1000;
  const distance = DISTANCE * diagonal;
  return async (point) => {
    const outward = point.clone().sub(centerOf(model)).divide(sizeOf(model).addScalar(1));
    const rays = SIDES.toSorted((a, b) => b.dot(outward) - a.dot(outward)).map(
      (side) => new Ray(point.clone().addScaledVector(side, distance), side.clone().negate()),
    );
    const crossed = await vred.rows(crossedQuery(rays));
    const views = [];
    for (const ray of rays) {
      const surface = await findSurface(ray, crossed);
      const depth = distance - (surface?.distance ?? distance);
      const isClear = depth < ON_SURFACE * diagonal;
      views.push({ ray, depth, blocker: isClear ? undefined : surface });
      if (isClear) break;
    }
    const { ray, blocker } = views.reduce((best, view) => (view.depth < best.depth ? view : best));
    const lens = { projection: PERSPECTIVE, fov_mode: "Vertical", fov: 28 } as const;
    const range = { near: distance / 100, far: Math.max(base.far, 4 * diagonal) };
    const camera: Camera = {
      ...base,
      ...lens,
      ...range,
      from: ray.origin.toArray(),
      at: point.toArray(),
      up: [0, 0, 1],
    };
    return { camera, blocker };
  };
}
