import { type Json, ToolError } from "../lib/errors.ts";
import type { ArtistAnswer } from "../vred/topics/questions.ts";
import { newRecord } from "./record.ts";
import { callerLabel, type Session } from "./session.ts";
import { DECLINE_LIFE_MS, digest, TOKEN_LIFE_MS } from "./tokens.ts";

/** Gets a person's approval: in the client, in VRED or, where nobody can be asked, by a token. */

export interface Request {
  summary: string;
  reasons: string[];
  /** An approval holds only while this stays the same. */
  objects: unknown;
}

const POLL_MS = 1000;
const WITHDRAW_MS = 2000;
const IN_VRED = "The artist answered No in VRED.";
const IN_CLIENT = "The user did not agree.";
const UNATTENDED = "For a run with nobody to ask, the user can start it with VRED_CONFIRM_VIA=token.";

const watched = new Set<string>();

export class ConfirmationRequired extends ToolError {
  constructor(
    message: string,
    readonly reasons: string[],
    details?: Json,
  ) {
    super("CONFIRMATION_REQUIRED", message, details);
  }
}

/** Makes the MCP layer ask the person. Its token never reaches the model. */
export class QuestionForUser extends ConfirmationRequired {
  constructor(
    request: Request,
    readonly token: string,
  ) {
    super(textOf(request), request.reasons);
  }
}

/** A person's No. It is in the journal already. */
export class Declined extends ToolError {
  constructor(message: string) {
    super("CONFIRMATION_INVALID", message, { declined: true });
  }
}

/** The question is open in VRED. Once it is answered the call is made again, and so plans from the scene as it is then. */
export class QuestionInVred extends ConfirmationRequired {
  constructor(
    private readonly session: Session,
    private readonly request: Request,
    private readonly id: string,
    secondsLeft: number,
  ) {
    super(
      "Not done yet: a dialog in VRED asks the artist. Tell the user so. next_call waits for the answer, and goes on after a Yes.",
      request.reasons,
      { status: "awaiting_confirmation", summary: textOf(request), expires_in_s: secondsLeft },
    );
  }

  /** Waits for the answer, but for a second at most. */
  async poll(waitMs = POLL_MS): Promise<ArtistAnswer["state"]> {
    const args = { id: this.id, wait_ms: Math.min(waitMs, POLL_MS) };
    const { state, is_new_no } = await this.session.vred.withoutDeadline().call("question_status", args);
    if (is_new_no) recordNo(this.session, this.request, IN_VRED);
    return state;
  }

  /** Goes on looking in the background, so that a No is journalled even if no call comes back for it. */
  watch(): void {
    const key = `${this.session.vred.bridge.run} ${this.id}`;
    if (watched.has(key)) return;
    watched.add(key);
    const look = async () => {
      const state = await this.poll(0).catch(() => undefined);
      watched.delete(key);
      if (state === "open") this.watch();
    };
    setTimeout(look, POLL_MS).unref();
  }

  withdraw(): Promise<void> {
    return withdrawQuestion(this.session, this.id);
  }
}

/** Closes the dialog with this id, or those of this flow. If VRED cannot be reached, they lapse. */
export async function withdrawQuestion({ vred }: Pick<Session, "vred">, id: string): Promise<void> {
  await vred
    .renewed(Date.now() + WITHDRAW_MS)
    .call("question_withdraw", { id })
    .catch(() => {});
}

function textOf({ summary, reasons }: Request): string {
  return `${summary}. ${reasons.join(" ")}`;
}

function recordNo(session: Session, { summary }: Request, message: string): void {
  const error = { code: "CONFIRMATION_INVALID", message } as const;
  session.journal.add({ ...newRecord(session, `Declined: ${summary}`, "refused"), error });
}

function goalOf({ flow, vred }: Session): string | undefined {
  return flow?.goal ?? vred.origin?.goal;
}

function subjectOf({ caller, tool, args, vred }: Session, request: Request, via: string): Json {
  return { caller: caller.id, tool, args, request, epoch: vred.scene.epoch, via };
}

/** Resolves only if the request is approved. */
export async function requireApproval(session: Session, request: Request): Promise<void> {
  if (session.cannotAsk) throw new ConfirmationRequired(textOf(request), request.reasons);
  const via = session.settings.VRED_CONFIRM_VIA;
  if (via === "token") return requireToken(session, request);
  if (via !== "vred" && askInClient(session, request)) return;
  if (via !== "client" && (await askInVred(session, request))) return;
  // A client that could have asked must not get a token for its model by closing the question.
  const { elicitation } = session.caller;
  if (via === "auto" && !elicitation) return requireToken(session, request);

  const causes = [
    via !== "vred" && `the client ${elicitation ? "closed the question unanswered" : "cannot ask its user"}`,
    via !== "client" && "VRED has no window",
  ];
  const message = `Not done: this needs a person's approval, but ${causes.filter(Boolean).join(" and ")} (VRED_CONFIRM_VIA=${via}). ${UNATTENDED}`;
  throw new ConfirmationRequired(message, request.reasons, { summary: textOf(request) });
}

/** False if the client cannot ask, or has closed the question without an answer. */
function askInClient(session: Session, request: Request): boolean {
  const { tokens, caller, tool, args, vred } = session;
  const { elicitation } = caller;
  const call = [caller.id, tool, args, goalOf(session), vred.scene.epoch];
  if (elicitation?.answer === "no") {
    tokens.decline(call);
    recordNo(session, request, IN_CLIENT);
  }
  if (tokens.isDeclined(call)) {
    throw new Declined(
      `${IN_CLIENT} It was not done. Do not try it again or in another way unless they ask for it; they are asked again under a new goal, or after ${DECLINE_LIFE_MS / 60_000} minutes.`,
    );
  }
  if (!elicitation || elicitation.answer === "none") return false;
  const subject = subjectOf(session, request, "client");
  if (elicitation.token === undefined) throw new QuestionForUser(request, tokens.issue(subject));
  redeem(session, elicitation.token, subject);
  return true;
}

/** False if VRED has no window. */
async function askInVred(session: Session, request: Request): Promise<boolean> {
  const { caller, tool, args, vred, flow } = session;
  const id = digest([caller.id, tool, args]);
  const goal = goalOf(session);
  const answer = await vred.call("ask", {
    id,
    subject: digest([subjectOf(session, request, "vred"), goal]),
    epoch: vred.scene.epoch,
    flow: flow?.id,
    caller: callerLabel(caller),
    goal,
    summary: request.summary,
    reasons: request.reasons,
  });
  if (answer.is_new_no) recordNo(session, request, IN_VRED);
  if (answer.state === "open") {
    const question = new QuestionInVred(session, request, id, answer.seconds_left);
    question.watch();
    throw question;
  }
  if (answer.state === "yes" || answer.state === "no_window") return answer.state === "yes";
  if (answer.state === "no") {
    throw new Declined(
      `${IN_VRED} It was not done. Do not try it again or in another way. If they change their mind, they can let it be asked again in VRED's vred-mcp panel.`,
    );
  }
  throw unanswered(answer.state);
}

const UNANSWERED = {
  lapsed: `Nobody answered in VRED within three minutes. ${UNATTENDED}`,
  void: "Another scene was opened in VRED, so the question no longer holds.",
  withdrawn: "The question in VRED was taken back.",
} satisfies Partial<Record<ArtistAnswer["state"], string>>;

export function unanswered(state: keyof typeof UNANSWERED): ToolError {
  const message = `Not done. ${UNANSWERED[state]} Ask the user before you repeat the call.`;
  return new ToolError("CONFIRMATION_INVALID", message);
}

function requireToken(session: Session, request: Request): void {
  const subject = subjectOf(session, request, "token");
  if (session.confirmToken === undefined) {
    const message = "Show the user this summary. If they agree, repeat the call with confirm_token.";
    throw new ConfirmationRequired(message, request.reasons, {
      summary: textOf(request),
      confirm_token: session.tokens.issue(subject),
      expires_in_s: TOKEN_LIFE_MS / 1000,
    });
  }
  redeem(session, session.confirmToken, subject);
}

function redeem({ tokens, tool, args }: Session, token: string, subject: Json): void {
  const fault = tokens.redeem(token, subject);
  if (!fault) return;
  const message = `The confirmation ${fault}. Nothing was changed. Call again without it for a new one.`;
  throw new ToolError("CONFIRMATION_INVALID", message, undefined, { tool, arguments: args });
}
