import type { Settings } from "../config/settings.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { someOf, unique } from "../lib/lists.ts";
import type { ChangeRecord } from "./record.ts";
import { OWNER, type Principal, type Session } from "./session.ts";

/** What a caller may do, by its role and by whose work is at stake. */

/** A role only ever narrows what the settings allow. */
export function settingsFor(settings: Settings, { role }: Principal): Settings {
  return role === "files" ? settings : { ...settings, VRED_ALLOW_SAVE: false, VRED_ALLOW_LAUNCH: false };
}

export function deniedByRole({ device, role }: Principal, what: string): ToolError {
  const remedy = "The server's owner can pair it again with another role.";
  return new ToolError(
    "PERMISSION_DENIED",
    `${what}, and the device '${device}' has the role ${role}. ${remedy}`,
  );
}

/** For a call through read_tool, or from a device that may only read. */
export function refusedAsReadOnly(caller: Principal, what: string, remedy = "Use call_tool."): ToolError {
  return caller.role === "read"
    ? deniedByRole(caller, what)
    : invalid(`${what}, and this call only reads. ${remedy}`);
}

export function deviceOf({ device }: ChangeRecord): { id: string; name: string } {
  return device ?? { id: OWNER.id, name: OWNER.id };
}

/** Taking back what another device did needs `force`. */
export function requireOwnWork({ caller }: Pick<Session, "caller">, records: ChangeRecord[]): void {
  const foreign = records.filter((record) => deviceOf(record).id !== caller.id);
  if (foreign.length === 0) return;
  const devices = unique(foreign.map((record) => deviceOf(record).name));
  const message =
    `This would take back the work of ${someOf(devices)}: ${someOf(foreign.map(({ summary }) => `"${summary}"`))}. ` +
    "Nothing was changed. If the user agrees, pass force.";
  throw new ToolError("CONFLICT", message, { devices, change_ids: foreign.slice(0, 20).map(({ id }) => id) });
}
