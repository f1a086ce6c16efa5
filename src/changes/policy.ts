import type { Settings } from "../config/settings.ts";
import { ToolError } from "../lib/errors.ts";
import { idsOf } from "../lib/lists.ts";
import { targetsIn } from "../vred/target.ts";
import { requireApproval } from "./approval.ts";
import { refusedAsReadOnly } from "./roles.ts";
import type { Session } from "./session.ts";

export interface Intent {
  summary: string;
  /** False for work that leaves the scene alone, such as saving it. */
  mutates?: boolean;
  /** Why the call needs confirmation, each as a sentence. */
  confirm?: string[];
  /** What it works on, if not in its changes. A confirmation holds only while this stays the same. */
  objects?: unknown;
}

const PAUSED =
  "The artist has paused the agent in VRED's vred-mcp panel. Reads still work. Tell the user, and wait until they switch Pause off.";
const ALWAYS = "VRED_CONFIRM=always asks before every edit.";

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
  if (settings.VRED_ALLOW_MUTATIONS && vred.bridge.mutations) return vred.bridge.paused ? PAUSED : undefined;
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
    throw refusedAsReadOnly(session.caller, `${intent.summary}: that takes an edit or writes a file`);
  if (session.vred.bridge.paused) throw new ToolError("PAUSED", PAUSED);
  const blocker = intent.mutates === false ? undefined : editBlocker(session);
  if (blocker) throw new ToolError("MUTATIONS_DISABLED", blocker);
  const reasons = reasonsToConfirm(session.settings, intent).filter(
    (reason) => !session.confirmed.has(reason),
  );
  if (reasons.length > 0) {
    const { summary, objects = objectIds(intent) } = intent;
    await requireApproval(session, { summary, reasons, objects });
  }
  for (const reason of reasons) session.confirmed.add(reason);
}

/** A namesake that has taken a part's place has another id. What is yet to be created has a new one in each plan. */
function objectIds(intent: Intent): number[] {
  return idsOf(targetsIn(intent)).filter((id) => id >= 0);
}
