import { QuestionInVred, unanswered } from "../changes/approval.ts";
import { type Call, type Json, ToolError } from "../lib/errors.ts";
import type { AnyTool } from "./catalog/catalog.ts";
import type { FlowResult, RouterContext } from "./context.ts";
import { dispatch } from "./dispatch.ts";
import { FlowError, unwrap } from "./flows/errors.ts";

/** Leaves a call the time to do its work after a late Yes. */
const MAX_WAIT_MS = 25_000;

/** The wait is over and the question still open. `next` is the same call, which waits again. */
export class AwaitingArtist extends ToolError {
  constructor({ code, message, details }: QuestionInVred, next: Call) {
    super(code, message, details, next);
  }
}

async function waitFor(question: QuestionInVred, until: number, { caller, isClosing }: RouterContext) {
  caller.progress(0, 1, "Waiting for the artist's answer in VRED");
  while (Date.now() < until && !caller.signal.aborted && !isClosing()) {
    const answer = await question.poll(until - Date.now());
    if (answer !== "open") return answer;
  }
  return "open";
}

/** Dispatches a call. If it opens a question in VRED, waits for the artist as long as a call may, and goes on. */
export async function dispatchWithApproval(
  tool: AnyTool,
  args: Json,
  context: RouterContext,
): Promise<FlowResult> {
  const start = Date.now();
  const { caller, flows, settings, vred, waitMs } = context;
  const timeLimit = vred.deadline - start;
  try {
    return await dispatch(tool, args, context);
  } catch (thrown) {
    const { flow, cause } = unwrap(thrown);
    if (!(cause instanceof QuestionInVred)) throw thrown;
    const failure = async (error: ToolError) =>
      flow ? new FlowError(await flows.get(flow.id), error) : error;
    const { confirm_token: _, ...same } = args;
    const again = { ...same, ...(flow && { flow_id: flow.id }) };

    const patience = Number.isFinite(waitMs) ? Math.min(waitMs, MAX_WAIT_MS) : waitMs;
    const answer = await waitFor(cause, start + patience, context);
    if (answer === "open" && caller.signal.aborted && !context.isClosing()) {
      await cause.withdraw();
      throw await failure(new ToolError("CANCELLED", "The call was cancelled, and its question taken back."));
    }
    if (answer === "lapsed" || answer === "void" || answer === "withdrawn") {
      await cause.withdraw();
      throw await failure(unanswered(answer));
    }
    if (answer === "open")
      throw await failure(new AwaitingArtist(cause, { tool: tool.name, arguments: again }));
    return dispatchWithApproval(tool, again, {
      ...context,
      // The call must come to its No, even if the scene has changed so that it would not ask now.
      settings: answer === "no" ? { ...settings, VRED_CONFIRM: "always" } : settings,
      vred: vred.renewed(Number.isFinite(waitMs) ? vred.deadline : Date.now() + timeLimit),
      waitMs: Math.max(0, waitMs - (Date.now() - start)),
      confirmed: new Set(),
      records: [],
    });
  }
}
