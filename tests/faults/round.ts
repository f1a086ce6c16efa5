/** One round: the artist and the agent take turns on a new scene. */
import { EDITS, RELOADS, VALUE_EDITS } from "./artist.ts";
import { Attempt, type Call } from "./attempt.ts";
import type { Calls, Request } from "./calls/request.ts";
import { type Faults, KILLS } from "./faults.ts";
import { claimOf, judge } from "./oracle.ts";
import { draw, oneIn, oneOf } from "./random.ts";
import type { World } from "./world.ts";

const CALLS_A_ROUND = 30;
/** The odds against an action of the artist before a call. Long chains of undos need a quiet artist. */
const TEMPERS = [2, 3, 12];

export class Round {
  private flowId?: string;

  constructor(
    private readonly world: World,
    private readonly calls: Calls,
    private readonly faults: Faults,
  ) {}

  async play(hasKill: boolean) {
    const { world } = this;
    const temper = oneOf(TEMPERS);
    // A few calls are drawn far more often, since some faults show only when the same call comes again.
    const favourites = [1, 2].map(() => oneOf(Object.entries(this.calls)));
    const calls = {
      ...this.calls,
      ...Object.fromEntries(favourites.map(([name, [weight, make]]) => [name, [weight * 6, make]])),
    } as Calls;
    await world.newRecords();
    let isKillDue = hasKill;
    for (let call = 0; call < CALLS_A_ROUND; call++) {
      while (oneIn(temper)) await world.artistWorks(EDITS);
      if (oneIn(4 * temper)) await world.artistWorks(RELOADS);
      const { scene, history, pick, rig } = world;
      const [name, request] = draw(calls, { scene, history, pick, home: rig.home });
      world.tally("calls", name);
      const kills = isKillDue && call >= CALLS_A_ROUND / 2;
      const hasStruck = await this.pursue(request, kills ? KILLS : this.faults);
      if (kills && hasStruck) isKillDue = false;
    }
  }

  /** Carries a request through as an agent does: perhaps a preview, the call, and perhaps another try. */
  private async pursue(request: Request, faults: Faults) {
    const { world } = this;
    const isPreviewed = request.plan || (request.isMacro && oneIn(2));
    const call = await (isPreviewed ? this.preview(request) : this.direct(request));
    if (!call) return false;
    const first = await new Attempt(world, request, call).meet(faults).run();
    const isOpen = first.claim === "lost" || (request.plan && first.claim !== "verified");
    if (isOpen && !first.isSceneNew && !oneIn(4) && !first.wasWarned) await this.retry(request, call, first);
    // Reading a record tells the server that its answer has arrived, so that the next such call is no retry.
    for (const { change_id } of first.claim === "lost" ? first.records : [])
      await world.rig.read("list_changes", { change_id });
    return first.hasStruck;
  }

  private async retry(request: Request, call: Call, first: Attempt) {
    const { world } = this;
    const remedy = first.claim === "refused" ? request.remedy : undefined;
    const { scene: left } = world;
    const byHand = remedy || oneIn(2) ? await world.artistWorks(remedy ?? VALUE_EDITS) : [];
    // What the artist has moved since the first try belongs where the artist put it.
    const between = [...byHand, ...left.boxChangesTo(world.scene)];
    const askedOn = [...first.readings.map((scene) => scene.with(between)), ...first.readings];
    await new Attempt(world, request, { ...call, askedOn, isStale: true, done: first.changes }).run();
  }

  private async direct({ tool, args, isMacro, isGoalFree }: Request): Promise<Call> {
    const { rig, scene } = this.world;
    const needsFlow = !isMacro && !isGoalFree;
    if (needsFlow && (!this.flowId || oneIn(4))) {
      const { guided_flow_state } = await rig.send("set_goal", { goal: "Work freely", macro: "manual" });
      this.flowId = guided_flow_state.flow_id;
    }
    const flow_id = needsFlow ? this.flowId : undefined;
    return { args: { name: tool, arguments: args, flow_id }, askedOn: [scene], isStale: false };
  }

  /** Has `set_goal` preview a macro, and lets the artist work before its `next_call` runs. */
  private async preview(request: Request): Promise<Call | undefined> {
    const { world } = this;
    const { tool, args, plan, afterPreview } = request;
    const asked = world.scene;
    const reply = await world.rig.send("set_goal", { macro: tool, inputs: args });
    const isReady = reply.guided_flow_state?.current_step === "ready";
    world.story.push(
      `set_goal ${tool} ${JSON.stringify(plan ?? args)}: ${isReady ? "ready" : JSON.stringify(reply)}`,
    );
    if (!isReady) {
      await world.observe();
      const claim = claimOf({ error: reply.error ?? {} });
      judge(request, {
        readings: [asked],
        before: asked,
        after: world.scene,
        meanwhile: [],
        claim,
        isUndisturbed: true,
      });
      return undefined;
    }
    if (afterPreview) world.story.push(afterPreview());
    while (oneIn(2)) await world.artistWorks(EDITS);
    const isStale = world.scene !== asked || afterPreview !== undefined;
    return { args: reply.handoff.next_call.arguments, askedOn: [asked], isStale };
  }
}
