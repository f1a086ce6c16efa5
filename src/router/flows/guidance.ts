import type { Call, ErrorCode, Json } from "../../lib/errors.ts";
import { unlessEmpty } from "../../lib/lists.ts";
import type { Guided } from "../payloads.ts";
import { is } from "./machine.ts";
import type { Flow } from "./record.ts";

/** What a reply says about a flow: a pure function of the flow. */

const STEPS_SHOWN = 10;
const INPUTS_SHOWN = 2000;
const GOAL_SHOWN = 300;
/** After these, the same call may well work. */
const TEMPORARY: ErrorCode[] = ["BRIDGE_UNREACHABLE", "REQUEST_TIMEOUT", "VRED_ERROR", "STORAGE_ERROR"];

const ONE_CALL =
  "Do the whole goal in ONE call_tool call with this flow_id: one tool, or run_plan {steps:[{id?,tool,arguments}]}, where a value may be $steps.ID.KEY. This was read from the scene just now, and only … or not_listed marks a gap. Nodes are listed by parent. Each call checks and verifies itself: skip previews and read-backs. If you must read, put all reads in one run_plan. other_tools need no search: a refusal gives the signature. unused words were left for you to read.";
const PREVIEWED =
  "That was a preview. To do it, repeat it through call_tool with this flow_id and without dry_run.";
const MAY_STOP =
  "If the goal is met, answer the user: no closing call is needed. If not, go on with this flow_id.";
const WITH_UNUSED = " The words in unused were not read: make sure that the inputs cover them.";

type CallTo = (tool: string, args: Json) => Call;

/** The kinds of reply that need their own words. */
export type Occasion = "brief" | "preview";

type Handoff = Guided["handoff"];

function handoff(flow: Flow, callTo: CallTo, canSetGoal: boolean, occasion?: Occasion): Handoff {
  const { id: flow_id, macro, inputs, error, checks } = flow;
  // The flow keeps its inputs, so a long table need not travel to the agent and back.
  const repeated = JSON.stringify(inputs).length > INPUTS_SHOWN ? {} : inputs;
  const runMacro = macro ? callTo(macro, { ...repeated, flow_id }) : undefined;
  const directly = `${macro} with this flow_id and those inputs`;
  const answerWith = canSetGoal && macro !== "run_plan" ? "set_goal with this flow_id and inputs" : directly;
  // A macro that has given a result may refuse to run again in its flow.
  const retryWith = flow.result ? answerWith : directly;
  const direct_tools = flow.direct_tools?.length ? flow.direct_tools : ["search_tools"];
  const workFreely = runMacro ? { next_call: runMacro } : { direct_tools };
  const caveat = flow.unused?.length ? WITH_UNUSED : "";
  const notice = flow.run?.work.notice ? `Tell the user now: ${flow.run.work.notice} ` : "";
  const failing = checks.filter(({ status }) => status === "failed").map(({ id }) => id);

  switch (flow.state) {
    case "needs_input":
      return {
        message: `Answer by calling ${answerWith}. Earlier answers stay.${caveat}`,
        questions: flow.questions,
      };
    case "ready":
      return { message: `Nothing has changed yet.${caveat} Run next_call as it is.`, next_call: runMacro };
    case "awaiting_confirmation":
      return {
        message:
          "A person must agree first. next_call asks them; if you were given a confirm_token, add it once the user has agreed.",
        next_call: runMacro,
      };
    case "running":
      return {
        message: `${notice}Still working. next_call waits for it; cancel_flow ends it.`,
        next_call: callTo("get_status", { flow_id }),
      };
    case "manual":
      if (failing.length > 0) {
        return {
          message: `These checks do not hold: ${failing.join(", ")}. Correct the scene, or waive them in finish_flow.`,
          direct_tools,
        };
      }
      if (occasion === "preview") return { message: PREVIEWED, direct_tools };
      if (occasion === "brief" && flow.steps.length === 0) {
        const aboutChecks =
          checks.length > 0 ? " Use run_plan even for one step: it runs the checks too." : "";
        return { message: ONE_CALL + aboutChecks, direct_tools };
      }
      if (checks.length === 0) return { message: MAY_STOP, direct_tools };
      return {
        message: "Go on with this flow_id. Once the goal is met, next_call runs its checks.",
        next_call: callTo("finish_flow", { flow_id }),
      };
    case "completed":
      if (flow.steps.some((step) => step.unverified))
        return { message: "It has run, but not all of it was verified. Tell the user so." };
      return { message: macro && !is(flow, "free") ? `${macro} is done.` : "Done." };
    case "failed":
      if (error?.code === "PAUSED") {
        const message =
          "The artist has paused the agent. Once they switch Pause off, next_call goes on from here.";
        return { message, next_call: runMacro };
      }
      if (error?.code === "CONFIRMATION_INVALID") return { message: error.message };
      return error && TEMPORARY.includes(error.code)
        ? {
            message: `${error.message} next_call tries again, and repeats nothing that is done.`,
            next_call: runMacro,
          }
        : { message: `${error?.message} To change the inputs, call ${retryWith}.`, direct_tools };
    case "interrupted":
      if (flow.run?.detached) {
        return {
          message: `${notice}The job is outside this server. next_call follows it; cancel_flow ends it.`,
          next_call: callTo("get_status", { flow_id }),
        };
      }
      return {
        message: "The server stopped during the run. next_call goes on from there.",
        next_call: runMacro,
      };
    case "cancelled":
      return {
        message: "Cancelled. The flow can be resumed, but only if the user wants that.",
        ...workFreely,
      };
    case "undone":
      return { message: "Its changes have been taken back. The flow_id can be used again." };
  }
}

/** For any tool whose question is open in VRED. A flow holds that state only for a macro. */
export function awaitingArtist({ guided_flow_state, handoff }: Guided, next_call?: Call): Guided {
  const message =
    "A dialog in VRED asks the artist. next_call waits for the answer; cancel_flow takes it back.";
  return {
    guided_flow_state: { ...guided_flow_state, current_step: "awaiting_confirmation" },
    handoff: { message, next_call, undo_call: handoff.undo_call },
  };
}

export function guidance(flow: Flow, callTo: CallTo, canSetGoal: boolean, occasion?: Occasion): Guided {
  return {
    guided_flow_state: {
      flow_id: flow.id,
      goal: flow.goal.slice(0, GOAL_SHOWN),
      macro: flow.macro,
      current_step: flow.state,
      completed_steps: flow.steps.slice(-STEPS_SHOWN).map(({ tool }) => tool),
      required_checks:
        flow.checks.length > 0 ? flow.checks.map(({ id, status }) => ({ id, status })) : undefined,
      progress:
        flow.progress && (is(flow, "busy") ? flow.progress : { ...flow.progress, seconds_left: undefined }),
    },
    handoff: {
      ...handoff(flow, callTo, canSetGoal, occasion),
      // Once the model works by itself, it has read those words.
      unused: is(flow, "manual") && occasion !== "brief" ? undefined : unlessEmpty(flow.unused),
      undo_call: flow.changed && !is(flow, "busy") ? callTo("undo_change", { flow_id: flow.id }) : undefined,
    },
  };
}
