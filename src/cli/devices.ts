import { OWNER, type Principal } from "../changes/session.ts";
import { homeFolder } from "../config/settings.ts";
import { StartError } from "../lib/errors.ts";
import { fold } from "../lib/names.ts";
import { CODE_LIFE_MS, Devices, MAX_WRONG_TRIES } from "../mcp/devices.ts";

/** The commands `pair`, `devices` and `revoke`. They work on the home folder, and need no running server. */

const NAME = /^[^\p{C}\p{Zl}\p{Zp}]{1,60}$/u;

export function pair(typed: string, { role }: Pick<Principal, "role">): void {
  const [name, devices] = [typed.trim(), new Devices(homeFolder())];
  if (!NAME.test(name)) throw new StartError("A device's name has 1 to 60 printable characters.");
  if (fold(name) === OWNER.id)
    throw new StartError(
      `The name '${name}' is reserved for whoever holds VRED_MCP_TOKEN. Choose another name.`,
    );
  if (devices.named(name).length > 0)
    throw new StartError(`'${name}' is paired already. Revoke it first, or choose another name.`);
  const code = devices.issueCode(name, role);
  console.log(
    `${code}\n\nThis code pairs '${name}' with the role ${role}. It works once, for ${CODE_LIFE_MS / 60_000} minutes, ` +
      `and lapses after ${MAX_WRONG_TRIES} wrong tries.\nOn the device, POST {"code": "${code}"} to /pair ` +
      "on the HTTP server. The reply holds its bearer token for /mcp.",
  );
}

export function listDevices({ json }: { json?: boolean }): void {
  const devices = new Devices(homeFolder());
  const damaged: string[] = [];
  const paired = devices.list(damaged).map(({ name, role, paired }) => ({ name, role, paired }));
  const waiting = devices.openCodes().map(({ name, role }) => ({ name, role, paired: null }));
  const all = [...paired, ...waiting];
  for (const file of damaged) console.error(`vred-mcp: ${file} cannot be read, so its device is refused.`);
  const width = Math.max(...all.map(({ name }) => name.length));
  const lines = all.map(
    ({ name, role, paired }) =>
      `${name.padEnd(width)}  ${role.padEnd(5)}  ${paired ? `paired ${paired.slice(0, 10)}` : "has not used its code yet"}`,
  );
  const text = lines.join("\n") || "No device is paired. `vred-mcp pair NAME` pairs one.";
  console.log(json ? JSON.stringify({ devices: all }) : text);
}

export async function revoke(name: string): Promise<void> {
  const home = homeFolder();
  const devices = new Devices(home);
  const revoked = devices.named(name);
  if (devices.withdrawCodes(name) + revoked.length === 0)
    throw new StartError(`No device is called '${name}'. \`vred-mcp devices\` lists them.`);
  for (const device of revoked) devices.remove(device);
  // A run goes on after its call has been answered, so closing the connections does not end it.
  const flows = new (await import("../router/flows/store.ts")).Flows(home);
  const running = (await flows.running()).filter((flow) =>
    revoked.some(({ caller }) => caller === flow.caller),
  );
  const { cancelFlow } = await import("../router/flows/cancel.ts");
  for (const flow of running) await cancelFlow(flows, flow);
  const cancelled = running.length > 0 ? ` Cancelled: ${running.map(({ id }) => id).join(", ")}.` : "";
  console.log(`'${name}' is revoked. Its changes stay in the scene and the journal.${cancelled}`);
}
