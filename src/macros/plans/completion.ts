import type { Json } from "../../lib/errors.ts";
import { unique } from "../../lib/lists.ts";
import { fold, referencesFor } from "../../lib/names.ts";
import { STANDARD_VIEWS } from "../../scene/framing.ts";
import { asStandardView } from "../../scene/views.ts";
import { whereOf } from "../../tool/inputs.ts";
import type { Vred } from "../../vred/client.ts";
import type { Query, Row } from "../../vred/protocol.ts";
import { findParts, partsAmong, pathsOf } from "../goal/parts.ts";
import { GoalText } from "../goal/text.ts";
import { ask, type Completion, type Question } from "../macro.ts";
import type { InputDefinition } from "./format.ts";
import type { Recipe } from "./step.ts";

/** Takes from the goal the options that it names beyond doubt, and asks for the rest. */

const MAX_NODES = 500;

/** What the scene offers for an input, and which of that the goal speaks of. */
interface Offer {
  options: string[];
  meant: string[];
  sure: boolean;
}

function queryFor({ type, where }: InputDefinition): Query | undefined {
  if (type === "variant_set") return { from: "variant_sets", fields: ["group"] };
  if (type === "material" || type === "viewpoint" || type === "camera") return { from: `${type}s` };
  return where && { from: "nodes", where: whereOf(where), limit: MAX_NODES };
}

function offerByName(
  { type, group, options = [] }: InputDefinition,
  rows: Row<"group">[],
  text: string,
): Offer {
  const reference = referencesFor(rows);
  const offered = rows.filter((row) => group === undefined || fold(row.group ?? "") === fold(group));
  const all = [...offered.map(reference), ...(type === "viewpoint" ? STANDARD_VIEWS : options)];
  const goal = new GoalText(text);
  const taken = goal.take(all, String);
  // In "the left door", left is no view.
  const mentions = taken.filter(
    ({ item, end }) => !(asStandardView(item) && goal.freeWords().includes(goal.words[end] ?? "")),
  );
  const isDoubtful = mentions.some((each) => goal.isExcluded(each)) || goal.straysBeside(mentions).length > 0;
  return { options: all, meant: unique(mentions.map(({ item }) => item)), sure: !isDoubtful };
}

async function offerOfNodes(input: InputDefinition, rows: Row[], text: string, vred: Vred): Promise<Offer> {
  if (input.where) {
    const { parts, sure } = partsAmong(text, rows);
    return { options: pathsOf(rows), meant: pathsOf(parts), sure: sure && rows.length < MAX_NODES };
  }
  const { parts, sure } = await findParts(vred, text);
  return { options: pathsOf(parts), meant: sure ? pathsOf(parts) : [], sure };
}

/** The words that ask for the recipe say nothing about the scene. */
function withoutOwnWords({ name, definition }: Recipe, goal: string): string {
  const patterns = [name, ...definition.phrases].flatMap(
    (each) => each.match(/[\p{L}\p{N}]+/gu)?.join("[\\W_]+") ?? [],
  );
  return goal.replace(new RegExp(`(?<!\\p{L})(${patterns.join("|")})(?!\\p{L})`, "giu"), " by ").trim();
}

export async function completeRecipe(
  recipe: Recipe,
  given: Json,
  goal: string,
  vred: Vred,
): Promise<Completion<Json>> {
  const text = withoutOwnWords(recipe, goal);
  const isNeeded = (input: InputDefinition) => input.default === undefined && !input.optional;
  const all = Object.entries(recipe.definition.inputs);
  const open = all.filter(([key, input]) => !(key in given) && (isNeeded(input) || text !== ""));
  const queries = open.map(([key, input]) => [key, queryFor(input)]).filter(([, query]) => query);
  const tables =
    queries.length > 0 ? await vred.read(Object.fromEntries(queries) as Record<string, Query>) : {};
  const offers = await Promise.all(
    open.map(async ([key, input]) => {
      const rows = (tables[key]?.rows ?? []) as Row<"group">[];
      const offer =
        input.type === "node" ? await offerOfNodes(input, rows, text, vred) : offerByName(input, rows, text);
      return { key, input, ...offer };
    }),
  );

  // A name that would serve two inputs settles neither.
  const claims = [...offers.flatMap(({ meant }) => meant), ...Object.values(given).flat()];
  const isUnshared = (value: string) => claims.indexOf(value) === claims.lastIndexOf(value);
  const inputs: Json = {};
  const questions: Question[] = [];
  for (const { key, input, options, meant, sure } of offers) {
    const fits = meant.length === 1 || (meant.length > 1 && input.list);
    if (sure && fits && meant.every(isUnshared)) inputs[key] = input.list ? meant : meant[0];
    else if (isNeeded(input) || meant.length > 0) {
      const listed = options.length > 0 ? unique([...meant, ...options]) : undefined;
      questions.push(ask(key, input.description ?? `Give ${key}.`, listed));
    }
  }
  return { inputs, questions };
}
