import * as z from "zod";
import { nothing, type Operations } from "./topic.ts";

/** Who sent a request, and for what. The panel in VRED shows it. */
export interface Origin {
  caller: string;
  tool: string;
  goal?: string;
}

const answer = z
  .object({
    /** `void`: another scene was opened. `withdrawn`: the bridge has no such question any more. */
    state: z.enum(["open", "yes", "no", "lapsed", "void", "withdrawn", "no_window"]),
    seconds_left: z.int(),
    /** True the first time that a No is reported, so that it is journalled once. */
    is_new_no: z.boolean(),
  })
  .meta({ title: "ArtistAnswer" });
export type ArtistAnswer = z.output<typeof answer>;

export const questionOperations = {
  /** Puts a question to the artist, or joins the one with this id. Any answer but a No is given only once. */
  ask: {
    args: z.object({
      /** Names the caller and the call. */
      id: z.string(),
      /** Names all that is asked about. A Yes holds only while it stays the same. */
      subject: z.string(),
      epoch: z.string(),
      flow: z.string().optional(),
      caller: z.string(),
      goal: z.string().optional(),
      summary: z.string(),
      reasons: z.array(z.string()),
    }),
    result: answer,
    immediate: true,
  },
  /** Waits a moment for the answer, and does not use it up. */
  question_status: {
    args: z.object({ id: z.string(), wait_ms: z.number() }),
    result: answer,
    immediate: true,
  },
  /** Takes back the question with this id, or those of this flow. A No stays. */
  question_withdraw: { args: z.object({ id: z.string() }), result: nothing, immediate: true },
} satisfies Operations;
