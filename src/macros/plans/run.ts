import { commit } from "../../changes/commit.ts";
import type { ChangeRecord } from "../../changes/journal.ts";
import { authorize, reasonsToConfirm } from "../../changes/policy.ts";
import { planUndo } from "../../changes/undo.ts";
import { asToolError, type ErrorCode, type Json, ToolError } from "../../lib/errors.ts";
import { count, someOf } from "../../lib/lists.ts";
import { checkSchema, evaluateChecks } from "../../scene/checks.ts";
import { parseArguments } from "../../tool/schema.ts";
import type { Job, MacroContext } from "../macro.ts";
import { recovered } from "../support/invoke.ts";
import { Preview } from "./preview.ts";
import { resolve, type Scope } from "./references.ts";
import { atStep, numberOf, partOfTheWhole, type Recipe, runTool, type Step } from "./step.ts";

/** After these the run has only stopped: what is done stays, and the same call goes on from there. */
const PAUSES: ErrorCode[] = ["CONFIRMATION_REQUIRED", "CANCELLED"];
const LOST_CONTACT: ErrorCode[] = ["BRIDGE_UNREACHABLE", "REQUEST_TIMEOUT"];
const OPENS_A_SCENE = ["load", "new_scene"];

/** What a run keeps in its flow. Steps go by their numbers. */
type Work = {
  revision?: string;
  epoch?: string;
  done: Record<string, { result: Json; change_ids: string[] }>;
  /** The notes of the macro that the present step runs. */
  inner: Json;
  /** The records that a failed turn could not take back. */
  left: string[];
};

/** A token serves once, so a later question must not find it. */
function withoutToken(context: MacroContext): MacroContext {
  const { caller } = context;
  return {
    ...context,
    confirmToken: undefined,
    caller: { ...caller, elicitation: caller.elicitation && {} },
  };
}

/** One turn at running a recipe: from its start, or from where an earlier turn stopped. */
export class RecipeRun {
  private readonly work: Work;
  private hasBegun = false;

  constructor(
    private readonly recipe: Recipe,
    private readonly inputs: Json,
    private context: MacroContext,
  ) {
    this.work = { done: {}, inner: {}, left: [], ...context.job.work };
    context.job.work = this.work;
  }

  async run(): Promise<Json> {
    await this.context.vred.read({});
    this.takeUp();
    await this.save();
    try {
      await this.askAhead();
      return await this.walk(this.recipe, this.inputs, "");
    } catch (thrown) {
      const error = asToolError(thrown);
      // A step has met what no dry run foresaw. The question is put as the resumed run will put it.
      if (error.code === "CONFIRMATION_REQUIRED" && this.hasBegun) await this.askAhead();
      if (PAUSES.includes(error.code)) throw thrown;
      // An edit whose outcome is open comes with its change_id.
      const isOpen = LOST_CONTACT.includes(error.code) || error.details?.change_id !== undefined;
      const outcome = isOpen ? "The steps before it stand." : await this.rollBack();
      throw new ToolError(error.code, `${error.message} ${outcome}`.trim(), error.details, error.next);
    }
  }

  /** This run's records that are in the scene now. */
  private standing(): ChangeRecord[] {
    const { journal, flow } = this.context;
    return flow ? journal.applied(flow.id).filter((record) => record.flow?.run === flow.run) : [];
  }

  /** What the present step did before the run was stopped. */
  private unclaimed(): ChangeRecord[] {
    const claimed = new Set(Object.values(this.work.done).flatMap(({ change_ids }) => change_ids));
    return this.context.job.earlier.filter(({ id }) => !claimed.has(id) && !this.work.left.includes(id));
  }

  private takeUp(): void {
    const { work, recipe } = this;
    const { vred, job } = this.context;
    const refuse = (cause: string) =>
      new ToolError(
        "CONFLICT",
        `${cause}, so the flow cannot go on. Undo it, or call ${recipe.name} without flow_id.`,
      );
    if (work.revision && work.revision !== recipe.revision)
      throw refuse("The recipe has changed since this flow began");
    const openedIt = this.unclaimed().some(({ operation }) => OPENS_A_SCENE.includes(operation ?? ""));
    const isOtherScene = work.epoch !== vred.scene.epoch && !openedIt;
    if (isOtherScene && job.earlier.length > 0)
      throw refuse("VRED has been restarted, or another scene opened, since this flow began");
    const ids = Object.values(work.done).flatMap(({ change_ids }) => change_ids);
    const wasRolledBack = ids.some((id) => !job.earlier.some((record) => record.id === id));
    if (wasRolledBack || isOtherScene) this.keepOnly(job.earlier);
    work.revision = recipe.revision;
  }

  /** Forgets the steps that have left nothing standing. One that cannot be undone is never repeated. */
  private keepOnly(standing: ChangeRecord[]): void {
    const ids = new Set(standing.map(({ id }) => id));
    const kept = Object.entries(this.work.done).filter(([, step]) =>
      step.change_ids.some((id) => ids.has(id)),
    );
    Object.assign(this.work, { done: Object.fromEntries(kept), inner: {}, left: [...ids] });
  }

  private save(message?: string): Promise<void> {
    this.work.epoch = this.context.vred.scene.epoch;
    return this.context.job.advance(Object.keys(this.work.done).length, this.recipe.length, message);
  }

  /** Asks once for all that a dry run of the remaining steps foresees. Each step still guards itself. */
  private async askAhead(): Promise<void> {
    const { recipe, context, work } = this;
    const intent = await new Preview(context, (number) => work.done[number]?.result).intent(
      recipe,
      this.inputs,
    );
    const acts = recipe.steps.some(({ callable }) => callable.effect !== "read");
    if (!acts) return;
    const isAsked = reasonsToConfirm(context.settings, intent).length > 0;
    // The revision keeps a confirmation from serving a file that has changed since.
    const revision = isAsked ? [`The recipe is at revision ${recipe.revision}.`] : [];
    const confirm = [...(intent.confirm ?? []), ...revision];
    await authorize({ ...context, confirmed: new Set() }, { ...intent, confirm });
    for (const reason of reasonsToConfirm(context.settings, intent)) context.confirmed.add(reason);
    if (isAsked) this.context = withoutToken(context);
  }

  private async walk(recipe: Recipe, inputs: Json, outer: string): Promise<Json> {
    this.hasBegun = true;
    const scope: Scope = { inputs, steps: {} };
    const reports: Json[] = [];
    let isVerified = recipe.steps.some(({ callable }) => callable.effect !== "read");
    for (const [index, step] of recipe.steps.entries()) {
      const number = numberOf(outer, index);
      const result = await this.take(step, number, scope).catch((thrown) => {
        throw atStep(number, step, thrown);
      });
      if (step.id) scope.steps[step.id] = result;
      isVerified &&= step.callable.effect === "read" || result.verified === true;
      const { changes, verified, ...report } = result;
      // A read that serves later steps is no news for the caller.
      reports.push({ tool: step.tool, ...(step.id && step.callable.effect === "read" ? {} : report) });
    }
    const checks = await this.verify(recipe, scope);
    return {
      steps: reports,
      checks_passed: checks,
      verified: isVerified || checks !== undefined || undefined,
    };
  }

  private async take(step: Step, number: string, scope: Scope): Promise<Json> {
    const { context, work } = this;
    const { callable, inner } = step;
    const finished = work.done[number];
    if (finished) return finished.result;
    const args = resolve(step.arguments, scope);
    if (inner) return this.walk(inner, parseArguments(callable.input, args), number);

    const earlier = callable.effect === "read" ? [] : this.unclaimed();
    const job: Job = {
      ...context.job,
      work: work.inner,
      earlier,
      advance: (done, total) => {
        work.inner = job.work;
        context.job.memory = job.memory;
        return this.save(`${step.tool}: ${done} of ${total}`);
      },
    };
    const known = context.records.length;
    const landed = callable.resumable ? undefined : earlier.at(-1);
    // A lost answer is matched by its call's arguments, which must therefore differ by run and by step.
    const own = { ...context, job, args: { run: context.flow?.run, step: number } };
    const result = landed ? recovered(landed) : await runTool(step, args, own);
    if (result.verified === false)
      throw new ToolError("NOT_VERIFIED", "Its result did not pass its own check.");
    const records = [...earlier, ...context.records.slice(known)].filter(
      ({ status }) => status === "applied",
    );
    work.done[number] = { result, change_ids: records.map(({ id }) => id) };
    work.inner = {};
    context.job.memory = job.memory;
    await this.save(step.tool);
    return result;
  }

  /** The ids of the recipe's checks, once they all hold. */
  private async verify({ definition }: Recipe, scope: Scope): Promise<string[] | undefined> {
    const checks = definition.checks.map((check) => parseArguments(checkSchema, resolve(check, scope)));
    if (checks.length === 0) return undefined;
    const results = await evaluateChecks(this.context.vred, checks);
    const failed = checks.flatMap(({ id, expected }, index) =>
      results[index]?.holds ? [] : { id, expected, found: results[index]?.found },
    );
    if (failed.length === 0) return checks.map(({ id }) => id);
    const message = `These checks do not hold: ${someOf(failed.map(({ id }) => id))}.`;
    throw new ToolError("NOT_VERIFIED", message, { checks: failed });
  }

  /** Takes the run's edits back, and says how that went. */
  private async rollBack(): Promise<string> {
    const { vred } = this.context;
    const records = this.standing();
    const undoable = records.filter(
      ({ operation, scene }) => !operation && scene?.epoch === vred.scene.epoch,
    );
    const lasting = records.filter((record) => !undoable.includes(record)).map(({ summary }) => summary);
    const notes = lasting.length > 0 ? [`Cannot be undone: ${someOf(lasting)}.`] : [];
    if (undoable.length > 0) {
      try {
        const plan = await planUndo(vred, undoable, false);
        await commit(withoutToken(partOfTheWhole(this.context)), plan);
        notes.unshift(`Undid the recipe's ${count(undoable.length, "edit")}.`, ...(plan.notes ?? []));
      } catch (thrown) {
        return `The steps before it stand, since undoing them failed: ${asToolError(thrown).message}`;
      }
    }
    this.keepOnly(this.standing());
    // With nothing left of this run, a mended file may take its place.
    if (lasting.length === 0) this.work.revision = undefined;
    await this.save();
    return notes.join(" ");
  }
}
