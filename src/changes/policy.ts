import type { Settings } from "../config/settings.ts";
import { invalid, type Json, ToolError } from "../lib/errors.ts";
import type { Session } from "./session.ts";
import { TOKEN_LIFE_MS } from "./tokens.ts";

export interface Intent {
  summary: string;
  /** False for work that leaves the scene alone, such as saving it. */
  mutates?: boolean;
  /** Why the call needs confirmation, each as a sentence. */
  confirm?: string[];
  /** What it works on, if not in its changes. A confirmation holds only while this stays the same. */
  objects?: unknown;
}

const ALWAYS = "VRED_CONFIRM=always asks before every edit.";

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
    question: string,
    reasons: string[],
    readonly token: string,
  ) {
    super(question, reasons);
  }
}

export function requireFiles(settings: Settings): void {
  if (settings.VRED_ALLOW_SAVE) return;
  const remedy =
    "The user can allow them with `vred-mcp install --allow-save DIR` and a restart of VRED and the server.";
  throw new ToolError("SAVE_DISABLED", `File operations are off (VRED_ALLOW_SAVE). ${remedy}`);
}

export function requireLaunch(settings: Settings): void {
  if (settings.VRED_ALLOW_LAUNCH) return;
  const remedy =
    "The user can run `vred-mcp launch`, or allow it with `vred-mcp install --allow-launch` and a restart of the server.";
  throw new ToolError("LAUNCH_DISABLED", `Starting VRED is off (VRED_ALLOW_LAUNCH). ${remedy}`);
}

/** Why an edit would be refused, once the bridge has answered. */
export function editBlocker({ settings, vred }: Pick<Session, "settings" | "vred">): string | undefined {
  if (settings.VRED_ALLOW_MUTATIONS && vred.bridge.mutations) return undefined;
  const side = settings.VRED_ALLOW_MUTATIONS ? "the bridge in VRED" : "the server";
  return (
    `Editing is turned off in ${side} (VRED_ALLOW_MUTATIONS). Previews still work. ` +
    "The user can allow edits with `vred-mcp install --allow-mutations` and a restart of VRED and the server."
  );
}

export function reasonsToConfirm(settings: Settings, intent: Intent): string[] {
  return [...(intent.confirm ?? []), ...(settings.VRED_CONFIRM === "always" ? [ALWAYS] : [])];
}

/** Resolves only if the call may go ahead. Always await it: an approval may have to wait for a person. */
export async function authorize(session: Session, intent: Intent): Promise<void> {
  if (session.readOnly)
    throw invalid(
      `${intent.summary}: that takes an edit or writes a file, and this call only reads. Use call_tool.`,
    );
  const blocker = intent.mutates === false ? undefined : editBlocker(session);
  if (blocker) throw new ToolError("MUTATIONS_DISABLED", blocker);
  const reasons = reasonsToConfirm(session.settings, intent).filter(
    (reason) => !session.confirmed.has(reason),
  );
  if (reasons.length > 0) confirm(session, intent, reasons);
  for (const reason of reasons) session.confirmed.add(reason);
}

/** The ids of the scene's objects anywhere in a plan. A namesake that has taken a part's place has another. */
function objectIds(value: unknown): number[] {
  if (typeof value !== "object" || value === null) return [];
  if (!("kind" in value && "id" in value)) return Object.values(value).flatMap(objectIds);
  // What the plan is yet to create has a negative id, which differs each time that it is planned.
  return Number(value.id) >= 0 ? [Number(value.id)] : [];
}

function confirm(session: Session, intent: Intent, reasons: string[]): void {
  const { summary: what, objects = objectIds(intent) } = intent;
  const { tokens, tool, args, vred, caller } = session;
  const { elicitation } = caller;
  const subject = {
    tool,
    args,
    what,
    objects,
    reasons,
    epoch: vred.scene.epoch,
    byPerson: elicitation !== undefined,
  };
  const summary = `${what}. ${reasons.join(" ")}`;
  const token = elicitation ? elicitation.token : session.confirmToken;
  if (token === undefined && elicitation) throw new QuestionForUser(summary, reasons, tokens.issue(subject));
  if (token === undefined) {
    const message = "Show the user this summary. If they agree, repeat the call with confirm_token.";
    const details = { summary, confirm_token: tokens.issue(subject), expires_in_s: TOKEN_LIFE_MS / 1000 };
    throw new ConfirmationRequired(message, reasons, details);
  }
  const fault = tokens.redeem(token, subject);
  if (elicitation && !elicitation.accepted) {
    throw new ToolError("CONFIRMATION_INVALID", "The user did not agree. Nothing was changed.");
  }
  if (fault) {
    const message = `The confirmation ${fault}. Nothing was changed. Call again without it for a new one.`;
    throw new ToolError("CONFIRMATION_INVALID", message, undefined, { tool, arguments: args });
  }
}
