import { newRecord } from "../changes/commit.ts";
import type { Session } from "../changes/session.ts";
import type { Vred } from "../vred/client.ts";
import type { PictureResult } from "../vred/topics/pictures.ts";
import type { Shot } from "./shots.ts";

/** Takes one picture in the open VRED. */

/** What VRED reports with a picture, of the scene as it was set up for it. */
export type Evidence = Omit<PictureResult, "image">;

export type Picture = Evidence & { bytes: Buffer };

function decoded({ image, ...rest }: PictureResult): Picture {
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
  if (confirmed.length === 0) return decoded(await vred.call("picture", args));

  // What a script does outlasts the picture, so it runs at most once and leaves a record.
  const record = newRecord(session, `Picture of ${shot.variant_sets.join(" + ")}`, "unknown");
  journal.add({ ...record, scene: vred.scene, operation: "picture", confirmed });
  return decoded(await vred.call("picture_once", args));
}

/** The render window as it is. This changes nothing, and needs no permission. */
export async function takeScreenshot(vred: Vred): Promise<Picture> {
  return decoded(await vred.call("screenshot", {}));
}
