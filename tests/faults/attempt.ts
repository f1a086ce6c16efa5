/** One try of a call: it meets a fault, is judged, and joins the history. */
import { setTimeout } from "node:timers/promises";
import { BRIDGE } from "../support/bridge.ts";
import { RELOADS } from "./artist.ts";
import type { Request } from "./calls/request.ts";
import { Expectation } from "./expectation.ts";
import type { Faults, Stage } from "./faults.ts";
import type { Edit } from "./history.ts";
import { type Change, isAboutFiles, type Scene } from "./model.ts";
import { type Claim, claimOf, describeAll, judge, judgeJournal, Violation } from "./oracle.ts";
import { below, draw, oneIn } from "./random.ts";
import type { World } from "./world.ts";

const WRITES = /^(apply|picture$|save|import)/;
/** Work whose answer was lost gets this many frames, and then this long if the bridge is still at it. */
const FRAMES_TO_FINISH = 8;
const MS_TO_FINISH = 5000;

export interface Call {
  /** The arguments of `call_tool`. */
  args: { name: string; arguments: object; flow_id?: string };
  /** The scenes on which it may rightly have been understood. */
  askedOn: Scene[];
  /** Something has happened since it was asked, so it may be refused. */
  isStale: boolean;
  /** What an earlier try changed. */
  done?: Change[];
}

export class Attempt {
  hasStruck = false;
  isSceneNew = false;
  /** What the artist changed during the call, and what the call changed. */
  meanwhile: Change[] = [];
  changes: Change[] = [];
  readings: Scene[] = [];
  records: any[] = [];
  claim: Claim = "lost";
  private isBridgeNew = false;
  private isResent = false;
  /** The agent was told to read the scene before repeating the call, so a repeat is no longer a retry. */
  wasWarned = false;
  private afterwards?: () => Promise<unknown>;

  constructor(
    private readonly world: World,
    private readonly request: Request,
    private readonly call: Call,
  ) {}

  meet(faults: Faults) {
    const { world, request } = this;
    const { rig } = world;
    const stage: Stage = {
      vred: rig.vred,
      maySave: JSON.stringify([request.tool, request.plan]).includes("save_scene"),
      intercept(interceptor, { times = 1, anyStep = false, ops = WRITES } = {}) {
        let spared = anyStep && request.plan ? below(2) : 0;
        rig.proxy.intercept(
          (forward, sent) => (spared-- > 0 ? forward() : interceptor(forward, sent)),
          times + spared,
          ops,
        );
      },
      strike: () => {
        if (this.hasStruck) return;
        this.hasStruck = true;
        world.tally("faults", name);
        world.story.push(`in the next call, ${name}`);
      },
      killServer: rig.killServer,
      artistInterferes: async (actions) => {
        this.isSceneNew = actions === RELOADS;
        this.meanwhile = await world.artistWorks(actions);
      },
      bridgeRestarted: () => {
        this.isBridgeNew = true;
      },
    };
    const [name, afterwards] = draw(faults, stage);
    this.afterwards = afterwards;
    return this;
  }

  async run() {
    const { world, request, call } = this;
    const start = world.history.now(world.scene);
    const reply = await this.send();
    this.claim = claimOf(reply);
    if (this.claim === "lost") await this.letBridgeFinish();
    this.records = await world.newRecords();
    await this.afterwards?.();

    const before = world.scene;
    const changes = await world.observe();
    const { claim, meanwhile } = this;
    const { change_id, summary, not_verified, notes, error } = reply ?? {};
    const said = JSON.stringify({ change_id, summary, not_verified, notes, error: error?.message });
    world.story.push(
      `${call.args.name} ${JSON.stringify(call.args.arguments)}: ${claim} ${said}\n    ${describeAll(before, changes) || "no change"}`,
    );
    world.tally("replies", claim);

    this.changes = changes;
    // A retry must not build on its own first try.
    this.readings = call.done?.length ? call.askedOn : [...call.askedOn, start.scene, before];
    if (this.isSceneNew && changes.length > 0)
      throw new Violation("An edit landed in another scene", describeAll(before, changes));
    const isUndisturbed = !this.hasStruck && !call.isStale;
    const seen = {
      readings: this.readings,
      before,
      after: world.scene,
      meanwhile,
      done: call.done,
      isUndisturbed,
    };
    judge(request, { ...seen, claim });
    // Where the answer was lost, the record makes the claim in its place. A second answer speaks only for itself.
    const isRecordVerified = !request.plan && this.records.some(({ verified }) => verified);
    if (isRecordVerified && (claim === "lost" || this.isResent))
      judge(request, { ...seen, claim: "verified" });
    const records = judgeJournal(
      request,
      this.records,
      this.isResent ? undefined : reply,
      changes,
      this.isBridgeNew,
    );
    request.onReply?.(reply ?? {});
    await this.remember({ ...start, scene: before }, records);
    return this;
  }

  /** Where VRED does not signal the end of an import, the bridge waits a second for each file. */
  private async letBridgeFinish() {
    const { vred } = this.world.rig;
    for (let frame = 0; frame < FRAMES_TO_FINISH; frame++) await vred.py("pass");
    const end = Date.now() + MS_TO_FINISH;
    while (Date.now() < end && (await vred.value(`${BRIDGE}.jobs.status()["open_jobs"]`)) > 0)
      await setTimeout(50);
  }

  /** An agent that gets no answer may well try again at once. A refusal then says nothing of the first try. */
  private async send() {
    const { rig, story } = this.world;
    const reply = await rig.send("call_tool", this.call.args);
    rig.proxy.heal();
    if (claimOf(reply) !== "lost" || this.afterwards || !oneIn(3)) return reply;
    this.isResent = true;
    story.push("its answer is lost, and it is sent again");
    const second = await rig.send("call_tool", this.call.args);
    this.wasWarned = /may have taken effect/.test(second.error?.message ?? "");
    return second.error ? reply : second;
  }

  private async remember(start: Pick<Edit, "scene" | "time" | "load">, records: any[]) {
    const { world, request, call, changes, claim } = this;
    const { history } = world;
    const asked = new Expectation(start.scene, request);
    const undoes = claim === "refused" ? [] : await this.markedUndone(request.undoes ?? []);
    history.addUndo(undoes, world.scene, request.args.force === true);
    const flowId = call.args.flow_id ?? records[0]?.flow_id;
    const isWhole = !request.plan || (claim === "verified" && !call.done);
    if (records.length > 0 && isWhole && !request.isPermanent && !changes.every(isAboutFiles)) {
      history.addEdit({
        ...start,
        changeIds: records.map(({ change_id }) => change_id),
        flowId,
        changes,
        asked,
        undoes,
      });
    } else if (changes.length > 0 || records.length > 0) {
      history.addForeign(changes);
      history.noteAsked(asked);
      history.unclearFlows.add(flowId);
    }
    if (this.isBridgeNew || request.reloads) history.addReload([]);
  }

  /** Those of the edits that the journal now calls undone. */
  private async markedUndone(edits: Edit[]) {
    const marked: Edit[] = [];
    for (const edit of edits.filter(({ isUndone }) => !isUndone)) {
      const [change_id] = edit.changeIds;
      if ((await this.world.rig.read("list_changes", { change_id, limit: 1 })).undone) marked.push(edit);
      else if (this.claim === "verified")
        throw new Violation("list_changes disagrees", `${change_id} is not marked as undone`);
    }
    return marked;
  }
}
