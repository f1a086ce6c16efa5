import { expect, test } from "vitest";
import type { SnapshotFrom } from "xstate";
import { adjacencyMapToArray, getAdjacencyMap } from "xstate/graph";
import { SELF } from "../src/lib/storage/owner.ts";
import { guidance } from "../src/router/flows/guidance.ts";
import { type FlowEvent, flowMachine } from "../src/router/flows/machine.ts";
import { dropRequest, EVERY_TRY, startProxy } from "./support/proxy.ts";
import { connect, startVred } from "./support/studio.ts";

type Snapshot = SnapshotFrom<typeof flowMachine>;

const STATES = Object.keys(flowMachine.states);
const job = { macro: "restore_transform", inputs: { unique_paths: ["Hood"] } };
const step = { tool: "hide_nodes", arguments: {}, change_ids: ["chg_1"] };
const run = { id: "run_1", attempt: "ours", owner: SELF, work: {} };
const questions = [{ input: "unique_paths", prompt: "Which parts?" }];
const checked = (status: string): any[] => [
  { id: "open", kind: "visible", unique_paths: ["Hood"], expected: false, status },
];

const EVENTS: FlowEvent[] = [
  { type: "ASK", inputs: {}, questions },
  { type: "ASK", ...job, questions },
  { type: "PREPARE", ...job },
  { type: "PREPARE", ...job, checks: checked("pending") },
  { type: "HAND_OFF", tools: [] },
  { type: "START", ...job, run, joins: false, edits: true },
  { type: "START", ...job, run, joins: true, edits: false },
  ...["ours", "another's"].flatMap((attempt): FlowEvent[] => [
    { type: "ADVANCE", attempt, work: {}, memory: {} },
    { type: "NEED_CONFIRMATION", attempt },
    { type: "SUCCEED", attempt, result: {}, memory: {}, step },
    { type: "FAIL", attempt, error: { code: "REQUEST_TIMEOUT", message: "Busy." } },
    { type: "FAIL", attempt, error: { code: "NOT_FOUND", message: "Gone." } },
    { type: "INTERRUPT", attempt },
  ]),
  { type: "CANCEL" },
  { type: "EDIT", step },
  { type: "UNDO", standing: [] },
  { type: "UNDO", standing: ["chg_1"] },
  ...["passed", "failed"].map((status): FlowEvent => ({ type: "VERIFY", checks: checked(status) })),
];

// Steps pile up without end, so flows that differ only in how many they have count as one.
const keyOf = ({ value, context }: Snapshot) =>
  JSON.stringify([
    value,
    Object.entries({ ...context, steps: context.steps.length > 0 })
      .filter(([, each]) => each)
      .sort(),
  ]);

test("every path through the machine keeps its rules, and ends where the handoff offers a way on", () => {
  const options = { events: EVENTS, input: { id: "flow_1", goal: "a goal" }, serializeState: keyOf };
  const moves = adjacencyMapToArray(getAdjacencyMap(flowMachine, options)).filter(({ state, event }) =>
    state.can(event),
  ) as { state: Snapshot; event: FlowEvent; nextState: Snapshot }[];

  const declared = Object.entries(flowMachine.states).flatMap(([name, state]) =>
    [...state.transitions.values()]
      .flat()
      .map(({ eventType, target }) => `${name} ${eventType} ${target![0]!.key}`),
  );
  const taken = moves.map(({ state, event, nextState }) => `${state.value} ${event.type} ${nextState.value}`);
  expect(new Set(taken)).toEqual(new Set(declared));

  const canComplete = new Set(
    moves.filter(({ nextState }) => nextState.value === "completed").map(({ nextState }) => keyOf(nextState)),
  );
  const edges = moves.map(({ state, nextState }) => [keyOf(state), keyOf(nextState)] as const);
  for (const _ of STATES) for (const [from, to] of edges) if (canComplete.has(to)) canComplete.add(from);
  expect(edges.flat().filter((key) => !canComplete.has(key))).toEqual([]);
  expect(moves.filter(({ event }) => "attempt" in event && event.attempt !== "ours")).toEqual([]);

  for (const [key, { value, context }] of new Map(
    moves.map(({ nextState }) => [keyOf(nextState), nextState]),
  )) {
    const { handoff } = guidance(
      { ...context, state: value },
      (tool, args) => ({ tool, arguments: args }),
      true,
    );
    const hasWayOn = Boolean(handoff.next_call || handoff.questions?.length || handoff.direct_tools?.length);
    expect(hasWayOn, key).toBe(value !== "completed" && value !== "undone");
    expect(handoff.message, key).not.toContain("undefined");
    if (context.steps.length > 0 && value !== "running") expect(handoff.undo_call, key).toBeDefined();
    if (value === "completed")
      expect(
        context.checks.filter(({ status }) => status !== "passed"),
        key,
      ).toEqual([]);
  }
});

test.each(["llm-guided", "manual"] as const)(
  "the way on from each state works as it is given (%s)",
  async (profile) => {
    const vred = await startVred();
    const proxy = await startProxy(vred.port);
    const start = (env = {}) => connect({ profile, env: { ...vred.env, ...proxy.env, ...env } });
    const [agent, careful, hasty] = await Promise.all([
      start(),
      start({ VRED_CONFIRM: "always" }),
      start({ VRED_MCP_WAIT_MS: "0" }),
    ]);
    const use = async (name: string, args: object, who = agent) =>
      (await (profile === "manual" ? who.raw(name, args) : who.raw("call_tool", { name, arguments: args })))
        .data;
    const seen = new Set<string>();
    const inState = (state: string, reply: any) => {
      expect(reply.guided_flow_state.current_step, JSON.stringify(reply)).toBe(state);
      seen.add(state);
      return { ...reply.handoff, flow_id: reply.guided_flow_state.flow_id };
    };
    const before = await vred.state();
    const completes = async ({ next_call }: any, who = agent) => {
      const { undo_call } = inState("completed", await who.run(next_call));
      expect(await vred.state()).not.toEqual(before);
      inState("undone", await agent.run(undo_call));
      expect(await vred.state()).toEqual(before);
    };
    const [macro, args] = ["isolate_parts", { unique_paths: ["Hood"] }];

    const asked = inState("needs_input", await use(macro, {}));
    const answer = { [asked.questions[0].input]: ["Hood"], flow_id: asked.flow_id, dry_run: true };
    await completes(inState("ready", await use(macro, answer)));

    const { flow_id } = inState("ready", await use(macro, { ...args, dry_run: true }));
    await completes(inState("cancelled", await use("cancel_flow", { flow_id })));
    await completes(inState("manual", await use("hide_nodes", { unique_paths: ["Roof"], flow_id })));

    const unconfirmed = await use(macro, args, careful);
    const { next_call } = inState("awaiting_confirmation", unconfirmed);
    const { confirm_token } = unconfirmed.error.details;
    await completes(
      { next_call: { ...next_call, arguments: { ...next_call.arguments, confirm_token } } },
      careful,
    );

    proxy.intercept(dropRequest, EVERY_TRY);
    await completes(inState("failed", await use(macro, args)));
    await completes(inState("running", await use(macro, args, hasty)));

    // The server dies only once it has replied that the run goes on.
    const killed = new Promise<void>((resolve) =>
      proxy.intercept((forward) => forward().finally(() => replied.then(hasty.kill).then(resolve))),
    );
    const replied = use(macro, args, hasty);
    const running = inState("running", await replied);
    await killed;
    await completes(inState("interrupted", await agent.run(running.next_call)));
    expect(seen).toEqual(new Set(STATES));
  },
);
