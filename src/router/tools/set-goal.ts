import * as z from "zod";
import { editBlocker } from "../../changes/policy.ts";
import { asToolError, invalid, type Json } from "../../lib/errors.ts";
import { nameTokens, proseTokens } from "../../lib/tokens.ts";
import type { Macro } from "../../macros/macro.ts";
import { checkSchema, type TrackedCheck } from "../../scene/check-schema.ts";
import { dropFillers } from "../../tool/fillers.ts";
import { name } from "../../tool/inputs.ts";
import { parseArguments } from "../../tool/schema.ts";
import { STOP_WORDS } from "../catalog/vocabulary.ts";
import { type FlowResult, type RouterContext, routerTool } from "../context.ts";
import { dropCallFillers } from "../fillers.ts";
import { requireIdle } from "../flows/errors.ts";
import { guidance } from "../flows/guidance.ts";
import { afterEvent, type FlowEvent, is, type Proposal } from "../flows/machine.ts";
import { checkInputs, gather, prepare } from "../flows/prepare.ts";
import type { Flow } from "../flows/record.ts";
import { ACTIONS } from "../goals/actions.ts";
import { briefFor, type Sources } from "../goals/brief.ts";
import { readDetails } from "../goals/details.ts";
import { earlierWork } from "../goals/earlier-work.ts";
import { type Intent, intentOf, type Request } from "../goals/intent.ts";
import { contentWords } from "../goals/matcher.ts";
import { nodeWordsOf } from "../goals/ranking.ts";
import { readDirections, readHidden, readNames } from "../goals/scene-names.ts";
import { tablesNamedIn, withCells } from "../goals/tables.ts";

const DIRECT_TOOLS = 3;
const TABLE_TOKENS = 250;
const MAX_UNUSED = 12;
const UNUSED_SAMPLE = 3;
const MAX_WORD_LENGTH = 24;
const MAX_REASON_LENGTH = 300;

const NO_SOURCES: Sources = {
  names: [],
  totals: {},
  earlierWork: () => ({}),
  directions: async () => undefined,
  hidden: async () => undefined,
  details: async () => undefined,
};

const proposal = z.object({ checks: z.array(checkSchema).max(100) });

type Unprepared = Extract<FlowEvent, { type: "ASK" | "HAND_OFF" }>;

function shortened(words: string[]): string[] {
  // Where that many words are left, the list tells the model nothing.
  const sample = () => [
    ...words.filter((word) => !STOP_WORDS.has(word.toLowerCase())).slice(0, UNUSED_SAMPLE),
    "…",
  ];
  return (words.length > MAX_UNUSED ? sample() : words).map((word) =>
    [...word].slice(0, MAX_WORD_LENGTH).join(""),
  );
}

/** Why a goal was not prepared. It is no error: the brief still helps. */
function reasonOf(thrown: unknown): Json {
  const { code, message } = asToolError(thrown);
  if (code === "INTERNAL_ERROR" || code.startsWith("INSTANCE_")) throw thrown;
  return { code, message: message.slice(0, MAX_REASON_LENGTH) };
}

/** Sends the event, and answers with a brief in the room that the rest of the reply leaves. */
async function withBrief(
  { flow, goal, actions }: Request,
  event: Unprepared,
  lead: Macro | undefined,
  extra: Json,
  context: RouterContext,
): Promise<FlowResult> {
  const reply = { ...extra };
  const isUnreachable = (reply.not_prepared as Json | undefined)?.code === "BRIDGE_UNREACHABLE";
  const tables = await tablesNamedIn(goal, context, TABLE_TOKENS);
  const spoken = withCells(goal, tables);
  const sources = isUnreachable
    ? NO_SOURCES
    : await readNames(context.vred, spoken, nodeWordsOf(spoken)).then(
        (names): Sources => ({
          ...names,
          file: context.vred.scene.file.split(/[/\\]/).at(-1) || undefined,
          earlierWork: (maxTokens: number) => earlierWork(context, maxTokens),
          directions: () => readDirections(context.vred).catch(() => undefined),
          hidden: () => readHidden(context.vred).catch(() => undefined),
          details: (shown, details) => readDetails(context.vred, shown, details).catch(() => undefined),
        }),
        (thrown) => {
          reply.not_prepared ??= reasonOf(thrown);
          return NO_SOURCES;
        },
      );
  const blocker = reply.not_prepared ? undefined : editBlocker(context);
  if (blocker && event.type === "HAND_OFF")
    reply.not_prepared = { code: "MUTATIONS_DISABLED", message: blocker };
  const { guided_flow_state, handoff } = guidance(
    afterEvent(flow, event) ?? flow,
    context.callTo,
    true,
    "brief",
  );
  const { message, direct_tools, ...rest } = handoff;
  const { goal: echoed, ...state } = guided_flow_state;
  const spent =
    proseTokens([message, direct_tools, state]) + nameTokens([echoed, state.flow_id, rest, reply]);
  const words = [...(tables ?? []).flatMap(({ columns = [] }) => columns), goal].join(" ");
  const wish = { words, spoken, actions, lead: lead ? [lead.name] : [] };
  const brief = await briefFor(wish, { ...sources, tables }, context.catalog, spent);
  const tools = brief.tools.slice(0, DIRECT_TOOLS).map((tool) => tool.name);
  const sent = event.type === "HAND_OFF" ? { ...event, tools } : event;
  return { ...reply, ...brief, flow: await context.flows.send(flow, sent) };
}

/** Asks for what the macro lacks, or previews it. */
async function askOrPrepare(
  request: Request,
  { macro, inputs: known, isCertain }: Intent & { macro: Macro },
  proposed: Proposal,
  context: RouterContext,
): Promise<FlowResult> {
  const { flow, isNew } = request;
  const { inputs, questions } = await gather(macro, checkInputs(macro, known), flow, context);
  if (questions.length > 0) {
    const event = { type: "ASK", macro: macro.name, inputs, questions, ...proposed } as const;
    return isNew
      ? withBrief(request, event, macro, {}, context)
      : { flow: await context.flows.send(flow, event) };
  }
  const prepared = isCertain ? await prepare(macro, inputs, flow, context, proposed) : undefined;
  if (prepared && !(isNew && prepared.preview.blocked)) return prepared;
  return withBrief(request, { type: "HAND_OFF", ...proposed }, macro, {}, context);
}

export const setGoal = routerTool({
  name: "set_goal",
  description:
    "Start here for any chore or question in the open Autodesk VRED scene. Give the whole goal in English, scene names as they are, and its actions. Never edits. Run its next_call as given, answer its questions with flow_id and inputs, or cover the whole goal in one call_tool call from its brief (run_plan for several steps). Tell the user of a wish in not_offered.",
  phrases: [],
  input: {
    goal: z.string().min(1).max(4000).optional(),
    actions: z
      .array(name)
      .max(ACTIONS.size)
      .optional()
      .describe(`All that the goal involves, of: ${[...ACTIONS.keys()].join(" ")}`),
    macro: name.optional().describe('A macro\'s name, or "manual" for none'),
    inputs: z.looseObject({}).optional(),
    checks: z
      .array(z.looseObject({}))
      .optional()
      .describe(
        "Optional, as each edit verifies itself: {id, kind: visible|position|size|gap|material|in_frame, unique_paths, expected, tolerance?}",
      ),
    flow_id: name.optional(),
    instance: name.optional(),
  },
  writes: () => true,
  async run(args, context) {
    const { given: known } = context;
    if (args.goal === undefined && !known && args.macro === undefined) throw invalid("Give a goal.");
    if (known) requireIdle(known);
    const flow: Flow = known ?? context.flows.draft(args.goal ?? args.macro ?? "", context);
    const proposed = { checks: args.checks ?? [] };
    dropFillers(proposal, proposed);
    const checks = parseArguments(proposal, proposed).checks.map(
      (check): TrackedCheck => ({ ...check, status: "pending" }),
    );
    const request: Request = {
      flow,
      goal: args.goal ?? flow.goal,
      isNew: args.goal !== undefined && (args.goal !== known?.goal || is(flow, "manual")),
      actions: args.actions ?? [],
      macro: args.macro,
      inputs: args.inputs ?? {},
    };
    const handOff = (unused: string[], lead: Macro | undefined, extra: Json) =>
      withBrief(request, { type: "HAND_OFF", checks, unused: shortened(unused) }, lead, extra, context);

    let intent = await intentOf(request, context);
    // Only the macro tells which inputs are fillers, and those must not hide what the goal says.
    const written = JSON.stringify(request.inputs);
    if (intent.macro) dropCallFillers(intent.macro, request.inputs, context.catalog);
    if (JSON.stringify(request.inputs) !== written) intent = await intentOf(request, context);
    const { macro, unused, failure } = intent;
    if (failure) return handOff(contentWords(request.goal), macro, { not_prepared: reasonOf(failure) });
    if (!macro) {
      const hasInputs = Object.keys(request.inputs).length > 0;
      const notes = hasInputs
        ? ["The inputs were not used. Pass them to the tool that you call."]
        : undefined;
      return handOff(unused, undefined, { notes });
    }
    // The caller's own mistakes are errors, so that a mistyped answer loses no earlier one.
    checkInputs(macro, request.inputs);
    try {
      return await askOrPrepare(
        request,
        { ...intent, macro },
        { checks, unused: shortened(unused) },
        context,
      );
    } catch (thrown) {
      if (!request.isNew) throw thrown;
      return handOff(unused, macro, { not_prepared: reasonOf(thrown) });
    }
  },
});
