import type { Json } from "../../lib/errors.ts";
import { interleave, someOf, unique } from "../../lib/lists.ts";
import { nameTokens, proseTokens } from "../../lib/tokens.ts";
import { type InputKind, kindOf } from "../../tool/kinds.ts";
import { type Signatures, signaturesOf } from "../../tool/signature.ts";
import type { AnyTool, Catalog } from "../catalog/catalog.ts";
import type { EarlierWork } from "./earlier-work.ts";
import { chooseNames, rankNames } from "./names.ts";
import type { NameKind, SceneName, SceneNames } from "./scene-names.ts";
import { type TablePreview, withCells } from "./tables.ts";

/** What a model needs to do a goal in one call: signatures, the scene's names, and what else there is. */

const MAX_BRIEF_TOKENS = 1400;
/** For the estimates' error. */
const MARGIN = 35;
/** With the names that the goal speaks of or its first tool takes, and with those for other tools. */
const NAMES_TOKENS = { first: 400, others: 280 };
const MAX_TOOLS = 12;
/** These come with their arguments' notes. The others get them if there is room left. */
const ANNOTATED = 2;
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
const NAMES_FOR_INPUT: Record<InputKind["names"], NameKind> = {
  variant_set: "variant_sets",
  variant_group: "variant_sets",
  view: "views",
  camera: "views",
  material: "materials",
  node: "nodes",
};
/** By tool, or else by topic. */
const NAMES_TAKEN: Record<string, NameKind[]> = {
  render_image: ["variant_sets", "views"],
  render_film: ["clips"],
  edit_annotation: ["annotations"],
  export_annotations: ["annotations"],
  Variants: ["variant_sets"],
  Materials: ["materials"],
  Cameras: ["views"],
  Light: ["environments", "lights"],
  Review: ["variant_sets", "views"],
};
const TOOLS_WITH_NAMES = 4;
const LIKELY_TOOLS = 5;
/** A goal for one of these may be about earlier work. */
const LOOKING_BACK = [
  "undo_change",
  "list_changes",
  "restore_transform",
  "restore_checkpoint",
  "save_recipe",
  "show_nodes",
];

/** "The next version" follows from the open file's name. */
const SAVING = ["save_scene_as"];
const MAX_FILE_LENGTH = 80;

/** For these, "back" and "outward" must become coordinates. */
const PLACING = [
  "set_node_translation",
  "set_node_rotation",
  "rotate_nodes",
  "set_clipping_plane",
  "set_camera",
];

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

/** "Switch to Sunset" is about an environment, which only the scene can tell. */
function withKindWords(goal: string, names: SceneName[]): string {
  const said = names.filter(
    ({ kind, name }) =>
      KIND_WORDS[kind] && name.length > 2 && /\p{Lu}|[^ -~]/u.test(name) && goal.includes(name),
  );
  return said
    .slice(0, 20)
    .reduce((text, { name, kind }) => text.replace(name, () => `${name} ${KIND_WORDS[kind]} `), goal);
}

function likeliestTools(
  goal: string,
  names: SceneName[],
  namesVariant: boolean,
  { search }: Catalog,
): string[] {
  // The handoff gives run_plan's signature.
  const hits = search
    .shortlist(withKindWords(goal, names), 2 * MAX_TOOLS)
    .filter((name) => name !== "run_plan");
  const hasPictureTool = hits.slice(0, BEST_PLACES).some((name) => PICTURE_TOOLS.includes(name));
  if (PICTURE_SIZE.test(goal) && !hasPictureTool) hits.splice(1, 0, "stage_variant_review");
  const everyday = hits.slice(0, MAX_EVERYDAY_RANK).filter((name) => EVERYDAY_TOOLS.includes(name));
  const found = unique([...hits.slice(0, BEST_PLACES), ...interleave([everyday, hits.slice(BEST_PLACES)])]);
  if (!search.isEnglish(goal)) return [...found.slice(0, 1), ...interleave([COMMON_TOOLS, found])];
  return [...found.toSpliced(SURE_PLACES, 0, ...(namesVariant ? VARIANT_TOOLS : [])), ...COMMON_TOOLS];
}

function kindsTakenBy(tool: AnyTool, catalog: Catalog): NameKind[] {
  const own = Object.values(tool.input.shape).flatMap((schema) => kindOf(schema) ?? []);
  return [
    ...(NAMES_TAKEN[tool.name] ?? NAMES_TAKEN[catalog.topicOf(tool.name)] ?? []),
    ...own.map(({ names }) => NAMES_FOR_INPUT[names]),
  ];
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

/** As many of the tools as fit, in their order. */
function chooseTools(candidates: AnyTool[], catalog: Catalog, maxTokens: number): Brief["tools"] {
  const costOf = (tool: AnyTool, form: keyof Signatures) =>
    catalog.isBuiltIn(tool.name)
      ? // It leaves other_tools.
        proseTokens(entryOf(tool, form)) - proseTokens(tool.name)
      : nameTokens(entryOf(tool, form));
  const chosen = new Map<AnyTool, keyof Signatures>();
  let left = maxTokens;
  const tryAdd = (tool: AnyTool, form: keyof Signatures, most = left) => {
    const cost = costOf(tool, form) - (chosen.has(tool) ? costOf(tool, "bare") : 0);
    if (cost > most || chosen.get(tool) === "annotated") return;
    chosen.set(tool, form);
    left -= cost;
  };
  candidates.forEach((tool, rank) => {
    if (chosen.size < MAX_TOOLS) tryAdd(tool, "bare");
    // One large macro's notes must not crowd out the goal's other steps.
    if (rank < ANNOTATED && chosen.has(tool)) tryAdd(tool, "annotated", left / (3 + 6 * rank));
  });
  for (const tool of chosen.keys()) tryAdd(tool, "annotated");
  return [...chosen].map(([tool, form]) => entryOf(tool, form));
}

/** `lead` has tools that come first, and `spent` is what the rest of the reply costs. */
export async function briefFor(
  goal: string,
  sources: Sources,
  catalog: Catalog,
  lead: string[],
  spent: number,
): Promise<Brief> {
  const { tables } = sources;
  const ranked = rankNames(sources.names, withCells(goal, tables));
  const headings = tables?.flatMap(({ columns = [] }) => columns) ?? [];
  const namesVariant = ranked.some(({ kind, score }) => kind === "variant_sets" && score > 0);
  const likeliest = unique([
    ...lead,
    ...likeliestTools([...headings, goal].join(" "), sources.names, namesVariant, catalog),
  ]);
  const isLikely = (tools: string[]) => likeliest.slice(0, LIKELY_TOOLS).some((name) => tools.includes(name));
  const fixed = {
    tools: [],
    names: {},
    directions: isLikely(PLACING) ? await sources.directions() : undefined,
    other_tools: otherTools(catalog, []),
    not_offered: NOT_OFFERED,
    file: isLikely(SAVING) ? sources.file?.slice(-MAX_FILE_LENGTH) : undefined,
  };
  const hidden_by_hand = likeliest.slice(0, ANNOTATED).includes("show_nodes")
    ? await sources.hidden()
    : undefined;
  const free =
    MAX_BRIEF_TOKENS - MARGIN - spent - proseTokens(fixed) - nameTokens({ hidden_by_hand, tables });
  const looksBack = isLikely(LOOKING_BACK) || !catalog.search.isEnglish(goal);
  const earlier = looksBack ? sources.earlierWork(0.4 * free) : {};
  if (earlier.your_changes_newest_first) likeliest.splice(ANNOTATED, 0, "undo_change");
  const candidates = unique(likeliest).map((name) => catalog.get(name));
  const room = free - nameTokens(earlier);
  const kindsOf = (count: number) =>
    unique(candidates.slice(0, count).flatMap((tool) => kindsTakenBy(tool, catalog)));
  // More materials beside a named one say too little to take a tool's place.
  const isWanted = (kind: NameKind) =>
    ["variant_sets", "nodes"].includes(kind) || !ranked.some((name) => name.kind === kind && name.isQuoted);
  const sets = kindsOf(ANNOTATED).filter((kind) => kind === "variant_sets");
  const names = chooseNames(ranked, sources, [
    {
      kinds: unique([...kindsOf(1), ...sets]).filter(isWanted),
      maxTokens: Math.min(NAMES_TOKENS.first, room / 2),
    },
    { kinds: kindsOf(TOOLS_WITH_NAMES), maxTokens: Math.min(NAMES_TOKENS.others, room / 3) },
  ]);
  const tools = chooseTools(candidates, catalog, room - nameTokens(names));
  return {
    ...fixed,
    tools,
    names,
    hidden_by_hand,
    tables,
    ...earlier,
    other_tools: otherTools(
      catalog,
      tools.map(({ name }) => name),
    ),
  };
}
