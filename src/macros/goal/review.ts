import { unique } from "../../lib/lists.ts";
import { referencesFor } from "../../lib/names.ts";
import { VIEW_QUERIES, viewNames } from "../../scene/views.ts";
import type { Vred } from "../../vred/client.ts";
import type { Row } from "../../vred/protocol.ts";
import { ask, type Completion, type Question } from "../macro.ts";
import { TABLE_EXTENSIONS } from "../tables/workbook.ts";
import { fileIn } from "./files.ts";
import { type GoalText, wordsOf } from "./text.ts";
import { sizeIn, viewsIn } from "./views.ts";

interface Variants {
  variant_sets?: string[];
  variant_groups?: string[];
  base_sets?: string[];
}
type ReviewInputs = Variants & {
  viewpoints?: string[];
  width?: number;
  height?: number;
  table_path?: string;
};

const EVERY_SET =
  /\b(all|every|each)\b( (of|the|available))* (variant|colou?r|paint|config|option|look|version|set)/i;
const SHOT_LIST = /\b(shot ?list|(from|in|per) (the|this|my|our) (spreadsheet|excel|csv))\b/i;
/** As in "without the roof" or "with the doors open", which no input of a review can say. */
const STAGING =
  /\b(?:without|minus) (?:the |its |any )?(?!\w+ing\b)(\w+)|\bwith (?:the |its |both )?(?:\w+ )?(\w+) (?:off|open|hidden|removed)\b/i;
const EVERY_COMBINATION = /\b(combination|combo|permutation)s?\b/i;

export function notFoundAs(what: string, unknown: string[]): string {
  return unknown.length > 0 ? `The scene has no ${what} called "${unknown.join('" or "')}". ` : "";
}

/** The whole names come first, so that "Rear Detail" or "Black Roof" is not read as a view or a colour. */
export function readGoal(goal: GoalText, sets: Row<"group">[], findViews: () => ReturnType<typeof viewsIn>) {
  const whole = goal.take(sets, ({ name }) => name);
  const groupNames = unique(sets.flatMap(({ group }) => group ?? []));
  const groupMentions = goal.take(groupNames, String);
  const mentions = [
    ...whole,
    ...goal.takeByKeyword(
      sets.filter(({ name }) => !/front|rear|left|right|top|side/i.test(name)),
      ({ name }) => name,
    ),
  ];
  mentions.sort((a, b) => a.start - b.start);
  const views = findViews();

  const reference = referencesFor(sets);
  const excluded = new Set(mentions.filter((each) => goal.isExcluded(each)).map(({ item }) => item));
  const named = mentions.filter(({ item }) => !excluded.has(item));
  const isQuantified = (start: number) =>
    goal.words.slice(0, start).some((word) => ["all", "every", "each"].includes(word));
  let groups = unique(
    groupMentions
      .filter(
        ({ item, start }) =>
          !named.some((set) => set.item.group === item) &&
          (isQuantified(start) || goal.isPlural(goal.words[start] ?? "")),
      )
      .map(({ item }) => item),
  );
  if (groups.length === 0 && named.length === 0 && EVERY_COMBINATION.test(goal.text)) groups = groupNames;

  // In "both paints with the aero wheels", the wheels are in every picture.
  const isAlone = (set: Row<"group">) => !named.some(({ item }) => item !== set && item.group === set.group);
  const base = named.filter(
    (each, index) =>
      (index > 0 || groups.length > 0) &&
      ["with", "on", "in"].includes(goal.leadIn(each)) &&
      each.item.group &&
      isAlone(each.item),
  );
  let varied = named.filter((each) => !base.includes(each)).map(({ item }) => item);
  if (varied.length === 0 && groups.length === 0 && EVERY_SET.test(goal.text)) {
    const colours = /colou?r|paint/i;
    const paints =
      colours.test(goal.text) && groupNames.length > 1
        ? sets.filter(({ group }) => colours.test(group ?? ""))
        : sets;
    varied = paints.filter((set) => !excluded.has(set));
  }
  const trimmed = groups.find((group) => [...excluded].some((set) => set.group === group));
  if (trimmed && varied.length === 0) {
    varied = sets.filter((set) => set.group === trimmed && !excluded.has(set));
    groups = groups.filter((group) => group !== trimmed);
  }
  const list = <T>(items: T[]) => (items.length > 0 ? unique(items) : undefined);
  const variants: Variants = {
    variant_sets: list(varied.map(reference)),
    variant_groups: list(groups),
    base_sets: list(base.map(({ item }) => reference(item))),
  };
  const isHonoured = [...excluded].every((set) => !groups.includes(set.group ?? ""));
  return { variants: isHonoured ? variants : {}, unknownSets: goal.straysBeside(mentions), ...views };
}

/** Fills a review's variants, views and size from the goal, and asks for the rest. */
export async function completeReview(
  given: ReviewInputs & { shots?: unknown[]; table_text?: string },
  goal: GoalText,
  vred: Vred,
): Promise<Completion<ReviewInputs>> {
  const hasVariants = Boolean(given.variant_sets ?? given.variant_groups);
  const hasShotList = (given.shots ?? given.table_text ?? given.table_path) !== undefined;
  if (hasShotList || (hasVariants && given.viewpoints)) return { inputs: sizeIn(goal) };
  if (!hasVariants && !given.viewpoints) {
    const table_path = fileIn(goal, TABLE_EXTENSIONS);
    if (table_path) return { inputs: { ...sizeIn(goal), table_path } };
    if (SHOT_LIST.test(goal.text))
      return {
        questions: [ask("table_path", "Which file in the input folder? Or give table_text or shots.")],
      };
  }
  const tables = await vred.read({ sets: { from: "variant_sets", fields: ["group"] }, ...VIEW_QUERIES });
  const sets = tables.sets.rows;
  const { variants, unknownSets, views, unknown } = readGoal(goal, sets, () => viewsIn(goal, tables));

  const inputs: ReviewInputs = sizeIn(goal);
  const questions: Question[] = [];
  const [staging, ...subject] = STAGING.exec(goal.text) ?? [];
  const isUnmet = wordsOf(subject.join(" ")).some((word) => goal.freeWords().includes(word));
  if (!hasVariants) {
    if (sets.length === 0 && !isUnmet) inputs.variant_sets = [];
    else if ((variants.variant_sets ?? variants.variant_groups) && unknownSets.length === 0 && !isUnmet)
      Object.assign(inputs, variants);
    else {
      const groups = unique(sets.flatMap(({ group }) => group ?? [])).slice(0, 10);
      const combined =
        groups.length > 0 ? ` Or give variant_groups (${groups.join(", ")}) for all their combinations.` : "";
      const unmet = isUnmet
        ? `No variant set gives "${staging}": edit the scene for that first, with this flow_id. `
        : "";
      const prompt = `${unmet}${notFoundAs("variant set", unknownSets)}Which variant sets?${combined}`;
      questions.push(ask("variant_sets", prompt, sets.map(referencesFor(sets))));
    }
  }
  if (!given.viewpoints) {
    if (views.length > 0 && unknown.length === 0) inputs.viewpoints = views;
    else
      questions.push(ask("viewpoints", `${notFoundAs("view", unknown)}From which views?`, viewNames(tables)));
  }
  return { inputs, questions };
}
