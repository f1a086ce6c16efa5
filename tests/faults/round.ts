/** One round: the artist and the agent take turns on a new scene, and each call meets a fault and is judged. */
import { type Desk, EDITS, RELOADS, VALUE_EDITS } from "./artist.ts";
import { singleEdits, undo } from "./calls/going-back.ts";
import type { Calls, Request } from "./calls/request.ts";
import { type FAULTS, KILLS, type Stage } from "./faults.ts";
import { type Edit, History } from "./history.ts";
import { type Change, type Id, isAboutFiles, type Scene } from "./model.ts";
import { type Claim, describeAll, judge, judgeJournal, Violation } from "./oracle.ts";
import { below, draw, oneIn, oneOf, type Table } from "./random.ts";
import type { Rig } from "./rig.ts";

const CALLS_A_ROUND = 30;
const WRITES = /^(apply|picture|save|import)/;

export type Tally = (table: "faults" | "calls" | "artist" | "replies", name: string) => void;

/** The arguments of `call_tool`. */
interface Call {
  name: string;
  arguments: object;
  flow_id?: string;
}

/** What happened around one try of a call. */
interface Disturbance {
  hasStruck: boolean;
  isBridgeNew: boolean;
  isSceneNew: boolean;
  meanwhile: Change[];
  afterwards?: () => Promise<unknown>;
}

function claimOf(reply: any): Claim {
  if (!reply || reply.error?.details?.outcome === "unknown") return "lost";
  if (["INTERNAL_ERROR", "UNKNOWN_TOOL"].includes(reply.error?.code))
    throw new Violation("The server broke", reply.error.message);
  return reply.error ? "refused" : reply.verified ? "verified" : "unverified";
}

export class Round {
  /** What has happened so far, for the report of a violation. */
  readonly log: string[] = [];
  private readonly history = new History();
  private readonly knownRecords = new Set<string>();
  private focus: Id[] = [];
  private flowId?: string;

  constructor(
    private readonly rig: Rig,
    private scene: Scene,
    private readonly tables: { calls: Calls; faults: typeof FAULTS },
    private readonly tally: Tally,
  ) {}

  async play(hasKill: boolean) {
    await this.newRecords();
    let isKillDue = hasKill;
    for (let call = 0; call < CALLS_A_ROUND; call++) {
      while (oneIn(3)) await this.artistWorks(EDITS);
      if (oneIn(12)) await this.artistWorks(RELOADS);
      const { scene, history, pick, rig } = this;
      const [name, request] = draw(this.tables.calls, { scene, history, pick, home: rig.home });
      this.tally("calls", name);
      const kills = isKillDue && call >= CALLS_A_ROUND / 2;
      const hasStruck = await this.pursue(request, kills ? KILLS : this.tables.faults);
      if (kills && hasStruck) isKillDue = false;
    }
    for (const edit of singleEdits(this.history)
      .filter(({ undoes }) => undoes.length === 0)
      .slice(-4)
      .reverse())
      await this.pursue(
        undo(this.history, [edit], { change_id: edit.changeIds[0] }, false),
        this.tables.faults,
      );
  }

  /** Faults hide where work overlaps, so most picks fall on the latest nodes or on their siblings. */
  private pick = (nodes: Id[]) => {
    const latest = this.focus.slice(-3);
    const beside = latest.flatMap((id) => [
      ...this.scene.children(this.scene.get(id, "parent")),
      ...this.scene.children(id),
    ]);
    const near = nodes.filter((id) => oneOf([latest, beside]).includes(id));
    const id = oneOf(near.length > 0 && !oneIn(3) ? near : nodes);
    this.focus.push(id);
    return id;
  };

  private async artistWorks(actions: Table<Desk, string>) {
    const [name, python] = draw(actions, { scene: this.scene, pick: this.pick, pathOf: this.rig.pathOf });
    return this.byHand(name, python, actions === RELOADS);
  }

  private async byHand(name: string, python: string, reloads = false) {
    const before = this.scene;
    this.scene = await this.rig.observe(python);
    const changes = before.changesTo(this.scene);
    if (reloads) this.history.load++;
    this.history[reloads ? "addForeign" : "addByHand"](changes);
    this.tally("artist", name);
    this.log.push(`the artist ${name}: ${describeAll(before, changes)}`);
    return changes;
  }

  /** Carries a request through as an agent does: perhaps a preview, the call, and perhaps another try. */
  private async pursue(request: Request, faults: typeof FAULTS) {
    const asked = this.scene;
    const call = await this.prepare(request);
    if (!call) return false;
    const isStale = this.scene !== asked;
    const first = await this.attempt(request, call, [asked], isStale || call.isEdited, faults);
    const isOpen = first.claim === "lost" || (request.hasSteps && first.claim !== "verified");
    if (isOpen && !first.isSceneNew && !oneIn(4)) {
      const between =
        first.claim !== "lost" && request.remedy && !first.meanwhile.length
          ? await this.byHand("makes the check hold", request.remedy).catch(() => [])
          : oneIn(2)
            ? await this.artistWorks(VALUE_EDITS)
            : [];
      await this.attempt(request, call, first.readings, true, undefined, { done: first.changes, between });
    }
    // Reading a record tells the server that its answer has arrived, so that the next such call is no retry.
    for (const { change_id } of first.claim === "lost" ? first.records : [])
      await this.rig.read("list_changes", { change_id });
    return first.hasStruck;
  }

  private async prepare(request: Request): Promise<(Call & { isEdited?: boolean }) | undefined> {
    const { tool, args, isMacro, isGoalFree, hasSteps, afterPreview } = request;
    if (isMacro && (hasSteps || oneIn(2))) {
      const reply = await this.rig.send("set_goal", { macro: tool, inputs: args });
      const next = reply.guided_flow_state?.current_step === "ready" ? reply.handoff.next_call : undefined;
      this.log.push(
        `set_goal ${tool} ${JSON.stringify(request.shown ?? args)}: ${next ? "ready" : JSON.stringify(reply)}`,
      );
      if (!next) {
        const claim = claimOf({ error: reply.error ?? {} });
        judge(request, {
          readings: [this.scene],
          before: this.scene,
          after: await this.rig.observe(),
          meanwhile: [],
          claim,
          isUndisturbed: true,
        });
        return undefined;
      }
      afterPreview?.();
      if (afterPreview) this.log.push("the recipe is edited");
      while (oneIn(2)) await this.artistWorks(EDITS);
      return { ...next.arguments, isEdited: afterPreview && true };
    }
    if (isMacro || isGoalFree) return { name: tool, arguments: args };
    if (!this.flowId || oneIn(4))
      this.flowId = (
        await this.rig.send("set_goal", { goal: "Work freely", macro: "manual" })
      ).guided_flow_state.flow_id;
    return { name: tool, arguments: args, flow_id: this.flowId };
  }

  private arm(request: Request, faults: typeof FAULTS) {
    const { rig, history } = this;
    const seen: Disturbance = { hasStruck: false, isBridgeNew: false, isSceneNew: false, meanwhile: [] };
    const stage: Stage = {
      vred: rig.vred,
      maySave: JSON.stringify([request.tool, request.shown]).includes("save_scene"),
      intercept(interceptor, { times = 1, anyStep = false, ops = WRITES } = {}) {
        let spared = anyStep && request.hasSteps ? below(2) : 0;
        rig.proxy.intercept(
          (forward, sent) => (spared-- > 0 ? forward() : interceptor(forward, sent)),
          times + spared,
          ops,
        );
      },
      strike() {
        if (!seen.hasStruck) strike();
        seen.hasStruck = true;
      },
      killServer: rig.killServer,
      artistInterferes: async (actions) => {
        seen.isSceneNew = actions === RELOADS;
        seen.meanwhile = await this.artistWorks(actions);
      },
      bridgeRestarted() {
        seen.isBridgeNew = true;
        history.load++;
      },
    };
    const [name, afterwards] = draw(faults, stage);
    const strike = () => {
      this.tally("faults", name);
      this.log.push(`in the next call, ${name}`);
    };
    return Object.assign(seen, { afterwards });
  }

  /** Makes one try and judges it. `earlier` is what the first try changed, and what the artist has changed since. */
  private async attempt(
    request: Request,
    { name, arguments: args, flow_id }: Call,
    askedOn: Scene[],
    isStale: boolean | undefined,
    faults?: typeof FAULTS,
    earlier?: { done: Change[]; between: Change[] },
  ) {
    const { rig, history } = this;
    const start = history.now(this.scene);
    const seen: Disturbance = faults
      ? this.arm(request, faults)
      : { hasStruck: false, isBridgeNew: false, isSceneNew: false, meanwhile: [] };
    const call = { name, arguments: args, flow_id };
    let reply = await rig.send("call_tool", call);
    rig.proxy.heal();
    const isRetriedAtOnce = claimOf(reply) === "lost" && !seen.afterwards && oneIn(3);
    if (isRetriedAtOnce) {
      const second = await rig.send("call_tool", call);
      if (!second.error) reply = second;
    }
    const claim = claimOf(reply);
    if (claim === "lost") await this.idle();
    const records = await this.newRecords();
    await seen.afterwards?.();

    const before = this.scene;
    this.scene = await rig.observe();
    const changes = before.changesTo(this.scene);
    const { summary, notes, error, change_id } = reply ?? {};
    this.log.push(
      `${name} ${JSON.stringify(args)}${isRetriedAtOnce ? ", twice" : ""}: ${claim} ${JSON.stringify({ change_id, summary, notes, error: error?.message })}\n    ${describeAll(before, changes) || "no change"}`,
    );
    this.tally("replies", claim);
    if (seen.isSceneNew && changes.length > 0 && !request.isGoalFree)
      throw new Violation("An edit landed in another scene", describeAll(before, changes));

    // A call may be understood on the scene as it was asked or as it is, but a retry must not build on its own work.
    const readings = earlier
      ? askedOn.map((scene) => scene.with(earlier.between))
      : [...askedOn, start.scene, before];
    if (earlier) readings.push(...askedOn, ...(earlier.done.length === 0 ? [before] : []));
    const isUndisturbed = !seen.hasStruck && !isStale;
    judge(request, {
      readings,
      before,
      after: this.scene,
      meanwhile: seen.meanwhile,
      claim,
      isUndisturbed,
      undone: earlier?.done ?? [],
    });
    const edits = judgeJournal(request, records, reply, changes, seen.isBridgeNew);
    request.onReply?.(reply ?? {});

    const undoes =
      request.undoes && (changes.length > 0 || claim !== "refused")
        ? await this.undoneAmong(request.undoes, claim)
        : [];
    if (undoes.length > 0) history.addUndo(undoes, this.scene, request.args.force === true);
    const flowId = flow_id ?? edits[0]?.flow_id;
    const isClear =
      edits.length > 0 && !request.isPermanent && (!request.hasSteps || (claim === "verified" && !earlier));
    if (isClear && !changes.every(isAboutFiles)) {
      const changeIds = edits.map((record) => record.change_id);
      history.addEdit({ ...start, scene: before, changeIds, flowId, changes, undoes });
    } else if (changes.length > 0 || edits.length > 0) {
      history.addForeign(changes);
      history.unclearFlows.add(flowId);
    }
    return { ...seen, claim, changes, records, readings };
  }

  /** Waits until VRED has finished what it was given. An import takes some frames. */
  private async idle() {
    for (let frame = 0; frame < 8; frame++) await this.rig.vred.py("pass");
  }

  /** The edits that the journal now calls undone. */
  private async undoneAmong(edits: Edit[], claim: Claim) {
    const undone: Edit[] = [];
    for (const edit of edits.filter(({ isUndone }) => !isUndone)) {
      const { undone: isMarked } = await this.rig.read("list_changes", {
        change_id: edit.changeIds[0],
        limit: 1,
      });
      if (isMarked) undone.push(edit);
      else if (claim === "verified")
        throw new Violation("list_changes disagrees", `${edit.changeIds[0]} is not marked as undone`);
    }
    return undone;
  }

  private async newRecords() {
    const { changes } = await this.rig.read("list_changes", { limit: 12 });
    const records = changes.filter(({ change_id }: any) => !this.knownRecords.has(change_id));
    for (const { change_id } of records) this.knownRecords.add(change_id);
    return records as any[];
  }
}
