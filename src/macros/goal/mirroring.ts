import { namesAlong } from "../../scene/kinship.ts";
import type { Vred } from "../../vred/client.ts";
import type { Target } from "../../vred/protocol.ts";
import type { Completion } from "../macro.ts";
import { askForParts, type Found, partsIn, readCandidates } from "./parts.ts";
import { oppositeOf, phrasesOf } from "./phrases.ts";
import { wordsOf } from "./text.ts";

interface Inputs {
  unique_path: string;
  target: string;
}

/** "Mirror" is a part too, but not at the start of a sentence or before "the". */
const OWN_WORDS =
  /\bmirror(?:ed)?[ -](?:image|copy)\b|^\W*mirror\b|\bmirror(?= (?:the|this|that|it|left|right)\b)|\b(?:mirrored|reflect|reflection|symmetric(?:al)?(?:ly)?|pose|opposite|twin|counterpart|across|cent(?:er|re) ?(?:line|plane))\b/gi;
/** After these comes the part that stays, as in "make the right door match the left". */
const FROM =
  /\b(?:match(?:es)?|(?:mirror(?:ed)?[ -]image|reflection) of|symmetric(?:al)? (?:to|with)|same as|like|from)\b|(?<=\bmake .*)\bmirror(?= the\b)/i;
const ONTO = /\b(?:onto|on to|over to|to)\b/i;

/** As in "open the left door; make the right one match". */
const FOLLOWS_SUIT =
  /^([^;]*)(?:;|\band\b)([^;]*)\b(?:match|follow|the same(?: on the \w+ side)?)(?= ?(?:[;,.!]|$))/i;

function clausesOf(goal: string): { source: string; twin: string } {
  const [, leader, follower] = FOLLOWS_SUIT.exec(goal) ?? [];
  if (leader && follower !== undefined) return { source: leader, twin: follower };
  const [from, onto] = [FROM.exec(goal), ONTO.exec(goal)];
  const cut = from ?? onto;
  const before = goal.slice(0, cut?.index);
  const after = cut ? goal.slice(cut.index + cut[0].length) : "";
  // "Match the right door to the left" and "from the left door to the right" have both kinds of word.
  const rest = from && ONTO.exec(after);
  const [a, b] = rest
    ? [after.slice(0, rest.index), after.slice(rest.index + rest[0].length)]
    : [before, after];
  const isReversed = rest ? !/from/i.test(from[0]) : from !== null;
  const [source, twin] = isReversed ? [b, a] : [a, b];
  return { source: source.replace(OWN_WORDS, " by "), twin: twin.replace(OWN_WORDS, " by ") };
}

/** The nodes named like the part, but for the sides that the clause says; if it says none, for left and right. */
function twinsOf(part: Target, clause: string, nodes: Target[]): Target[] {
  const said = wordsOf(clause).filter(oppositeOf);
  const sides = said.length > 0 ? said : ["left", "right"];
  const words = (node: Target) => namesAlong(node).flatMap(wordsOf);
  const wanted = words(part).map((word) => sides.find((side) => side === oppositeOf(word)) ?? word);
  return nodes.filter((node) => node.id !== part.id && words(node).join() === wanted.join());
}

function only({ parts, sure }: Found): Target | undefined {
  return sure && parts.length === 1 ? parts[0] : undefined;
}

export async function completeMirror(
  given: Partial<Inputs>,
  goal: string,
  vred: Vred,
): Promise<Completion<Inputs>> {
  if (given.unique_path !== undefined && given.target !== undefined) return {};
  const said = clausesOf(goal);
  const reference = given.unique_path ?? given.target;
  const [known] = reference === undefined ? [] : await vred.rows({ from: "nodes", refs: [reference] });
  const candidates = await readCandidates(vred, said.source, said.twin, known?.name ?? "");
  const find = (clause: string, isGiven: boolean): Found =>
    isGiven && known ? { parts: [known], sure: true } : partsIn(clause, candidates);
  const named = {
    source: find(said.source, given.unique_path !== undefined),
    twin: find(said.twin, given.target !== undefined),
  };

  // A clause with no part in it, such as "the right" or "the other side", means the twin of the other.
  const orTwin = (own: Found, clause: string, other: Found): Found => {
    const part = only(other);
    if (own.sure || own.missing || !part) return own;
    const twins = twinsOf(
      part,
      clause,
      phrasesOf(clause).some(({ isName }) => isName) ? own.parts : candidates.nodes,
    );
    return twins.length > 0 ? { parts: twins, sure: true } : own;
  };
  const wanted = [
    ["unique_path", "Which part stays, and is mirrored?", orTwin(named.source, said.source, named.twin)],
    ["target", "Which twin moves to become its mirror image?", orTwin(named.twin, said.twin, named.source)],
  ] as const;
  return {
    inputs: Object.fromEntries(
      wanted.flatMap(([input, , found]) => (only(found) ? [[input, only(found)?.path]] : [])),
    ),
    questions: wanted.flatMap(([input, prompt, found]) =>
      only(found) ? [] : [askForParts(input, prompt, found)],
    ),
  };
}
