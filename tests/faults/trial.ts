/**
 * The seeded fault test. Each call is first rehearsed without a fault and undone, which tells what it
 * does. Under a fault the scene must then be exactly that, or exactly as before, and the journal and
 * the reply must say which. The truth is always read from the simulator's Terminal.
 */
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Agent, connect, type Simulator, startVred } from "../support/processes.ts";
import { type BridgeProxy, startProxy } from "../support/proxy.ts";
import { below, type Call, oneOf, randomCall, seed } from "./calls.ts";
import { FAULTS, type Fault, KILLS, restartBridge, type Stage, swapScene } from "./faults.ts";

const CALLS_A_ROUND = 25;
const ARTISTS_PART = "RimLight";

/** For each property, Python that changes it on node `n`, and Python that takes that back. */
const BY_HAND: Record<string, [string, string]> = {
  transform: [
    "old = n.getTranslation(); n.setTranslation(QVector3D(old.x(), old.y(), old.z() + 7))",
    "n.setTranslation(old)",
  ],
  visible: ["old = n.getVisibilityFlag(); n.setVisibilityFlag(not old)", "n.setVisibilityFlag(old)"],
  chosen: ["old = n.getChoice(); n.setChoice(-1)", "n.setChoice(old)"],
  material: [
    "old = n.getMaterial(); n.applyMaterial(vrMaterialService.findMaterial('Rubber'))",
    "n.applyMaterial(old)",
  ],
};

/** An edit that stands in the scene. */
interface Standing {
  id: string;
  before: string;
  canBeRedone: boolean;
}

function assertScene(found: string, wanted: string, promise: string) {
  if (found === wanted) return;
  const at = [...found].findIndex((character, index) => character !== wanted[index]);
  const near = (text: string) => text.slice(Math.max(0, at - 200), at + 200);
  assert.fail(`${promise}\nfound:  ${near(found)}\nwanted: ${near(wanted)}`);
}

class Trial implements Stage {
  readonly counts: Record<string, number> = {};
  readonly outcomes = { applied: 0, "not applied": 0 };
  private agent!: Agent;
  private killed?: Promise<void>;
  private standing: Standing[] = [];
  private artistsX = 0;
  private latest = "";
  private contested?: { state: string; takeBack: string };

  constructor(
    readonly vred: Simulator,
    readonly proxy: BridgeProxy,
  ) {}

  get total() {
    return this.outcomes.applied + this.outcomes["not applied"];
  }

  async startServer() {
    await this.agent?.client.close();
    this.agent = await connect({ env: { ...this.vred.env, ...this.proxy.env } });
    this.killed = undefined;
  }

  readonly killServer = () => {
    this.killed = this.agent.kill();
    return this.killed;
  };

  readonly artistWorks = async () => {
    await this.vred.py(`node("${ARTISTS_PART}").setTranslation(QVector3D(${++this.artistsX}, 0.25, 0.75))`);
  };

  readonly artistContests = async (changes: any[]) => {
    const change = changes.find(
      ({ op, target, property, before }) =>
        op === "set" &&
        target.kind === "node" &&
        property in BY_HAND &&
        before !== null &&
        before.name !== "Rubber",
    );
    if (!change) return false;
    const [edit, takeBack] = BY_HAND[change.property]!;
    await this.vred.py(`n = vrNodeService.getNodeFromId(${change.target.id})\n${edit}`);
    this.contested = { state: await this.state(), takeBack };
    return true;
  };

  /** The scene as JSON text, without the place of the artist's own part, which must be where they left it. */
  private async state() {
    const [head, tail] = (await this.vred.py("print(sim.state())")).split(`[${this.artistsX}.0, 0.25, 0.75]`);
    assert(tail !== undefined, "the artist's edit was lost");
    // JSON in JavaScript has no negative zero.
    this.latest = `${head}null${tail}`.replace(/-0\.0\b/g, "0.0");
    return this.latest;
  }

  private async recordsSince(last: string) {
    const { changes } = await this.agent.call("list_changes", { limit: 5 });
    return changes.filter(({ change_id }: any) => change_id > last);
  }

  private async newest(): Promise<string> {
    return (await this.agent.call("list_changes", { limit: 1 })).changes[0]?.change_id ?? "";
  }

  private async undo({ id, before }: Pick<Standing, "id" | "before">) {
    await this.agent.call("undo_change", { change_id: id });
    assertScene(await this.state(), before, "an undo did not bring back the state before");
  }

  /** What the call does without a fault; nothing if this scene gives it no work. */
  private async rehearse([tool, args]: Call, before: string) {
    const { data, isError } = await this.agent.raw(tool, args);
    assert(!["INTERNAL_ERROR", "UNKNOWN_TOOL"].includes(data.error?.code), data.error?.message);
    const after = await this.state();
    // An undo that finds nothing left to do still marks its record.
    if (data.changed > 0 || (tool === "undo_change" && !isError))
      await this.undo({ id: data.change_id, before });
    else assertScene(after, before, "a call that reported no change made one");
    return !isError && (data.changed > 0 || data.images) ? after : undefined;
  }

  /** Calls as an agent does: if the answer is lost, it may well try again. */
  private async attempt([tool, args]: Call, mayRetry: boolean) {
    const reply = await this.agent.raw(tool, args).catch((error) => assert(this.killed, error));
    await this.killed;
    if (this.killed) await this.startServer();
    this.proxy.heal();
    const isLost = !reply || reply.data.error?.details?.outcome === "unknown";
    if (!isLost) return { claims: reply.isError ? "not applied" : "applied" };
    if (!mayRetry) return {};
    return (await this.agent.raw(tool, args)).isError ? {} : { claims: "applied" };
  }

  /** Makes the call under the fault and judges it. Gives the edit's record if it took effect. */
  private async strike(name: string, fault: Fault, call: Call, before: string, whole: string) {
    const last = await this.newest();
    let hasStruck = false;
    const tidy = fault(this, () => {
      hasStruck = true;
    });
    const { claims } = await this.attempt(call, below(2) === 0);
    if (fault === swapScene && hasStruck) await this.artistWorks();
    await this.vred.py("pass");
    const records = await this.recordsSince(last);
    await tidy?.();
    if (this.contested) {
      assertScene(await this.state(), this.contested.state, "the artist's edit was overwritten");
      await this.vred.py(this.contested.takeBack);
      this.contested = undefined;
    }

    const after = await this.state();
    const isApplied = after !== before;
    if (isApplied) assertScene(after, whole, "the edit was applied in part, or twice");
    if (fault === swapScene) assert(!isApplied, "the edit landed in another scene");
    if (claims && before !== whole)
      assert.equal(claims, isApplied ? "applied" : "not applied", "the reply disagrees with the scene");

    const open = records.filter(({ status }: any) => status === "pending" || status === "unknown");
    const applied = records.filter(({ status, changed }: any) => status === "applied" && changed > 0);
    // A new bridge cannot vouch for a creation or a variant set of the old one, and says so.
    if (fault !== restartBridge || open.length === 0) {
      assert.deepEqual(open, [], "a record was never settled");
      assert.equal(applied.length, Number(isApplied), "the journal disagrees with the scene");
    }
    for (const { change_id } of [...applied, ...open]) await this.agent.call("list_changes", { change_id });
    if (hasStruck) {
      this.counts[name] = (this.counts[name] ?? 0) + 1;
      this.outcomes[isApplied ? "applied" : "not applied"]++;
    }
    return applied[0];
  }

  private async step(name: string, fault: Fault) {
    const before = this.latest;
    const kind = below(8);
    const [top, earlier] = [this.standing.at(-1), oneOf(this.standing)];
    const undoesTop = top && kind === 0;
    const undone = undoesTop ? top : kind === 1 && earlier?.canBeRedone ? earlier : undefined;
    const call: Call = undone ? ["undo_change", { change_id: undone.id }] : randomCall();
    try {
      const whole = undoesTop ? top.before : await this.rehearse(call, before);
      const record = whole && (await this.strike(name, fault, call, before, whole));
      if (record && undoesTop) this.standing.pop();
      else if (record) {
        const canBeRedone = !undone && !record.changes.some(({ created }: any) => created);
        this.standing.push({ id: record.change_id, before, canBeRedone });
      }
      return whole !== undefined;
    } catch (cause) {
      throw new Error(`After ${this.total} faults: ${JSON.stringify(call)}, while ${name}`, { cause });
    }
  }

  async round(kill: [string, Fault] | undefined, ending: [string, Fault]) {
    await this.vred.py("sim.open()");
    await this.artistWorks();
    // restore_transform reads the whole journal, which would make a long run quadratic.
    for (const folder of ["journal", "flows", "output"])
      rmSync(join(this.vred.home, folder), { recursive: true, force: true });
    const start = await this.state();
    for (let call = 0; call < CALLS_A_ROUND; call++) await this.step(...oneOf(Object.entries(FAULTS)));
    while (kill && !(await this.step(...kill)));
    for (const edit of this.standing.splice(0).reverse()) await this.undo(edit);
    assertScene(await this.state(), start, "undoing everything did not bring back the start");
    while (!(await this.step(...ending)));
    this.standing = [];
  }
}

/** Runs whole rounds until that many faults, and one of each kind, have struck. It throws at the first broken promise. */
export async function runFaults(faults: number, seedValue: number, roundsPerKill: number) {
  seed(seedValue);
  const vred = await startVred();
  const trial = new Trial(vred, await startProxy(vred.port));
  await trial.startServer();
  const kills = Object.entries(KILLS);
  const isDone = () => trial.total >= faults && Object.keys(FAULTS).every((name) => name in trial.counts);
  for (let round = 0; !isDone(); round++) {
    const kill = round % roundsPerKill === 0 ? kills[(round / roundsPerKill) % kills.length] : undefined;
    await trial.round(
      kill,
      round % 2 ? ["the scene is swapped", swapScene] : ["the bridge is restarted", restartBridge],
    );
  }
  return { total: trial.total, counts: trial.counts, outcomes: trial.outcomes };
}
