import { byId, unique } from "../../lib/lists.ts";
import { namesAlong, outermost, withinAny } from "../../scene/kinship.ts";
import type { Vred } from "../../vred/client.ts";
import type { Query, Row, Target } from "../../vred/protocol.ts";
import { ask, type Completion, type Question } from "../macro.ts";
import { isNoun, oppositeOf, type Phrase, phrasesOf, VAGUE } from "./phrases.ts";
import { spellingsOf, tokensOf, wordsOf } from "./text.ts";

/** Finds the parts that a goal speaks of. It settles only what the words and the scene leave no doubt about. */

const MAX_WORDS = 12;
const MAX_ROWS = 300;
const FIELDS = ["shown", "holds_geometry", "in_environment"] as const;
const POINTING = /\b(this|these|that|those|it|them|selected|selection)\b/i;

type Candidate = Target & { shown?: boolean };

export interface Found<T = Target> {
  /** What the goal means if `sure`; otherwise what it might mean. */
  parts: T[];
  sure: boolean;
  /** Words that name a part which is not there. */
  missing?: string;
}

/** The nodes that a goal's words may refer to. */
export interface Candidates {
  nodes: Candidate[];
  /** Words that more nodes have than were read. */
  crowded: Set<string>;
  /** Empty if it is too large to read. */
  selection: Target[];
  /** The top of the hierarchy, to offer when nothing fits. */
  outline: Target[];
  /** The shown nodes right under the root, which make up the model. Empty if there are too many to read. */
  model: Target[];
}

/** The words of a node's name that the phrase did not say, sides and numbers apart. */
function unsaid(node: Target, { words }: Phrase): string {
  return wordsOf(node.name)
    .filter((word) => isNoun(word) && !words.includes(word))
    .join(" ");
}

function fits(node: Target, { words, head }: Phrase): boolean {
  const own = wordsOf(node.name);
  if (!own.includes(head)) return false;
  const inherited = new Set(namesAlong(node).flatMap(wordsOf));
  const isContradicted = (word: string) => !own.includes(word) && own.includes(oppositeOf(word) ?? "");
  return words.every((word) => VAGUE.has(word) || (inherited.has(word) && !isContradicted(word)));
}

/** Those that pass the test, or all if none does. */
function preferring<T>(items: T[], test: (item: T) => boolean): T[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : items;
}

function resolve<T extends Candidate>(phrase: Phrase, nodes: T[], isCrowded: boolean): Found<T> {
  const isCollective = (node: T) =>
    tokensOf(node.name).some(({ word, isPlural }) => isPlural && word === phrase.head);
  const isExact = (node: T) => unsaid(node, phrase) === "";
  const fitting = nodes.filter((node) => fits(node, phrase) && (isNoun(phrase.head) || isExact(node)));
  // "The wheel" is one of the wheels, and not the group called Wheels.
  const counted = preferring(fitting, (node) => phrase.isPlural || !isCollective(node));
  const exact = preferring(outermost(counted), isExact);
  const parts = preferring(exact, (node) => node.shown !== false);
  const areAlike = unique(parts.map((part) => unsaid(part, phrase))).length === 1;
  if (!isCrowded) return { parts, sure: parts.length === 1 || (phrase.isPlural && areAlike) };
  const whole = nodes.filter((node) => wordsOf(node.name).join() === phrase.words.join());
  return whole.length === 1 && !phrase.isPlural ? { parts: whole, sure: true } : { parts, sure: false };
}

/** Which of these nodes the words mean. A part and its own descendants count as the part. */
export function partsAmong<T extends Candidate>(
  text: string,
  nodes: T[],
  crowded = new Set<string>(),
): Found<T> {
  const found: Found<T>[] = [];
  for (const phrase of phrasesOf(text)) {
    const { parts, sure } = resolve(phrase, nodes, crowded.has(phrase.head));
    if (parts.length > 0) found.push({ parts, sure: sure && !phrase.isExcluded });
    else if (phrase.isName) {
      const near = nodes.filter(({ name }) =>
        wordsOf(name).some((word) => isNoun(word) && phrase.words.includes(word)),
      );
      found.push({ parts: outermost(near), sure: false, missing: phrase.words.join(" ") });
    }
  }
  const sure = found.length > 0 && found.every((each) => each.sure);
  const parts = [...byId(found.flatMap((each) => each.parts)).values()];
  return {
    parts: sure ? outermost(parts) : parts,
    sure,
    missing: found.find((each) => each.missing)?.missing,
  };
}

/** One round trip, which brings a bounded number of rows whatever the size of the scene. */
export async function readCandidates(vred: Vred, ...clauses: string[]): Promise<Candidates> {
  const phrases = clauses.flatMap(phrasesOf);
  const words = unique(phrases.flatMap(({ head, words }) => [head, ...words.filter(isNoun)]));
  const searched = words.slice(0, MAX_WORDS);
  const wholeNames = [
    ...clauses.flatMap((clause) => clause.match(/[\p{L}\p{N}_-]+/gu) ?? []),
    ...phrases.flatMap(({ words }) => [" ", "_", ""].map((joint) => words.join(joint))),
  ];
  const query = (more: Partial<Query>) =>
    ({ from: "nodes", limit: MAX_ROWS, ...more, fields: FIELDS }) as const;
  const queries: Record<string, ReturnType<typeof query>> = {
    selection: query({ from: "selection" }),
    model: query({ expand: "subtree", depth: 1 }),
    outline: query({ expand: "subtree", depth: 2 }),
    ...(phrases.length > 0 && { whole: query({ where: { names: unique(wholeNames), match: "exact" } }) }),
    ...Object.fromEntries(
      searched.map((word) => [`:${word}`, query({ where: { names: spellingsOf(word) } })]),
    ),
  };
  const tables = await vred.read(queries);
  const partsOf = (key: string): Row<(typeof FIELDS)[number]>[] =>
    tables[key]?.rows.filter((row) => row.holds_geometry && !row.in_environment && row.path !== "") ?? [];
  const isCut = (key: string) => (tables[key]?.total ?? Number.POSITIVE_INFINITY) > MAX_ROWS;
  return {
    nodes: [...byId([...searched.map((word) => `:${word}`), "whole"].flatMap(partsOf)).values()],
    crowded: new Set(words.filter((word) => isCut(`:${word}`))),
    selection: isCut("selection") ? [] : partsOf("selection"),
    outline: partsOf("outline"),
    model: isCut("model") ? [] : partsOf("model").filter((row) => row.shown),
  };
}

/** The parts that a goal, or a clause of it, names or points at. If there are none, the scene's main parts. */
export function partsIn(text: string, { nodes, crowded, selection, outline }: Candidates): Found {
  const named = partsAmong(text, nodes, crowded);
  const points = POINTING.test(text) && !/\b(car|model|scene|vehicle)\b/i.test(text);
  if (named.parts.length === 0) {
    const sure = points && selection.length > 0 && !named.missing;
    return { ...named, parts: sure ? selection : [...byId([...selection, ...outline]).values()], sure };
  }
  // "This door" is the one that the selection lies in.
  const narrows = /\b(this|these|selected)\b/i.test(text) && !named.missing && phrasesOf(text).length === 1;
  const selected = narrows ? named.parts.filter((part) => selection.some(withinAny([part]))) : [];
  return selected.length > 0 ? { parts: selected, sure: true } : named;
}

export async function findParts(vred: Vred, text: string): Promise<Found> {
  return partsIn(text, await readCandidates(vred, text));
}

/** Whether the words name no part and point at none, as in "a turntable of the car" or "an exploded view". */
export function meansModel(text: string): boolean {
  const namesPart = phrasesOf(text).some(({ isName }) => isName);
  return (
    !namesPart && !/\b(selected|selection|(this|these|those)(?! (car|model|scene|vehicle)))\b/i.test(text)
  );
}

export function pathsOf(parts: Target[]): string[] {
  return parts.map(({ path }) => path);
}

/** Settles a list of parts, or asks for it. */
export function completeParts(prompt: string, found: Found): Completion<{ unique_paths: string[] }> {
  return found.sure
    ? { inputs: { unique_paths: pathsOf(found.parts) } }
    : { questions: [askForParts("unique_paths", prompt, found)] };
}

export function askForParts(input: string, prompt: string, { parts, missing }: Found): Question {
  return ask(input, missing ? `No part is called '${missing}'. ${prompt}` : prompt, pathsOf(parts));
}
