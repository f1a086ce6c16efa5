import { withoutLengths } from "./lengths.ts";
import { EXCLUDERS, JOINERS, type Token, tokensOf, wordsOf } from "./text.ts";

/** Cuts a goal into the runs of words that may each name a part, such as "left door handle". */

const wordSet = (text: string) => new Set(wordsOf(text));

const SIDES = ["left", "right", "front", "rear"];
export function oppositeOf(word: string): string | undefined {
  return SIDES.includes(word) ? SIDES[SIDES.indexOf(word) ^ 1] : undefined;
}

const SEVERAL = wordSet("both all every each these those");
const DETERMINERS = new Set([...SEVERAL, ...wordSet("the a an this that its my our their")]);
const OBJECTS = new Set([...DETERMINERS, ...wordSet("it them me us everything")]);
/** Once a part has been named, what follows these gives a reason or an occasion. */
const ASIDES = wordSet("so because since for during before while if i we");
const OCCASIONS = wordSet(
  "review presentation meeting demo client customer team today tomorrow later moment render screenshot",
);
/** A word that comes before one of these with no article is a verb, as in "single out". */
const PARTICLES = wordSet("to out off up down in away me us");
const BEFORE_VERBS = wordSet("to you please me us i we can just then now");
const BREAKS = new Set([
  ...OBJECTS,
  ...ASIDES,
  ...JOINERS,
  ...EXCLUDERS,
  ...wordSet(`of on in at to from with as by into onto about around along up down out off over under away apart together
  is are be has have can could would should will do does did was were where how what which s t d ll you please ok okay thanks then also
  just only alone own itself themselves else rest other nothing anything now again here there very bit little slightly exactly
  quickly want need like let see look show hide keep make give get put take move bring go create save set select selected selection
  isolate solo focus zoom explode exploded blow pull spread separate align place restore reset return reassemble
  inboard outboard inward outward original position view viewport screen visible way stuff thing same isolation`),
]);
/** A name may have these, but need not. */
export const VAGUE = wordSet(
  "part piece layer component assembly node object group geometry whole entire complete one two four side hand car vehicle model scene",
);

const REWORDINGS: [RegExp, string][] = [
  [/[.!?](?=\s|$)/g, ";"],
  [/['’]s\b/gi, ""],
  [/\b(?:wing|side)[ -](mirror)/gi, "$1"],
  [/\b(head|tail)[ -](light|lamp)/gi, "$1$2"],
  [/\bnumber ?(plate)/gi, "license $1"],
  [/\b(the|both|left|right) back\b/gi, "$1 rear"],
  [
    / back(?=\s*(?:$|[,;]|(?:to|in|into|on|where|how|as|and|together|please|again|now|exactly)\b))/gi,
    " again",
  ],
  [/ (?:open|shut|closed)(?= (?:about|by|to|wide|fully|\d)|\s*(?:$|[,;]))/gi, " by"],
  [/\b\d+(?:\.\d+)? ?(?:degrees?\b|deg\b|°)/gi, " by "],
  [/\bright (?=now|away|back|again)|^right[,;]/gi, ""],
];

export interface Phrase {
  words: string[];
  /** The word that the part's own name must have. Its ancestors' names may supply the others. */
  head: string;
  isPlural: boolean;
  /** Its place in the sentence shows that it names something, whether or not the scene has it. */
  isName: boolean;
  isExcluded: boolean;
}

interface Run {
  tokens: Token[];
  /** The breaking words between the run before and this one. */
  lead: string[];
  next?: string;
}

export function isNoun(word: string): boolean {
  return !SIDES.includes(word) && !VAGUE.has(word) && !/^\d+$/.test(word);
}

function runsOf(text: string): Run[] {
  const plain = REWORDINGS.reduce((result, [from, to]) => result.replace(from, to), withoutLengths(text));
  const tokens = tokensOf(plain);
  const runs: Run[] = [];
  let run: Run = { tokens: [], lead: [] };
  tokens.forEach((token, index) => {
    const before = tokens[index - 1]?.word;
    const startsClause = before === undefined || JOINERS.has(before) || BEFORE_VERBS.has(before);
    const isVerb = startsClause && OBJECTS.has(tokens[index + 1]?.word ?? "");
    if (!BREAKS.has(token.word) && !isVerb) run.tokens.push(token);
    else if (run.tokens.length === 0) run.lead.push(token.word);
    else {
      runs.push({ ...run, next: token.word });
      run = { tokens: [], lead: [token.word] };
    }
  });
  return run.tokens.length > 0 ? [...runs, run] : runs;
}

const linksOf = ({ lead }: Run) => lead.filter((word) => !DETERMINERS.has(word));
const isListed = (run: Run) => linksOf(run).length > 0 && linksOf(run).every((word) => JOINERS.has(word));
const nounsOf = (run?: Run) => run?.tokens.filter(({ word }) => isNoun(word)) ?? [];

/** "The handle of the left door" is "the left door handle". */
function joinOwners(runs: Run[]): Run[] {
  const joined: Run[] = [];
  for (const run of runs) {
    const owned = /^(of|on)$/.test(linksOf(run).join(" ")) ? joined.pop() : undefined;
    joined.push(owned ? { ...run, lead: owned.lead, tokens: [...run.tokens, ...owned.tokens] } : run);
  }
  return joined;
}

/** "The left and right doors" and "the left door and the right" each name two doors. */
function shareNouns(run: Run, index: number, runs: Run[]): Run {
  if (nounsOf(run).length > 0 || !run.tokens.some(({ word }) => SIDES.includes(word))) return run;
  const next = runs[index + 1];
  const lender = next && isListed(next) ? next : isListed(run) ? runs[index - 1] : undefined;
  return { ...run, tokens: [...run.tokens, ...nounsOf(lender)] };
}

export function phrasesOf(text: string): Phrase[] {
  let [isExcluded, hasNamed, isAside] = [false, false, false];
  return joinOwners(runsOf(text))
    .map(shareNouns)
    .flatMap((run) => {
      const { tokens, lead, next = "" } = run;
      const words = tokens.map(({ word }) => word);
      const noun = nounsOf(run).at(-1);
      // "Part_12" has no noun, and "the car" may be a node's name.
      const head = noun ?? tokens.findLast(({ word }) => VAGUE.has(word));
      isExcluded =
        lead.some((word) => EXCLUDERS.has(word) || word === "hide") || (isExcluded && isListed(run));
      isAside ||= hasNamed && lead.some((word) => ASIDES.has(word));
      const isOccasion = lead.length > 0 && OCCASIONS.has(head?.word ?? "");
      if (!head || isAside || isOccasion) return [];
      const isSpecific = noun !== undefined || words.some((word) => /^\d/.test(word));
      const isName = isSpecific && (DETERMINERS.has(lead.at(-1) ?? "") || !PARTICLES.has(next));
      hasNamed ||= isName;
      return {
        words,
        head: head.word,
        isPlural: head.isPlural || lead.some((word) => SEVERAL.has(word)),
        isName,
        isExcluded,
      };
    });
}
