import type { Vred } from "../bridge/vred.ts";
import { first, groupBy } from "../core/lists.ts";
import { fold, referencesFor } from "../core/names.ts";
import { fileIn } from "./goal-files.ts";
import { askForParts, findParts, pathsOf } from "./goal-parts.ts";
import { GoalText } from "./goal-text.ts";
import { ask, type Completion, type Question } from "./macro.ts";
import { hasTable } from "./table.ts";
import { TABLE_EXTENSIONS } from "./table-files.ts";

interface Inputs {
  replace?: string;
  material?: string;
  unique_paths?: string[];
  rows?: { pattern: string; material: string }[];
  table_text?: string;
  table_path?: string;
}

const SPEAKS_OF_TABLE =
  /\b(spreadsheet|excel|csv|xlsx|table|bom|bill of materials|(material|trim|cmf) (list|sheet))\b/i;
const OLD_THEN_NEW =
  /\b(?:replace|swap|switch|change|exchange|turn|convert|all|every\w*)\b(.+?)\b(?:with|by|for|to|into|should be|becomes?)\b(.+)/is;
const NEW_THEN_OLD = /(.+?)\b(?:instead of|in place of|rather than|wherever|replaces)\b(.+)/is;
const SUBSTITUTE = /\bsubstitute\b(.+?)\bfor\b(.+)/is;
const PLACE = /\b(?:on|in|inside|within|under|across|throughout|for|of)\b(.+)/is;
const WHOLE_SCENE =
  /^\s*(the |this )?(whole |entire )?(scene|model|car|vehicle|file|it|everything|me|all)\W*$/i;
const EXCEPTION = /\b(except|excluding|apart from|but not|other than|leave|keep)\b/i;

/** The words for the old material and for the new, or undefined if the goal does not say which is which. */
function sidesOf(text: string): { old: string; fresh: string } | undefined {
  const [, fresh, old] = NEW_THEN_OLD.exec(text) ?? SUBSTITUTE.exec(text) ?? [];
  if (fresh && old) return { old, fresh };
  const [, before, after] = OLD_THEN_NEW.exec(text) ?? [];
  return before && after ? { old: before, fresh: after } : undefined;
}

/** Fills a replacement from the goal, and asks for the rest. */
export async function completeMaterials(
  given: Inputs,
  goal: GoalText,
  vred: Vred,
): Promise<Completion<Inputs>> {
  if (hasTable(given)) return {};
  const isReplacement = Boolean(given.replace ?? given.material);
  const table_path = isReplacement ? undefined : fileIn(goal, TABLE_EXTENSIONS);
  if (table_path) return { inputs: { table_path } };
  if (!isReplacement && SPEAKS_OF_TABLE.test(goal.text))
    return { questions: [ask("table_path", "Which file in the input folder? Or give table_text or rows.")] };
  if (given.replace && given.material && (given.unique_paths || goal.words.length === 0)) return {};

  const materials = await vred.rows({ from: "materials", fields: ["node_count"] });
  const reference = referencesFor(materials);
  const families = [...groupBy(materials, ({ name }) => fold(name)).values()];
  /** The materials that a clause names, and its words for a place. */
  const read = (clause: string) => {
    const [, place = ""] = PLACE.exec(clause) ?? [];
    const words = new GoalText(clause.replace(PLACE, ""));
    const whole = words.take(families, (family) => first(family).name);
    const mentions = whole.length > 0 ? whole : words.takeByKeyword(families, (family) => first(family).name);
    return { found: mentions.flatMap(({ item }) => item), place, rest: words.freeWords().join(" ") };
  };
  const sides = sidesOf(goal.text);
  const [old, fresh] = [read(sides?.old ?? ""), read(sides?.fresh ?? "")];

  const inputs: Inputs = {};
  const questions: Question[] = [];
  const settle = (
    input: "replace" | "material",
    found: typeof materials,
    all: typeof materials,
    prompt: string,
  ) => {
    if (given[input]) return;
    if (found.length === 1) inputs[input] = reference(first(found));
    else questions.push(ask(input, prompt, (found.length > 0 ? found : all).map(reference)));
  };
  const inUse = materials.filter(({ node_count }) => node_count > 0);
  settle(
    "replace",
    old.found,
    inUse,
    "Which material is to be replaced? Or give rows of {pattern, material}.",
  );
  settle("material", fresh.found, materials, "By which material?");

  if (given.unique_paths) return { inputs, questions };
  // A place can also stand before the verb, or beside the material: "the chrome handles".
  const lead = goal.text.slice(0, Math.max(0, goal.text.search(OLD_THEN_NEW)));
  const places = [old.place, fresh.place, PLACE.exec(lead)?.[1] ?? ""].filter(
    (each) => each && !WHOLE_SCENE.test(each),
  );
  const place = places.join(" and ") || old.rest;
  const hasException = EXCEPTION.test(goal.text);
  if (!place && !hasException) return { inputs, questions };
  const found = await findParts(vred, place);
  if (found.sure && !hasException) inputs.unique_paths = pathsOf(found.parts);
  else if (
    places.length > 0 ||
    hasException ||
    found.parts.some(({ name }) => new GoalText(name).words.some((word) => place.split(" ").includes(word)))
  )
    questions.push(askForParts("unique_paths", "Within which parts? [] is the whole scene.", found));
  return { inputs, questions };
}
