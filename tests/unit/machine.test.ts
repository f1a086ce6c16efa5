import { expect, test } from "vitest";
import { initialTransition, type SnapshotFrom, transition } from "xstate";
import { adjacencyMapToArray, getAdjacencyMap } from "xstate/graph";
import { SELF } from "../../src/lib/storage/owner.ts";
import { guidance } from "../../src/router/flows/guidance.ts";
import { type FlowEvent, flowMachine } from "../../src/router/flows/machine.ts";

type Snapshot = SnapshotFrom<typeof flowMachine>;

const STATES = Object.keys(flowMachine.states.state!.states);
const job = { macro: "restore_transform", inputs: { unique_paths: ["Hood"] } };
const step = { tool: "hide_nodes", arguments: {}, change_ids: ["chg_1"] };
const run = { id: "run_1", attempt: "ours", owner: SELF, work: {} };
const preview = { call: "digest" };
const questions = [{ input: "unique_paths", prompt: "Which parts?" }];
const checked = (status: string): any[] => [
  { id: "open", kind: "visible", unique_paths: ["Hood"], expected: false, status },
];

const EVENTS: FlowEvent[] = [
  { type: "ASK", inputs: {}, questions },
  { type: "ASK", ...job, questions },
  { type: "PREPARE", ...job, preview },
  { type: "PREPARE", ...job, preview, checks: checked("pending") },
  { type: "PREVIEW", preview },
  { type: "HAND_OFF", tools: [] },
  { type: "START", ...job, run, edits: true },
  { type: "START", ...job, macro: "audit_scene", run, edits: false },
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
  { type: "UNDO", applied: [] },
  { type: "UNDO", applied: ["chg_1"] },
  ...["passed", "failed"].map((status): FlowEvent => ({ type: "VERIFY", checks: checked(status) })),
];

// Steps pile up without end, so flows that differ only in how many they have count as one.
const keyOf = ({ value, context }: Snapshot) =>
  JSON.stringify([
    value,
    Object.entries({ ...context, previews: false, steps: context.steps.length > 0 })
      .filter(([, each]) => each)
      .sort(),
  ]);

test("every path through the machine keeps its rules, and ends where the handoff offers a way on", () => {
  const options = {
    events: EVENTS,
    input: { id: "flow_1", goal: "a goal", caller: "owner" },
    serializeState: keyOf,
  };
  const moves = adjacencyMapToArray(getAdjacencyMap(flowMachine, options)).filter(({ state, event }) =>
    state.can(event),
  ) as { state: Snapshot; event: FlowEvent; nextState: Snapshot }[];

  const declared = Object.entries(flowMachine.states.state!.states).flatMap(([name, state]) =>
    [...state.transitions.values()]
      .flat()
      .map(({ eventType, target }) => `${name} ${eventType} ${target?.[0]?.key ?? name}`),
  );
  const taken = moves.map(
    ({ state, event, nextState }) => `${state.value.state} ${event.type} ${nextState.value.state}`,
  );
  expect(new Set(taken)).toEqual(new Set(declared));

  const canComplete = new Set(
    moves.filter(({ nextState }) => nextState.hasTag("finished")).map(({ nextState }) => keyOf(nextState)),
  );
  const edges = moves.map(({ state, nextState }) => [keyOf(state), keyOf(nextState)] as const);
  for (const _ of STATES) for (const [from, to] of edges) if (canComplete.has(to)) canComplete.add(from);
  expect(edges.flat().filter((key) => !canComplete.has(key))).toEqual([]);
  const whileBusy = moves.filter(({ state }) => state.hasTag("busy"));
  expect(whileBusy.filter(({ event }) => !("attempt" in event) && event.type !== "CANCEL")).toEqual([]);
  expect(moves.filter(({ event }) => "attempt" in event && event.attempt !== "ours")).toEqual([]);

  for (const [key, { value, context }] of new Map(
    // A preview leaves the flow in its state, which may be that of a draft that no reply has shown.
    moves
      .filter(({ event }) => event.type !== "PREVIEW")
      .map(({ nextState }) => [keyOf(nextState), nextState]),
  )) {
    const { handoff } = guidance({ ...context, ...value }, (tool, args) => ({ tool, arguments: args }), true);
    const hasWayOn = Boolean(handoff.next_call || handoff.questions?.length || handoff.direct_tools?.length);
    expect(hasWayOn, key).toBe(value.state !== "completed" && value.state !== "undone");
    expect(handoff.message, key).not.toContain("undefined");
    if (context.steps.length > 0 && value.state !== "running") expect(handoff.undo_call, key).toBeDefined();
    if (value.state === "completed")
      expect(
        context.checks.filter(({ status }) => status !== "passed"),
        key,
      ).toEqual([]);
  }
});

test("a cancelled flow counts the step that its run was finishing", () => {
  const progress = { done: 3, total: 5 };
  const events: FlowEvent[] = [
    { type: "START", ...job, run, edits: true },
    { type: "CANCEL" },
    { type: "ADVANCE", attempt: "ours", progress, work: {}, memory: {} },
  ];
  let [flow] = initialTransition(flowMachine, { id: "flow_1", goal: "a goal", caller: "owner" });
  for (const event of events) [flow] = transition(flowMachine, flow, event);
  expect([flow.value.state, flow.context.progress]).toEqual(["cancelled", progress]);
});
