import type { Edge } from "../../lib/geometry/alignment.ts";
import { AXES, type Axis } from "../../lib/geometry/boxes.ts";
import type { Vred } from "../../vred/client.ts";
import { ask, type Completion, merged } from "../macro.ts";
import { axisIn, withoutAxis } from "./directions.ts";
import { completeLength, withoutLengths } from "./lengths.ts";
import { askForParts, completeParts, meansModel, partsIn, readCandidates } from "./parts.ts";

export const MODES = [
  "against",
  "above",
  "below",
  "in_front",
  "behind",
  "left",
  "right",
  "min",
  "center",
  "max",
  "ground",
] as const;
export type Mode = (typeof MODES)[number];

export function isEdge(mode: Mode | undefined): mode is Edge {
  return mode === "min" || mode === "center" || mode === "max";
}

interface Inputs {
  unique_paths: string[];
  target?: string;
  mode?: Mode;
  axis?: Axis;
  gap: number;
  together?: boolean;
}

/** Words that stand between the parts and their target. The first that a goal has counts. */
const RELATIONS: [words: RegExp, mode?: Mode][] = [
  [
    /\b(?:on|onto|to|above|off|from|with|touch(?:es|ing)?) (?:the )?(?:ground|floor)(?: plane| level)?\b/i,
    "ground",
  ],
  [/\b(?:on top of|above|over|atop)\b/i, "above"],
  [/\b(?:below|under|underneath|beneath)\b/i, "below"],
  [/\b(?:in front of|ahead of)\b/i, "in_front"],
  [/\bbehind\b/i, "behind"],
  [/\b(?:(?:to|on) the |(?<!the ))left of\b/i, "left"],
  [/\b(?:(?:to|on) the |(?<!the ))right of\b/i, "right"],
  [/\b(?:against|next to|beside|(?:away )?from|clear of|up to|touch(?:es|ing)?)\b/i, "against"],
  [/(?<=\bbetween\b.*)\band\b/i, "against"],
  [/\b(?:with|to|onto|on|as)\b(?! (?:an? )?(?:by|gap|clearance)\b)/i],
];

/** Words that say which edges line up. */
const EDGES: [words: RegExp, mode: Edge, axis?: Axis][] = [
  [/\bthe tops?(?: edges?)? of\b(?<!on the top of)|\btops\b|\btop[ -]align\w*/gi, "max", "z"],
  [/\bthe bottoms?(?: edges?)? of\b|\bbottoms\b|\bbottom[ -]align\w*/gi, "min", "z"],
  [/\b(?:(?:at|to) )?the same height\b/gi, "center", "z"],
  [/\b(?:the )?cent(?:er|re)(?:s|d|ed)?(?: of)?\b(?! (?:console|stack|cap))/gi, "center"],
];
const OWN_WORDS =
  /\b(gap|clearance|spacing|between|flush|level|aligned|lined?|sits?|sitting|rests?|resting|stands?|floating|hovering|leave|drop|snap|lower|raise|they|so that|so)\b/gi;

function read(goal: string): { parts: string; target: string; mode?: Mode; axis?: Axis } {
  const plain = withoutAxis(withoutLengths(goal)).replace(/\bon the top of\b/i, "on top of");
  const edge = EDGES.find(([words]) => plain.match(words));
  const text = edge ? plain.replace(edge[0], " ") : plain;
  const [words, mode] = RELATIONS.find(([each]) => each.test(text)) ?? [];
  const found = words?.exec(text);
  const [parts = "", target = ""] = (
    found ? [text.slice(0, found.index), text.slice(found.index + found[0].length)] : [text]
  ).map((clause) => clause.replace(OWN_WORDS, " by "));
  const isSeating = mode !== undefined && mode !== "against";
  return edge && !isSeating ? { parts, target, mode: edge[1], axis: edge[2] } : { parts, target, mode };
}

export async function completeAlignment(
  given: Partial<Inputs>,
  goal: string,
  vred: Vred,
): Promise<Completion<Inputs>> {
  const said = read(goal);
  const mode = given.mode ?? (given.target !== undefined && said.mode === "ground" ? undefined : said.mode);
  const axis = given.axis ?? (await axisIn(goal, vred)) ?? (mode === said.mode ? said.axis : undefined);
  const inputs: Partial<Inputs> = { ...(mode && { mode }), ...(axis && { axis }) };
  const questions = [];
  // A direct call with a target means `against`; words that do not say how are a question.
  if (!mode && (goal !== "" || given.target === undefined))
    questions.push(ask("mode", "How should they be placed?", [...MODES]));
  if (isEdge(mode) && !axis) questions.push(ask("axis", "Along which world axis? Z is up.", [...AXES]));
  let result = merged({ inputs, questions }, completeLength("gap", given.gap, goal));

  const needsTarget = given.target === undefined && mode !== "ground";
  if (given.unique_paths && !needsTarget) return result;
  const candidates = await readCandidates(vred, said.parts, said.target);
  if (!given.unique_paths) {
    const found = partsIn(said.parts, candidates);
    const isModel =
      !found.sure &&
      /\b(car|model|vehicle|everything)\b/i.test(said.parts) &&
      meansModel(said.parts) &&
      candidates.model.length > 0;
    result = merged(
      result,
      completeParts("Which parts move?", isModel ? { parts: candidates.model, sure: true } : found),
    );
    if (isModel) result = merged(result, { inputs: { together: true } });
  }
  if (!needsTarget) return result;
  const found = partsIn(said.target, candidates);
  const [target] = found.sure && found.parts.length === 1 ? found.parts : [];
  const prompt = mode
    ? "Which part stays, as the target?"
    : "Which part stays, as the target? None for the mode ground.";
  return merged(
    result,
    target ? { inputs: { target: target.path } } : { questions: [askForParts("target", prompt, found)] },
  );
}
