import type { Json } from "../../lib/errors.ts";
import { someOf, unique } from "../../lib/lists.ts";
import { nameTokens, proseTokens } from "../../lib/tokens.ts";
import { type InputKind, kindOf } from "../../tool/kinds.ts";
import { type Signatures, signaturesOf } from "../../tool/signature.ts";
import type { AnyTool, Catalog } from "../catalog/catalog.ts";
import { ACTIONS, actionsOf, type Detail } from "./actions.ts";
import type { EarlierWork } from "./earlier-work.ts";
import { chooseNames, type RankedName, rankNames, type Wants } from "./names.ts";
import type { NameKind, SceneName, SceneNames } from "./scene-names.ts";
import { hitsFor, toolsByActions, toolsByWords } from "./shortlist.ts";
import type { TablePreview } from "./tables.ts";

/** What a model needs to do a goal in one call: signatures, the scene's names, and what else there is. */

const MAX_BRIEF_TOKENS = 1400;
/** For the estimates' error. */
const MARGIN = 35;
/** With the names that the goal speaks of or its first tool takes, and with those for other tools. */
const NAMES_TOKENS = { first: 400, others: 280 };
const MAX_TOOLS = 12;
/** These come with their arguments' notes. The others get them if there is room left. */
const ANNOTATED = 2;
/** Kept from the names, for the notes and for one more tool. */
const NOTES_TOKENS = 70;
const STUDIO_TOOLS_TOKENS = 80;

/** What people ask for and no tool does. Take an entry out when its tool arrives. */
const NOT_OFFERED = [
  "modelling",
  "textures and UVs",
  "new lights",
  "making animations",
  "deleting sets, materials, views or notes",
  "baking",
  "VR",
  "running scripts",
];

const NAMES_FOR_INPUT: Record<InputKind["names"], NameKind> = {
  variant_set: "variant_sets",
  variant_group: "variant_sets",
  view: "views",
  camera: "views",
  material: "materials",
  node: "nodes",
};
/** Without actions, these many of the likeliest tools decide which names and details are given. */
const DECIDING_TOOLS = { first: 2, names: 4, details: 5 };
const MAX_FILE_LENGTH = 80;

/** What a brief draws on. */
export interface Sources extends SceneNames {
  /** The name of the open scene's file. */
  file?: string;
  /** Called only for a goal that may be about it, since records can be large. */
  earlierWork: (maxTokens: number) => EarlierWork;
  /** Called only for a goal that may need coordinates, since it searches the scene. */
  directions: () => Promise<Json | undefined>;
  /** Called only for a goal that may show nodes again, since it walks the scene. */
  hidden: () => Promise<string[] | undefined>;
  details: (names: SceneName[], details: Detail[]) => Promise<Map<number, string> | undefined>;
  /** The start of each table file that the goal names. */
  tables?: TablePreview[];
}

export interface Brief extends EarlierWork {
  tools: { name: string; description: string; signature: string }[];
  names: Json;
  directions?: Json;
  hidden_by_hand?: string[];
  file?: string;
  tables?: TablePreview[];
  other_tools: Record<string, string>;
  not_offered: string[];
}

/** A bare entry has only the main clause of the description. */
function entryOf(tool: AnyTool, form: keyof Signatures): Brief["tools"][number] {
  const [description = ""] = tool.description.split(
    form === "bare" ? /[.:;] |, and / : /(?<=\.) (?=\p{Lu})/u,
  );
  return { name: tool.name, description, signature: signaturesOf(tool)[form] };
}

function otherTools(catalog: Catalog, shown: string[]): Brief["other_tools"] {
  const topics = [...catalog.hiddenByTopic()].flatMap(([topic, tools]) => {
    const names = tools.map(({ name }) => name).filter((name) => !shown.includes(name));
    if (names.length === 0) return [];
    if (tools.every(({ name }) => catalog.isBuiltIn(name))) return [[topic, names.join(" ")]];
    // A studio can have any number of its own.
    let spent = 0;
    const fitting = names.filter((name) => {
      spent += nameTokens(name);
      return spent <= STUDIO_TOOLS_TOKENS;
    });
    return [[topic, someOf(names, fitting.length)]];
  });
  return Object.fromEntries(topics);
}

function costOf(tool: AnyTool, form: keyof Signatures, catalog: Catalog): number {
  if (!catalog.isBuiltIn(tool.name)) return nameTokens(entryOf(tool, form));
  // It leaves other_tools.
  return proseTokens(entryOf(tool, form)) - proseTokens(tool.name);
}

/** As many of the tools as fit, in their order. The first `sure` get their notes before any other is added. */
function chooseTools(
  candidates: AnyTool[],
  sure: number,
  catalog: Catalog,
  maxTokens: number,
): Brief["tools"] {
  const chosen = new Map<AnyTool, keyof Signatures>();
  let left = maxTokens;
  const tryAdd = (tool: AnyTool, form: keyof Signatures, most = left) => {
    const cost = costOf(tool, form, catalog) - (chosen.has(tool) ? costOf(tool, "bare", catalog) : 0);
    if (cost > most || chosen.get(tool) === "annotated") return;
    chosen.set(tool, form);
    left -= cost;
  };
  candidates.forEach((tool, rank) => {
    if (chosen.size < MAX_TOOLS) tryAdd(tool, "bare");
    // One large macro's notes must not crowd out the goal's other steps.
    if (sure === 0 && rank < ANNOTATED && chosen.has(tool)) tryAdd(tool, "annotated", left / (3 + 6 * rank));
    if (rank === sure - 1) for (const each of chosen.keys()) tryAdd(each, "annotated");
  });
  for (const tool of chosen.keys()) tryAdd(tool, "annotated");
  return [...chosen].map(([tool, form]) => entryOf(tool, form));
}

function kindsTakenBy(tools: AnyTool[]): NameKind[] {
  const inputs = tools.flatMap(({ input }) =>
    Object.values(input.shape).flatMap((schema) => kindOf(schema) ?? []),
  );
  return unique([
    ...actionsOf(tools.map(({ name }) => name)).flatMap(({ kinds }) => kinds),
    ...inputs.map(({ names }) => NAMES_FOR_INPUT[names]),
  ]);
}

/** The names that the likeliest tools take, for a goal that came with no actions. */
function guessedRounds(candidates: AnyTool[], ranked: RankedName[], room: number): Wants["rounds"] {
  const kindsOf = (count: number) => kindsTakenBy(candidates.slice(0, count));
  // More materials beside a named one say too little to take a tool's place.
  const isWanted = (kind: NameKind) =>
    ["variant_sets", "nodes"].includes(kind) || !ranked.some((name) => name.kind === kind && name.isQuoted);
  const sets = kindsOf(DECIDING_TOOLS.first).filter((kind) => kind === "variant_sets");
  return [
    {
      kinds: unique([...kindsOf(1), ...sets]).filter(isWanted),
      maxTokens: Math.min(NAMES_TOKENS.first, room / 2),
    },
    { kinds: kindsOf(DECIDING_TOOLS.names), maxTokens: Math.min(NAMES_TOKENS.others, room / 3) },
  ];
}

/** Chooses once to learn which names are worth reading about, and again with what was read. */
async function namesWithDetails(ranked: RankedName[], sources: Sources, wants: Wants, details: Detail[]) {
  const { shown, names } = chooseNames(ranked, sources, wants);
  const texts = wants.isFocused
    ? await sources.details(
        shown.toSorted((a, b) => b.score - a.score),
        details,
      )
    : undefined;
  if (!texts?.size) return names;
  const keys = new Set(shown.map(({ kind, name }) => `${kind} ${name}`));
  const described = ranked.map((name) => ({
    ...name,
    meaning: (name.target && texts.get(name.target.id)) || name.meaning,
    isLeftOut: !keys.has(`${name.kind} ${name.name}`),
  }));
  return chooseNames(described, sources, wants).names;
}

/** What a model asks for. `spoken` is its goal with the cells of the tables that it names. */
export interface Wish {
  goal: string;
  spoken: string;
  /** Any that is not in the table counts as a word of the goal, or as a tool's name. */
  actions: string[];
  /** Tools that come first. */
  lead: string[];
}

/** `spent` is what the rest of the reply costs. */
export async function briefFor(
  wish: Wish,
  sources: Sources,
  catalog: Catalog,
  spent: number,
): Promise<Brief> {
  const { tables } = sources;
  const ranked = rankNames(sources.names, wish.spoken);
  const actions = unique(wish.actions.flatMap((name) => ACTIONS.get(name.toLowerCase()) ?? []));
  const isFocused = actions.length > 0;
  const unknown = wish.actions.filter((name) => !ACTIONS.has(name.toLowerCase()));
  const lead = [...wish.lead, ...unknown.filter((name) => catalog.find(name))];
  const words = [...(tables?.flatMap(({ columns = [] }) => columns) ?? []), wish.goal, ...unknown].join(" ");
  const hits = hitsFor(words, sources.names, catalog);
  const isEnglish = catalog.search.isEnglish(words);
  const namesVariant = ranked.some(({ kind, score }) => kind === "variant_sets" && score > 0);
  const { sure, others } = isFocused
    ? toolsByActions(actions, hits, catalog)
    : { sure: [], others: toolsByWords(words, hits, namesVariant, isEnglish) };
  const likeliest = unique([...lead, ...sure, ...others]);
  const detailsOf = (count: number) =>
    (isFocused ? actions : actionsOf(likeliest.slice(0, count))).flatMap(({ details }) => details);
  const details = detailsOf(DECIDING_TOOLS.details);
  const fixed = {
    tools: [],
    names: {},
    directions: details.includes("directions") ? await sources.directions() : undefined,
    other_tools: otherTools(catalog, []),
    not_offered: NOT_OFFERED,
    file: details.includes("file") ? sources.file?.slice(-MAX_FILE_LENGTH) : undefined,
  };
  const hidden_by_hand = detailsOf(DECIDING_TOOLS.first).includes("hidden")
    ? await sources.hidden()
    : undefined;
  const free =
    MAX_BRIEF_TOKENS - MARGIN - spent - proseTokens(fixed) - nameTokens({ hidden_by_hand, tables });
  const looksBack = details.includes("earlier_work") || !(isFocused || isEnglish);
  const earlier = looksBack ? sources.earlierWork((isFocused ? 0.55 : 0.4) * free) : {};
  if (earlier.your_changes_newest_first) likeliest.splice(ANNOTATED, 0, "undo_change");
  const candidates = unique(likeliest).map((name) => catalog.get(name));
  const room = free - nameTokens(earlier);

  const needed = isFocused ? candidates.slice(0, unique([...lead, ...sure]).length) : [];
  const forTools = needed.reduce((sum, tool) => sum + costOf(tool, "bare", catalog), NOTES_TOKENS);
  const kinds = unique([
    ...actions.flatMap(({ kinds }) => kinds),
    ...kindsTakenBy(needed.filter(({ name }) => !catalog.isBuiltIn(name))),
  ]);
  const rounds = isFocused
    ? [{ kinds, maxTokens: Math.max(room / 3, room - forTools) }]
    : guessedRounds(candidates, ranked, room);
  const wants = { rounds, isFocused, allIncludes: isFocused && details.includes("includes") };
  const names = await namesWithDetails(ranked, sources, wants, details);
  const tools = chooseTools(candidates, needed.length, catalog, room - nameTokens(names));
  const other_tools = otherTools(
    catalog,
    tools.map(({ name }) => name),
  );
  return { ...fixed, tools, names, hidden_by_hand, tables, ...earlier, other_tools };
}
