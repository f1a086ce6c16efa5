import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import * as z from "zod";
import { systemCode } from "../errors.ts";

/** The server process that is working on a record. */
export const ownerSchema = z.object({ host: z.string(), pid: z.number(), run: z.string() });
export type Owner = z.output<typeof ownerSchema>;

export const SELF: Owner = { host: hostname(), pid: process.pid, run: randomBytes(4).toString("hex") };

/** True only when certain: a process on another host or in a container cannot be asked. */
export function hasDied(owner: Owner): boolean {
  if (owner.host !== SELF.host) return false;
  if (owner.pid === SELF.pid) return owner.run !== SELF.run;
  try {
    process.kill(owner.pid, 0);
    return false;
  } catch (error) {
    return systemCode(error) === "ESRCH";
  }
}
