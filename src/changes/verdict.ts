import type { Json } from "../lib/errors.ts";
import { groupBy, someOf } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { ChangeRecord } from "./record.ts";
import { findRecorded } from "./recorded.ts";
import { netChanges, sameIn, slotLabel } from "./slots.ts";

/** The one meaning of `verified`: the outcome was read, and is all that was asked for. */
export function isVerified({
  status,
  unverified = [],
}: Pick<ChangeRecord, "status" | "unverified">): boolean {
  return status === "applied" && unverified.length === 0;
}

/** What the result of a bridge operation does not prove. Without a result, its answer was lost for good. */
export function shortfallsOf(operation: string, result: Json | undefined): string[] | undefined {
  if (operation === "extension") return ["What an extension does is not read back."];
  if (!result) return ["VRED finished it, but its result was lost."];
  const failed = Array.isArray(result.failed) ? result.failed.map(({ file }) => file) : [];
  return failed.length > 0 ? [`These files failed: ${someOf(failed)}.`] : undefined;
}

/**
 * Reads the scene, and names what it no longer shows of these records, oldest given first. The outcome
 * of an operation, such as a save, cannot be read again, so it never counts as holding.
 */
export async function noLongerHolds(vred: Vred, records: ChangeRecord[]): Promise<string[]> {
  const labels = records.flatMap(({ operation, summary }) =>
    operation ? `the outcome of "${summary}"` : [],
  );
  for (const ofOneLoad of groupBy(records, ({ scene }) => scene?.epoch).values()) {
    const net = netChanges(
      ofOneLoad.flatMap(({ kept = [], observed = [], changes }) => [...kept, ...observed, ...changes]),
    );
    if (net.length === 0) continue;
    const slots = net.map(({ slot }) => slot);
    const { current, translate } = await findRecorded(
      vred,
      ofOneLoad,
      slots,
      net.map(({ after }) => after),
    );
    const lost = net.filter(({ slot, after }, index) => {
      const now = current[index];
      // The state of a copy or an import covers all that is in it, which these records may have gone on to edit.
      if (now && "creation" in slot && slot.creation === "branch" && index < net.length - 1) return false;
      return now ? !sameIn(slot, now.value, translate(after)) : !("creation" in slot && after === null);
    });
    labels.push(...lost.map(({ slot }) => slotLabel(slot)));
  }
  return labels;
}
