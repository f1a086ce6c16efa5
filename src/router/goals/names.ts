import { stemmer } from "stemmer";
import type { Json } from "../../lib/errors.ts";
import { groupBy, interleave, unique } from "../../lib/lists.ts";
import { fold, referencesFor } from "../../lib/names.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { nameWords, wordsOf } from "../../lib/words.ts";
import { viewNames } from "../../scene/views.ts";
import type { Vred } from "../../vred/client.ts";
import type { Row } from "../../vred/protocol.ts";
import { STOP_WORDS } from "../catalog/vocabulary.ts";
import { nodesNamedIn } from "./nodes.ts";

/** Chooses the scene's names that matter to a goal. */

export type NameKind = "variant_sets" | "views" | "materials" | "environments" | "lights" | "nodes";

export interface SceneName {
  kind: NameKind;
  /** As a call must give it. */
  reference: string;
  name: string;
  group?: string;
  /** The choices that a variant set switches to, which tell what a coded name stands for. */
  choices?: string[];
  /** The switch material that a material is a choice of. */
  holder?: string;
}

export interface RankedName extends SceneName {
  /** Zero if the goal does not speak of it. */
  score: number;
  /** The goal has the whole name. */
  isQuoted: boolean;
  /** The choice that the goal speaks of, or the only one. */
  choice?: string;
}

const MAX_TOP_NODES = 40;
const MAX_LIGHTS = 100;
const MAX_UNMENTIONED = 16;
/** A name that scores this far below the best of its kind shares only a common word with the goal. */
const FAINT = 0.4;

function choicesOf(set: Row<"states" | "references">, byName: Map<string, Row<"states">[]>): string[] {
  const included = set.references.flatMap((name) => byName.get(name) ?? []);
  const states = [set, ...included].flatMap((each) => each.states);
  // A state such as !Enable says nothing, but its target does.
  return unique(states.map(({ target, value }) => (value && !value.startsWith("!") ? value : target)));
}

export async function readNames(vred: Vred, goal: string): Promise<SceneName[]> {
  const words = unique(
    wordsOf(goal).filter((word) => !STOP_WORDS.has(word) && /^\D{3}|[^ -~]|\d{3}/.test(word)),
  );
  const [tables, found] = await Promise.all([
    vred.read({
      sets: { from: "variant_sets", fields: ["group", "states", "references"] },
      materials: { from: "materials", fields: ["members"] },
      viewpoints: { from: "viewpoints", fields: ["camera"] },
      cameras: { from: "cameras", fields: ["camera"] },
      environment: { from: "environment", fields: ["choices"] },
      lights: { from: "lights", limit: MAX_LIGHTS },
      top: {
        from: "nodes",
        expand: "subtree",
        depth: 2,
        fields: ["holds_geometry", "in_environment"],
        limit: MAX_TOP_NODES,
      },
    }),
    nodesNamedIn(
      vred,
      goal,
      words.map((word) => word.replace(/(?<=\p{L}{3})s$/u, "")),
    ),
  ]);
  const [sets, materials] = [tables.sets.rows, tables.materials.rows];
  const [setReference, materialReference] = [referencesFor(sets), referencesFor(materials)];
  const holders = new Map(
    materials
      .filter(({ type }) => type === "Switch")
      .flatMap((row) => row.members.map(({ id }) => [id, materialReference(row)])),
  );
  const setsByName = groupBy(sets, ({ name }) => name);
  const namesakes = groupBy(found.nodes, ({ name }) => fold(name));
  const plain = (kind: NameKind) => (name: string) => ({ kind, reference: name, name });
  const node =
    (kind: NameKind) =>
    ({ name, path }: Row) => ({
      kind,
      name,
      reference: namesakes.get(fold(name))?.length === 1 ? name : path,
    });
  const top = tables.top.rows.filter((row) => row.holds_geometry && !row.in_environment);
  const lightPaths = new Set(tables.lights.rows.map(({ path }) => path));
  const nodes = groupBy([...found.nodes, ...top, ...found.sample], ({ path }) => path);
  return [
    ...sets.map(
      (set): SceneName => ({
        kind: "variant_sets",
        reference: setReference(set),
        name: set.name,
        group: set.group,
        choices: choicesOf(set, setsByName),
      }),
    ),
    ...viewNames(tables).map(plain("views")),
    ...materials
      .filter(({ type }) => !type.startsWith("Environment"))
      .map(
        (row): SceneName => ({
          kind: "materials",
          reference: materialReference(row),
          name: row.name,
          holder: holders.get(row.id),
        }),
      ),
    ...(tables.environment.rows[0]?.choices ?? []).map(plain("environments")),
    ...tables.lights.rows.map(node("lights")),
    ...[...nodes].flatMap(([path, [row]]) =>
      row && row.id !== tables.top.rows[0]?.id && !lightPaths.has(path) ? node("nodes")(row) : [],
    ),
  ];
}

/** Whether the goal has a word, also inside a compound such as Tornadorot, or in a script without spaces. */
function wordTest(goal: string): (word: string) => boolean {
  const text = fold(goal);
  const words = nameWords(goal).filter((word) => !STOP_WORDS.has(word));
  const stems = new Set(words.map((word) => stemmer(word)));
  const parts = unique(words.filter((word) => word.length > 4));
  const known = new Map<string, boolean>();
  const test = (word: string) =>
    stems.has(stemmer(word)) ||
    (Buffer.byteLength(word) > 4 && (text.includes(word) || parts.some((part) => word.includes(part))));
  return (word) => known.get(word) ?? known.set(word, test(word)).get(word) ?? false;
}

/** Best first. A rare word counts for more than one that many names have. */
export function rankNames(names: SceneName[], goal: string): RankedName[] {
  const isSaid = wordTest(goal);
  const spoken = ` ${wordsOf(goal).join(" ")} `;
  const uses = groupBy(
    names.flatMap(({ name }) => unique(nameWords(name))),
    String,
  );
  const scoreOf = (text: string) => {
    const words = nameWords(text);
    const said = words.filter(isSaid);
    // A number alone, as in "by 20 mm", is seldom a name.
    if (!said.some((word) => /\D|\d{4}/.test(word))) return 0;
    const rarity = said.reduce((sum, word) => sum + 1 / Math.log2(2 + (uses.get(word)?.length ?? 0)), 0);
    return (rarity * said.length) / words.length;
  };
  const ranked = names.map((each): RankedName => {
    const choices = (each.choices ?? []).map((choice) => ({ choice, score: scoreOf(choice) }));
    const [best] = choices.sort((a, b) => b.score - a.score);
    const score = Math.max(scoreOf(each.name), best?.score ?? 0, scoreOf(each.group ?? "") / 2);
    const tells =
      best && (best.score > 0 || choices.length === 1) && !fold(each.name).includes(fold(best.choice));
    const isQuoted = score > 0 && spoken.includes(` ${wordsOf(each.name).join(" ")} `);
    return { ...each, score, isQuoted, choice: tells ? best.choice : undefined };
  });
  return ranked.sort((a, b) => Number(b.isQuoted) - Number(a.isQuoted) || b.score - a.score);
}

function describeNames(shown: RankedName[], all: RankedName[]): Json {
  const result: Json = {};
  const notListed: Json = {};
  for (const [kind, names] of groupBy(shown, (each) => each.kind)) {
    const references = (some: SceneName[]) => some.map(({ reference }) => reference);
    const groups = [...groupBy(names, ({ group }) => group ?? "")].map(([group, sets]) => [
      group,
      references(sets),
    ]);
    result[kind] = kind === "variant_sets" ? Object.fromEntries(groups) : references(names);
    const rest = all.filter((each) => each.kind === kind).length - names.length;
    if (rest > 0 && kind !== "nodes") notListed[kind] = rest;
  }
  const choices = shown.flatMap(({ reference, choice }) => (choice ? [[reference, choice]] : []));
  if (choices.length > 0) result.switches_to = Object.fromEntries(choices);
  // With this, a model can make the choice even where VRED does not tell which set makes it.
  // Each switch is named at least once, since new colours and sets need its name.
  const held = shown.flatMap(({ reference, holder, isQuoted }, at) =>
    holder && (isQuoted || shown.findIndex((each) => each.holder === holder) === at)
      ? [[reference, holder]]
      : [],
  );
  if (held.length > 0) result.choice_of = Object.fromEntries(held);
  return Object.keys(notListed).length > 0 ? { ...result, not_listed: notListed } : result;
}

/**
 * The names that the goal speaks of, then others of the kinds that its tools take: only the model can
 * tell that "the red" is Carmine Candy.
 */
export function chooseNames(ranked: RankedName[], kinds: NameKind[], maxTokens: number): Json {
  const byKind = groupBy(ranked, ({ kind }) => kind);
  const mentioned = interleave(
    [...byKind.values()].map((names) =>
      names.filter(({ score, isQuoted }) => isQuoted || score > FAINT * (names[0]?.score ?? 0)),
    ),
  );
  const others = interleave(kinds.map((kind) => byKind.get(kind)?.slice(0, MAX_UNMENTIONED) ?? []));
  const shown: RankedName[] = [];
  for (const name of unique([...mentioned, ...others]).slice(0, maxTokens / 2)) {
    if (nameTokens(describeNames([...shown, name], ranked)) <= maxTokens) shown.push(name);
  }
  return describeNames(shown, ranked);
}
