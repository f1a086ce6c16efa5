import { LRUCache } from "lru-cache";
import type { Ray, Vector3 } from "three";
import { union } from "../lib/geometry/boxes.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import type { Solid } from "../lib/geometry/solid.ts";
import type { Vred } from "../vred/client.ts";
import { type Row, targetOf } from "../vred/protocol.ts";
import { MAX_TRIANGLES, solidOf } from "./parts.ts";

/** Finds the surface that a ray meets first. VRED names the boxes on its way, and the meshes decide. */

export type Crossed = Row<"world" | "object_box">;

export interface Surface {
  node: Crossed;
  distance: number;
  /** In the node's own space, so that it holds wherever the node is. */
  local: Vector3;
  /** The mesh could not be read, so its box stood in. */
  isEstimate: boolean;
}

export function crossedQuery(rays: Ray[]) {
  const lines = rays.map(({ origin, direction }) => [...origin.toArray(), ...direction.toArray()]);
  return { from: "nodes", expand: "shown", along: lines, fields: ["world", "object_box"] } as const;
}

/** Gives a function of a ray and the rows of `crossedQuery`. It keeps the meshes that it has lately read. */
export function surfaceFinder(vred: Vred): (ray: Ray, crossed: Crossed[]) => Promise<Surface | undefined> {
  const solids = new LRUCache<number, { solid: Solid; isEstimate: boolean }, Crossed>({
    maxSize: 2 * MAX_TRIANGLES,
    sizeCalculation: ({ solid }) => solid.triangles + 1,
    async fetchMethod(_id, _stale, { context: node }) {
      const query = {
        from: "nodes",
        fields: ["mesh"],
        max_triangles: MAX_TRIANGLES,
        optional: true,
      } as const;
      const [row] = node.id < 0 ? [] : await vred.rows({ ...query, targets: [targetOf(node)] });
      return {
        solid: await solidOf([{ mesh: row?.mesh, object_box: node.object_box }]),
        isEstimate: !row?.mesh,
      };
    },
  });

  return async (ray, crossed) => {
    const entered = crossed.flatMap((node) => {
      const [world, box] = [matrix(node.world), union([node.object_box])];
      const own = ray.clone().applyMatrix4(world.clone().invert());
      const entry = box.containsPoint(own.origin) ? own.origin : own.intersectBox(box, own.origin.clone());
      const distanceOf = (local: Vector3) => local.clone().applyMatrix4(world).distanceTo(ray.origin);
      return entry && !box.isEmpty() ? { node, own, distanceOf, nearest: distanceOf(entry) } : [];
    });
    let best: Surface | undefined;
    for (const { node, own, distanceOf, nearest } of entered.sort((a, b) => a.nearest - b.nearest)) {
      if (best && best.distance < nearest) break;
      const { solid, isEstimate } = await solids.forceFetch(node.id, { context: node });
      const hit = solid.firstHit(own, Infinity);
      if (!hit) continue;
      const local = own.at(hit.distance, own.origin.clone());
      if (!best || distanceOf(local) < best.distance)
        best = { node, local, isEstimate, distance: distanceOf(local) };
    }
    return best;
  };
}
