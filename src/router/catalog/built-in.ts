import { TOPICS } from "../../atomic/index.ts";
import { MACROS } from "../../macros/index.ts";
import { flowTools } from "../tools/finish.ts";
import { callTool, getStatus, listInstances, readTool, searchTools } from "../tools/guided.ts";
import { runPlan } from "../tools/run-plan.ts";
import { saveRecipe } from "../tools/save-recipe.ts";
import { setGoal } from "../tools/set-goal.ts";
import type { AnyTool } from "./catalog.ts";

/** Every tool that ships, by topic, in the order of the lists and the reference. */
export const BUILT_IN: Record<string, AnyTool[]> = {
  Guidance: [setGoal, getStatus, searchTools, callTool, readTool, listInstances],
  Macros: [...MACROS, runPlan],
  ...TOPICS,
  Flows: [...flowTools, saveRecipe],
};
