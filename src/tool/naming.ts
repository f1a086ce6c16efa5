import * as z from "zod";

/** What a studio's own tool, a recipe or an extension, must say about itself. */

export const toolName = z
  .string()
  .regex(/^[a-z][a-z0-9_]{0,47}$/, "must be up to 48 of a-z, 0-9 and _, starting with a letter");
export const toolDescription = z.string().trim().min(1).max(1000);
export const toolPhrases = z.array(z.string().max(200)).max(20).default([]);

const RESERVED = ["dry_run", "confirm_token", "flow_id", "macro"];

export const ownArgument = z
  .string()
  .regex(/^[A-Za-z]\w{0,47}$/, "must be up to 48 letters, digits and _, starting with a letter")
  .refine((name) => !RESERVED.includes(name) && !(name in Object.prototype), "is a reserved name");

/** A recipe or extension that could not be loaded. */
export interface Fault {
  /** The name that it would be called by. */
  name: string;
  file: string;
  line?: number;
  message: string;
}
