import { readFileSync } from "node:fs";
import type * as z from "zod";
import { forecast } from "../../changes/commit.ts";
import { digest } from "../../changes/tokens.ts";
import { type Json, messageOf, systemCode } from "../../lib/errors.ts";
import { nearest } from "../../lib/names.ts";
import { checkSchema } from "../../scene/check-schema.ts";
import { type Fault, toolName } from "../../tool/naming.ts";
import { parseArguments } from "../../tool/schema.ts";
import type { Effect } from "../../tool/tool.ts";
import { type Macro, macro } from "../macro.ts";
import type { RecipeFile } from "./folders.ts";
import { type Definition, type Place, RecipeError } from "./format.ts";
import { inputShape } from "./inputs.ts";
import { Preview } from "./preview.ts";
import { checkReferences, referencesIn } from "./references.ts";
import { RecipeRun } from "./run.ts";
import { MAX_BYTES, Source } from "./source.ts";
import { restoreSpelling, valueAt } from "./spelling.ts";
import type { Callable, Recipe, Step } from "./step.ts";

const MAX_DEPTH = 4;
const MAX_STEPS_IN_ALL = 500;
const BY_WEIGHT: Effect[] = ["irreversible", "edit", "write_file"];

/** The tools that are no recipes. One that a step may not call is there without a value. */
export type Toolbox = Map<string, Callable | undefined>;

interface LinkedRecipe {
  recipe: Recipe;
  macro: Macro;
}

function definitionsIn({ definition, steps }: Recipe): Definition[] {
  return [definition, ...steps.flatMap(({ inner }) => (inner ? definitionsIn(inner) : []))];
}

function asMacro(recipe: Recipe, input: z.ZodRawShape): Macro {
  const { name, definition, effect } = recipe;
  return macro({
    name,
    description: definition.description,
    phrases: definition.phrases,
    wording: definition.phrases,
    effect,
    resumable: true,
    repeatable: effect === "read",
    input,
    source: async () => definitionsIn(recipe),
    async run(inputs, context) {
      if (!context.dryRun) return new RecipeRun(recipe, inputs, context).run();
      await context.vred.read({});
      const preview = new Preview(context);
      const intent = await preview.intent(recipe, inputs);
      return {
        ...(effect === "read" ? { dry_run: true } : forecast(context, intent)),
        inputs: recipe.kind === "plan" ? undefined : inputs,
        steps: preview.steps,
      };
    },
  });
}

/** Checks what can be checked before the references have values. */
function checkValues(schema: z.ZodType, values: Json, place: Place, typed: unknown): void {
  restoreSpelling(schema, values, valueAt(typed, place));
  const repaired = structuredClone(values);
  try {
    parseArguments(schema, repaired);
  } catch {
    const issues = schema.safeParse(repaired).error?.issues ?? [];
    const certain =
      issues.find(({ code }) => code === "unrecognized_keys") ??
      issues.find(({ path }) => referencesIn(valueAt(repaired, path)).length === 0);
    const keys = certain?.path.length === 0 && "shape" in schema ? Object.keys(schema.shape as Json) : [];
    if (certain) throw RecipeError.from(certain, place, keys);
  }
}

function readSource({ file, size }: RecipeFile): Source {
  if (size > MAX_BYTES) throw new Error(`the file is larger than ${MAX_BYTES / 1024} KiB`);
  return new Source(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)));
}

/** The recipes of some files as macros. A bad file becomes a fault, and so do only the recipes that call it. */
export class RecipeBook {
  readonly faults: Fault[] = [];
  private readonly files = new Map<string, RecipeFile>();
  private readonly entries = new Map<string, LinkedRecipe | undefined>();
  private readonly opening: string[] = [];

  constructor(
    files: RecipeFile[],
    private readonly tools: Toolbox,
  ) {
    for (const each of files) {
      const { name, file } = each;
      const misnamed = toolName.safeParse(name).error?.issues[0]?.message;
      const holder = tools.has(name) ? "a tool" : this.files.get(name)?.file;
      if (misnamed) this.faults.push({ name, file, message: `the file's name ${misnamed}` });
      else if (holder) this.faults.push({ name, file, message: `the name ${name} is taken by ${holder}` });
      else this.files.set(name, each);
    }
    for (const file of this.files.values()) this.open(file);
  }

  get macros(): Macro[] {
    return [...this.entries.values()].flatMap((entry) => entry?.macro ?? []);
  }

  callable(name: string): Callable | undefined {
    return this.tools.get(name) ?? this.entries.get(name)?.macro;
  }

  /** Finds the steps' tools. It throws a `RecipeError` if the recipe could not run. */
  link(
    name: string,
    definition: Definition,
    { kind = "recipe", typed }: { kind?: Recipe["kind"]; typed?: unknown } = {},
  ): LinkedRecipe {
    const known = { inputs: Object.keys(definition.inputs), steps: [] as string[] };
    const steps = definition.steps.map((step, index): Step => {
      const { callable, inner } = this.find(step.tool, ["steps", index, "tool"]);
      const place = ["steps", index, "arguments"];
      checkReferences(step.arguments, known, place);
      // A built-in macro may find its missing inputs in the scene.
      const schema = callable.isMacro && !inner ? callable.input.partial() : callable.input;
      checkValues(schema, step.arguments, place, typed);
      if (step.id && known.steps.includes(step.id))
        throw new RecipeError(["steps", index, "id"], "is used twice");
      if (step.id) known.steps.push(step.id);
      return { ...step, callable, inner };
    });
    definition.checks.forEach((check, index) => {
      checkReferences(check, known, ["checks", index]);
      checkValues(checkSchema, check, ["checks", index], typed);
    });
    const depth = 1 + Math.max(...steps.map(({ inner }) => inner?.depth ?? 0));
    const length = steps.reduce((sum, { inner }) => sum + (inner?.length ?? 1), 0);
    if (depth > MAX_DEPTH) throw new RecipeError(["steps"], `recipes nest at most ${MAX_DEPTH} deep`);
    if (length > MAX_STEPS_IN_ALL)
      throw new RecipeError(
        ["steps"],
        `with the recipes it calls it has ${length} steps, past ${MAX_STEPS_IN_ALL}`,
      );
    const input = inputShape(definition, typed);
    const revision = digest([definition, steps.map(({ inner }) => inner?.revision)]).slice(0, 12);
    const effect = BY_WEIGHT.find((each) => steps.some(({ callable }) => callable.effect === each)) ?? "read";
    const recipe = { name, kind, effect, revision, definition, steps, length, depth };
    return { recipe, macro: asMacro(recipe, input) };
  }

  /** Also a tool that cannot be a step. */
  knows(name: string): boolean {
    return this.tools.has(name);
  }

  private find(name: string, place: Place): Pick<Step, "callable" | "inner"> {
    const [callable, file] = [this.tools.get(name), this.files.get(name)];
    if (callable) return { callable };
    if (this.tools.has(name)) throw new RecipeError(place, `${name} cannot be a step, so call it by itself`);
    if (!file) {
      const [near] = nearest(name, [...this.tools.keys(), ...this.files.keys()], String);
      throw new RecipeError(
        place,
        `there is no tool called ${name}${near ? `; the nearest is ${near}` : ""}`,
      );
    }
    if (this.opening.includes(name))
      throw new RecipeError(
        place,
        `recipes call each other in a circle: ${[...this.opening, name].join(" > ")}`,
      );
    const entry = this.open(file);
    if (!entry) throw new RecipeError(place, `the recipe ${name} cannot be loaded`);
    return { callable: entry.macro, inner: entry.recipe };
  }

  private open(file: RecipeFile): LinkedRecipe | undefined {
    const { name } = file;
    if (this.entries.has(name)) return this.entries.get(name);
    let source: Source | undefined;
    this.opening.push(name);
    try {
      source = readSource(file);
      this.entries.set(name, this.link(name, source.definition(), { typed: source.typed() }));
    } catch (error) {
      const isEncoding = systemCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA";
      const message = isEncoding ? "the file must be saved as UTF-8" : messageOf(error).slice(0, 400);
      const line = error instanceof RecipeError ? source?.lineOf(error.place) : undefined;
      this.faults.push({ name, file: file.file, line, message });
      this.entries.set(name, undefined);
    }
    this.opening.pop();
    return this.entries.get(name);
  }
}
