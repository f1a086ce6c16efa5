import { createHash, randomBytes } from "node:crypto";
import { unlinkSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { isRecord } from "../lib/json.ts";
import { Records } from "../lib/storage/records.ts";

export const TOKEN_LIFE_MS = 10 * 60_000;
export const DECLINE_LIFE_MS = 3 * 60_000;

/** The same for equal values, whatever the order of their keys. */
export function digest(value: unknown): string {
  const sorted = (_: string, item: unknown) =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item;
  return createHash("sha256").update(JSON.stringify(value, sorted)).digest("hex");
}

/** Single-use confirmation tokens, and the calls that a client's user has declined. They are files, since each command-line call is a new process. */
export class Tokens {
  private readonly records: Records<{ id: string; subject: string; expires: number }>;

  constructor(home: string) {
    this.records = new Records(join(home, "confirmations"), {
      schema: z.object({ id: z.string(), subject: z.string(), expires: z.number() }),
    });
  }

  issue(subject: unknown): string {
    const token = randomBytes(16).toString("base64url");
    this.records.write({ id: digest(token), subject: digest(subject), expires: Date.now() + TOKEN_LIFE_MS });
    return token;
  }

  decline(call: unknown): void {
    this.records.write({ id: digest(call), subject: "declined", expires: Date.now() + DECLINE_LIFE_MS });
  }

  isDeclined(call: unknown): boolean {
    return (this.records.read(digest(call))?.expires ?? 0) > Date.now();
  }

  prune(): Promise<void> {
    return this.records.prune(TOKEN_LIFE_MS);
  }

  /** Uses the token up, or says why it does not hold. */
  redeem(token: string, subject: unknown): string | undefined {
    const record = this.records.read(digest(token));
    if (!record) return "is unknown or has been used";
    if (record.expires < Date.now()) return "has expired";
    if (record.subject !== digest(subject)) return "was given for another call, other parts or another scene";
    try {
      // Of two servers that race for a token, only one can remove its file.
      unlinkSync(this.records.file(record.id));
      return undefined;
    } catch {
      return "has been used";
    }
  }
}
