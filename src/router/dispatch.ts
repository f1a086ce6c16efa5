import * as z from "zod";
import { Declined } from "../changes/approval.ts";
import { newRecord } from "../changes/record.ts";
import { refusedAsReadOnly } from "../changes/roles.ts";
import { callerLabel } from "../changes/session.ts";
import { asToolError, invalid, type Json, ToolError } from "../lib/errors.ts";
import { withoutFillers } from "../tool/fillers.ts";
import { parseArguments } from "../tool/schema.ts";
import { isPureRead } from "../tool/tool.ts";
import { type AnyTool, isMacro } from "./catalog/catalog.ts";
import { type FlowResult, isRouterTool, type RouterContext } from "./context.ts";
import { dropCallFillers } from "./fillers.ts";
import { FlowError, requireIdle, stillRunning, unwrap } from "./flows/errors.ts";
import { readWithoutFlow } from "./flows/prepare.ts";
import type { Flow } from "./flows/record.ts";
import { callMacro } from "./flows/runner.ts";
import { runInFlow } from "./flows/steps.ts";
import { isVisible } from "./flows/store.ts";

/** Takes one call to its tool: separates the options that all tools share, and applies the guards. */

const optionsSchema = z.object({
  dry_run: z.boolean().optional(),
  confirm_token: z.string().max(200).optional(),
  flow_id: z.string().max(200).optional(),
});

/** What the owner may do with a device's flow. */
const SUPERVISING = ["get_status", "cancel_flow"];

/** Refuses what this call may not run. Each step of a plan passes here too. */
export async function admit(tool: AnyTool, args: Json, context: RouterContext): Promise<void> {
  if (context.dryRun && tool.previews) return;
  if (context.readOnly && !isPureRead(tool, args)) {
    const remedy = tool.previews ? "Add dry_run to preview it, or use call_tool." : "Use call_tool.";
    throw refusedAsReadOnly(context.caller, `${tool.name} would change the scene, a flow or a file`, remedy);
  }
  // These replace or save the whole scene, which would spoil any flow's run and not just their own.
  if (tool.effect !== "irreversible" || isMacro(tool)) return;
  // A detached run works on a copy.
  const running = (await context.flows.running()).filter(
    ({ id, run }) => id !== context.flow?.id && !run?.detached,
  );
  const [other] = await context.route.ofThisInstance(running);
  if (other) throw stillRunning(other);
}

function takesFlowId(tool: AnyTool): boolean {
  return "flow_id" in tool.input.shape;
}

/** Leads the call to the flow's VRED, and gives the flow if the call is to work in it. */
async function findFlow(tool: AnyTool, id: string, context: RouterContext): Promise<Flow | undefined> {
  const { flows, journal, caller, route } = context;
  // The journal's tools need no more than a flow's changes, which outlast it and are open to every device.
  const needsOnlyJournal = takesFlowId(tool) && !isRouterTool(tool);
  if (needsOnlyJournal && !flows.has(id) && journal.ids(id).length > 0) return undefined;
  const flow = await flows.get(id);
  route.required = flow.origin;
  if (flow.caller === caller.id) return flows.join(flow);
  if (needsOnlyJournal) return undefined;
  if (isVisible(flow, caller) && SUPERVISING.includes(tool.name)) return flow;
  throw new ToolError(
    "PERMISSION_DENIED",
    `The flow ${id} belongs to another device. Set a goal of your own.`,
  );
}

function requireGoal(tool: AnyTool, { given, dryRun, settings }: RouterContext): void {
  if (given || dryRun || tool.effect !== "edit" || tool.goalFree) return;
  if (settings.MCP_SURFACE_PROFILE !== "llm-guided") return;
  const message = `${tool.name} needs a flow_id, so that the goal can be undone as a whole. Repeat it with your goal's flow_id. If you have none, next_call gives one.`;
  const next = { tool: "set_goal", arguments: { goal: tool.name.replaceAll("_", " "), macro: "manual" } };
  throw new ToolError("GOAL_REQUIRED", message, undefined, next);
}

async function runTool(tool: AnyTool, context: RouterContext): Promise<FlowResult> {
  const { args, given, dryRun } = context;
  if (dryRun && !tool.previews && tool.effect !== "read") throw invalid(`${tool.name} has no dry run.`);
  if (!(isMacro(tool) && tool.admitsItself)) await admit(tool, args, context);
  if (isMacro(tool)) return (context.readOnly ? readWithoutFlow : callMacro)(tool, args, context);

  const parsed = parseArguments(tool.input, args);
  if (given && tool.effect !== "read" && !dryRun) requireIdle(given);
  requireGoal(tool, context);
  if (isRouterTool(tool)) return tool.run(parsed, context as never);
  const flow = given && !takesFlowId(tool) ? { id: given.id, goal: given.goal } : undefined;
  return runInFlow(tool, parsed, Object.assign({}, context, { flow }));
}

/** Under a flow, it rejects with a `FlowError`. */
export async function dispatch(tool: AnyTool, all: Json, outer: RouterContext): Promise<FlowResult> {
  const { dry_run, confirm_token, flow_id, ...args } = all;
  const options = parseArguments(optionsSchema, withoutFillers({ dry_run, confirm_token, flow_id }));
  dropCallFillers(tool, args, outer.catalog);
  const given = options.flow_id === undefined ? undefined : await findFlow(tool, options.flow_id, outer);
  // On Node 20, a literal that begins with a spread and adds keys is slow, and makes a hidden class each time.
  const context: RouterContext = Object.assign({}, outer, {
    tool: tool.name,
    args: takesFlowId(tool) && options.flow_id !== undefined ? { ...args, flow_id: options.flow_id } : args,
    dryRun: options.dry_run ?? false,
    confirmToken: options.confirm_token,
    given,
  });
  context.vred.origin = { caller: callerLabel(outer.caller), tool: tool.name, goal: given?.goal };
  try {
    const { flow = given, ...result } = await runTool(tool, context);
    return { flow, ...result };
  } catch (thrown) {
    const failure = given && !(thrown instanceof FlowError) ? new FlowError(given, thrown) : thrown;
    recordRefusal(tool, failure, context);
    throw failure;
  }
}

/** The journal lists the attempts to change something that were refused before they reached VRED. */
function recordRefusal(tool: AnyTool, failure: unknown, context: RouterContext): void {
  const { flow, cause } = unwrap(failure);
  const { code, message } = asToolError(cause);
  if (tool.effect === "read" || context.dryRun || context.readOnly || context.records.length > 0) return;
  if (["CONFIRMATION_REQUIRED", "INSTANCE_REQUIRED", "CANCELLED"].includes(code) || cause instanceof Declined)
    return;
  const session = { ...context, flow: flow && { id: flow.id, goal: flow.goal } };
  try {
    context.journal.add({
      ...newRecord(session, `${tool.name} was refused`, "refused"),
      error: { code, message },
    });
  } catch {
    context.log.warn({ tool: tool.name, code }, "refusal not recorded");
  }
}
