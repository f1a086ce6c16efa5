import type { Json } from "../../lib/errors.ts";
import { unique } from "../../lib/lists.ts";
import { nameTokens, proseTokens } from "../../lib/tokens.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Detail } from "./actions.ts";
import type { EarlierWork } from "./earlier-work.ts";
import { type Focus, focusOf, type Wish } from "./focus.ts";
import { chooseNames, type Wants } from "./names.ts";
import { type RankedName, rankNames } from "./ranking.ts";
import type { SceneNames } from "./scene-names.ts";
import type { TablePreview } from "./tables.ts";
import { chooseTools, costOf, otherTools, type ToolEntry } from "./tool-entries.ts";

/** What a model needs to do a goal in one call: signatures, the scene's names, and what else there is. */

const MAX_BRIEF_TOKENS = 1400;
/** For the estimates' error. */
const MARGIN = 35;
/** Without actions: with the names that the goal speaks of or its first tool takes, and with those for other tools. */
const NAMES_TOKENS = { first: 400, others: 280 };
/** Kept from the names: the least for the arguments' notes, and the most for an action's further tools. */
const NOTES_TOKENS = 70;
const SECOND_TOOLS_TOKENS = 150;
/** The most that earlier work may take of the room, where the goal says it is about that and where it may be. */
const EARLIER_SHARE = { said: 0.55, guessed: 0.4 };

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

const TIGHT_TOKENS = 450;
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
  details: (names: RankedName[], details: Detail[]) => Promise<Map<number, string> | undefined>;
  /** The start of each table file that the goal names. */
  tables?: TablePreview[];
}

export interface Brief extends EarlierWork {
  tools: ToolEntry[];
  names: Json;
  directions?: Json;
  hidden_nodes?: string[];
  file?: string;
  tables?: TablePreview[];
  other_tools: Record<string, string>;
  not_offered: string[];
}

/** Where the needed tools are known, the names get all the room that those leave. */
function roundsFor(
  { isSaid, tools, main, sure, kinds }: Focus,
  catalog: Catalog,
  room: number,
): Wants["rounds"] {
  if (!isSaid)
    return [
      { kinds: kinds.first, maxTokens: Math.min(NAMES_TOKENS.first, room / 2) },
      { kinds: kinds.all, maxTokens: Math.min(NAMES_TOKENS.others, room / 3) },
    ];
  const costOfAll = (names: string[]) =>
    names.reduce((sum, name) => sum + costOf(catalog.get(name), "bare", catalog), 0);
  const left =
    room -
    costOfAll(tools.slice(0, main)) -
    Math.max(NOTES_TOKENS, Math.min(SECOND_TOOLS_TOKENS, costOfAll(tools.slice(main, sure))));
  return [{ kinds: kinds.all, maxTokens: Math.max(room / 3, left) }];
}

/** Chooses once to learn which names are worth reading about, and again with what was read. */
async function namesWithDetails(ranked: RankedName[], sources: Sources, wants: Wants, details: Detail[]) {
  const { shown, names } = chooseNames(ranked, sources, wants);
  // Where the names have little room, boxes would crowd out those of the goal's other steps.
  const isTight = wants.rounds.every(({ maxTokens }) => maxTokens < TIGHT_TOKENS);
  const affordable = details.filter((detail) => !isTight || detail !== "places");
  const texts = wants.isFocused ? await sources.details(shown, affordable) : undefined;
  if (!texts?.size) return names;
  const keys = new Set(shown.map(({ kind, name }) => `${kind} ${name}`));
  const described = ranked.map((name) => ({
    ...name,
    meaning: (name.target && texts.get(name.target.id)) || name.meaning,
    isLeftOut: !keys.has(`${name.kind} ${name.name}`),
  }));
  return chooseNames(described, sources, wants).names;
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
  const focus = focusOf(wish, ranked, catalog);
  const { isSaid, details } = focus;
  const fixed = {
    tools: [],
    names: {},
    directions: details.includes("directions") ? await sources.directions() : undefined,
    other_tools: otherTools(catalog, []),
    not_offered: NOT_OFFERED,
    file: details.includes("file") ? sources.file?.slice(-MAX_FILE_LENGTH) : undefined,
  };
  const hidden_nodes = details.includes("hidden") ? await sources.hidden() : undefined;
  const free = MAX_BRIEF_TOKENS - MARGIN - spent - proseTokens(fixed) - nameTokens({ hidden_nodes, tables });
  const share = isSaid ? EARLIER_SHARE.said : EARLIER_SHARE.guessed;
  const earlier = details.includes("earlier_work") ? sources.earlierWork(share * free) : {};
  const room = free - nameTokens(earlier);

  const wants = {
    rounds: roundsFor(focus, catalog, room),
    isFocused: isSaid,
    allIncludes: isSaid && details.includes("includes"),
  };
  const names = await namesWithDetails(ranked, sources, wants, details);
  const undo = earlier.your_changes_newest_first ? ["undo_change"] : [];
  const candidates = unique(focus.tools.toSpliced(focus.sure || 2, 0, ...undo)).map((name) =>
    catalog.get(name),
  );
  const tools = chooseTools(candidates, focus.sure, catalog, room - nameTokens(names));
  const other_tools = otherTools(
    catalog,
    tools.map(({ name }) => name),
  );
  return { ...fixed, tools, names, hidden_nodes, tables, ...earlier, other_tools };
}
