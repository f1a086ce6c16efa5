import { Devices } from "../../src/mcp/devices.ts";

export function postCode(url: string, code: unknown) {
  return fetch(new URL("/pair", url), { method: "POST", body: JSON.stringify({ code }) });
}

/** A new device's token. The code is made as `vred-mcp pair` makes it, without the cost of a process. */
export async function pairDevice(
  home: string,
  url: string,
  name: string,
  role: "read" | "edit" | "files" = "edit",
) {
  const reply = await postCode(url, new Devices(home).issueCode(name, role));
  return ((await reply.json()) as { token: string }).token;
}
