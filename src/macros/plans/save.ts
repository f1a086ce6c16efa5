import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Call, type Json, messageOf, systemCode, ToolError } from "../../lib/errors.ts";
import { stringsIn } from "../../lib/json.ts";
import { someOf, unlessEmpty } from "../../lib/lists.ts";
import type { Context } from "../../tool/tool.ts";
import type { Vred } from "../../vred/client.ts";
import type { RecipeBook } from "./book.ts";
import { ownRecipeFolder } from "./folders.ts";
import { planSchema, RECIPE_VERSION, type StepDefinition } from "./format.ts";
import { escaped, mapTexts, referencesIn, withLiteralsEscaped, withStepSuffix } from "./references.ts";
import { asYaml, MAX_BYTES, Source } from "./source.ts";

/** Arguments that name a record of this machine, such as `change_id`. */
const RECORD_ID = /^(change|checkpoint|snapshot)_id$/;
const OBJECT_ID = /\S#\d+$/;

export interface Draft {
  name: string;
  description: string;
  phrases: string[];
  steps: StepDefinition[];
  checks: Json[];
}

/** A flow's calls and checks as a recipe writes them. A plan gives its own steps, with their references. */
export function inRecipeForm(
  calls: Call[],
  flowChecks: Json[],
): Pick<Draft, "steps" | "checks"> & { leftOut: string[] } {
  const checks = escaped(flowChecks) as Json[];
  const leftOut: string[] = [];
  let plans = 0;
  const steps = calls.flatMap(({ tool, arguments: args }, index): StepDefinition[] => {
    if (tool !== "run_plan") return [{ tool, arguments: escaped(args) as Json }];
    const suffix = ++plans > 1 ? `_${plans}` : "";
    const plan = withStepSuffix(withLiteralsEscaped(planSchema.parse(args)), suffix);
    if (index === calls.length - 1) checks.push(...plan.checks);
    else leftOut.push(...plan.checks.map(({ id }) => `the check ${id}, which was read before later steps`));
    return plan.steps.map((step) => ({ ...step, id: step.id && step.id + suffix }));
  });
  return { steps, checks, leftOut };
}

/** A plan's paths are those from before its first step, while a recipe reads each path when its turn comes. */
export async function refuseShiftedPaths(
  plan: Call & { change_ids: string[] },
  { vred, journal }: Context,
): Promise<void> {
  const edits = [...journal.readEach(plan.change_ids)].flatMap(({ changes }) => changes);
  if (edits.every(({ op }) => op === "set")) return;
  const ids = new Set(edits.map(({ target }) => target.id));
  const names = new Set(edits.map(({ target }) => target.name));
  const paths = stringsIn(planSchema.parse(plan.arguments).steps.slice(1));
  const shifted = (await vred.rows({ from: "nodes", paths })).find(
    ({ id, name }) => names.has(name) && !ids.has(id),
  );
  if (!shifted) return;
  const message = `The plan's own steps shift the path ${shifted.path} to another part of that name, so it would not replay. Give the parts names of their own, or find them in a step. Nothing was saved.`;
  throw new ToolError("UNSUPPORTED_OPERATION", message);
}

/** What in the steps and checks holds only for this load of this scene. */
async function unrepeatable({ steps, checks }: Draft, vred: Vred): Promise<string[]> {
  const parts = [
    ...steps.map((step, index) => ({ label: `step ${index + 1} (${step.tool})`, values: step.arguments })),
    ...checks.map((check) => ({ label: `the check ${check.id}`, values: check })),
  ];
  const faults: string[] = [];
  const suspects: { label: string; text: string }[] = [];
  for (const { label, values } of parts) {
    mapTexts(values, (text, place) => {
      if (referencesIn(text).length > 0) return;
      const key = String(place[0]);
      if (RECORD_ID.test(key)) faults.push(`${label} names a ${key}`);
      else if (OBJECT_ID.test(text) && !key.startsWith("unique_path")) suspects.push({ label, text });
    });
  }
  if (suspects.length === 0) return faults;
  // "Paint#2" may also be a thing's whole name.
  const tables = await vred.read({
    nodes: { from: "nodes", where: { names: suspects.map(({ text }) => text), match: "exact" } },
    materials: { from: "materials" },
    cameras: { from: "cameras" },
    viewpoints: { from: "viewpoints" },
    sets: { from: "variant_sets" },
  });
  const names = new Set(Object.values(tables).flatMap(({ rows }) => rows.map(({ name }) => name)));
  const byId = suspects.filter(({ text }) => !names.has(text));
  return [
    ...faults,
    ...byId.map(({ label, text }) => `${label} names ${text} by an object id, so give it a name of its own`),
  ];
}

/** Writes a new recipe file that is known to load, and gives its path. */
export async function writeRecipe(
  draft: Draft,
  book: RecipeBook,
  { vred, settings }: Context,
): Promise<string> {
  const faults = await unrepeatable(draft, vred);
  if (faults.length > 0) {
    const message = `This would not replay on another copy of the scene: ${someOf(faults)}. Nothing was saved.`;
    throw new ToolError("UNSUPPORTED_OPERATION", message, { cannot_replay: faults });
  }
  const text = asYaml({
    version: RECIPE_VERSION,
    description: draft.description,
    phrases: draft.phrases,
    // The user agreed to `force` for that one call.
    steps: draft.steps.map(({ id, tool, arguments: { force, ...args } }) => ({ id, tool, arguments: args })),
    checks: unlessEmpty(draft.checks),
  });
  if (Buffer.byteLength(text) > MAX_BYTES)
    throw new ToolError("LIMIT_EXCEEDED", `The recipe would be larger than ${MAX_BYTES / 1024} KiB.`);
  try {
    book.link(draft.name, new Source(text).definition());
  } catch (error) {
    throw new ToolError("UNSUPPORTED_OPERATION", `The flow makes no valid recipe: ${messageOf(error)}.`);
  }

  const folder = ownRecipeFolder(settings);
  const file = join(folder, `${draft.name}.yaml`);
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    throw systemCode(error) === "EEXIST"
      ? new ToolError("CONFLICT", `${file} exists. Choose another name.`)
      : error;
  }
  return file;
}
