/** What one round knows: the scene as last read, who changed what, and the story so far. */
import { type Desk, RELOADS } from "./artist.ts";
import { History } from "./history.ts";
import type { Id, Scene } from "./model.ts";
import { describeAll } from "./oracle.ts";
import { draw, oneIn, oneOf, type Table } from "./random.ts";
import type { Rig } from "./rig.ts";

export type Tally = (table: "faults" | "calls" | "artist" | "replies", name: string) => void;

export class World {
  readonly story: string[] = [];
  readonly history = new History();
  private readonly knownRecords = new Set<string>();
  private latestPicks: Id[] = [];

  constructor(
    readonly rig: Rig,
    public scene: Scene,
    readonly tally: Tally,
  ) {}

  /** Faults hide where work overlaps, so most picks fall on the latest nodes or beside them. */
  pick = (nodes: Id[]) => {
    const { scene, latestPicks } = this;
    const beside = latestPicks.flatMap((id) =>
      [scene.get(id, "parent"), id].flatMap((up) => [up, ...scene.children(up)]),
    );
    const favoured = oneOf([latestPicks, beside]);
    const near = nodes.filter((id) => favoured.includes(id));
    const id = oneOf(near.length > 0 && !oneIn(3) ? near : nodes);
    this.latestPicks = [...latestPicks.slice(-2), id];
    return id;
  };

  /** Runs the Python, if any, and gives what has changed since the scene was last read. */
  async observe(python?: string) {
    const before = this.scene;
    this.scene = await this.rig.observe(python);
    return before.changesTo(this.scene);
  }

  async artistWorks(actions: Table<Desk, string>) {
    const before = this.scene;
    const [name, python] = draw(actions, { scene: before, pick: this.pick, pathOf: this.rig.pathOf });
    const changes = await this.observe(python);
    if (actions === RELOADS) this.history.addReload(changes);
    else this.history.addByHand(changes);
    this.tally("artist", name);
    this.story.push(`the artist ${name}: ${describeAll(before, changes)}`);
    return changes;
  }

  /** The journal's records since the last time of asking. */
  async newRecords(): Promise<any[]> {
    const { changes } = await this.rig.read("list_changes", { limit: 10 });
    const records = changes.filter(({ change_id }: any) => !this.knownRecords.has(change_id));
    for (const { change_id } of records) this.knownRecords.add(change_id);
    return records;
  }
}
