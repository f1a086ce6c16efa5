import type * as z from "zod";
import { ToolError } from "../lib/errors.ts";
import { union } from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import type { Box } from "../lib/geometry/types.ts";
import { first, unique } from "../lib/lists.ts";
import { referencesFor } from "../lib/names.ts";
import { standardView } from "../scene/framing.ts";
import { HEADING_QUERIES, headingOf } from "../scene/heading.ts";
import { labelsOf } from "../scene/nodes.ts";
import { pickSet, planExecution, runScripts, setQueries } from "../scene/variants.ts";
import {
  asStandardView,
  CURRENT_VIEW,
  findView,
  LENS_QUERIES,
  type Tables,
  VIEW_QUERIES,
  viewReference,
} from "../scene/views.ts";
import { planIsolation, surroundingsOf } from "../scene/visibility.ts";
import { forward } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import type { SetEdit } from "../vred/edits.ts";
import { type Execution, type Row, type TableOf, targetOf } from "../vred/protocol.ts";
import type { View } from "../vred/topics/pictures.ts";
import { imageOptions } from "./quality.ts";
import type { ShotRequest } from "./requests.ts";

/** Plans pictures: how the scene is set up for each, to be put back after it. */

/** What any picture takes, also one that is only compared. */
export const stagingOptions = { forward, run_scripts: runScripts };
export const shotOptions = { ...imageOptions, ...stagingOptions };
export type ShotOptions = z.output<z.ZodObject<typeof shotOptions>>;

/** A camera with the pose that it had. */
export type CurrentView = Required<Pick<View, "camera" | "pose">>;

/** Its names are those that would plan it again. */
export interface Shot extends ShotRequest {
  skipped: string[];
  faults: string[];
  warnings: string[];
  job: { width: number; height: number; view: View; execute?: Execution; changes?: SetEdit[] };
}

export interface ShotPlan {
  shots: Shot[];
  /** Why taking them needs confirmation. */
  confirm: string[];
  /** The ids of the sets, so that a confirmation does not pass to a namesake. */
  objects: number[];
  /** Present if a standard view is among them. */
  forward?: Forward;
  /** About the plan as a whole. */
  warnings: string[];
  current: CurrentView;
  setNames: string[];
}

type Surroundings = TableOf<ReturnType<typeof surroundingsOf>>;

/**
 * Checks every name and works out every camera, in one round trip. The artist's view is fixed here, so
 * that navigating changes no picture. A resumed run gives the one that it began with as `earlier`.
 */
export async function planShots(
  vred: Vred,
  requests: ShotRequest[],
  options: ShotOptions,
  earlier?: CurrentView,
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
  const { forward, warnings } = headingOf(tables, options.forward);
  const active = first(tables.camera.rows);
  const current = {
    camera: targetOf(tables.cameras.rows.find(({ id }) => id === earlier?.camera.id) ?? active),
    pose: earlier?.pose ?? active.camera,
  };
  const setReference = referencesFor(tables.allSets.rows);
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
      names: parts.map((part) => part.name),
      boxes: parts.map((part) => part.shown_box),
      ...planIsolation(parts, (table("around") as Surroundings).rows),
    };
  };
  const viewOf = (found: ReturnType<typeof findView>, boxes: (Box | undefined)[]): View => {
    if (found === CURRENT_VIEW || (typeof found !== "string" && found.id === current.camera.id))
      return current;
    if (typeof found !== "string")
      return found.kind === "camera" ? { camera: targetOf(found) } : { viewpoint: targetOf(found) };
    const subject = { box: union(boxes), forward, aspect: options.width / options.height };
    if (subject.box.isEmpty())
      throw new ToolError("NOT_FOUND", `There is no visible geometry to frame from the ${found}.`);
    return { ...current, pose: standardView(current.pose, subject, found) };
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
      variant_sets: sets.map(setReference),
      viewpoint: viewReference(tables, request.viewpoint),
      file: request.file,
      isolate: alone && request.isolate,
      partNames: alone?.names,
      skipped: execution.skipped,
      faults: execution.faults,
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
  return {
    shots,
    confirm: [...confirm],
    objects: tables.sets.rows.map(({ id }) => id),
    ...(isFramed ? { forward, warnings } : { warnings: [] }),
    current,
    setNames: tables.allSets.rows.map(({ name }) => name),
  };
}
