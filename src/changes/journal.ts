import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { unique } from "../lib/lists.ts";
import { readTextIfThere, removeFile } from "../lib/storage/disk.ts";
import { hasDied, SELF } from "../lib/storage/owner.ts";
import { isNewerId, Records } from "../lib/storage/records.ts";
import { Sequence } from "../lib/storage/sequence.ts";
import {
  type ChangeRecord,
  changeRecord,
  isOutcomeOpen,
  MIGRATIONS,
  type PendingRecord,
  pendingRecord,
} from "./record.ts";

/** For this long, the same call again is taken as a retry of one whose answer was lost. */
const RETRY_MS = 10 * 60_000;

/**
 * What was changed, on disk. A record is flushed to `pending/` before VRED is touched and moves up
 * once the outcome is known. Its edits never change again: an undo leaves a marker in `undone/`.
 */
export class Journal {
  private readonly settled: Records<ChangeRecord>;
  private readonly pending: Records<PendingRecord>;
  private readonly undone: Records<{ id: string; by: string }>;
  /** Edits that took effect, or may have, without their caller hearing of it. */
  private readonly unanswered: Records<{ id: string; call: string; epoch: string; bridge?: string }>;
  private readonly inFlight = new Set<string>();
  /** Outcomes that this process knows, but could not write down yet. */
  private readonly unwritten = new Map<string, ChangeRecord>();
  private readonly byFlow: string;
  /** Gives records their ids, and anything else that must be ordered among them. */
  readonly sequence: Sequence;

  constructor(home: string) {
    const folder = join(home, "journal");
    this.settled = new Records(folder, { schema: changeRecord, migrations: MIGRATIONS });
    this.pending = new Records(join(folder, "pending"), {
      schema: pendingRecord,
      migrations: MIGRATIONS,
      durable: true,
    });
    this.sequence = new Sequence(join(folder, "sequence"), () => this.ids().at(-1));
    this.undone = new Records(join(folder, "undone"), {
      schema: z.object({ id: z.string(), by: z.string() }),
    });
    this.unanswered = new Records(join(folder, "unanswered"), {
      schema: z.object({
        id: z.string(),
        call: z.string(),
        epoch: z.string(),
        bridge: z.string().optional(),
      }),
    });
    this.byFlow = join(folder, "by-flow");
  }

  open(record: PendingRecord): void {
    this.index(record);
    this.pending.write(record);
    this.inFlight.add(record.id);
  }

  /** This process no longer waits for the answer, so anyone may settle the record. */
  release(record: PendingRecord): void {
    this.inFlight.delete(record.id);
    if (this.pending.has(record.id))
      this.pending.write({ ...record, sent: { ...record.sent, owner: undefined } });
  }

  close({ sent: _, ...record }: ChangeRecord & Partial<Pick<PendingRecord, "sent">>): void {
    this.inFlight.delete(record.id);
    if (this.pending.has(record.id)) this.unwritten.set(record.id, record);
    this.settled.write(record);
    for (const id of record.status === "applied" ? (record.undoes ?? []) : []) this.markUndone(id, record.id);
    this.pending.remove(record.id);
    this.unwritten.delete(record.id);
  }

  /** Closes a record whose caller never got the answer, and so may well repeat the call. */
  closeUnanswered(record: PendingRecord, epoch: string, bridge: string): void {
    const { id, status, sent } = record;
    if (status !== "failed") this.unanswered.write({ id, call: sent.call, epoch, bridge });
    this.close(record);
  }

  /**
   * The unanswered edits, not undone since, of which this call may be a retry. A restart of the bridge
   * gives the same scene a new epoch, so those from before one count too.
   */
  retried(call: string, epoch: string, bridge: string): ChangeRecord[] {
    const recent = this.unanswered.ids().filter((id) => this.unanswered.ageMs(id) < RETRY_MS);
    const ids = [...this.unanswered.readEach(recent)]
      .filter((each) => each.call === call && (each.epoch === epoch || (each.bridge ?? bridge) !== bridge))
      .map(({ id }) => id);
    return [...this.settled.readEach(ids)].filter(({ id }) => !this.undoneBy(id));
  }

  /** The caller has now heard the outcome, so the same call again is meant as a new edit. */
  acknowledge(id: string): void {
    if (this.unanswered.has(id)) this.unanswered.remove(id);
  }

  /** The outcome of a pending record whose closing was cut short. */
  outcomeOf(id: string): ChangeRecord | undefined {
    return this.unwritten.get(id) ?? [...this.settled.readEach([id])][0];
  }

  /** Records what never reached VRED. */
  add(record: ChangeRecord): void {
    this.index(record);
    this.close(record);
  }

  /** The pending records that no living server is waiting on. */
  orphans(): PendingRecord[] {
    const ids = this.pending.ids().filter((id) => !this.inFlight.has(id));
    return [...this.pending.readEach(ids)].filter(
      ({ sent: { owner, until } }) =>
        !owner || owner.run === SELF.run || until < Date.now() || hasDied(owner),
    );
  }

  read(id: string): ChangeRecord | undefined {
    return this.settled.read(id) ?? this.pending.read(id) ?? this.settled.read(id);
  }

  *readEach(ids: Iterable<string>, damaged: string[] = []): Generator<ChangeRecord> {
    for (const id of ids) yield* (this.settled.has(id) ? this.settled : this.pending).readEach([id], damaged);
  }

  /** Oldest first. */
  ids(flowId?: string): string[] {
    if (flowId === undefined) return unique([...this.pending.ids(), ...this.settled.ids()]).sort();
    const listed = /^\w+$/.test(flowId) ? readTextIfThere(join(this.byFlow, flowId)) : undefined;
    return unique((listed ?? "").split(/\s+/)).filter((id) => this.settled.has(id) || this.pending.has(id));
  }

  /** The records that follow an id of the sequence, oldest first. */
  after(id: string): Generator<ChangeRecord> {
    return this.readEach(this.ids().filter((each) => isNewerId(each, id)));
  }

  undoneBy(id: string): string | undefined {
    return this.undone.has(id) ? [...this.undone.readEach([id])][0]?.by : undefined;
  }

  /** Whether an edit is in the scene now, as far as the journal knows. */
  isApplied({ id, status, undoes }: ChangeRecord): boolean {
    return status === "applied" && !undoes && !this.undoneBy(id);
  }

  /** A flow's edits that are applied, oldest first. */
  applied(flowId: string, damaged: string[] = []): ChangeRecord[] {
    return [...this.readEach(this.ids(flowId), damaged)].filter((record) => this.isApplied(record));
  }

  /** Whether the scene may hold any change of a flow's, counting those whose outcome is open. */
  mayHaveChanges(flowId: string): boolean {
    const damaged: string[] = [];
    const records = [...this.readEach(this.ids(flowId), damaged)];
    return (
      damaged.length > 0 ||
      records.some((record) => isOutcomeOpen(record) || (record.changes.length > 0 && this.isApplied(record)))
    );
  }

  async prune(maxAgeMs: number): Promise<void> {
    const forget = ({ id, flow }: ChangeRecord) => {
      this.undone.remove(id);
      if (flow && this.ids(flow.id).length === 0) removeFile(join(this.byFlow, flow.id));
    };
    await this.settled.prune(maxAgeMs, forget);
    await this.pending.prune(maxAgeMs, forget);
    await this.unanswered.prune(RETRY_MS);
  }

  /** Undoing an undo brings back what that one undid, and so on down. */
  private markUndone(id: string, by: string | undefined): void {
    if (by) this.undone.write({ id, by });
    else this.undone.remove(id);
    const [record] = this.settled.readEach([id]);
    for (const earlier of record?.undoes ?? []) this.markUndone(earlier, by ? undefined : id);
  }

  /** Makes the record one of that flow's. */
  index({ id, flow }: Pick<ChangeRecord, "id" | "flow">): void {
    if (!flow) return;
    mkdirSync(this.byFlow, { recursive: true, mode: 0o700 });
    appendFileSync(join(this.byFlow, flow.id), `\n${id}`);
  }
}
