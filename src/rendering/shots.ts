import * as z from "zod";
import { newRecord } from "../changes/commit.ts";
import type { Session } from "../changes/session.ts";
import { ToolError } from "../lib/errors.ts";
import { union } from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import type { Box } from "../lib/geometry/types.ts";
import { first, unique } from "../lib/lists.ts";
import { standardView } from "../scene/framing.ts";
import { labelsOf } from "../scene/nodes.ts";
import { pickSet, planExecution, runScripts, setQueries } from "../scene/variants.ts";
import {
  asStandardView,
  CURRENT_VIEW,
  findView,
  forwardOf,
  HEADING_QUERIES,
  LENS_QUERIES,
  type Tables,
  VIEW_QUERIES,
} from "../scene/views.ts";
import { planIsolation, surroundingsOf } from "../scene/visibility.ts";
import { forward } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import {
  type Camera,
  type Change,
  type Execution,
  type Row,
  type TableOf,
  targetOf,
  type View,
} from "../vred/protocol.ts";

/** Pictures of a scene that is set up for each and put back after it. */

export const shotOptions = {
  width: z.int().min(16).max(8192).default(1280),
  height: z.int().min(16).max(8192).default(720),
  forward,
  run_scripts: runScripts,
};
export type ShotOptions = z.output<z.ZodObject<typeof shotOptions>>;

export interface ShotRequest {
  variant_sets: string[];
  viewpoint: string;
  /** Parts to show alone. A standard view then frames them. */
  isolate?: string[];
}

export interface Shot extends ShotRequest {
  skipped: string[];
  warnings: string[];
  job: { width: number; height: number; view?: View; execute?: Execution; changes?: Change[] };
}

export interface ShotPlan {
  shots: Shot[];
  /** Why taking them needs confirmation. */
  confirm: string[];
  /** Present if a standard view is among them. */
  forward?: Forward;
}

type Surroundings = TableOf<ReturnType<typeof surroundingsOf>>;

/** Checks every name and works out every camera, in one round trip. */
export async function planShots(
  vred: Vred,
  requests: ShotRequest[],
  options: ShotOptions,
): Promise<ShotPlan> {
  const isFramed = requests.some(({ viewpoint }) => asStandardView(viewpoint));
  const isolations = unique(
    requests.flatMap(({ isolate }) => (isolate?.length ? [JSON.stringify(isolate)] : [])),
  );
  const isolationQueries = isolations.flatMap((key) => {
    const parts = { from: "nodes", refs: JSON.parse(key) as string[] } as const;
    return [
      [`parts${key}`, { ...parts, fields: ["shown_box"] }],
      [`around${key}`, surroundingsOf(parts)],
    ];
  });
  const tables = await vred.read({
    ...(Object.fromEntries(isolationQueries) as object),
    ...setQueries(
      unique(requests.flatMap((request) => request.variant_sets)),
      isFramed ? ["adds_box" as const] : [],
    ),
    ...VIEW_QUERIES,
    camera: LENS_QUERIES.camera,
    ...(isFramed ? HEADING_QUERIES : {}),
  });
  const forward = options.forward ?? forwardOf(tables);
  // One frame for all, so that variants can be compared: it holds whatever any of the sets may show.
  const model = [
    (tables as Partial<Tables<typeof HEADING_QUERIES>>).model?.rows[0]?.shown_box,
    ...tables.sets.rows.map((set) => set.adds_box),
  ];

  const isolation = (isolate: string[]) => {
    const key = JSON.stringify(isolate);
    const table = (name: string) => (tables as Record<string, unknown>)[name + key];
    const parts = (table("parts") as { rows: Row<"shown_box">[] }).rows;
    return {
      boxes: parts.map((part) => part.shown_box),
      ...planIsolation(parts, (table("around") as Surroundings).rows),
    };
  };
  const viewOf = (found: ReturnType<typeof findView>, boxes: (Box | undefined)[]): View | undefined => {
    if (found === CURRENT_VIEW) return undefined;
    if (typeof found !== "string")
      return found.kind === "camera" ? { camera: targetOf(found) } : { viewpoint: targetOf(found) };
    const subject = { box: union(boxes), forward, aspect: options.width / options.height };
    if (subject.box.isEmpty())
      throw new ToolError("NOT_FOUND", `There is no visible geometry to frame from the ${found}.`);
    return { pose: standardView(first(tables.camera.rows).camera, subject, found) };
  };

  const confirm = new Set<string>();
  const shots = requests.map((request): Shot => {
    const sets = request.variant_sets.map((reference) => pickSet(tables, reference));
    const execution = planExecution(sets, { scripts: options.run_scripts });
    for (const reason of execution.confirm) confirm.add(reason);
    const alone = request.isolate?.length ? isolation(request.isolate) : undefined;
    const view = findView(tables, request.viewpoint);
    const parents = alone?.stillShown.length
      ? [`The parent geometry ${labelsOf(alone.stillShown)} stays visible.`]
      : [];
    return {
      variant_sets: sets.map(({ name }) => name),
      viewpoint: typeof view === "string" ? view : view.name,
      isolate: alone && request.isolate,
      skipped: execution.skipped,
      warnings: [...execution.warnings, ...parents],
      job: {
        width: options.width,
        height: options.height,
        view: viewOf(view, alone?.boxes ?? model),
        execute: sets.length > 0 ? execution.execute : undefined,
        changes: alone?.changes,
      },
    };
  });
  return { shots, confirm: [...confirm], forward: isFramed ? forward : undefined };
}

export interface Picture {
  bytes: Buffer;
  camera: Camera;
  /** With `reportChanges`: what the variant sets changed, before it was put back. */
  changes?: Change[];
}

/** The caller must have called `authorize`: even a passing edit is an edit. */
export async function takeShot(session: Session, shot: Shot, reportChanges = false): Promise<Picture> {
  const { vred, journal } = session;
  const capture = async (operation: "picture" | "picture_once") => {
    const args = { ...shot.job, report_changes: reportChanges };
    const { image, ...rest } = await vred.call(operation, args);
    return { bytes: Buffer.from(image, "base64"), ...rest };
  };
  const confirmed = shot.job.execute?.confirmed ?? [];
  if (confirmed.length === 0) return capture("picture");

  // What a script does outlasts the picture, so it runs at most once and leaves a record.
  const record = newRecord(session, `Picture of ${shot.variant_sets.join(" + ")}`, "unknown");
  journal.add({ ...record, scene: vred.scene, operation: "picture", confirmed });
  return capture("picture_once");
}

/** The render window as it is. This changes nothing, and needs no permission. */
export async function takeScreenshot(vred: Vred): Promise<Buffer> {
  return Buffer.from((await vred.call("screenshot", {})).image, "base64");
}

export const BLANK_WARNING =
  "The picture is one flat colour. VRED's window may be covered or minimised, or the camera sees nothing.";
