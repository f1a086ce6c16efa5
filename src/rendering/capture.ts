import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import type { Session } from "../changes/session.ts";
import { first } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { PictureResult } from "../vred/topics/pictures.ts";
import { PictureJob, type Report } from "./picture-job.ts";
import type { Shot } from "./shots.ts";

/** Takes a small picture into memory, to look at or compare. Those that are delivered go through an engine. */

/** What VRED reports with a picture, of the scene as it was set up for it. */
export type Evidence = Omit<PictureResult, "files" | "folder"> & {
  /** From a worker: a file with the meshes of the subject's borderline parts. */
  meshes?: string;
};

export type Picture = Evidence & { bytes: Buffer };

export async function takeShot(session: Session, shot: Shot, report: Report = {}): Promise<Picture> {
  const job = new PictureJob(session, randomUUID());
  const { files, folder: _, ...evidence } = await job.run(shot, report);
  try {
    return { ...evidence, bytes: await buffer(job.pieces(first(files))) };
  } finally {
    await job.end();
  }
}

/** The render window as it is. This changes nothing, and needs no permission. */
export async function takeScreenshot(vred: Vred): Promise<Picture> {
  const { image, ...evidence } = await vred.call("screenshot", {});
  return { ...evidence, bytes: Buffer.from(image, "base64") };
}
