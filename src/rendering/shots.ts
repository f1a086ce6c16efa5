import type { Box3 } from "three";
import * as z from "zod";
import type { Call } from "../lib/errors.ts";
import { union } from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import { first, groupBy, unique, unlessEmpty } from "../lib/lists.ts";
import { matching, referencesFor } from "../lib/names.ts";
import { HEADING_QUERIES, headingOf, modelBox } from "../scene/heading.ts";
import { pickSet, planExecution, runScripts, setQueries } from "../scene/variants.ts";
import {
  asStandardView,
  CURRENT_VIEW,
  findView,
  LENS_QUERIES,
  VIEW_QUERIES,
  viewReference,
} from "../scene/views.ts";
import { forward, text } from "../tool/inputs.ts";
import type { Context } from "../tool/tool.ts";
import { type Camera, targetOf } from "../vred/protocol.ts";
import type { PictureArgs, View } from "../vred/topics/pictures.ts";
import { aim } from "./aim.ts";
import { readSetFinder } from "./choices.ts";
import { coverChecker } from "./covered.ts";
import { type Draft, stageAll } from "./drafts.ts";
import type { Labelled } from "./labels.ts";
import { imageOptions } from "./quality.ts";
import { type ShotRequest, stepsOf } from "./requests.ts";
import { setupSteps, type Viewer } from "./setup.ts";

/** Plans pictures: how the scene is set up for each, to be put back after it. */

/** Not of a kind, since a part that a goal names could be framed, isolated or just looked at. */
export const partList = z.array(text.min(1)).min(1).max(1000);

/** What any picture takes, also one that is only compared. */
export const stagingOptions = { forward, run_scripts: runScripts };
export const shotOptions = {
  ...imageOptions,
  setup: setupSteps
    .optional()
    .describe("Edits for the picture only, such as set_environment, set_camera or rotate_nodes"),
  frame: partList.optional().describe("Parts to frame the view on, for a close-up"),
  ...stagingOptions,
};
export type ShotOptions = z.output<z.ZodObject<typeof shotOptions>>;

/** A camera with the pose that it had. */
export type CurrentView = Required<Pick<View, "camera" | "pose">>;

type PlanOptions = Pick<ShotOptions, "width" | "height" | "forward" | "run_scripts"> & {
  /** The view that a resumed run began with. */
  current?: CurrentView;
  /** Frames each subject so that the camera can go round it. */
  orbits?: boolean;
};

/** Its names are those that would plan it again. */
export interface Shot extends Labelled {
  skipped: string[];
  faults: string[];
  warnings: string[];
  /** Where it is taken from, and the box around what it is of. */
  camera: Camera;
  box: Box3;
  job: PictureArgs & { view: View };
}

export interface ShotPlan {
  /** A preview's shots have their names and remarks, but cannot be taken. */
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

async function plan(
  context: Context,
  requests: ShotRequest[],
  options: PlanOptions,
  isPreview: boolean,
): Promise<ShotPlan> {
  const { width, height, orbits } = options;
  const hasStandardView = requests.some(({ viewpoint }) => asStandardView(viewpoint));
  const needsModel = hasStandardView || orbits;
  const named = unique(requests.flatMap((request) => request.variant_sets));
  const tables = await context.vred.read({
    ...setQueries(named, needsModel ? ["adds_box" as const] : []),
    ...VIEW_QUERIES,
    camera: LENS_QUERIES.camera,
    ...(needsModel ? HEADING_QUERIES : {}),
  });
  const choices = named.filter((name) => matching(tables.allSets.rows, name).length === 0);
  if (choices.length > 0) {
    const { find } = await readSetFinder(context.vred);
    const found = new Map(choices.map((name) => [name, find(name)]));
    const withSets = requests.map((request) => ({
      ...request,
      variant_sets: request.variant_sets.map((name) => found.get(name)?.reference ?? name),
    }));
    const planned = await plan(context, withSets, options, isPreview);
    const notes = [...found.values()].flatMap(({ note }) => note ?? []);
    return { ...planned, warnings: [...planned.warnings, ...notes] };
  }
  const heading = headingOf(tables, options.forward);
  const [cameras, now] = [tables.cameras.rows, first(tables.camera.rows)];
  const artist = cameras.find(({ id }) => id === options.current?.camera.id) ?? now;
  const current = { camera: targetOf(artist), pose: options.current?.pose ?? now.camera };
  const viewer: Viewer = { active: { ...artist, camera: current.pose }, cameras, window: [width, height] };

  const drafts = requests.map((request): Draft => {
    const [sets, steps] = [request.variant_sets.map((each) => pickSet(tables, each)), stepsOf(request)];
    return { request, sets, steps, isStaged: steps.length > 0 || Boolean(request.frame?.length) };
  });
  const unseen = await stageAll(context, drafts, viewer, isPreview);

  // Shots that differ only in their sets get one frame, so that variants can be compared.
  const model = modelBox(tables).union(union(tables.sets.rows.map((set) => set.adds_box)));
  const boxes = new Map<Draft, Box3>();
  for (const alike of groupBy(drafts, ({ steps, request }) =>
    JSON.stringify([steps, request.frame, request.isolate]),
  ).values()) {
    const box = alike.reduce((all, { subject }) => all.union(subject?.box ?? model), union([]));
    for (const draft of alike) boxes.set(draft, box);
  }

  const uses = groupBy(
    drafts.flatMap(({ steps }) => unique(steps.map((step) => JSON.stringify(step)))),
    String,
  );
  const isOwn = (step: Call) => uses.get(JSON.stringify(step))?.length !== drafts.length;
  const setReference = referencesFor(tables.allSets.rows);
  const confirm = new Set<string>();
  const shots: Shot[] = [];
  const checkCover = coverChecker(width / height);
  for (const draft of drafts) {
    const { request, sets, steps, isStaged, setup, subject } = draft;
    const execution = planExecution(sets, { scripts: options.run_scripts });
    for (const reason of [...execution.confirm, ...(setup?.confirm ?? [])]) confirm.add(reason);
    const found = findView(tables, request.viewpoint);
    const isArtists = found === CURRENT_VIEW || (typeof found !== "string" && found.id === artist.id);
    // A preview does not know the scene that a staged shot will find, so it cannot aim.
    const canAim = !isPreview || (!isStaged && subject !== undefined);
    const box = boxes.get(draft) ?? model;
    const isCloseUp = canAim && Boolean(request.frame?.length);
    const from = isArtists || !canAim ? undefined : found;
    const aimed = await aim(
      { from, viewer, box, forward: heading.forward, isCloseUp, orbits },
      canAim ? setup : undefined,
    );
    const covered = isPreview || orbits ? [] : await checkCover(draft, aimed.camera);
    const remarks = [execution, setup, subject].flatMap((each) => each ?? []);
    const summaries = (isWanted: (step: Call) => boolean) =>
      steps.flatMap((step, index) =>
        isWanted(step) && !(index === 0 && request.environment) ? (setup?.summaries[index] ?? step.tool) : [],
      );
    shots.push({
      variant_sets: sets.map(setReference),
      viewpoint: viewReference(tables, request.viewpoint),
      file: request.file,
      label: request.label,
      isolate: unlessEmpty(request.isolate),
      frame: unlessEmpty(request.frame),
      partNames: subject?.partNames,
      frameNames: subject?.frameNames,
      environment: request.environment,
      setup: unlessEmpty(request.setup),
      ownSteps: summaries(isOwn),
      sharedSteps: summaries((step) => !isOwn(step)),
      skipped: [...execution.skipped, ...(setup?.skipped ?? [])],
      faults: [...remarks.flatMap(({ faults }) => faults), ...covered],
      warnings: [...remarks, aimed].flatMap(({ warnings }) => warnings),
      camera: aimed.camera,
      box,
      job: {
        width,
        height,
        view: aimed.view,
        execute: sets.length > 0 ? execution.execute : undefined,
        setup: unlessEmpty(setup?.stage.edits),
        changes: subject?.changes,
      },
    });
  }
  return {
    shots,
    confirm: [...confirm],
    objects: tables.sets.rows.map(({ id }) => id),
    forward: hasStandardView ? heading.forward : undefined,
    warnings: [...(hasStandardView ? heading.warnings : []), ...unseen],
    current,
    setNames: tables.allSets.rows.map(({ name }) => name),
  };
}

/**
 * Checks every name, and changes nothing. The artist's view is fixed here, so that navigating changes no
 * picture. Once the call is authorized, `finish` gives the shots to take, trying setups out in VRED.
 */
export async function planShots(
  context: Context,
  requests: ShotRequest[],
  options: PlanOptions,
): Promise<ShotPlan & { finish(): Promise<Shot[]> }> {
  const preview = await plan(context, requests, options, true);
  const isFinished = preview.shots.every(
    (shot) => !(shot.setup ?? shot.environment ?? shot.frame ?? shot.isolate),
  );
  const again = () => plan(context, requests, { ...options, current: preview.current }, false);
  return { ...preview, finish: async () => (isFinished ? preview : await again()).shots };
}
