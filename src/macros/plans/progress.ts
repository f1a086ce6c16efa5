import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ChangeRecord } from "../../changes/record.ts";
import { type Json, ToolError } from "../../lib/errors.ts";
import { extensionOf, forAgent, type Image } from "../../lib/images/images.ts";
import { writeWhole } from "../../lib/storage/disk.ts";
import type { Pins } from "../../vred/pins.ts";
import type { MacroContext } from "../macro.ts";
import { doubtsAbout, evidenceOf } from "../support/evidence.ts";
import type { Recipe } from "./step.ts";

const OPENS_A_SCENE = ["load", "new_scene"];
const ONLY_WRITES_A_FILE = ["save", "export"];

export interface FinishedStep {
  result: Json;
  change_ids: string[];
  files?: string;
}

/** What a run keeps in its flow. Steps go by their numbers. */
type Work = {
  revision?: string;
  epoch?: string;
  done: Record<string, FinishedStep>;
  /** The notes of the macros that the steps run. */
  notes: Record<string, Json>;
  /** The records that a failed attempt could not take back. */
  left: string[];
  /** A step's reasons for confirmation that no dry run showed. */
  lateReasons: string[];
  /** The last picture that a plan's step took, in the flow's folder. */
  picture?: string;
  /** What a plan's references led to before its first edit. */
  pins?: Pins;
};

const opensScene = ({ operation }: ChangeRecord) => OPENS_A_SCENE.includes(operation ?? "");

function changesScene({ changes, operation }: ChangeRecord): boolean {
  return operation ? !ONLY_WRITES_A_FILE.includes(operation) : changes.length > 0;
}

/** Which steps of a run are finished, and which of those a later attempt may build on. */
export class Progress {
  readonly work: Work;

  constructor(
    private readonly recipe: Recipe,
    private readonly context: MacroContext,
  ) {
    this.work = { done: {}, notes: {}, left: [], lateReasons: [], ...context.job.work };
    context.job.work = this.work;
  }

  /** This run's records that have not been undone. */
  applied(): ChangeRecord[] {
    const { journal, flow } = this.context;
    return flow ? journal.applied(flow.id).filter((record) => record.flow?.run === flow.run) : [];
  }

  /** What the present step did to the scene before the run was stopped. */
  unclaimed(): ChangeRecord[] {
    const { done, left } = this.work;
    const claimed = new Set([...left, ...Object.values(done).flatMap(({ change_ids }) => change_ids)]);
    return this.context.job.earlier.filter((record) => changesScene(record) && !claimed.has(record.id));
  }

  keepPicture({ bytes }: Image): void {
    const { folder } = this.context.job;
    this.work.picture = join(folder, `picture${extensionOf(bytes)}`);
    mkdirSync(folder, { recursive: true });
    writeWhole(this.work.picture, bytes);
  }

  async showPicture(): Promise<void> {
    const { picture: file } = this.work;
    if (file && existsSync(file)) this.context.attach({ ...(await forAgent(readFileSync(file))), file });
  }

  save(message?: string): Promise<void> {
    const { vred, job } = this.context;
    this.work.epoch = vred.scene.epoch;
    return job.advance(Object.keys(this.work.done).length, this.recipe.length, message);
  }

  /** Keeps of an earlier attempt's steps those that must not be repeated, and reads their outcome again. */
  async resume(): Promise<void> {
    const { work, recipe, context } = this;
    const { earlier } = context.job;
    const { epoch } = context.vred.scene;
    const refuse = (cause: string) =>
      new ToolError(
        "CONFLICT",
        `${cause} The flow cannot go on. Undo it, or call ${recipe.name} without flow_id.`,
      );
    const hasEdited = earlier.some(changesScene);
    if ((hasEdited || this.inOrder().length > 0) && work.revision && work.revision !== recipe.revision)
      throw refuse("The recipe has changed since this flow began.");
    if (hasEdited && work.epoch !== epoch && !this.unclaimed().some(opensScene))
      throw refuse("VRED has been restarted, or another scene opened, since this flow began.");
    if (work.revision !== recipe.revision) work.notes = {};
    work.revision = recipe.revision;
    this.forgetUndone(earlier);
    this.reopenLastSteps(earlier);

    // Later steps may have overwritten earlier ones, so the edits are read as a whole.
    const finished = new Set(Object.values(work.done).flatMap(({ change_ids }) => change_ids));
    const edits = [...earlier.filter(({ id }) => finished.has(id)), ...this.unclaimed()].filter(
      ({ operation, scene }) => !operation && scene?.epoch === epoch,
    );
    const [changed] = edits.length > 0 ? await doubtsAbout({}, evidenceOf({}, edits, context), context) : [];
    if (changed) throw refuse(`The finished steps no longer hold. ${changed}`);
    for (const step of Object.values(work.done)) {
      if (step.result.verified !== true || edits.some(({ id }) => step.change_ids.includes(id))) continue;
      const doubts = await doubtsAbout(step.result, { ...step, checks: [] }, context);
      if (doubts.length > 0) step.result = { ...step.result, verified: undefined, notes: doubts };
    }
  }

  /** Once any edit has been undone, only the steps that have left something are still done. */
  forgetUndone(applied: ChangeRecord[]): void {
    const ids = new Set(applied.map(({ id }) => id));
    const steps = this.inOrder();
    if (steps.every(([, step]) => step.change_ids.every((id) => ids.has(id)))) return;
    const inClosedScene = this.lastStepWith(applied.filter(opensScene));
    const kept = steps.filter(
      ([, step], index) => index < inClosedScene || step.change_ids.some((id) => ids.has(id)),
    );
    Object.assign(this.work, { done: Object.fromEntries(kept), notes: {}, left: [...ids] });
  }

  /**
   * The artist may have worked since. The reads, pictures and saves after the last edit are therefore
   * run again, so that they show the scene that the remaining steps and the checks will see.
   */
  reopenLastSteps(applied: ChangeRecord[]): void {
    if (this.unclaimed().length > 0) return;
    const lastEdit = this.lastStepWith(applied.filter(changesScene));
    this.work.done = Object.fromEntries(this.inOrder().slice(0, lastEdit + 1));
  }

  private inOrder(): [string, FinishedStep][] {
    return Object.entries(this.work.done).sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  }

  /** The position of the last finished step that made one of these records, or -1. */
  private lastStepWith(records: ChangeRecord[]): number {
    return this.inOrder().findLastIndex(([, step]) => records.some(({ id }) => step.change_ids.includes(id)));
  }
}
