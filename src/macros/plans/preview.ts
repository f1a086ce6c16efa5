import { win32 } from "node:path";
import type { Intent } from "../../changes/policy.ts";
import { asToolError, type ErrorCode, type Json } from "../../lib/errors.ts";
import { stringsIn } from "../../lib/json.ts";
import { count, someOf, unique } from "../../lib/lists.ts";
import { checkSchema } from "../../scene/check-schema.ts";
import { parseArguments, WrongArguments } from "../../tool/schema.ts";
import { isEditing, isPureRead } from "../../tool/tool.ts";
import type { MacroContext } from "../macro.ts";
import { temporaryJob } from "../support/invoke.ts";
import { awaitedStep, resolve, type Scope } from "./references.ts";
import { atStep, numberOf, partOfTheWhole, type Recipe, runTool, type Step } from "./step.ts";

/** The refusals that an earlier step's edit may clear. */
const MAY_CLEAR: ErrorCode[] = [
  "NOT_FOUND",
  "NODE_NOT_FOUND",
  "AMBIGUOUS_NAME",
  "CONFLICT",
  "INVALID_ARGUMENTS",
  "UNSUPPORTED_OPERATION",
];

interface PreviewedStep {
  step: string;
  tool: string;
  summary?: unknown;
  changed?: unknown;
  warnings?: unknown;
  notes?: unknown;
  /** Previewed on the scene as it is, which earlier steps will have changed by then. */
  provisional?: true;
  not_previewed?: string;
}

function fileNamesIn({ arguments: { path, paths } }: Step, scope: Scope): string[] {
  const files = awaitedStep([path, paths], scope) ? [] : stringsIn(resolve({ path, paths }, scope));
  // This parser takes both kinds of slash.
  return files.map((file) => win32.parse(file).name.toLowerCase());
}

/** A dry run of the steps that are still to do. It fails where the real run is certain to. */
export class Preview {
  readonly steps: PreviewedStep[] = [];
  private readonly reasons: string[] = [];
  private readonly context: MacroContext;
  /** The files that earlier steps will have written. */
  private readonly written = new Set<string>();
  private followsEdit = false;
  private isBlocked = false;

  constructor(
    context: MacroContext,
    private readonly resultOf: (number: string) => Json | undefined = () => undefined,
  ) {
    this.context = { ...partOfTheWhole(context), dryRun: true, attach() {} };
  }

  async intent(recipe: Recipe, inputs: Json): Promise<Intent> {
    await this.walk(recipe, inputs, "");
    const labels = this.steps.map(({ summary, tool }) => String(summary ?? tool));
    return {
      summary: `Run ${count(labels.length, "step")} of ${recipe.kind === "plan" ? "a plan" : recipe.name}: ${someOf(labels, 20)}`,
      mutates: this.followsEdit || this.isBlocked,
      confirm: unique(this.reasons),
    };
  }

  private async walk(recipe: Recipe, inputs: Json, outer: string): Promise<void> {
    const scope: Scope = { inputs, steps: {} };
    for (const [index, step] of recipe.steps.entries()) {
      const number = numberOf(outer, index);
      const result = this.resultOf(number) ?? (await this.previewStep(step, number, scope, recipe));
      if (step.id && result) scope.steps[step.id] = result;
    }
    await this.pinChecked(recipe, scope);
  }

  /** Reading the nodes that the checks name pins them, so that no check passes on a namesake. */
  private async pinChecked({ definition }: Recipe, scope: Scope): Promise<void> {
    const known = definition.checks.filter((check) => !awaitedStep(check, scope));
    const refs = known.flatMap(
      (check) => checkSchema.safeParse(resolve(check, scope)).data?.unique_paths ?? [],
    );
    if (refs.length > 0) await this.context.vred.rows({ from: "nodes", refs, optional: true });
  }

  /** Gives the step's result if that can be known without an edit. */
  private async previewStep(
    step: Step,
    number: string,
    scope: Scope,
    { kind }: Recipe,
  ): Promise<Json | undefined> {
    const { callable, inner, tool } = step;
    const isRead = isPureRead(callable, step.arguments);
    const addStep = (about: Partial<PreviewedStep>) => this.steps.push({ step: number, tool, ...about });
    const awaited = awaitedStep(step.arguments, scope);
    try {
      if (awaited) addStep({ not_previewed: `It needs the result of the step '${awaited.name}'.` });
      else if (inner)
        await this.walk(inner, parseArguments(callable.input, resolve(step.arguments, scope)), number);
      else if (isRead ? !step.id : !callable.previews)
        addStep(isRead ? {} : { not_previewed: "It has no dry run." });
      else {
        const context = { ...this.context, isStep: kind === "plan", job: temporaryJob(this.context.job) };
        const result = await runTool(step, resolve(step.arguments, scope), context);
        const { summary, changed, warnings, notes, needs_confirmation = [], blocked } = result;
        addStep({ summary, changed, warnings, notes, provisional: this.followsEdit || undefined });
        this.reasons.push(...(needs_confirmation as string[]));
        this.isBlocked ||= blocked !== undefined;
        if (isRead && !result.dry_run) return result;
      }
    } catch (thrown) {
      const { code, message } = asToolError(thrown);
      const awaitsFile =
        code === "NOT_FOUND" && fileNamesIn(step, scope).some((name) => this.written.has(name));
      const mayClear =
        (this.followsEdit || awaitsFile) && MAY_CLEAR.includes(code) && !(thrown instanceof WrongArguments);
      if (!mayClear) throw atStep(number, step, thrown);
      addStep({ not_previewed: `It fails unless an earlier step clears this: ${message}` });
    }
    if (callable.effect === "write_file") for (const name of fileNamesIn(step, scope)) this.written.add(name);
    this.followsEdit ||= isEditing(callable);
    return undefined;
  }
}
