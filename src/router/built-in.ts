import { TOPICS } from "../atomic/index.ts";
import { MACROS } from "../macros/index.ts";
import type { AnyTool } from "./catalog.ts";
import { flowTools } from "./finish.ts";
import { callTool, getStatus, searchTools } from "./guided-tools.ts";
import { setGoal } from "./set-goal.ts";

/** Every tool that ships, by topic, in the order of the lists and the reference. */
export const BUILT_IN: Record<string, AnyTool[]> = {
  Guidance: [setGoal, getStatus, searchTools, callTool],
  Macros: MACROS,
  ...TOPICS,
  Flows: flowTools,
};
