import * as z from "zod";
import type { ChangeRecord } from "../changes/record.ts";
import type { Json } from "../lib/errors.ts";
import { nameTokens } from "../lib/tokens.ts";
import type { Check } from "../scene/check-schema.ts";
import type { Args, Context, Declaration, Input, Tool } from "../tool/tool.ts";

export interface Question {
  input: string;
  prompt: string;
  options?: unknown[];
}

/** One run of a macro inside its flow. */
export interface Job {
  /** The run's own notes. They come back if it is resumed. A `notice` in them cannot wait for its reply. */
  work: Json;
  /** Notes that stay with the flow through edits and later runs. */
  memory: Json;
  /** For files that belong to the flow. It may not exist yet. */
  folder: string;
  /** The call named no flow. If it goes on with an interrupted one, "as it is now" means the time of this call. */
  isNewCall?: boolean;
  /** The edits that this run made before it was stopped and resumed. */
  earlier: ChangeRecord[];
  /** Set it once the work goes on outside this server. Any server that follows the flow then resumes the run. */
  detached?: boolean;
  /** The checks that the run found to hold. They are read again before its result is given a second time. */
  checks?: Check[];
  /** Saves `work` and `memory`, and reports progress. Throws if the flow has been cancelled. */
  advance(done: number, total: number, message?: string, secondsLeft?: number): Promise<void>;
}

export interface MacroContext extends Context {
  job: Job;
}

export interface Completion<Inputs> {
  /** What the scene settles. It never replaces what was given; undefined removes an input. */
  inputs?: Partial<Inputs>;
  questions?: Question[];
}

interface Abilities<Inputs> {
  /**
   * Words that ask for this macro with its defaults and nothing more, beside its name. A goal of one of
   * these and names of the inputs' kinds is prepared at once.
   */
  wording?: string[];
  /**
   * Settles missing inputs from the scene, or asks for them. A call that gives all inputs should cost no
   * round trip here. A required input that stays missing is asked for by its description and its kind.
   */
  complete?(
    given: Partial<Inputs>,
    context: Context & Pick<Job, "memory" | "folder">,
  ): Promise<Completion<Inputs>>;
  /** Repeating the call runs it again, where others return their stored result. */
  repeatable?: boolean;
  /** Inputs that the flow's next run does not inherit from one that has finished. */
  forOneRun?: string[];
  /** It reads `job.work` or `job.earlier` to go on. Any other is finished once its one edit has landed. */
  resumable?: boolean;
  /** Its outcome depends on parts that it does not edit, so a recovered edit must pass its check again. */
  dependsOnOtherParts?: boolean;
  /** Its inputs spell out a whole goal. They replace earlier ones, and the flow's checks are read after it. */
  wholeGoal?: boolean;
  /** Its effect depends on its inputs, so it passes `context.admit` itself once it knows that. */
  admitsItself?: boolean;
  /** What it does, where that is written outside the code. A preview holds only while this stays the same. */
  source?(inputs: Inputs, context: Context): Promise<unknown>;
}

/** A whole chore in one call. It honours `dryRun`, and verifies its result by reading the scene. */
export interface Macro<Schema extends z.ZodObject = z.ZodObject>
  extends Tool<Schema, MacroContext>,
    Abilities<z.output<Schema>> {
  isMacro: true;
}

export function macro<Shape extends z.ZodRawShape>(
  declaration: Declaration<Shape, MacroContext> & Abilities<Args<Shape>>,
): Macro<Input<Shape>> {
  return {
    effect: "edit",
    previews: true,
    isMacro: true,
    ...declaration,
    input: z.strictObject(declaration.input),
  };
}

const MAX_OPTIONS = 30;
/** Very long names must leave room for the rest of the reply. */
const MAX_OPTIONS_TOKENS = 450;

export function ask(input: string, prompt: string, options?: unknown[]): Question {
  const shown = options?.slice(0, MAX_OPTIONS);
  while (shown && shown.length > 1 && nameTokens(shown) > MAX_OPTIONS_TOKENS) shown.pop();
  const rest = (options?.length ?? 0) - (shown?.length ?? 0);
  return {
    input,
    prompt: rest > 0 ? `${prompt} (${rest} more options are not listed.)` : prompt,
    options: shown,
  };
}
