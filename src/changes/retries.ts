import { type Call, ToolError } from "../lib/errors.ts";
import { someOf } from "../lib/lists.ts";
import { type Edit, isSet } from "../vred/edits.ts";
import type { Plan } from "./plan.ts";
import type { ChangeRecord } from "./record.ts";
import type { Session } from "./session.ts";
import { mayStillBeOpen, settle } from "./settle.ts";
import { slotKey, slotLabel } from "./slots.ts";
import { noLongerHolds } from "./verdict.ts";

/** Recognises a call that repeats one whose answer was lost, so that it is not applied twice. */

/** The edit that this call has already made, if its answer was lost and this is the retry. */
export async function earlierTry(
  session: Session,
  plan: Plan,
  call: string,
): Promise<ChangeRecord | undefined> {
  const { journal, vred, flow } = session;
  const running = (await settle(session)).find(({ sent }) => sent.call === call);
  if (running) {
    const message = "VRED is still working on the same call from before. It was not started again.";
    throw new ToolError("CONFLICT", message, { change_id: running.id }, callToRead(running));
  }
  const earlier = journal
    .retried(call, vred.scene.epoch, vred.bridge.run)
    .findLast(({ scene }) => scene && (scene.epoch === vred.scene.epoch || mayStillBeOpen(scene, vred)));
  if (!earlier) return undefined;
  journal.acknowledge(earlier.id);
  // A file holds the scene as it was then, and writing it again does no harm.
  if (plan.mutates === false) return undefined;
  if (earlier.status === "unknown") {
    const message =
      "The same call, whose answer was lost, may have taken effect. Read the scene; if it has not, repeat the call.";
    throw new ToolError("CONFLICT", message, { change_id: earlier.id }, callToRead(earlier));
  }
  if (flow?.id !== earlier.flow?.id) journal.index({ id: earlier.id, flow });
  session.records.push(earlier);
  return earlier;
}

/** Why an earlier try cannot count as this call's verified outcome. */
export async function doubtsAbout(
  { vred }: Session,
  earlier: ChangeRecord,
  planned: Edit[],
): Promise<string[]> {
  if (earlier.operation)
    return ["Its outcome has not been read since. Read the scene before repeating the call."];
  const covered = new Set([...earlier.changes, ...(earlier.kept ?? [])].map((edit) => slotKey(edit)));
  const isSameLoad = earlier.scene?.epoch === vred.scene.epoch;
  const uncovered = planned
    .filter(isSet)
    .filter((edit) => isSameLoad && "after" in edit && edit.target.id >= 0 && !covered.has(slotKey(edit)));
  const labels = [...(await noLongerHolds(vred, [earlier])), ...uncovered.map(slotLabel)];
  return labels.length > 0
    ? [`The scene has changed since, in ${someOf(labels)}. Repeat the call to apply it anew.`]
    : [];
}

export function callToRead({ id }: ChangeRecord): Call {
  return { tool: "list_changes", arguments: { change_id: id } };
}
