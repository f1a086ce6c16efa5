import * as z from "zod";
import { changesNothing, type Plan } from "../changes/plan.ts";
import { same } from "../changes/values.ts";
import { asToolError, type Call, ToolError } from "../lib/errors.ts";
import { isRecord, stringsIn } from "../lib/json.ts";
import { itemAt, mapValues } from "../lib/lists.ts";
import type { SetRow } from "../scene/variants.ts";
import type { ViewRow } from "../scene/views.ts";
import { name } from "../tool/inputs.ts";
import { WrongArguments } from "../tool/schema.ts";
import type { Context, Planner } from "../tool/tool.ts";
import { type Edit, isSet, type SetEdit } from "../vred/edits.ts";
import type { Property } from "../vred/properties.ts";
import { type Query, type Table, targetOf } from "../vred/protocol.ts";
import type { Stage } from "./stage.ts";

/** A picture's setup: tool calls whose edits hold for that picture only. Each is planned on those before it. */

export const setupSteps = z
  .array(z.strictObject({ tool: name, arguments: z.looseObject({}).default({}) }))
  .max(50);

/** The properties that a variant set's states decide. */
const SWITCHED: Property[] = ["visible", "chosen"];

export interface Step extends Call {
  plan: Planner;
}

/** What a step is told of the cameras and the render window. */
export interface Viewer {
  active: ViewRow;
  cameras: ViewRow[];
  window: [width: number, height: number];
}

function atStep(index: number, { tool }: Call, thrown: unknown): ToolError {
  const { code, message, details } = asToolError(thrown);
  return new ToolError(code, `Setup step ${index + 1} (${tool}): ${message}`, details);
}

/** Refuses a tool that cannot be put back, and wrong arguments. */
export function checkSteps(context: Context, calls: Call[]): Step[] {
  return calls.map((call, index) => {
    try {
      return { ...call, plan: context.plannerFor(call) };
    } catch (thrown) {
      throw atStep(index, call, thrown);
    }
  });
}

/** Two lenses or two cuts have the same summary, and their pictures need different labels. */
function summaryOf({ summary, reply }: Plan, step: Call): string {
  if (reply?.cut_away) return `${summary}, cutting away ${reply.cut_away}`;
  const numbers = Object.entries(step.arguments)
    .filter(([, value]) => [value].flat().every((each) => typeof each === "number"))
    .map(([key, value]) => `${key.replaceAll("_", " ")} ${value}`);
  return numbers.length > 0 ? `${summary} (${numbers.join(", ")})` : summary;
}

function isOfViewer(edit: Edit, { active }: Viewer): boolean {
  if (edit.op !== "set") return false;
  const isOptics = edit.property === "camera" || edit.property === "camera_look";
  return edit.property === "active_camera" || (isOptics && edit.target.id === active.id);
}

function afterEdit(viewer: Viewer, edit: SetEdit): Viewer {
  const active =
    edit.property === "active_camera"
      ? viewer.cameras.find(({ id }) => id === edit.after?.id)
      : { ...viewer.active, [edit.property]: edit.after };
  return { ...viewer, active: active ?? viewer.active };
}

export class Setup {
  readonly faults: string[] = [];
  readonly warnings: string[] = [];
  /** What the variant sets among the steps hold but will not do. */
  readonly skipped: string[] = [];
  readonly confirm: string[] = [];
  /** Of each step that could be planned. */
  readonly summaries: string[] = [];
  /** A preview cannot see what the steps create, move or rename. */
  private hasNewNames = false;
  private readonly cameraSteps: number[] = [];
  /** The ids of the targets whose state, as the picture's sets left it, a step has replaced. */
  private readonly overridden = new Set<number>();

  constructor(
    private readonly context: Context,
    readonly stage: Stage,
    private readonly steps: Step[],
    /** The sets that the picture is named for. */
    private readonly sets: SetRow[],
  ) {}

  /** Adds the steps' edits to the stage, all but those of the camera, which depend on the view. */
  async plan(viewer: Viewer): Promise<void> {
    for (const [index, step] of this.steps.entries()) {
      const plan = await this.unlessUnknown(() => this.planStep(index, viewer));
      if (!plan) continue;
      const changes = plan.changes.filter((edit) => !isOfViewer(edit, viewer));
      if (changes.length < plan.changes.length) this.cameraSteps.push(index);
      if (!this.stage.isPreview) await this.noteOverrides(plan);
      const notes = this.stage.add({ ...plan, changes });
      this.hasNewNames ||= changes.some((edit) => edit.op !== "set" || edit.property === "name");
      this.summaries[index] = summaryOf(plan, step);
      this.faults.push(...(plan.skipped ?? []));
      this.warnings.push(...(plan.warnings ?? []), ...(plan.notes ?? []), ...notes);
      this.skipped.push(...stringsIn(plan.reply?.skipped));
      this.confirm.push(...(plan.confirm ?? []));
    }
    for (const { name, states } of this.sets) {
      const targets = states.flatMap(({ ids }) => ids);
      if (targets.length > 0 && targets.every((id) => this.overridden.has(id)))
        this.faults.push(`The setup overrides all that '${name}' sets, so the picture does not show it.`);
    }
  }

  private async noteOverrides({ changes, execute }: Plan): Promise<void> {
    // An execution lists all that it may change, so only its states tell what it does.
    for (const edit of execute ? [] : changes)
      if (edit.op === "set" && SWITCHED.includes(edit.property) && !changesNothing(edit))
        this.overridden.add(edit.target.id);
    const others = execute?.sets.filter(({ id }) => !this.sets.some((set) => set.id === id)) ?? [];
    if (others.length === 0 || this.sets.length === 0) return;
    const own = this.sets.flatMap(({ states }) => states);
    const named = others.map(({ name }) => name);
    const rows = await this.context.vred.rows({ from: "variant_sets", named, fields: ["states"] });
    const later = rows
      .filter(({ id }) => others.some((set) => set.id === id))
      .flatMap(({ states }) => states);
    for (const { type, value, ids } of later) {
      const replaced = own.filter(
        (state) => state.type === type && (value === null || state.value !== value),
      );
      for (const id of ids) if (replaced.some((state) => state.ids.includes(id))) this.overridden.add(id);
    }
  }

  /** The camera once the steps have worked on a view. `isPlaced` if one was there just to move it. */
  async aim(start: Viewer): Promise<{ active: ViewRow; isPlaced: boolean }> {
    let [viewer, isPlaced] = [start, false];
    const placeOf = ({ active: { camera } }: Viewer) => [camera.from, camera.at, camera.ortho_size];
    for (const index of this.cameraSteps) {
      const { changes } = await this.planStep(index, viewer);
      const own = changes.filter(isSet).filter((edit) => isOfViewer(edit, viewer));
      const next = own.reduce(afterEdit, viewer);
      isPlaced ||= own.length === changes.length && !same(placeOf(viewer), placeOf(next));
      viewer = next;
    }
    return { active: viewer.active, isPlaced };
  }

  /** In a preview, a refusal that the steps so far may clear is only a warning. */
  async unlessUnknown<T>(attempt: () => Promise<T>): Promise<T | undefined> {
    try {
      return await attempt();
    } catch (thrown) {
      const { code, message, details } = asToolError(thrown);
      const isAboutName = code === "AMBIGUOUS_NAME" || details?.missing !== undefined;
      const isAboutState = code === "NOT_FOUND" || code === "CONFLICT";
      const mayClear = isAboutName ? this.hasNewNames : isAboutState;
      if (!this.stage.isPreview || !mayClear || thrown instanceof WrongArguments) throw thrown;
      this.warnings.push(`This fails unless the variant sets or an earlier step clear it. ${message}`);
      return undefined;
    }
  }

  private async planStep(index: number, { active, window }: Viewer): Promise<Plan> {
    const step = itemAt(this.steps, index);
    const overlays: Partial<Record<Query["from"], object>> = {
      active_camera: active,
      scene: { window, active_camera: targetOf(active) },
    };
    const vred = this.context.vred.readingThrough(async (queries) =>
      mapValues(await this.stage.vred.call("read", queries), (table, key): Table<unknown> => {
        const query = queries[key];
        const overlay = query && "from" in query && overlays[query.from];
        return overlay
          ? { ...table, rows: table.rows.filter(isRecord).map((row) => ({ ...row, ...overlay })) }
          : table;
      }),
    );
    return step.plan({ ...this.context, vred, willApply: !this.stage.isPreview }).catch((thrown) => {
      throw atStep(index, step, thrown);
    });
  }
}
