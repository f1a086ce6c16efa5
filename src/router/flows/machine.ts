import { assign, setup } from "xstate";
import type { ErrorCode, Json } from "../../lib/errors.ts";
import type { Owner } from "../../lib/storage/owner.ts";
import type { Question } from "../../macros/macro.ts";
import type { TrackedCheck } from "../../scene/checks.ts";

/** A call that changed the scene or wrote files under a flow. */
export interface Step {
  tool: string;
  arguments: Json;
  change_ids: string[];
}

/** `id` lasts through resuming; `attempt` tells one process's turn at it from another's. */
export interface Run {
  id: string;
  attempt: string;
  owner: Owner;
  work: Json;
}

export interface FlowContext {
  id: string;
  goal: string;
  /** The agent works freely in it, and macros join it as steps. */
  manual: boolean;
  direct_tools?: string[];
  /** The macro being prepared or run, or the last one to finish if nothing has happened since. */
  macro?: string;
  inputs: Json;
  questions?: Question[];
  run?: Run;
  progress?: { done: number; total: number };
  result?: Json;
  /** The file of the picture that went with the result. */
  picture?: string;
  error?: { code: ErrorCode; message: string };
  steps: Step[];
  /** Whether there may be something to undo. */
  changed: boolean;
  checks: TrackedCheck[];
  memory: Json;
}

type Proposal = { checks?: TrackedCheck[] };
type OfRun = { attempt: string };

export type FlowEvent =
  | ({ type: "ASK"; macro?: string; inputs: Json; questions: Question[] } & Proposal)
  | ({ type: "PREPARE"; macro: string; inputs: Json } & Proposal)
  | ({ type: "HAND_OFF"; tools?: string[] } & Proposal)
  | { type: "START"; macro: string; inputs: Json; run: Run; joins: boolean; edits: boolean }
  | ({ type: "ADVANCE"; progress?: FlowContext["progress"]; work: Json; memory: Json } & OfRun)
  | ({ type: "NEED_CONFIRMATION" } & OfRun)
  | ({ type: "SUCCEED"; result: Json; picture?: string; memory: Json; step: Step } & OfRun)
  | ({
      type: "FAIL";
      error: NonNullable<FlowContext["error"]>;
      result?: Json;
      picture?: string;
      leftNothing?: boolean;
    } & OfRun)
  | ({ type: "INTERRUPT" } & OfRun)
  | { type: "CANCEL" }
  | { type: "EDIT"; step?: Step }
  | { type: "UNDO"; standing: string[] }
  | { type: "VERIFY"; checks: TrackedCheck[] };

type Of<Type extends FlowEvent["type"]> = { context: FlowContext; event: Extract<FlowEvent, { type: Type }> };

const NO_JOB = {
  macro: undefined,
  inputs: {},
  questions: undefined,
  progress: undefined,
  result: undefined,
  picture: undefined,
  error: undefined,
};

function stale(checks: TrackedCheck[]): TrackedCheck[] {
  return checks.map((check) => ({ ...check, status: "stale" }));
}

function proposed({ context, event }: { context: FlowContext; event: Proposal }): Proposal {
  const checks = new Map([...context.checks, ...(event.checks ?? [])].map((check) => [check.id, check]));
  return { checks: [...checks.values()] };
}

/** What each event does to the context, whichever state it leads to. */
const UPDATES: { [Type in FlowEvent["type"]]: (of: Of<Type>) => Partial<FlowContext> } = {
  ASK: (of) => ({
    ...NO_JOB,
    run: undefined,
    macro: of.event.macro,
    inputs: of.event.inputs,
    questions: of.event.questions,
    ...proposed(of),
  }),
  PREPARE: (of) => {
    const { context, event } = of;
    const isSameJob =
      event.macro === context.macro && JSON.stringify(event.inputs) === JSON.stringify(context.inputs);
    // A stopped run may already have edited, so preparing the same job again must not forget it.
    return {
      ...NO_JOB,
      run: isSameJob ? context.run : undefined,
      macro: event.macro,
      inputs: event.inputs,
      ...proposed(of),
    };
  },
  HAND_OFF: (of) => ({
    ...NO_JOB,
    run: undefined,
    manual: true,
    direct_tools: of.event.tools ?? of.context.direct_tools,
    ...proposed(of),
  }),
  START: ({ context, event: { macro, inputs, run, joins, edits } }) => ({
    ...NO_JOB,
    macro,
    inputs,
    run,
    manual: context.manual || joins,
    changed: context.changed || edits,
    checks: edits ? stale(context.checks) : context.checks,
  }),
  ADVANCE: ({ context, event: { progress, work, memory } }) => ({
    progress: progress ?? context.progress,
    run: context.run && { ...context.run, work },
    memory,
  }),
  NEED_CONFIRMATION: () => ({}),
  SUCCEED: ({ context, event: { result, picture, memory, step } }) => {
    const steps = [...context.steps, step];
    return {
      result,
      picture,
      memory,
      steps,
      run: undefined,
      changed: steps.some(({ change_ids }) => change_ids.length > 0),
    };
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
    run: undefined,
    manual: true,
    changed: true,
    steps: step ? [...context.steps, step] : context.steps,
    checks: stale(context.checks),
  }),
  UNDO: ({ context, event: { standing } }) => ({
    ...(standing.length > 0 || context.manual
      ? NO_JOB
      : { result: undefined, picture: undefined, progress: undefined, error: undefined }),
    run: undefined,
    manual: context.manual || standing.length > 0,
    changed: standing.length > 0,
    steps: context.steps.filter(({ change_ids }) =>
      change_ids.length > 0 ? change_ids.some((id) => standing.includes(id)) : standing.length > 0,
    ),
    checks: stale(context.checks),
  }),
  VERIFY: ({ event }) => ({ checks: event.checks }),
};

const to = (target: string, guard?: "isOwnRun" | "leavesWork" | "leavesChanges" | "checksHold") => ({
  target,
  guard,
  actions: "update" as const,
});

/** Open to every flow that is not running, so that none is a dead end. */
const AT_REST = {
  ASK: to("needs_input"),
  PREPARE: to("ready"),
  HAND_OFF: to("manual"),
  START: to("running"),
  EDIT: to("manual"),
  UNDO: [to("manual", "leavesChanges"), to("undone")],
};
const UNFINISHED = { ...AT_REST, CANCEL: to("cancelled") };
const SUCCEED = [to("manual", "leavesWork"), to("completed", "isOwnRun")];

export const flowMachine = setup({
  types: {
    context: {} as FlowContext,
    events: {} as FlowEvent,
    input: {} as Pick<FlowContext, "id" | "goal">,
  },
  actions: { update: assign(({ context, event }) => UPDATES[event.type]({ context, event } as never)) },
  guards: {
    isOwnRun: ({ context, event }) => "attempt" in event && event.attempt === context.run?.attempt,
    leavesWork: ({ context, event }) =>
      "attempt" in event &&
      event.attempt === context.run?.attempt &&
      (context.manual || context.checks.length > 0),
    leavesChanges: ({ event }) => event.type === "UNDO" && event.standing.length > 0,
    checksHold: ({ event }) =>
      event.type === "VERIFY" &&
      event.checks.every(({ status }) => status === "passed" || status === "waived"),
  },
}).createMachine({
  id: "flow",
  context: ({ input }) => ({
    ...input,
    manual: false,
    inputs: {},
    steps: [],
    changed: false,
    checks: [],
    memory: {},
  }),
  initial: "needs_input",
  states: {
    needs_input: { on: UNFINISHED },
    ready: { on: UNFINISHED },
    awaiting_confirmation: { on: UNFINISHED },
    running: {
      on: {
        ADVANCE: to("running", "isOwnRun"),
        NEED_CONFIRMATION: to("awaiting_confirmation", "isOwnRun"),
        SUCCEED,
        FAIL: to("failed", "isOwnRun"),
        INTERRUPT: to("interrupted", "isOwnRun"),
        CANCEL: to("cancelled"),
      },
    },
    manual: { on: { ...UNFINISHED, VERIFY: [to("completed", "checksHold"), to("manual")] } },
    completed: { on: AT_REST },
    failed: { on: UNFINISHED },
    // A run can finish its last step just as it is stopped, and the flow must then say so.
    interrupted: { on: { ...UNFINISHED, SUCCEED } },
    cancelled: { on: { ...AT_REST, SUCCEED } },
    undone: { on: AT_REST },
  },
});
