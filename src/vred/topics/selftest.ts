import * as z from "zod";
import { base64, nothing, type Operations } from "./topic.ts";

const check = z
  .object({
    name: z.string(),
    status: z.enum(["passed", "failed", "noted", "not_run"]).meta({ title: "CheckStatus" }),
    detail: z.string().nullish(),
    /** The simulator's quirk that this check probes, and whether VRED has it. */
    quirk: z.string().nullish(),
    found: z.boolean().optional(),
  })
  .meta({ title: "Check" });

const size = z.object({ width: z.int(), height: z.int() });

const screenshot = size.extend({ image: base64 });
export type Screenshot = z.output<typeof screenshot>;

/** A box, shown and hidden, whose near face should fill `share` of the height. */
const pair = size.extend({ shown: base64, hidden: base64, share: z.number() });
export type Pair = z.output<typeof pair>;

export const selftestOperations = {
  selftest: {
    args: nothing,
    result: z.object({ checks: z.array(check), screenshot: screenshot.nullable() }),
    repeatable: true,
  },
  selftest_edits: {
    args: z.object({ files: z.boolean() }),
    result: z.object({ checks: z.array(check), pictures: z.record(z.string(), pair) }),
    mutates: true,
  },
} satisfies Operations;
