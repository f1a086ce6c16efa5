import * as z from "zod";
import { checkSchema, type TrackedCheck } from "../atomic/checks.ts";
import { invalid, type Json } from "../core/errors.ts";
import { ask } from "../macros/macro.ts";
import { matchReference } from "../macros/match-reference.ts";
import { name } from "../tool/inputs.ts";
import { parseArguments } from "../tool/schema.ts";
import { tool } from "../tool/tool.ts";
import { inputSchemaOf } from "./catalog.ts";
import type { RouterContext } from "./context.ts";
import { type Flow, isRunning } from "./flows.ts";
import { checkInputs, gather, preview } from "./prepare.ts";

const MANUAL = "manual";
const SCHEMAS_SHOWN = 1;

const proposal = z.object({ checks: z.array(checkSchema).max(100) });

async function handOff(
  flow: Flow,
  goal: string,
  checks: TrackedCheck[],
  context: RouterContext,
): Promise<Json> {
  const { catalog, flows } = context;
  const isNews = flow.state !== "manual" || goal !== flow.goal;
  const tools = isNews ? catalog.search.matchGoal(goal).tools : undefined;
  context.about = await flows.step(flow, { type: "HAND_OFF", tools, checks });
  const best = tools
    ?.slice(0, SCHEMAS_SHOWN)
    .map((each) => ({ name: each, input_schema: inputSchemaOf(catalog.get(each)) }));
  return { tools: best?.length ? best : undefined };
}

export const setGoal = tool({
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
  async run(args, context: RouterContext) {
    const { catalog, flows } = context;
    if (args.goal === undefined && args.flow_id === undefined && args.macro === undefined)
      throw invalid("Give a goal.");
    const known = args.flow_id === undefined ? undefined : await flows.get(args.flow_id);
    context.about = known;
    if (known?.state === "running") throw isRunning(known);
    const flow = known ?? flows.draft(args.goal ?? args.macro ?? "");
    const goal = args.goal ?? flow.goal;
    const checks = parseArguments(proposal, { checks: args.checks ?? [] }).checks.map(
      (check): TrackedCheck => ({ ...check, status: "pending" }),
    );

    const { macro: answer, ...given } = args.inputs ?? {};
    const open = flow.state === "manual" && flow.manual ? MANUAL : flow.macro;
    const named = args.macro ?? (typeof answer === "string" ? answer : open);
    // An image settles which macro is meant, and must not be stored with a question about that.
    const meant = named ?? ("image_base64" in given ? matchReference.name : undefined);
    const candidates = meant === undefined ? catalog.search.matchGoal(goal).macros : [meant];
    const [chosen = MANUAL] = candidates;
    if (candidates.length > 1) {
      const meanings = candidates.map((each) => `${each}: ${catalog.get(each).description.split(". ")[0]}.`);
      const questions = [ask("macro", `Which is meant? ${meanings.join(" ")}`, [...candidates, MANUAL])];
      context.about = await flows.step(flow, { type: "ASK", inputs: given, questions, checks });
      return {};
    }
    if (chosen === MANUAL) return handOff(flow, goal, checks, context);

    const macro = catalog.macro(chosen);
    const keepsAnswers = flow.macro === undefined || flow.macro === chosen;
    const answers = checkInputs(macro, { ...(keepsAnswers ? flow.inputs : {}), ...given });
    const words = flow.macro === chosen || goal === flow.goal ? goal : `${flow.goal}, ${goal}`;
    const { inputs, questions } = await gather(macro, answers, words, flow, context);
    if (questions.length > 0) {
      context.about = await flows.step(flow, { type: "ASK", macro: chosen, inputs, questions, checks });
      return {};
    }
    const { dry_run: _, ...plan } = await preview(macro, inputs, flow, context);
    context.about = await flows.step(flow, { type: "PREPARE", macro: chosen, inputs, checks });
    return { preview: plan };
  },
});
