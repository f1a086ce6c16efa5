import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { newRecord } from "../changes/record.ts";
import type { Session } from "../changes/session.ts";
import { ToolError } from "../lib/errors.ts";
import { BUSY, CHECK_STATUS, RENDERING } from "../vred/connection.ts";
import type { PictureResult } from "../vred/topics/pictures.ts";
import type { Shot } from "./shots.ts";

const TICK_MS = 1000;
/** What a call needs for one more poll and its own reply. */
const LAST_POLL_MS = 3000;

export interface Report {
  report_changes?: boolean;
  fingerprint?: boolean;
}

/** One picture's job in the bridge. Another server that uses the same id gets the same job. */
export class PictureJob {
  constructor(
    private readonly session: Session,
    private readonly id: string,
  ) {}

  /**
   * Starts or joins the job, and waits for it however long it takes. `onTick` is called each second, and
   * ends the wait by throwing. The caller must have called `authorize`: an edit that is put back is an edit too.
   */
  async run(shot: Shot, report: Report, onTick = async () => {}): Promise<PictureResult> {
    const { vred, settings } = this.session;
    this.recordScripts(shot);
    try {
      let waitingSince = Date.now();
      let status = await withTicks(vred.call("picture", { ...shot.job, ...report }, this.id), onTick);
      while ("has_started" in status) {
        if (status.has_started || vred.rendering) waitingSince = Date.now();
        const isLate = Date.now() - waitingSince > settings.VRED_TIMEOUT_MS;
        if (isLate || Date.now() > vred.deadline - LAST_POLL_MS) await this.giveUp(isLate);
        status = await withTicks(vred.call("picture_status", { id: this.id }), onTick);
      }
      return status;
    } catch (error) {
      await this.end({ keep_result: true });
      throw error;
    }
  }

  async *pieces({ name, size }: PictureResult["files"][number]): AsyncGenerator<Buffer> {
    for (let offset = 0; offset < size; ) {
      const { data } = await this.session.vred.call("picture_piece", { id: this.id, name, offset });
      const piece = Buffer.from(data, "base64");
      if (piece.length === 0)
        throw new ToolError("VRED_ERROR", "The picture's file was cut short on VRED's machine.");
      offset += piece.length;
      yield piece;
    }
  }

  async download(file: PictureResult["files"][number], path: string): Promise<void> {
    await writeFile(path, this.pieces(file));
  }

  /** It never fails or waits long: the bridge drops old pictures by itself. */
  async end(options: { keep_result?: boolean } = {}): Promise<void> {
    const ended = this.session.vred.call("picture_end", { id: this.id, ...options }).catch(() => {});
    await Promise.race([ended, sleep(TICK_MS, undefined, { ref: false })]);
  }

  /** What a script does outlasts the picture, so it leaves a record. */
  private recordScripts({ job, variant_sets }: Shot): void {
    const { vred, journal } = this.session;
    const confirmed = job.execute?.confirmed ?? [];
    if (confirmed.length === 0) return;
    const record = newRecord(this.session, `Picture of ${variant_sets.join(" + ")}`, "unknown");
    journal.add({ ...record, scene: vred.scene, operation: "picture", confirmed });
  }

  /** A job that has started in the meantime goes on, if the call has the time. */
  private async giveUp(hasTime: boolean): Promise<void> {
    const { vred } = this.session;
    const { was_waiting } = await vred.call("picture_end", { id: this.id, keep_result: true });
    if (!was_waiting && hasTime) return;
    const cause = was_waiting
      ? "VRED did not get to the picture in time, so nothing was changed."
      : "The picture takes too long for this call.";
    const outcome = was_waiting ? "never_started" : "abandoned";
    throw new ToolError(
      "REQUEST_TIMEOUT",
      `${cause} ${vred.rendering ? RENDERING : BUSY}`,
      { outcome },
      CHECK_STATUS,
    );
  }
}

async function withTicks<T>(pending: Promise<T>, onTick: () => Promise<void>): Promise<T> {
  const settled = pending.then(
    () => true,
    () => true,
  );
  while (!(await Promise.race([settled, sleep(TICK_MS * 0.9, false, { ref: false })]))) await onTick();
  return pending;
}
