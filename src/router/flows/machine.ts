import { and, assign, initialTransition, not, or, setup, stateIn, transition } from "xstate";
import type { Json } from "../../lib/errors.ts";
import type { Question } from "../../macros/macro.ts";
import type { TrackedCheck } from "../../scene/check-schema.ts";
import type { Flow, Preview, Run, Step } from "./record.ts";

const PREVIEWS_KEPT = 5;

type FlowContext = Omit<Flow, "state" | "mode">;
type Origin = Pick<Flow, "id" | "goal" | "caller">;
export type Proposal = { checks?: TrackedCheck[]; unused?: string[] };
type OfRun = { attempt: string };
type Outcome = Pick<Flow, "result" | "evidence" | "picture">;

export type FlowEvent =
  | ({ type: "ASK"; macro?: string; inputs: Json; questions: Question[] } & Proposal)
  | ({ type: "PREPARE"; macro: string; inputs: Json; preview: Preview } & Proposal)
  | { type: "PREVIEW"; preview: Preview }
  | ({ type: "HAND_OFF"; tools?: string[] } & Proposal)
  | { type: "START"; macro: string; inputs: Json; run: Run; edits: boolean }
  | ({ type: "ADVANCE" } & Pick<Flow, "progress" | "memory"> & Pick<Run, "work" | "detached"> & OfRun)
  | ({ type: "NEED_CONFIRMATION"; leftNothing?: boolean } & OfRun)
  | ({ type: "SUCCEED"; memory: Json; step: Step } & Outcome & OfRun)
  | ({ type: "FAIL"; error: NonNullable<Flow["error"]>; leftNothing?: boolean } & Outcome & OfRun)
  | ({ type: "INTERRUPT" } & OfRun)
  | { type: "CANCEL" }
  | { type: "EDIT"; step?: Step }
  /** `applied` has the flow's changes that are still in the scene. */
  | { type: "UNDO"; applied: string[] }
  | { type: "VERIFY"; checks: TrackedCheck[] };

/** What the rest of the router may ask about a flow's state. */
export type Tag =
  /** A run is under way. */
  | "busy"
  /** It waits for answers. */
  | "asking"
  /** A macro's dry run makes that macro the next call. */
  | "preparing"
  /** A resumable macro that is called again goes on, in place of giving its stored result. */
  | "retriable"
  | "interrupted"
  | "cancelled"
  /** The agent's turn, with no macro under way. */
  | "manual"
  | "finished"
  /** The flow holds any calls that the agent makes, and not just one macro. */
  | "free";

type Of<Type extends FlowEvent["type"]> = { context: FlowContext; event: Extract<FlowEvent, { type: Type }> };

const NO_OUTCOME = {
  progress: undefined,
  result: undefined,
  evidence: undefined,
  picture: undefined,
  error: undefined,
};
const NO_JOB = {
  ...NO_OUTCOME,
  macro: undefined,
  inputs: {},
  questions: undefined,
  unused: undefined,
  run: undefined,
};

function stale(checks: TrackedCheck[]): TrackedCheck[] {
  return checks.map((check) => ({ ...check, status: "stale" }));
}

function withProposed({ checks }: FlowContext, proposal: Proposal): TrackedCheck[] {
  return [...new Map([...checks, ...(proposal.checks ?? [])].map((check) => [check.id, check])).values()];
}

function withPreview({ previews }: FlowContext, preview: Preview): Preview[] {
  return [...previews.filter(({ call }) => call !== preview.call), preview].slice(-PREVIEWS_KEPT);
}

/** What each event does to the context, whichever state it leads to. */
const UPDATES: { [Type in FlowEvent["type"]]: (of: Of<Type>) => Partial<FlowContext> } = {
  ASK: ({ context, event }) => ({
    ...NO_JOB,
    macro: event.macro,
    inputs: event.inputs,
    questions: event.questions,
    checks: withProposed(context, event),
    unused: event.unused,
  }),
  PREPARE: ({ context, event }) => {
    const isSameJob =
      event.macro === context.macro && JSON.stringify(event.inputs) === JSON.stringify(context.inputs);
    // A stopped run may already have edited, so preparing the same job again must not forget it.
    return {
      ...NO_JOB,
      run: isSameJob ? context.run : undefined,
      macro: event.macro,
      inputs: event.inputs,
      previews: withPreview(context, event.preview),
      checks: withProposed(context, event),
      unused: event.unused,
    };
  },
  PREVIEW: ({ context, event }) => ({ previews: withPreview(context, event.preview) }),
  HAND_OFF: ({ context, event }) => ({
    ...NO_JOB,
    direct_tools: event.tools ?? context.direct_tools,
    checks: withProposed(context, event),
    unused: event.unused,
  }),
  START: ({ context, event: { macro, inputs, run, edits } }) => ({
    ...NO_JOB,
    macro,
    inputs,
    run,
    changed: context.changed || edits,
    checks: edits ? stale(context.checks) : context.checks,
  }),
  ADVANCE: ({ context, event: { progress, work, detached, memory } }) => ({
    progress: progress ?? context.progress,
    run: context.run && { ...context.run, work, detached },
    memory,
  }),
  NEED_CONFIRMATION: ({ context, event: { leftNothing } }) => ({ changed: context.changed && !leftNothing }),
  SUCCEED: ({ context, event: { result, evidence, picture, memory, step } }) => {
    const steps = [...context.steps, step];
    const changed = steps.some(({ change_ids }) => change_ids.length > 0);
    return { result, evidence, picture, memory, steps, changed, run: undefined, previews: [] };
  },
  FAIL: ({ context, event: { error, result, picture, leftNothing } }) => ({
    error,
    result,
    picture,
    changed: context.changed && !leftNothing,
  }),
  INTERRUPT: () => ({}),
  CANCEL: () => ({}),
  EDIT: ({ context, event: { step } }) => ({
    ...NO_JOB,
    previews: [],
    changed: true,
    steps: step ? [...context.steps, step] : context.steps,
    checks: stale(context.checks),
  }),
  UNDO: ({ context, event: { applied } }) => ({
    ...NO_OUTCOME,
    run: undefined,
    previews: [],
    changed: applied.length > 0,
    steps: context.steps.filter(({ change_ids }) =>
      change_ids.length > 0 ? change_ids.some((id) => applied.includes(id)) : applied.length > 0,
    ),
    checks: stale(context.checks),
  }),
  VERIFY: ({ event }) => ({ checks: event.checks }),
};

type Guard =
  "isFree" | "isOwnRun" | "leavesWork" | "leavesChanges" | "checksHold" | "isFreeAndChecksHold" | "opensUp";

const to = (target: string | undefined, guard?: Guard, ...more: "forgetJob"[]) => ({
  target,
  guard,
  actions: ["update" as const, ...more],
});

/** Open to every flow that is not running, so that none is a dead end. */
const AT_REST = {
  ASK: to("needs_input"),
  PREPARE: to("ready"),
  PREVIEW: to(undefined),
  HAND_OFF: to("manual"),
  START: to("running"),
  EDIT: to("manual"),
  // A macro's own flow keeps its inputs, so that the flow_id alone runs it again.
  UNDO: [to("manual", "leavesChanges", "forgetJob"), to("undone", "isFree", "forgetJob"), to("undone")],
  VERIFY: [to("completed", "isFreeAndChecksHold", "forgetJob"), to("manual", "isFree", "forgetJob")],
};
const UNFINISHED = { ...AT_REST, CANCEL: to("cancelled") };
const SUCCEED = [to("manual", "leavesWork"), to("completed", "isOwnRun")];
const VERIFY = [to("completed", "checksHold"), to("manual")];
/** A run learns of a cancel only when it reports the step that it has finished meanwhile. */
const LAST_PROGRESS = { guard: "isOwnRun", actions: "keepProgress" } as const;
const OPEN_UP = { target: "free", guard: "opensUp" } as const;

export const flowMachine = setup({
  types: { context: {} as FlowContext, events: {} as FlowEvent, input: {} as Origin, tags: {} as Tag },
  actions: {
    update: assign(({ context, event }) => UPDATES[event.type]({ context, event } as never)),
    forgetJob: assign(NO_JOB),
    keepProgress: assign({
      progress: ({ context, event }) => (event.type === "ADVANCE" && event.progress) || context.progress,
    }),
  },
  guards: {
    isFree: stateIn({ mode: "free" }),
    isOwnRun: ({ context, event }) => "attempt" in event && event.attempt === context.run?.attempt,
    hasChecks: ({ context }) => context.checks.length > 0,
    leavesWork: and(["isOwnRun", or(["isFree", "hasChecks"])]),
    leavesChanges: ({ event }) => event.type === "UNDO" && event.applied.length > 0,
    checksHold: ({ event }) =>
      event.type === "VERIFY" &&
      event.checks.every(({ status }) => status === "passed" || status === "waived"),
    isFreeAndChecksHold: and(["isFree", "checksHold"]),
    goesBeyondMacro: ({ context, event }) => {
      if (event.type === "START") return event.macro !== context.macro && context.steps.length > 0;
      return event.type !== "UNDO" || event.applied.length > 0;
    },
    opensUp: and([not(stateIn({ state: "running" })), "goesBeyondMacro"]),
  },
}).createMachine({
  id: "flow",
  context: ({ input }) => ({
    ...input,
    inputs: {},
    previews: [],
    steps: [],
    changed: false,
    checks: [],
    memory: {},
  }),
  type: "parallel",
  states: {
    state: {
      initial: "needs_input",
      states: {
        needs_input: { tags: ["asking", "preparing"], on: UNFINISHED },
        ready: { tags: "preparing", on: UNFINISHED },
        awaiting_confirmation: { on: UNFINISHED },
        running: {
          tags: "busy",
          on: {
            ADVANCE: to("running", "isOwnRun"),
            NEED_CONFIRMATION: to("awaiting_confirmation", "isOwnRun"),
            SUCCEED,
            FAIL: to("failed", "isOwnRun"),
            INTERRUPT: to("interrupted", "isOwnRun"),
            CANCEL: to("cancelled"),
          },
        },
        manual: { tags: "manual", on: { ...UNFINISHED, VERIFY } },
        completed: { tags: "finished", on: { ...AT_REST, VERIFY } },
        failed: { tags: ["preparing", "retriable"], on: UNFINISHED },
        // A run can finish its last step just as it is stopped, and the flow must then say so.
        interrupted: { tags: "interrupted", on: { ...UNFINISHED, SUCCEED } },
        cancelled: { tags: "cancelled", on: { ...AT_REST, SUCCEED, ADVANCE: LAST_PROGRESS } },
        undone: { on: AT_REST },
      },
    },
    mode: {
      initial: "single",
      states: {
        single: { on: { HAND_OFF: OPEN_UP, EDIT: OPEN_UP, START: OPEN_UP, UNDO: OPEN_UP } },
        free: { tags: "free" },
      },
    },
  },
});

function snapshotOf({ state, mode, ...context }: Flow) {
  return flowMachine.resolveState({ value: { state, mode }, context });
}

export function newFlow(origin: Origin): Flow {
  const [{ context, value }] = initialTransition(flowMachine, origin);
  return { ...context, ...value };
}

export function is(flow: Flow, tag: Tag): boolean {
  return snapshotOf(flow).hasTag(tag);
}

export function can(flow: Flow, event: FlowEvent): boolean {
  return snapshotOf(flow).can(event);
}

/** The flow after the event, or undefined if the machine does not allow it. */
export function afterEvent(flow: Flow, event: FlowEvent): Flow | undefined {
  if (!can(flow, event)) return undefined;
  const [{ context, value }] = transition(flowMachine, snapshotOf(flow), event);
  return { ...context, ...value };
}
