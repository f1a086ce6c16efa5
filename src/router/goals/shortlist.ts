import { interleave, unique } from "../../lib/lists.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Action } from "./actions.ts";
import type { NameKind, SceneName } from "./scene-names.ts";

/** Ranks the tools that a goal may need. */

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
    .reduce((text, { name, kind }) => text.replace(name, () => `${name} ${KIND_WORDS[kind]} `), goal);
}

/** The tools that the goal's words find, best first. The handoff gives run_plan's signature. */
export function hitsFor(goal: string, names: SceneName[], { search }: Catalog): string[] {
  return search.shortlist(withKindWords(goal, names), MAX_HITS).filter((name) => name !== "run_plan");
}

/** For a goal that came with no actions. */
export function toolsByWords(
  goal: string,
  found: string[],
  namesVariant: boolean,
  isEnglish: boolean,
): string[] {
  const hasPictureTool = found.slice(0, BEST_PLACES).some((name) => PICTURE_TOOLS.includes(name));
  const hits =
    PICTURE_SIZE.test(goal) && !hasPictureTool ? found.toSpliced(1, 0, "stage_variant_review") : found;
  const everyday = hits.slice(0, MAX_EVERYDAY_RANK).filter((name) => EVERYDAY_TOOLS.includes(name));
  const best = unique([...hits.slice(0, BEST_PLACES), ...interleave([everyday, hits.slice(BEST_PLACES)])]);
  if (!isEnglish) return [...best.slice(0, 1), ...interleave([COMMON_TOOLS, best])];
  return [...best.toSpliced(SURE_PLACES, 0, ...(namesVariant ? VARIANT_TOOLS : [])), ...COMMON_TOOLS];
}

/** `sure` has each action's main tool, and those of its others that the goal's words point to. */
export function toolsByActions(actions: Action[], hits: string[], catalog: Catalog) {
  const among = (tools: string[], places: number) =>
    hits.slice(0, places).filter((name) => tools.includes(name));
  const studioTools = hits.slice(0, BEST_PLACES).filter((name) => !catalog.isBuiltIn(name));
  const sure = interleave(
    actions.map(({ tools }) => unique([...tools.slice(0, 1), ...among(tools, SURE_PLACES).slice(0, 2)])),
  );
  const others = actions.map(({ tools }) => unique([...among(tools, MAX_HITS), ...tools]));
  return {
    sure: unique([...studioTools, ...sure]),
    others: interleave([...others, hits.slice(0, BEST_PLACES)]),
  };
}
