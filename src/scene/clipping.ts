import type { Vector3 } from "three";
import * as z from "zod";
import { change, type Plan } from "../changes/plan.ts";
import { authorize } from "../changes/policy.ts";
import type { Session } from "../changes/session.ts";
import { round } from "../changes/values.ts";
import { invalid } from "../lib/errors.ts";
import { AXES, mm, vector } from "../lib/geometry/boxes.ts";
import type { Vec3 } from "../lib/geometry/types.ts";
import { first } from "../lib/lists.ts";
import { vec3 } from "../tool/inputs.ts";
import type { Args } from "../tool/tool.ts";

const SIDE_UNKNOWN =
  "Which side this VRED cuts away is not known, since the active camera shows nothing to try it on. Look at a picture.";

export const clippingInputs = {
  enabled: z.boolean().default(true),
  position: vec3.optional().describe("A point on the plane, in world millimetres"),
  normal: vec3.optional().describe("Points into the side that is cut away"),
  flipped: z.boolean().optional().describe("Cut away the other side"),
};

/** "y < 0" for a plane across one of the world's axes. */
function describeSide(position: Vec3, direction: Vector3): string {
  const axis = AXES.find((each) => Math.abs(direction[each]) > 1 - 1e-6);
  if (!axis) return `the side towards [${direction.toArray().map(round).join(", ")}]`;
  return `${axis} ${direction[axis] > 0 ? ">" : "<"} ${mm(vector(position)[axis])}`;
}

/** VRED's reference does not say which side goes, so the bridge tries it, and the normal is turned to suit. */
export async function planClipping(
  session: Session,
  { normal, ...given }: Args<typeof clippingInputs>,
): Promise<Plan> {
  const { vred } = session;
  if (normal && vector(normal).length() === 0) throw invalid("normal must not be zero.");
  const scene = first(await vred.rows({ from: "scene", fields: ["clipping"] }));
  const plane = { ...scene.clipping, ...(normal && { flipped: false }), ...given };
  const { enabled, flipped, position } = plane;
  const summary = `Turn the clipping plane ${enabled ? "on" : "off"}`;
  const canTry = enabled && (session.willApply ?? !session.dryRun);
  // Trying moves the plane for a moment.
  if (canTry) await authorize(session, { summary });
  const { kept } = canTry ? await vred.call("clipping_side", { flipped }) : { kept: null };
  if (normal) {
    const isReversed = kept === (flipped ? -1 : 1);
    plane.normal = vector(normal.map((part) => (isReversed ? 0 - part : part)))
      .normalize()
      .toArray();
  }
  return {
    summary,
    changes: [change(scene, "clipping", plane)],
    warnings: canTry && !kept ? [SIDE_UNKNOWN] : [],
    reply: {
      cut_away: kept
        ? describeSide(position, vector(plane.normal).normalize().multiplyScalar(-kept))
        : undefined,
    },
  };
}
