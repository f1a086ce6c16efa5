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

/** What the result of a bridge operation shows to be missing. */
export function shortfallsOf(result: Json | undefined): string[] | undefined {
  const failed = Array.isArray(result?.failed) ? result.failed.map((each) => each?.file ?? each) : [];
  if (result?.verified !== false) return undefined;
  return [
    failed.length > 0 ? `These failed: ${someOf(failed)}.` : "The operation could not confirm its result.",
  ];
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
    const net = netChanges(ofOneLoad.flatMap(({ kept = [], changes }) => [...kept, ...changes]));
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
      return now ? !sameIn(slot, now.value, translate(after)) : !("creation" in slot && after === null);
    });
    labels.push(...lost.map(({ slot }) => slotLabel(slot)));
  }
  return labels;
}
