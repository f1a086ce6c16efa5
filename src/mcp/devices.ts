import { hash, randomBytes, randomInt } from "node:crypto";
import { appendFileSync, existsSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Principal, ROLES } from "../changes/session.ts";
import { fold } from "../lib/names.ts";
import { readTextIfThere, removeFile } from "../lib/storage/disk.ts";
import { newId, Records } from "../lib/storage/records.ts";

export const CODE_LIFE_MS = 10 * 60_000;
export const MAX_WRONG_TRIES = 5;
/** Without the characters that are read for one another. */
const ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";

/** In both, `id` is the digest of the secret, which itself is stored nowhere. */
const common = { id: z.string(), name: z.string(), role: z.enum(ROLES) };
const deviceSchema = z.object({ ...common, caller: z.string(), paired: z.string() });
const codeSchema = z.object({ ...common, expires: z.number() });
export type Device = z.output<typeof deviceSchema>;
type Code = z.output<typeof codeSchema>;

export function sha256(secret: string): string {
  return hash("sha256", secret);
}

/** The paired devices and the open pairing codes. They are files, which commands and servers share. */
export class Devices {
  private readonly devices: Records<Device>;
  private readonly codes: Records<Code>;

  constructor(home: string) {
    this.devices = new Records(join(home, "devices"), { schema: deviceSchema, durable: true });
    this.codes = new Records(join(home, "pairing"), { schema: codeSchema });
  }

  /** It stays true, so that revoking the last device does not open a server to everyone. */
  get wasEverPaired(): boolean {
    return existsSync(this.devices.folder);
  }

  list(damaged?: string[]): Device[] {
    return [...this.devices.readEach(this.devices.ids(), damaged)].sort((a, b) =>
      a.name.localeCompare(b.name),
    );
  }

  named(name: string): Device[] {
    return this.list().filter((device) => fold(device.name) === fold(name));
  }

  /** The codes that can still be used. The others are removed. */
  openCodes(): Code[] {
    return [...this.codes.readEach(this.codes.ids())].filter(({ id, expires }) => {
      const isOpen =
        expires > Date.now() && (readTextIfThere(this.triesFile(id)) ?? "").length < MAX_WRONG_TRIES;
      if (!isOpen) this.removeCode(id);
      return isOpen;
    });
  }

  /** It replaces an open code for the same name. */
  issueCode(name: string, role: Principal["role"]): string {
    this.withdrawCodes(name);
    const code = Array.from({ length: 8 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
    this.codes.write({ id: sha256(code), name, role, expires: Date.now() + CODE_LIFE_MS });
    return `${code.slice(0, 4)}-${code.slice(4)}`;
  }

  /** Gives the new device's token. A wrong code counts against every open one, since it may be a guess at any. */
  redeem(typed: string): { token: string; name: string; role: string } | undefined {
    const open = this.openCodes();
    const digest = sha256(
      typed
        .normalize("NFKC")
        .toUpperCase()
        .replace(/[\s\p{Pd}]/gu, ""),
    );
    const code = open.find(({ id }) => id === digest);
    if (!code) {
      for (const { id } of open) appendFileSync(this.triesFile(id), ".", { mode: 0o600 });
      return undefined;
    }
    try {
      // Of two servers that race for a code, only one can remove its file.
      unlinkSync(this.codes.file(code.id));
    } catch {
      return undefined;
    }
    this.removeCode(code.id);
    const [token, { name, role }] = [randomBytes(32).toString("base64url"), code];
    this.devices.write({
      id: sha256(token),
      name,
      role,
      caller: newId("dev"),
      paired: new Date().toISOString(),
    });
    return { token, name, role };
  }

  withDigest(digest: string): Device | undefined {
    return [...this.devices.readEach([digest])][0];
  }

  isPaired({ id }: Device): boolean {
    return this.devices.has(id);
  }

  remove({ id }: Device): void {
    this.devices.remove(id);
  }

  /** Gives how many there were. */
  withdrawCodes(name: string): number {
    const codes = this.openCodes().filter((code) => fold(code.name) === fold(name));
    for (const { id } of codes) this.removeCode(id);
    return codes.length;
  }

  private removeCode(id: string): void {
    this.codes.remove(id);
    removeFile(this.triesFile(id));
  }

  /** One byte a wrong try. Appending, unlike rewriting the record, cannot bring a used code back. */
  private triesFile(id: string): string {
    return join(this.codes.folder, `${id}.tries`);
  }
}
