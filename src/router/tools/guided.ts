import * as z from "zod";
import { invalid } from "../../lib/errors.ts";
import { connectionStatus } from "../../scene/connection-status.ts";
import { name } from "../../tool/inputs.ts";
import { tool } from "../../tool/tool.ts";
import { describeFault, inputSchemaOf } from "../catalog/catalog.ts";
import type { RouterContext } from "../context.ts";
import { followFlow } from "../flows/runner.ts";

const STATUS_WAIT_MS = 30_000;
const RECENT_FLOWS = 5;
const SCHEMAS_SHOWN = 2;

export const getStatus = tool({
  name: "get_status",
  description:
    "Gives the connection, permissions and recent flows, even with VRED down. Use it with flow_id to wait for a running flow.",
  phrases: ["how far along is it", "is the job finished", "progress", "am I allowed to edit"],
  input: { flow_id: name.optional() },
  async run({ flow_id }, context: RouterContext) {
    const { flows, waitMs } = context;
    const flow = flow_id === undefined ? undefined : await flows.get(flow_id);
    const result = flow && (await followFlow(flow, Math.min(STATUS_WAIT_MS, waitMs), context));
    const { health, connection, permissions } = await connectionStatus(context);
    if (flow) return { connection, permissions, ...result };
    await context.extensions.load(health?.extensions);
    const { faults } = context.catalog;
    const damaged: string[] = [];
    const recent = await flows.recent(RECENT_FLOWS, damaged);
    return {
      connection,
      permissions,
      flows: recent.map(({ id, goal, state }) => ({
        flow_id: id,
        goal: goal.slice(0, 80),
        current_step: state,
      })),
      damaged: damaged.length > 0 ? damaged : undefined,
      not_loaded: faults.length > 0 ? faults.map(describeFault) : undefined,
    };
  },
});

export const searchTools = tool({
  name: "search_tools",
  description:
    "Finds tools and macros by what you want to do, the best with their schemas. Use it before call_tool.",
  phrases: [],
  input: { query: z.string().min(1).max(1000), limit: z.int().min(1).max(20).optional() },
  async run({ query, limit = 5 }, { catalog }: RouterContext) {
    const found = catalog.search.find(query).slice(0, limit);
    const schemas = found[0] === query.trim() ? 1 : SCHEMAS_SHOWN;
    return {
      tools: found.map((each, rank) => {
        const match = catalog.get(each);
        return {
          name: each,
          description: match.description,
          input_schema: rank < schemas ? inputSchemaOf(match) : undefined,
        };
      }),
    };
  },
});

/** The router unwraps a call to this tool, so its own handler is reached only by a nested one. */
export const callTool = tool({
  name: "call_tool",
  description:
    "Runs any tool or macro by name. Use it for a next_call or a search result. Edits need a flow_id; reads and undo do not.",
  phrases: [],
  effect: "irreversible",
  input: { name, arguments: z.looseObject({}).optional(), flow_id: name.optional() },
  async run() {
    throw invalid("call_tool cannot call itself. Give the other tool's name directly.");
  },
});
