import { TOPICS } from "../../atomic/index.ts";
import { MACROS } from "../../macros/index.ts";
import { flowTools } from "../tools/finish.ts";
import { callTool, getStatus, searchTools } from "../tools/guided.ts";
import { saveRecipe } from "../tools/save-recipe.ts";
import { setGoal } from "../tools/set-goal.ts";
import type { AnyTool } from "./catalog.ts";

/** Every tool that ships, by topic, in the order of the lists and the reference. */
export const BUILT_IN: Record<string, AnyTool[]> = {
  Guidance: [setGoal, getStatus, searchTools, callTool],
  Macros: MACROS,
  ...TOPICS,
  Flows: [...flowTools, saveRecipe],
};

/** These work on flows, and a recipe runs inside one. */
export const NOT_FOR_RECIPES = [
  ...[setGoal, getStatus, searchTools, callTool, ...flowTools, saveRecipe].map(({ name }) => name),
  "undo_change",
];
