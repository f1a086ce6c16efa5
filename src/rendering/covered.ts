import { digest } from "../changes/tokens.ts";
import { first } from "../lib/lists.ts";
import { ORTHOGRAPHIC, PERSPECTIVE } from "../scene/framing.ts";
import { labelsOf } from "../scene/nodes.ts";
import { COVER_FIELDS, describeInView } from "../scene/occlusion.ts";
import { nodesQuery, partsOf, shapesQuery } from "../scene/parts.ts";
import { Sight } from "../scene/sight.ts";
import type { Camera } from "../vred/protocol.ts";
import type { Draft } from "./drafts.ts";
import type { Stage } from "./stage.ts";

async function faultsOf({ vred }: Stage, refs: string[], sight: Sight): Promise<string[]> {
  const { nodes, shapes, scene } = await vred.read({
    nodes: nodesQuery({ refs }),
    shapes: { ...shapesQuery({ refs }), fields: COVER_FIELDS },
    scene: { from: "scene", fields: ["clipping"] },
  });
  // A section is there to show what is covered.
  if (first(scene.rows).clipping.enabled) return [];
  const { rows } = await describeInView(vred, sight, await partsOf(nodes, shapes), shapes.rows);
  const shown = rows.filter(({ status }) => status !== "hidden");
  if (shown.length === 0 || shown.some(({ status }) => status !== "occluded")) return [];
  return [
    `The picture is framed on ${labelsOf(nodes.rows)}, which other parts cover from this view. Choose another view, or isolate it.`,
  ];
}

/**
 * Finds close-ups of parts that are wholly behind others. That takes meshes, so once a part shows from
 * a view, it is not tested again with other variant sets.
 */
export function coverChecker(aspect: number): (draft: Draft, camera: Camera) => Promise<string[]> {
  const clear = new Set<string>();
  return async ({ request: { frame, isolate }, steps, setup }, camera) => {
    const key = digest([frame, steps, camera]);
    const isKnown = [PERSPECTIVE, ORTHOGRAPHIC].includes(camera.projection);
    if (!frame?.length || isolate?.length || !setup || !isKnown || clear.has(key)) return [];
    const faults = await faultsOf(setup.stage, frame, new Sight(camera, aspect));
    setup.stage.forgetAnswers();
    if (faults.length === 0) clear.add(key);
    return faults;
  };
}
