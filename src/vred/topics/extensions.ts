import * as z from "zod";
import type { Operations } from "./topic.ts";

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
