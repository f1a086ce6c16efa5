import { Vector2 } from "three";
import { creation, type Plan } from "../../changes/plan.ts";
import { ToolError } from "../../lib/errors.ts";
import { vector } from "../../lib/geometry/boxes.ts";
import { matrix } from "../../lib/geometry/matrix.ts";
import { byId, count, first, groupBy, itemAt } from "../../lib/lists.ts";
import type { Remark } from "../../rendering/reports/page-data.ts";
import type { RecordedImage, ReviewRecord } from "../../rendering/reports/review-record.ts";
import { readSetsOf } from "../../rendering/reports/sets-in-use.ts";
import { planShots } from "../../rendering/shots.ts";
import { openingOf } from "../../scene/annotations.ts";
import { labelOf } from "../../scene/nodes.ts";
import { crossedQuery, type Surface, surfaceFinder } from "../../scene/picking.ts";
import { sceneName } from "../../scene/scene-name.ts";
import { Sight } from "../../scene/sight.ts";
import { CURRENT_VIEW } from "../../scene/views.ts";
import type { Context } from "../../tool/tool.ts";
import { targetOf } from "../../vred/protocol.ts";

/** Traces remarks that were pinned on pictures back to the parts under them. */

export interface Pin extends Remark {
  /** As in the reply, since messages never quote a reviewer. */
  number: number;
  reviewer: string;
}

interface Traced {
  pin: Pin;
  surface?: Surface;
  /** Why it has no surface, or why that may be the wrong one. */
  doubt?: string;
}

/** In millimetres. */
const SAME_PLACE = 1;
const CLIPPING = { from: "scene", fields: ["clipping"] } as const;

/** Sets the scene up as it was for the picture, follows each pin's line of sight, and puts the scene back. */
async function trace(
  context: Context,
  image: RecordedImage,
  pins: Pin[],
  findSurface: ReturnType<typeof surfaceFinder>,
): Promise<Traced[]> {
  const { variant_sets, isolate, setup, environment } = image;
  const request = { variant_sets, isolate, setup, environment, viewpoint: CURRENT_VIEW };
  const plan = await planShots(context, [request], { width: Math.round(720 * image.aspect), height: 720 });
  if (plan.confirm.length > 0)
    throw new ToolError(
      "UNSUPPORTED_OPERATION",
      "Setting its picture up again would do what cannot be undone.",
    );
  const { job } = first(await plan.finish());
  const sight = new Sight(image.camera, image.aspect);
  const rays = pins.map(({ x, y }) => sight.rayThrough(new Vector2(x, y)));
  const stage = { execute: job.execute, setup: [...(job.setup ?? []), { changes: job.changes ?? [] }] };
  const staged = context.vred.readingThrough((queries) =>
    context.vred.call("staged_read", { ...stage, queries }),
  );
  const tables = await staged.read({ crossed: crossedQuery(rays), scene: CLIPPING });
  const traced: Traced[] = [];
  for (const [index, ray] of rays.entries()) {
    const surface = await findSurface(ray, tables.crossed.rows);
    const doubt = [
      !surface && "No part lies under the pin.",
      surface?.isEstimate && "The part's mesh could not be read, so the note is on its box.",
      first(tables.scene.rows).clipping.enabled && "A clipping plane is on, and may have hidden that part.",
    ].find(Boolean);
    traced.push({ pin: itemAt(pins, index), surface, doubt: doubt || undefined });
  }
  return traced;
}

/** An annotation for each pin that has a part under it. The caller must have called `authorize`. */
export async function planAnnotations(
  context: Context,
  review: ReviewRecord,
  pins: Pin[],
): Promise<Pick<Plan, "changes" | "skipped" | "notes" | "summary"> & { pinnedTo: Map<Pin, string> }> {
  const { vred } = context;
  const { scene, notes } = await vred.read({
    scene: { from: "scene", fields: ["fingerprint"] },
    notes: { from: "annotations", fields: ["note"] },
  });
  const open = vred.scene.file && sceneName(vred.scene.file);
  const digests = new Map((await readSetsOf(vred, review.images)).map((set) => [set.reference, set.digest]));
  const edited = review.sets.filter((set) => digests.get(set.reference) !== set.digest);
  const textOf = ({ reviewer, text }: Pin) => `${reviewer}: ${text}`.replace(/[^\P{Cc}\n]|\p{Cs}/gu, " ");
  const byImage = groupBy(pins, ({ image }) => image);
  const findSurface = surfaceFinder(vred);
  const traced: Traced[] = [];
  for (const image of review.images) {
    const own = byImage.get(image.file);
    if (!own) continue;
    const changed =
      image.fingerprint === first(scene.rows).fingerprint &&
      !edited.some(({ reference }) => image.variant_sets.includes(reference))
        ? undefined
        : `The scene has been edited or loaded again since the picture was taken${open === review.scene ? "" : ", and has another name"}.`;
    const found = await trace(context, image, own, findSurface).catch((error): Traced[] => {
      const isAboutPicture = ["NOT_FOUND", "AMBIGUOUS_NAME", "UNSUPPORTED_OPERATION"].includes(error?.code);
      if (!isAboutPicture) throw error;
      return own.map((pin) => ({ pin, doubt: error.message }));
    });
    traced.push(...found.map((each) => ({ ...each, doubt: each.doubt ?? changed })));
  }

  // A part that the picture showed in another pose gets its note where it is now.
  const targets = traced.flatMap(({ surface }) =>
    surface && surface.node.id >= 0 ? targetOf(surface.node) : [],
  );
  const parts = byId(await vred.rows({ from: "nodes", targets, fields: ["world"] }));
  const existing = groupBy(notes.rows, ({ note }) => note.text);
  const changes: Plan["changes"] = [];
  const doubts: { number: number; sentence: string }[] = [];
  const pinnedTo = new Map<Pin, string>();
  let repeats = 0;
  for (const { pin, surface, doubt } of traced) {
    const part = surface && parts.get(surface.node.id);
    if (!surface || !part) {
      doubts.push({
        ...pin,
        sentence: `no annotation. ${surface ? "The part exists only in the picture." : doubt}`,
      });
      continue;
    }
    pinnedTo.set(pin, labelOf(part));
    const [text, position] = [textOf(pin), surface.local.clone().applyMatrix4(matrix(part.world))];
    const isThere = existing
      .get(text)
      ?.some(({ note }) => position.distanceTo(vector(note.position)) < SAME_PLACE);
    if (isThere) {
      repeats++;
      continue;
    }
    if (doubt) doubts.push({ ...pin, sentence: `the place is not certain. ${doubt}` });
    const note = { name: openingOf(text), text, position: position.toArray(), node: targetOf(part) };
    changes.push(creation("annotation", note));
  }
  return {
    summary: `Pin ${count(changes.length, "remark")} to the model`,
    changes,
    pinnedTo,
    skipped: [...groupBy(doubts, ({ sentence }) => sentence)].map(([sentence, those]) => {
      const numbers = those.map(({ number }) => number).sort((a, b) => a - b);
      return `Remark${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}: ${sentence}`;
    }),
    notes: repeats > 0 ? [`The scene already has ${repeats} of the remarks.`] : [],
  };
}
