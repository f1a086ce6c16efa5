import { first, groupBy, unique } from "../../lib/lists.ts";
import { fold, referencesFor } from "../../lib/names.ts";
import type { Vred } from "../../vred/client.ts";
import type { Target } from "../../vred/protocol.ts";
import { ask, type Completion, type Question } from "../macro.ts";
import { hasTable } from "../tables/table.ts";
import { TABLE_EXTENSIONS } from "../tables/workbook.ts";
import { fileIn } from "./files.ts";
import { askForParts, findParts, pathsOf } from "./parts.ts";
import { GoalText, wordsOf } from "./text.ts";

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
  /\b(?:replace|swap|switch|change|exchange|turn|convert|all|every\w*)\b(.+?)\b(?:with|by|for|to|into|should be|should become|becomes?)\b(.+)/is;
const NEW_THEN_OLD = /(.+?)\b(?:instead of|in place of|rather than|wherever|replaces)\b(.+)/is;
const SUBSTITUTE = /\bsubstitute\b(.+?)\bfor\b(.+)/is;
const PLACE = /\b(?:on|in|inside|within|under|across|throughout)\b(.+)/is;
const WHOLE_SCENE =
  /^\s*(the |this )?(whole |entire )?(scene|model|car|vehicle|file|it|everything)\W*(please)?\W*$/i;
const ASIDE = /\b(for (the|our|my|me|tomorrow)|so|because|before)\b.*/is;
const IDLE = new Set(
  wordsOf(
    "everywhere everything anything thing part surface material shader finish instead use apply has got currently thanks",
  ),
);
const EXCEPTION = /\b(except|excluding|apart from|but not|other than|leave|keep)\b/i;

/** The words for the old material and for the new, or undefined if the goal does not say which is which. */
function sidesOf(text: string): { old: string; fresh: string } | undefined {
  const [, fresh, old] = NEW_THEN_OLD.exec(text) ?? SUBSTITUTE.exec(text) ?? [];
  if (fresh && old) return { old, fresh };
  const [, before, after] = OLD_THEN_NEW.exec(text) ?? [];
  return before && after ? { old: before, fresh: after } : undefined;
}

function placeIn(clause: string): string {
  const [, place = ""] = PLACE.exec(clause) ?? [];
  return WHOLE_SCENE.test(place) ? "" : place;
}

/** The materials that a clause names, its words for a place, and the words that are neither. */
function readClause(text: string, materials: Target[]): { found: Target[]; place: string; rest: string[] } {
  const clause = text.replace(ASIDE, "").split(EXCEPTION)[0] ?? "";
  const words = new GoalText(clause.replace(PLACE, ""));
  const namesakes = [...groupBy(materials, ({ name }) => fold(name)).values()];
  const whole = words.take(namesakes, (each) => first(each).name);
  const mentions = whole.length > 0 ? whole : words.takeByKeyword(namesakes, (each) => first(each).name);
  const rest = words.freeWords().filter((word) => !IDLE.has(word));
  return { found: mentions.flatMap(({ item }) => item), place: placeIn(clause), rest };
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

  const all = await vred.rows({ from: "materials", fields: ["node_count"] });
  const materials = all.filter(({ type }) => !type.startsWith("Environment"));
  const sides = sidesOf(goal.text);
  const [old, fresh] = [readClause(sides?.old ?? "", materials), readClause(sides?.fresh ?? "", materials)];
  const inputs: Inputs = {};
  const questions: Question[] = [];

  // A place can also stand before the verb, or beside the material: "the chrome handles".
  const lead = goal.text.slice(0, Math.max(0, goal.text.search(OLD_THEN_NEW)));
  const places = [old.place, fresh.place, placeIn(lead)].filter(Boolean);
  const hasException = EXCEPTION.test(goal.text);
  const words = hasException ? "" : places.join(" and ") || old.rest.join(" ");
  const within = words || hasException ? await findParts(vred, words) : undefined;
  const partWords = new Set(within?.parts.flatMap(({ name }) => wordsOf(name)));
  const unexplained = old.rest.filter((word) => places.length > 0 || !partWords.has(word));
  const isPlaced = hasException || places.length > 0 || unexplained.length < old.rest.length;
  if (within && isPlaced && !given.unique_paths) {
    if (within.sure) inputs.unique_paths = pathsOf(within.parts);
    else questions.push(askForParts("unique_paths", "Within which parts? [] is the whole scene.", within));
  }

  const reference = referencesFor(all);
  // A word left over, as in "red carbon", says that the material found may not be the one meant.
  const settle = (
    input: "replace" | "material",
    found: Target[],
    leftOver: string[],
    others: Target[],
    prompt: string,
  ) => {
    if (given[input]) return;
    const isNamed = found.length > 0 && leftOver.length === 0;
    if (isNamed && found.length === 1) inputs[input] = reference(first(found));
    else questions.push(ask(input, prompt, unique([...found, ...(isNamed ? [] : others)]).map(reference)));
  };
  const inUse = materials.filter(({ node_count }) => node_count > 0);
  const orTable = sides || isReplacement ? "" : " Or give rows of {pattern, material}.";
  settle("replace", old.found, unexplained, inUse, `Which material is to be replaced?${orTable}`);
  settle("material", fresh.found, fresh.rest, materials, "By which material?");
  return { inputs, questions };
}
