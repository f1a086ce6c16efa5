import { newRecord } from "../changes/commit.ts";
import type { Session } from "../changes/session.ts";
import type { Vred } from "../vred/client.ts";
import type { Camera, Change, Subject } from "../vred/protocol.ts";
import type { Shot } from "./shots.ts";

/** Takes one picture in the open VRED. */

/** What VRED reports with a picture, of the scene as it was set up for it. */
export interface Evidence {
  camera: Camera;
  subject: Subject;
  /** The ids of the executed sets that switch nothing which is drawn. */
  unseen_sets?: number[];
  /** On request: the state of the scene before it was set up. */
  fingerprint?: string;
}

export interface Picture extends Evidence {
  bytes: Buffer;
  /** On request: what the variant sets changed, before it was put back. */
  changes?: Change[];
}

type Answer = Omit<Picture, "bytes"> & { image: string };

function decoded({ image, ...rest }: Answer): Picture {
  return { bytes: Buffer.from(image, "base64"), ...rest };
}

/** The caller must have called `authorize`: an edit that is put back is an edit too. */
export async function takeShot(
  session: Session,
  shot: Shot,
  report: { report_changes?: boolean; fingerprint?: boolean } = {},
): Promise<Picture> {
  const { vred, journal } = session;
  const args = { ...shot.job, ...report };
  const confirmed = shot.job.execute?.confirmed ?? [];
  if (confirmed.length === 0) return decoded(await vred.request<Answer>("picture", args));

  // What a script does outlasts the picture, so it runs at most once and leaves a record.
  const record = newRecord(session, `Picture of ${shot.variant_sets.join(" + ")}`, "unknown");
  journal.add({ ...record, scene: vred.scene, operation: "picture", confirmed });
  return decoded(await vred.request<Answer>("picture_once", args));
}

/** The render window as it is. This changes nothing, and needs no permission. */
export async function takeScreenshot(vred: Vred): Promise<Picture> {
  return decoded(await vred.request<Answer>("screenshot", {}));
}
