import * as z from "zod";
import type { Operations } from "./topic.ts";

/** A file in the bridge's extensions folder: its `revision` and `declaration`, or its `fault`. */
export const announcedExtension = z
  .object({
    file: z.string(),
    revision: z.string().optional(),
    declaration: z.record(z.string(), z.unknown()).optional(),
    fault: z.string().optional(),
    line: z.int().nullish(),
  })
  .meta({ title: "AnnouncedExtension" });
export type AnnouncedExtension = z.output<typeof announcedExtension>;

const extension = {
  args: z
    .object({
      file: z.string(),
      revision: z.string().optional(),
      arguments: z.record(z.string(), z.unknown()),
    })
    .meta({ title: "ExtensionArgs" }),
  result: z.object({ result: z.unknown() }).meta({ title: "ExtensionResult" }),
};

export const extensionOperations = {
  extension_read: { ...extension, repeatable: true },
  extension: { ...extension, mutates: true },
} satisfies Operations;
