import type { Json } from "../../lib/errors.ts";
import type { Macro } from "../../macros/macro.ts";
import { matchReference } from "../../macros/match-reference.ts";
import { withLaterInputs } from "../../tool/tables.ts";
import { isMacro } from "../catalog/catalog.ts";
import type { RouterContext } from "../context.ts";
import { is } from "../flows/machine.ts";
import type { Flow } from "../flows/record.ts";
import { contentWords, matchGoal, sceneOptions } from "./matcher.ts";

/** Decides which macro a call of set_goal is about, from its words, its arguments and its flow. */

const MANUAL = "manual";

export interface Request {
  flow: Flow;
  goal: string;
  /** The call brings a goal to match, and does not just answer or repeat. */
  isNew: boolean;
  /** What the model says that the goal involves. */
  actions: string[];
  macro?: string;
  inputs: Json;
}

export interface Intent {
  macro?: Macro;
  inputs: Json;
  unused: string[];
  /** Every word is accounted for, or the caller has chosen the macro and its inputs itself. */
  isCertain?: boolean;
  /** Why the scene could not be read. */
  failure?: unknown;
}

/** What the flow is about already. New words, or inputs in the midst of free work, may call for another macro. */
function openMacro({ flow, isNew, inputs }: Request): string | undefined {
  if (isNew) return undefined;
  if (!is(flow, "manual") || !is(flow, "free")) return flow.macro;
  return Object.keys(inputs).length > 0 ? undefined : MANUAL;
}

async function forChosen(macro: Macro, request: Request, { vred }: RouterContext): Promise<Intent> {
  const { flow, goal, isNew, inputs } = request;
  if (!isNew && flow.macro === macro.name)
    return {
      macro,
      inputs: withLaterInputs(flow.inputs, inputs),
      unused: flow.unused ?? [],
      isCertain: true,
    };
  const match = await matchGoal(goal, [macro], sceneOptions(vred, goal), true);
  const unused = match?.unused ?? [];
  const isCallersOwn = request.macro !== undefined && (!isNew || Object.keys(inputs).length > 0);
  const earlier = flow.macro === macro.name && is(flow, "asking") ? flow.inputs : {};
  return {
    macro,
    inputs: { ...earlier, ...match?.inputs, ...inputs },
    unused,
    isCertain: unused.length === 0 || isCallersOwn,
  };
}

async function fromWords({ flow, goal, inputs }: Request, { vred, catalog }: RouterContext): Promise<Intent> {
  const options = sceneOptions(vred, goal);
  const macros = catalog.tools.filter(isMacro);
  const match = await matchGoal(goal, macros, options);
  if (match?.unused.length === 0)
    return { ...match, inputs: { ...match.inputs, ...inputs }, isCertain: true };

  // Words such as "from the rear" may answer the flow's questions.
  const asking = macros.filter(({ name }) => is(flow, "asking") && name === flow.macro);
  const answer = await matchGoal(goal, asking, options, true);
  const isAsked = (input: string) => flow.questions?.some((question) => question.input === input);
  if (answer?.unused.length === 0 && Object.keys(answer.inputs).every(isAsked)) {
    const all = { ...flow.inputs, ...answer.inputs, ...inputs };
    return { macro: answer.macro, inputs: all, unused: flow.unused ?? [], isCertain: true };
  }
  return { inputs: {}, unused: match?.unused ?? contentWords(goal) };
}

export async function intentOf(request: Request, context: RouterContext): Promise<Intent> {
  // Only one macro takes an image, and it keeps that with the flow.
  const byImage = "image_base64" in request.inputs ? matchReference.name : undefined;
  const name = request.macro ?? openMacro(request) ?? byImage;
  if (name === MANUAL) return { inputs: {}, unused: [] };
  const macro = name === undefined ? undefined : context.catalog.macro(name);
  try {
    return await (macro ? forChosen(macro, request, context) : fromWords(request, context));
  } catch (failure) {
    if (!request.isNew) throw failure;
    return { macro, inputs: {}, unused: [], failure };
  }
}
