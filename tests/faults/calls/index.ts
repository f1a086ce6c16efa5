/** Every call that the fault test draws. A new edit is one row in its topic's table. */
import { FILE_CALLS } from "./files.ts";
import { GOING_BACK } from "./going-back.ts";
import { LOOK_CALLS } from "./looks.ts";
import { NODE_CALLS } from "./nodes.ts";
import { PLAN_CALLS } from "./plans.ts";
import type { Calls } from "./request.ts";
import { STRUCTURE_CALLS } from "./structure.ts";
import { VARIANT_CALLS } from "./variants.ts";

export const CALLS: Calls = {
  ...NODE_CALLS,
  ...STRUCTURE_CALLS,
  ...LOOK_CALLS,
  ...VARIANT_CALLS,
  ...FILE_CALLS,
  ...PLAN_CALLS,
  ...GOING_BACK,
};
