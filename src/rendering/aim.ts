import type { Box3 } from "three";
import { same } from "../changes/values.ts";
import { ToolError } from "../lib/errors.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import {
  axesOf,
  distanceOf,
  framed,
  framedAllAround,
  type StandardView,
  standardView,
} from "../scene/framing.ts";
import type { ViewRow } from "../scene/views.ts";
import { type Camera, targetOf } from "../vred/protocol.ts";
import type { View } from "../vred/topics/pictures.ts";
import type { Setup, Viewer } from "./setup.ts";

/** Works out a shot's camera: its view first, then what its setup does to that, and the framing last. */

export interface Aim {
  /** A saved viewpoint or camera, a standard view, or nothing for the artist's own. */
  from?: ViewRow | StandardView;
  /** The artist's camera, as it was when the run began. */
  viewer: Viewer;
  box: Box3;
  forward: Forward;
  /** Any view is then framed on the box, as a standard view always is. */
  isCloseUp: boolean;
  /** The camera will go round the box. */
  orbits?: boolean;
}

/** A focus on the point that is looked at stays on it. */
function movedTo(row: ViewRow, camera: Camera): ViewRow {
  const look = row.camera_look;
  const isOnAim = look && look.depth_of_field !== "Off" && same(look.focus_distance, distanceOf(row.camera));
  return { ...row, camera, camera_look: isOnAim ? { ...look, focus_distance: distanceOf(camera) } : look };
}

export async function aim(
  { from, viewer, box, forward, isCloseUp, orbits }: Aim,
  setup?: Setup,
): Promise<{ view: View; camera: Camera; warnings: string[] }> {
  const [artist, aspect] = [viewer.active, viewer.window[0] / viewer.window[1]];
  const isStandard = typeof from === "string";
  if ((isStandard || isCloseUp) && box.isEmpty())
    throw new ToolError(
      "NOT_FOUND",
      `There is no visible geometry to frame${isStandard ? ` from the ${from}` : ""}.`,
    );
  const viewpoint = !isStandard && from?.kind === "viewpoint" ? from : undefined;
  const start = isStandard
    ? { ...artist, camera: standardView(artist.camera, { box, forward, aspect }, from) }
    : viewpoint
      ? { ...viewpoint, ...targetOf(artist) }
      : (from ?? artist);

  const { active, isPlaced } = (await setup?.aim({ ...viewer, active: start })) ?? { active: start };
  const isFramed = isCloseUp || (isStandard && !isPlaced && (orbits || active.camera !== start.camera));
  const end = isFramed
    ? movedTo(active, (orbits ? framedAllAround : framed)(active.camera, box, aspect))
    : active;
  const isTurned = from && axesOf(end.camera).back.angleTo(axesOf(start.camera).back) > 0.01;
  const isSaved = !isStandard && from !== undefined && end.camera === start.camera;
  return {
    view: {
      ...(viewpoint && end.id === start.id ? { viewpoint: targetOf(viewpoint) } : { camera: targetOf(end) }),
      pose: isSaved ? undefined : end.camera,
      look: end.camera_look === start.camera_look ? undefined : end.camera_look,
    },
    camera: end.camera,
    warnings: isTurned
      ? ["The setup turns the camera, so the picture is not from the view that it is named for."]
      : [],
  };
}
