import { first, interleave, unique } from "../../lib/lists.ts";
import { type InputKind, kindOf } from "../../tool/kinds.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { ACTIONS, type Action, actionsOf, type Detail } from "./actions.ts";
import type { RankedName } from "./ranking.ts";
import type { NameKind, SceneName } from "./scene-names.ts";

/** Decides what a brief is about: from the actions that the model gives, or else from the goal's words. */

export interface Wish {
  /** The goal, after the headings of the tables that it names. */
  words: string;
  /** The goal, with the cells of those tables. */
  spoken: string;
  /** One that is not in the table counts as a tool's name, or as a word of the goal. */
  actions: string[];
  /** Tools that come first. */
  lead: string[];
}

export interface Focus {
  /** The model has said which actions its goal involves. */
  isSaid: boolean;
  /** The likeliest first. */
  tools: string[];
  /** How many of them are an action's main tool, and how many are that or are pointed to by the words. */
  main: number;
  sure: number;
  /** The kinds of names that matter most, and all that do. */
  kinds: { first: NameKind[]; all: NameKind[] };
  details: Detail[];
}

const MAX_HITS = 24;
/** "The red and the blue" has no verb. These follow the likeliest tools if a goal speaks of a variant set. */
const VARIANT_TOOLS = ["stage_variant_review", "activate_variant"];
const SURE_PLACES = 7;
/** Long goals hit many tools by chance. After the best, those that most chores use go before the others. */
const EVERYDAY_TOOLS = [
  "stage_variant_review",
  "edit_variant_set",
  "apply_material_to_nodes",
  "create_material",
  "create_node",
  "measure_nodes",
  "undo_change",
];
const BEST_PLACES = 3;
const MAX_EVERYDAY_RANK = 18;
const PICTURE_TOOLS = ["stage_variant_review", "render_image", "render_film"];
/** A size in pixels asks for a picture, whatever the other words. */
const PICTURE_SIZE = /\d{3,} ?[x×] ?\d{3,}(?! ?mm)/;

/** For a goal whose words find too little, as in another language. */
const COMMON_TOOLS = [
  ...VARIANT_TOOLS,
  "hide_nodes",
  "set_node_translation",
  "apply_material_to_nodes",
  "render_image",
  "set_environment",
  "find_nodes",
  "set_node_rotation",
  "show_nodes",
  "isolate_parts",
];

/** These many of the likeliest tools decide which names and details are given. */
const DECIDING_TOOLS = { first: 2, names: 4, details: 5 };

const NAMES_FOR_INPUT: Record<InputKind["names"], NameKind> = {
  variant_set: "variant_sets",
  variant_group: "variant_sets",
  view: "views",
  camera: "views",
  material: "materials",
  node: "nodes",
};

/** The word by which the tools speak of each kind of name. */
const KIND_WORDS: Record<NameKind, string> = {
  variant_sets: "variant",
  views: "viewpoint",
  materials: "material",
  environments: "environment",
  lights: "light",
  clips: "animation",
  annotations: "annotation",
  nodes: "",
  selection: "",
};

/** "Switch to Sunset" is about an environment, which only the scene can tell. */
function withKindWords(goal: string, names: SceneName[]): string {
  const said = names.filter(
    ({ kind, name }) =>
      KIND_WORDS[kind] && name.length > 2 && /\p{Lu}|[^ -~]/u.test(name) && goal.includes(name),
  );
  return said
    .slice(0, 20)
    .reduce((text, { name, kind }) => text.replace(name, ` ${KIND_WORDS[kind]} `), goal);
}

function kindsTakenBy(tools: string[], catalog: Catalog): NameKind[] {
  const schemas = tools.flatMap((name) => Object.values(catalog.get(name).input.shape));
  return unique([
    ...actionsOf(tools).flatMap(({ kinds }) => kinds),
    ...schemas.flatMap((schema) => kindOf(schema) ?? []).map(({ names }) => NAMES_FOR_INPUT[names]),
  ]);
}

function likeliestTools(goal: string, found: string[], names: RankedName[], isEnglish: boolean): string[] {
  const hasPictureTool = found.slice(0, BEST_PLACES).some((name) => PICTURE_TOOLS.includes(name));
  const hits =
    PICTURE_SIZE.test(goal) && !hasPictureTool ? found.toSpliced(1, 0, "stage_variant_review") : found;
  const everyday = hits.slice(0, MAX_EVERYDAY_RANK).filter((name) => EVERYDAY_TOOLS.includes(name));
  const best = unique([...hits.slice(0, BEST_PLACES), ...interleave([everyday, hits.slice(BEST_PLACES)])]);
  if (!isEnglish)
    return [...best.slice(0, 1), ...COMMON_TOOLS.slice(0, BEST_PLACES), ...interleave([COMMON_TOOLS, best])];
  const namesVariant = names.some(({ kind, score }) => kind === "variant_sets" && score > 0);
  return [...best.toSpliced(SURE_PLACES, 0, ...(namesVariant ? VARIANT_TOOLS : [])), ...COMMON_TOOLS];
}

function fromWords(
  words: string,
  lead: string[],
  hits: string[],
  names: RankedName[],
  catalog: Catalog,
): Focus {
  const isEnglish = catalog.search.isEnglish(words);
  const tools = unique([...lead, ...likeliestTools(words, hits, names, isEnglish)]);
  const kindsOf = (count: number) => kindsTakenBy(tools.slice(0, count), catalog);
  const detailsOf = (count: number) => actionsOf(tools.slice(0, count)).flatMap(({ details }) => details);
  // More materials beside a named one say too little to take a tool's place.
  const isWanted = (kind: NameKind) =>
    ["variant_sets", "nodes"].includes(kind) || !names.some((name) => name.kind === kind && name.isQuoted);
  const sets = kindsOf(DECIDING_TOOLS.first).filter((kind) => kind === "variant_sets");
  return {
    isSaid: false,
    tools,
    main: 0,
    sure: 0,
    kinds: { first: unique([...kindsOf(1), ...sets]).filter(isWanted), all: kindsOf(DECIDING_TOOLS.names) },
    details: [
      ...detailsOf(DECIDING_TOOLS.first),
      // Finding what is hidden takes a walk.
      ...detailsOf(DECIDING_TOOLS.details).filter((detail) => detail !== "hidden"),
      ...(isEnglish ? [] : (["earlier_work"] as const)),
    ],
  };
}

/** Each action's main tool is needed, and so are those of its others that the goal's words point to. */
function fromActions(actions: Action[], lead: string[], hits: string[], catalog: Catalog): Focus {
  const among = (tools: string[], places: number) =>
    hits.slice(0, places).filter((name) => tools.includes(name));
  const studioTools = hits.slice(0, BEST_PLACES).filter((name) => !catalog.isBuiltIn(name));
  const own = actions.map(({ tools }) => [...tools.slice(0, 1), ...among(tools, SURE_PLACES).slice(0, 2)]);
  const sure = unique([...lead, ...studioTools, ...interleave(own)]);
  const others = actions.map(({ tools }) => unique([...among(tools, MAX_HITS), ...tools]));
  const kinds = unique([
    ...actions.flatMap(({ kinds }) => kinds),
    ...kindsTakenBy([...lead, ...studioTools], catalog),
  ]);
  return {
    isSaid: true,
    tools: unique([...sure, ...interleave([...others, hits.slice(0, 2)])]),
    main: unique([...lead, ...studioTools, ...own.map(first)]).length,
    sure: sure.length,
    kinds: { first: kinds, all: kinds },
    details: actions.flatMap(({ details }) => details),
  };
}

export function focusOf(wish: Wish, names: RankedName[], catalog: Catalog): Focus {
  const actions = unique(wish.actions.flatMap((name) => ACTIONS.get(name.toLowerCase()) ?? []));
  const others = wish.actions.filter((name) => !ACTIONS.has(name.toLowerCase()));
  const lead = [...wish.lead, ...others.filter((name) => catalog.find(name))];
  const words = [wish.words, ...others].join(" ");
  // The handoff gives run_plan's signature.
  const hits = catalog.search
    .shortlist(withKindWords(words, names), MAX_HITS)
    .filter((name) => name !== "run_plan");
  return actions.length > 0
    ? fromActions(actions, lead, hits, catalog)
    : fromWords(words, lead, hits, names, catalog);
}
