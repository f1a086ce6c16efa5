import type { Vector3 } from "three";
import * as z from "zod";
import { change, type Plan } from "../changes/plan.ts";
import { authorize } from "../changes/policy.ts";
import type { Session } from "../changes/session.ts";
import { round } from "../changes/values.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { AXES, type Axis, along, mm, vector } from "../lib/geometry/boxes.ts";
import type { Vec3 } from "../lib/geometry/types.ts";
import { first } from "../lib/lists.ts";
import { vec3 } from "../tool/inputs.ts";
import type { Args } from "../tool/tool.ts";

const SIDE_UNKNOWN =
  "Which side this VRED cuts away is not known, since the active camera shows nothing to try it on.";

const NO_DIRECTION = "The plane was off, and no direction was given";

export const clippingInputs = {
  enabled: z.boolean().default(true),
  position: vec3.optional().describe("A point on the plane, in world millimetres"),
  cut_away: z
    .enum(["-x", "+x", "-y", "+y", "-z", "+z"])
    .optional()
    .describe("The side of position that goes"),
  normal: vec3.optional().describe("In place of cut_away, for a slanted plane"),
  flipped: z.boolean().optional().describe("With normal: keep the other side"),
};

/** "y < 0" for a plane across one of the world's axes. */
function describeSide(position: Vec3, direction: Vector3): string {
  const axis = AXES.find((each) => Math.abs(direction[each]) > 1 - 1e-6);
  if (!axis) return `the side towards [${direction.toArray().map(round).join(", ")}]`;
  return `${axis} ${direction[axis] > 0 ? ">" : "<"} ${mm(vector(position)[axis])}`;
}

/** VRED's reference does not say which side goes, so the bridge tries it. */
export async function planClipping(
  session: Session,
  { normal, cut_away, ...given }: Args<typeof clippingInputs>,
): Promise<Plan> {
  const { vred } = session;
  if (cut_away && (normal || given.flipped !== undefined))
    throw invalid("Give cut_away, or normal and flipped, not both.");
  if (normal && vector(normal).length() === 0) throw invalid("normal must not be zero.");
  const scene = first(await vred.rows({ from: "scene", fields: ["clipping"] }));
  const plane = { ...scene.clipping, ...given };
  const { enabled, flipped, position } = plane;
  const lacksDirection = enabled && !scene.clipping.enabled && !cut_away && !normal;
  // A conflict, since an earlier step that a preview cannot see may turn the plane on.
  if (lacksDirection && session.isStep)
    throw new ToolError("CONFLICT", `${NO_DIRECTION}. Give cut_away, the side that goes, such as "-y".`);
  const summary = `Turn the clipping plane ${enabled ? "on" : "off"}`;
  const canTry = (enabled || !!cut_away) && (session.willApply ?? !session.dryRun);
  // Trying moves the plane for a moment.
  if (canTry) await authorize(session, { summary });
  const { kept } = canTry ? await vred.call("clipping_side", { flipped }) : { kept: null };
  const isUnknown = canTry && !kept;
  if (cut_away && isUnknown)
    throw new ToolError("UNSUPPORTED_OPERATION", `${SIDE_UNKNOWN} Aim it at the model, or give normal.`);
  if (normal) plane.normal = vector(normal).normalize().toArray();
  if (cut_away) {
    const sign = cut_away.startsWith("-") ? -1 : 1;
    plane.normal = along(cut_away.slice(1) as Axis, kept === 1 ? -sign : sign).toArray();
  }
  const removed = enabled && kept && vector(plane.normal).normalize().multiplyScalar(-kept);
  return {
    summary,
    changes: [change(scene, "clipping", plane)],
    warnings: [
      ...(lacksDirection ? [`${NO_DIRECTION}, so it has the one that VRED last had. cut_away sets it.`] : []),
      ...(isUnknown ? [`${SIDE_UNKNOWN} Look at a picture.`] : []),
    ],
    reply: { cut_away: removed ? describeSide(position, removed) : undefined },
  };
}
