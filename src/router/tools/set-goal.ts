import * as z from "zod";
import { invalid, type Json } from "../../lib/errors.ts";
import { unique } from "../../lib/lists.ts";
import { matchReference } from "../../macros/match-reference.ts";
import { checkSchema, type TrackedCheck } from "../../scene/checks.ts";
import { name } from "../../tool/inputs.ts";
import { parseArguments } from "../../tool/schema.ts";
import { GUIDED_TOOLS, inputSchemaOf } from "../catalog/catalog.ts";
import { type RouterContext, routerTool } from "../context.ts";
import { requireIdle } from "../flows/errors.ts";
import { is } from "../flows/machine.ts";
import { checkInputs, gather, prepare } from "../flows/prepare.ts";

const MANUAL = "manual";
const SCHEMAS_SHOWN = 3;

const proposal = z.object({ checks: z.array(checkSchema).max(100) });

/** The schemas that the agent will need next, to save it a search for each. */
function schemasOf(names: string[], { catalog }: RouterContext): Json[] | undefined {
  const tools = unique(names)
    .filter((each) => !GUIDED_TOOLS.includes(each))
    .slice(0, SCHEMAS_SHOWN)
    .map((each) => ({ name: each, input_schema: inputSchemaOf(catalog.get(each)) }));
  return tools.length > 0 ? tools : undefined;
}

export const setGoal = routerTool({
  name: "set_goal",
  description:
    "Start here. State the user's goal in their words; get the exact next call, or questions. Never edits. To answer, call again with flow_id and inputs.",
  phrases: [],
  input: {
    goal: z.string().min(1).max(4000).optional(),
    macro: name.optional().describe('A macro\'s name, or "manual" for none'),
    inputs: z.looseObject({}).optional(),
    checks: z
      .array(z.looseObject({}))
      .optional()
      .describe(
        "To verify at the end: {id, kind: visible|position|size|gap|material|in_frame, unique_paths, expected, tolerance?}",
      ),
    flow_id: name.optional(),
  },
  writes: () => true,
  async run(args, context) {
    const { catalog, flows, given: known } = context;
    if (args.goal === undefined && args.flow_id === undefined && args.macro === undefined)
      throw invalid("Give a goal.");
    if (known) requireIdle(known);
    const flow = known ?? flows.draft(args.goal ?? args.macro ?? "", context);
    const goal = args.goal ?? flow.goal;
    const checks = parseArguments(proposal, { checks: args.checks ?? [] }).checks.map(
      (check): TrackedCheck => ({ ...check, status: "pending" }),
    );

    const { macro: answer, ...given } = args.inputs ?? {};
    const hasInputs = Object.keys(given).length > 0;
    const isNews = !known || goal !== flow.goal;
    const isFree = is(flow, "manual") && is(flow, "free");
    // New words, or inputs in the midst of free work, may call for another macro.
    const startsAnew = isFree ? isNews || hasInputs : isNews && is(flow, "finished");
    const open = startsAnew ? undefined : isFree ? MANUAL : flow.macro;
    const named = args.macro ?? (typeof answer === "string" ? answer : open);
    // An image settles which macro is meant, and must not be stored with a question about that.
    const meant = named ?? ("image_base64" in given ? matchReference.name : undefined);
    const chosen = meant ?? MANUAL;
    if (chosen === MANUAL) {
      const tools = isNews || !is(flow, "manual") ? catalog.search.find(goal).slice(0, 5) : undefined;
      return {
        flow: await flows.send(flow, { type: "HAND_OFF", tools, checks }),
        tools: schemasOf(tools ?? [], context),
        notes: hasInputs
          ? ["The inputs were not used: they are for a macro, and none is chosen."]
          : undefined,
      };
    }

    const macro = catalog.macro(chosen);
    const keepsAnswers = flow.macro === undefined || flow.macro === chosen;
    const answers = checkInputs(macro, { ...(keepsAnswers ? flow.inputs : {}), ...given });
    const { inputs, questions } = await gather(macro, answers, flow, context);
    if (questions.length > 0)
      return { flow: await flows.send(flow, { type: "ASK", macro: chosen, inputs, questions, checks }) };
    return prepare(macro, inputs, flow, context, checks);
  },
});
