import { ConfirmationRequired } from "../../changes/approval.ts";
import { commit } from "../../changes/commit.ts";
import { authorize, reasonsToConfirm } from "../../changes/policy.ts";
import type { ChangeRecord } from "../../changes/record.ts";
import { planUndo } from "../../changes/undo.ts";
import { asToolError, type ErrorCode, type Json, ToolError } from "../../lib/errors.ts";
import { isRecord, stringsIn } from "../../lib/json.ts";
import { count, someOf, unique, unlessEmpty } from "../../lib/lists.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { type Check, checkSchema } from "../../scene/check-schema.ts";
import { evaluateChecks } from "../../scene/checks.ts";
import { parseArguments } from "../../tool/schema.ts";
import { isEditing } from "../../tool/tool.ts";
import { setsOf } from "../../vred/edits.ts";
import { pinsAfter } from "../../vred/pins.ts";
import type { Job, MacroContext } from "../macro.ts";
import { evidenceOf } from "../support/evidence.ts";
import { runOrRecover } from "../support/invoke.ts";
import { Preview } from "./preview.ts";
import { type FinishedStep, Progress } from "./progress.ts";
import { resolve, type Scope } from "./references.ts";
import { atStep, numberOf, partOfTheWhole, type Recipe, runTool, type Step } from "./step.ts";

/** After these the run has only stopped: what is done stays, and the same call goes on from there. */
const PAUSES: ErrorCode[] = ["CONFIRMATION_REQUIRED", "CANCELLED", "PAUSED"];
const LOST_CONTACT: ErrorCode[] = ["BRIDGE_UNREACHABLE", "REQUEST_TIMEOUT"];

/** For the values of all steps together. */
const MAX_VALUES_TOKENS = 300;

/** A step's values before and after, if its reply lists them all. */
function valuesOf({ changes, changed }: Json): Json[] {
  if (!Array.isArray(changes) || changes.length !== changed) return [];
  return changes.filter(isRecord).filter((each) => "after" in each);
}

/** A token serves once, so a later question must not find it. */
function withoutToken(context: MacroContext): MacroContext {
  const { caller } = context;
  return {
    ...context,
    confirmToken: undefined,
    caller: { ...caller, elicitation: caller.elicitation && {} },
  };
}

/** A later step that uses such a name means the node that has it now, and not the one that was previewed. */
function namesGiven(records: ChangeRecord[]): string[] {
  const edits = records.flatMap(({ changes }) => changes);
  const created = edits.flatMap(({ op, target }) =>
    op === "create" && target.kind === "node" ? target.name : [],
  );
  return [...created, ...setsOf(edits, "name").flatMap(({ after }) => after ?? [])];
}

/** One attempt at the steps of a recipe or a plan: from the start, or from where an earlier attempt stopped. */
export class RecipeRun {
  private readonly progress: Progress;
  /** What the caller must hear first, such as a step that changed nothing. */
  private readonly notes: string[] = [];
  /** Whether each step that has an outcome, and each check, was verified. */
  private readonly verdicts: boolean[] = [];
  private hasEdited = false;

  constructor(
    private readonly recipe: Recipe,
    private readonly inputs: Json,
    private context: MacroContext,
  ) {
    this.progress = new Progress(recipe, context);
  }

  async run(): Promise<Json> {
    await this.context.vred.read({});
    if (this.context.job.earlier.length > 0) this.keepToPins();
    await this.releasePins(this.context.job.earlier);
    await this.progress.resume();
    await this.progress.save();
    try {
      await this.askAhead();
      const { result, checks } = await this.walk(this.recipe, this.inputs, "").catch((thrown) =>
        this.askAgain(thrown),
      );
      this.requireNothingUndone();
      this.context.job.checks = checks;
      await this.progress.showPicture();
      return { notes: unlessEmpty(this.notes), ...result };
    } catch (thrown) {
      const error = asToolError(thrown);
      if (PAUSES.includes(error.code)) throw thrown;
      // An edit whose outcome is open comes with its change_id.
      const isOpen = LOST_CONTACT.includes(error.code) || error.details?.change_id !== undefined;
      const outcome = isOpen ? "The steps before it are still in effect." : await this.rollBack();
      throw new ToolError(error.code, `${error.message} ${outcome}`.trim(), error.details, error.next);
    }
  }

  /** Asks once for all that a dry run of the remaining steps shows. Each step still guards itself. */
  private async askAhead(): Promise<void> {
    const { recipe, inputs, context } = this;
    const { done, lateReasons } = this.progress.work;
    const preview = new Preview(context, (number) => done[number]?.result);
    const { result: shown, pins } = await context.vred.recordPins(recipe.definition.steps, () =>
      preview.intent(recipe, inputs),
    );
    if (recipe.effect === "read") return;
    if (recipe.kind === "plan" && this.progress.applied().length === 0) {
      this.progress.work.pins = pins;
      this.keepToPins();
    }
    const intent = { ...shown, confirm: unique([...(shown.confirm ?? []), ...lateReasons]) };
    const reasons = reasonsToConfirm(context.settings, intent);
    await authorize({ ...context, confirmed: new Set() }, { ...intent, objects: [recipe.revision, pins] });
    for (const reason of reasons) context.confirmed.add(reason);
    if (reasons.length > 0) this.context = withoutToken(context);
  }

  /** A plan's paths are those of the scene that it was written for, though its own steps shift them. */
  private keepToPins(): void {
    const { vred, job } = this.context;
    const { pins } = this.progress.work;
    if (pins?.epoch === vred.scene.epoch) vred.usePins(pinsAfter(pins, job.earlier));
  }

  /** Lets later steps find the nodes that these edits have named, or have put in the place of others. */
  private async releasePins(records: ChangeRecord[]): Promise<void> {
    const { vred } = this.context;
    vred.releasePins(namesGiven(records));
    if (!records.some(({ completes }) => completes)) return;
    const replaced = await vred.rows({ from: "discarded", expand: "subtree" });
    vred.releasePins([], new Set(replaced.map(({ id }) => id)));
  }

  /** If a step needs a confirmation that no dry run showed, the question is put as the resumed run will put it. */
  private async askAgain(thrown: unknown): Promise<never> {
    if (thrown instanceof ConfirmationRequired) {
      const { progress } = this;
      progress.work.lateReasons = thrown.reasons;
      progress.reopenLastSteps(progress.applied());
      await progress.save();
      await this.askAhead();
    }
    throw thrown;
  }

  private async walk(
    recipe: Recipe,
    inputs: Json,
    outer: string,
  ): Promise<{ result: Json; checks: Check[] }> {
    const scope: Scope = { inputs, steps: {} };
    const reports: Json[] = [];
    const values: Json[][] = [];
    const firstVerdict = this.verdicts.length;
    for (const [index, step] of recipe.steps.entries()) {
      const number = numberOf(outer, index);
      const result = await this.resultOf(step, number, scope).catch((thrown) => {
        throw atStep(number, step, thrown);
      });
      if (step.id) scope.steps[step.id] = result;
      this.hasEdited ||= isEditing(step.callable);
      // The paths in this result are of the edited scene, and no longer of the previewed one.
      if (step.id && this.hasEdited) this.context.vred.releasePins(stringsIn(result));
      const { changes, changes_not_listed, verified, ...report } = result;
      // In a recipe, a read that serves later steps is no news for the caller.
      const isSilent = step.id && step.callable.effect === "read" && recipe.kind === "recipe";
      reports.push({ tool: step.tool, ...(isSilent ? {} : isEditing(step.callable) ? report : result) });
      values.push(isEditing(step.callable) ? valuesOf(result) : []);
    }
    if (nameTokens(values) <= MAX_VALUES_TOKENS)
      for (const [index, report] of reports.entries()) report.changes ??= unlessEmpty(values[index]);
    const checks = await this.verify(recipe, scope);
    const verdicts = this.verdicts.slice(firstVerdict);
    const result = {
      verified: (verdicts.length > 0 && verdicts.every(Boolean)) || undefined,
      checks_passed: checks.length > 0 ? checks.map(({ id }) => id) : undefined,
      steps: reports,
    };
    return { result, checks };
  }

  private async resultOf(step: Step, number: string, scope: Scope): Promise<Json> {
    const { callable, inner, tool } = step;
    if (inner) {
      const inputs = parseArguments(callable.input, resolve(step.arguments, scope));
      return (await this.walk(inner, inputs, number)).result;
    }
    const { result, change_ids, files } =
      this.progress.work.done[number] ?? (await this.execute(step, number, resolve(step.arguments, scope)));
    if (result.verified === false) {
      const { verified, changes, change_id, ...report } = result;
      const reasons = Array.isArray(result.not_verified) ? ` ${someOf(result.not_verified)}` : "";
      throw new ToolError("NOT_VERIFIED", `Its result was not verified.${reasons}`, { result: report });
    }
    const hasOutcome = isEditing(callable) || change_ids.length > 0 || files || "verified" in result;
    if (callable.effect === "read" || !hasOutcome) return result;
    const hasSkipped = Array.isArray(result.skipped) && result.skipped.length > 0;
    const isVerified = result.verified === true && !hasSkipped;
    this.verdicts.push(isVerified);
    const label = `Step ${number} (${tool})`;
    if (!isVerified)
      this.notes.push(`${label} ${hasSkipped ? "skipped part of its work" : "is not verified"}.`);
    else if (result.unchanged) this.notes.push(`${label}: ${result.unchanged}`);
    return result;
  }

  private async execute(step: Step, number: string, args: Json): Promise<FinishedStep> {
    const { context, progress } = this;
    const keep = (message: string) => {
      progress.work.notes[number] = job.work;
      Object.assign(context.job, { memory: job.memory, detached: job.detached });
      return progress.save(message);
    };
    const job: Job = {
      ...context.job,
      detached: undefined,
      work: progress.work.notes[number] ?? {},
      earlier: step.callable.effect === "read" ? [] : progress.unclaimed(),
      advance: (done, total) => keep(`${step.tool}: ${done} of ${total}`),
    };
    const own: MacroContext = {
      ...context,
      job,
      cannotAsk: true,
      isStep: this.recipe.kind === "plan" && !number.includes("."),
      // A lost answer is matched by its call's arguments, which must therefore differ by run and by step.
      args: { run: context.flow?.run, step: number },
      attach: this.recipe.kind === "plan" ? (image) => progress.keepPicture(image) : context.attach,
    };
    const known = context.records.length;
    const result = await runOrRecover(step.callable, own, (inner) => runTool(step, args, inner));
    const records = [...job.earlier, ...context.records.slice(known)];
    await this.releasePins(records);
    const { checks, ...evidence } = evidenceOf(result, records, own);
    const finished = { result, ...evidence };
    progress.work.done[number] = finished;
    await keep(step.tool);
    return finished;
  }

  /** Gives the recipe's checks, once they all hold. */
  private async verify({ definition }: Recipe, scope: Scope): Promise<Check[]> {
    const checks = definition.checks.map((check) => parseArguments(checkSchema, resolve(check, scope)));
    if (checks.length === 0) return [];
    const results = await evaluateChecks(this.context.vred, checks);
    const failed = checks.flatMap(({ id, expected }, index) =>
      results[index]?.holds ? [] : { id, expected, found: results[index]?.found },
    );
    if (failed.length > 0) {
      const message = `These checks do not hold: ${someOf(failed.map(({ id }) => id))}.`;
      throw new ToolError("NOT_VERIFIED", message, { checks: failed });
    }
    this.verdicts.push(true);
    return checks;
  }

  /** Another call can undo a step by its change_id while the later ones run. */
  private requireNothingUndone(): void {
    const [number] =
      Object.entries(this.progress.work.done).find(([, { change_ids }]) =>
        change_ids.some((id) => this.context.journal.undoneBy(id)),
      ) ?? [];
    if (number) throw new ToolError("CONFLICT", `Another call has undone step ${number} meanwhile.`);
  }

  /** Takes the run's edits back, and says how that went. */
  private async rollBack(): Promise<string> {
    const { progress, recipe } = this;
    const { vred } = this.context;
    const records = progress.applied();
    const undoable = records.filter(
      ({ operation, scene }) => !operation && scene?.epoch === vred.scene.epoch,
    );
    const lasting = records.filter((record) => !undoable.includes(record)).map(({ summary }) => summary);
    const notes = lasting.length > 0 ? [`Cannot be undone: ${someOf(lasting)}.`] : [];
    const edits = undoable.filter(({ changes }) => changes.length > 0);
    if (edits.length > 0) {
      try {
        const plan = await planUndo(this.context, undoable, false);
        await commit({ ...partOfTheWhole(this.context), cannotAsk: true }, plan);
        notes.unshift(`Undid the ${recipe.kind}'s ${count(edits.length, "edit")}.`, ...(plan.notes ?? []));
      } catch (thrown) {
        return `The steps before it are still in effect, since undoing them failed: ${asToolError(thrown).message}`;
      }
    }
    progress.forgetUndone(progress.applied());
    progress.reopenLastSteps(progress.applied());
    progress.work.lateReasons = [];
    await progress.save();
    return notes.join(" ");
  }
}
