import type { Settings } from "../config/settings.ts";
import type { Json } from "../lib/errors.ts";
import type { Vred } from "../vred/client.ts";
import type { Journal } from "./journal.ts";
import type { Plan } from "./plan.ts";
import type { ChangeRecord } from "./record.ts";
import type { Tokens } from "./tokens.ts";

export const ROLES = ["read", "edit", "files"] as const;

/** Who is calling, as far as the server has established it. */
export interface Principal {
  id: string;
  /** The name that it was paired under. The owner has none. */
  device?: string;
  /** `read` changes nothing, `edit` may change the scene, and `files` may also load, save and launch. */
  role: (typeof ROLES)[number];
}

/** Whoever started the server, or holds its token. */
export const OWNER: Principal = { id: "owner", role: "files" };

/** The MCP client behind a call. */
export interface Caller extends Principal {
  /** What the client calls itself. */
  name: string;
  signal: AbortSignal;
  progress(done: number, total: number, message?: string): void;
  /** Present if the client can put a question to its user; filled in once they have answered. */
  elicitation?: { token?: string; answer?: "yes" | "no" | "none" };
}

/** As the artist sees it. The device comes first, since the server vouches only for that. */
export function callerLabel({ device, name }: Caller): string {
  return device === undefined ? name : `${device}, using ${name}`;
}

/** What the change mechanism needs to know about one call. */
export interface Session {
  settings: Settings;
  vred: Vred;
  journal: Journal;
  tokens: Tokens;
  caller: Caller;
  tool: string;
  /** As given, without `flow_id`, `dry_run` and `confirm_token`. */
  args: Json;
  dryRun: boolean;
  /** Is handed the plan of a dry run. */
  onPlan?(plan: Plan): void;
  /** In a dry run: the tool's own check is run on the scene as it is, and gives the result. */
  checksOnly?: boolean;
  /** That plan will be applied, for a picture, so the files that it names must reach VRED. */
  willApply?: boolean;
  /** The call may only read and preview. */
  readOnly: boolean;
  confirmToken?: string;
  /** A step of a plan or of a setup, whose reply nobody reads before the next one runs. */
  isStep?: boolean;
  /** A step of a plan puts no question of its own: the plan asks for it. */
  cannotAsk?: boolean;
  /** `run` names one run of a macro, and stays the same when that run is resumed. */
  flow?: { id: string; goal: string; run?: string };
  /** The reasons for confirmation that this call has already been cleared for. */
  confirmed: Set<string>;
  /** What this call has written to the journal. */
  records: ChangeRecord[];
}
