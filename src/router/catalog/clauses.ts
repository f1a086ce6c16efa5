/** Cuts a goal where a new sentence or a new request begins. */

export interface Clause {
  words: string;
  /** It asks for something, where other clauses give context or reasons. */
  isRequest: boolean;
  /** Its verb, such as "tell", may only ask for what another clause's chore gives anyway. */
  isVague: boolean;
}

const MAX_CLAUSES = 20;

const anyOf = (list: string) => `(?:${list.split(/,\s+/).join("|")})`;

const VAGUE = anyOf(
  "tell, give, take, go through, show me, run, do, leave, bring, get, which, where, how, what, is, are, does, can",
);
const VERBS =
  anyOf(`activate, add, align, annotate, apply, assign, audit, batch, blow, bookmark, brighten, build,
  butt, capture, change, check, checkpoint, clear, close, compare, create, cut, deselect, diff, dim, drop, explode,
  export, fan, find, flip, frame, generate, go, grab, hide, import, isolate, jump, label, lift, list, load, lower,
  make, measure, mirror, move, nudge, open, paint, pin, pull, put, raise, read, reassemble, rename, render, replace,
  reset, restore, return, roll, rotate, save, scale, screenshot, seat, section, see, select, set, shade, shift, shoot,
  show, sit, slide, snap, snapshot, solo, spread, start, stick, store, swap, swing, switch, tilt, turn, undo, unhide,
  zoom, i (?:also )?(?:need|want), i'd like`);
const A_PICTURE = "(?: me)? an? (?:picture|screenshot|render|shot|photo|snapshot|still)";
const LINK =
  anyOf(`and, then, also, plus, now, next, first, finally, afterwards?, after that, so, please, oh, just,
  can you, could you, before you, while you're at it, \\+`);
const LINKS = `(?:${LINK}[ ,]+){0,4}`;
const REQUEST = `${LINKS}(?:${VERBS}|${VAGUE})\\b`;

const BOUNDARY = new RegExp(
  `(?<=[.;!?]) |, (?=${REQUEST})|(?<!\\b${LINK}),? (?=then |(?:and|plus|before you|\\+) ${REQUEST})`,
  "i",
);
const [OPENS_REQUEST, OPENS_VAGUELY] = [
  new RegExp(`^${REQUEST}`, "i"),
  new RegExp(`^${VAGUE}\\b(?!${A_PICTURE})`, "i"),
];
const TRIMMINGS = new RegExp(`^${LINKS}|[.;!?]$`, "gi");

/** None for a goal of one clause, or of so many that it is a pasted list. */
export function clausesOf(goal: string): Clause[] {
  const clauses = goal
    .trim()
    .replace(/\s+/g, " ")
    .split(BOUNDARY, MAX_CLAUSES + 1);
  if (clauses.length < 2 || clauses.length > MAX_CLAUSES) return [];
  return clauses.map((clause) => {
    const words = clause.replace(TRIMMINGS, "");
    const isRequest = OPENS_REQUEST.test(clause) || /^(and )?then /i.test(clause);
    return { words, isRequest, isVague: OPENS_VAGUELY.test(words) || /^\w+ them$/i.test(words) };
  });
}
