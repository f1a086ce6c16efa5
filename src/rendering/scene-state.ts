import { digest } from "../changes/tokens.ts";
import { byId, count, first, unique } from "../lib/lists.ts";
import { VIEW_QUERIES } from "../scene/views.ts";
import type { Vred } from "../vred/client.ts";
import type { PictureResult } from "../vred/topics/pictures.ts";
import type { Shot } from "./shots.ts";

/**
 * A digest of all that decides how a shot looks: the scene, the shot itself, and the sets and the saved
 * view that it uses. A picture's own evidence gives them as they were when it was taken.
 */
export type StateOf = (
  shot: Shot,
  taken?: Pick<PictureResult, "fingerprint" | "definitions" | "saved_view">,
) => string;

export const EDITED_MEANWHILE =
  "The scene was edited while the pictures were taken, and this one may not show it as it is now. Repeat the call with its flow_id to take it again.";

export function notReadAgainNote(pictures: number): string {
  return `This large scene was not read again for ${count(pictures, "picture")}, since nobody touched VRED and it reported no edit. An unreported edit that a script made and took back meanwhile would not be noticed.`;
}

/** Walks the whole scene, so a series of pictures does it before its first and after its last. */
export async function readState(vred: Vred, shots: Shot[]): Promise<StateOf> {
  const named = unique(shots.flatMap(({ job }) => job.execute?.sets.map(({ name }) => name) ?? []));
  const { scene, sets, viewpoints, cameras } = await vred.read({
    scene: { from: "scene", fields: ["fingerprint"] },
    sets: { from: "variant_sets", named, fields: ["definition"] },
    ...VIEW_QUERIES,
  });
  const [setsById, viewsById] = [byId(sets.rows), byId([...viewpoints.rows, ...cameras.rows])];
  return ({ job }, taken = {}) => {
    const { pose, viewpoint, camera } = job.view;
    const {
      fingerprint = first(scene.rows).fingerprint,
      definitions = job.execute?.sets.map(({ id }) => setsById.get(id)?.definition) ?? [],
      saved_view: saved = viewsById.get((viewpoint ?? camera)?.id ?? 0),
    } = taken;
    return digest([fingerprint, job, definitions, pose ?? saved?.camera, saved?.camera_look]);
  };
}
