/** Proves the checks: each must fail on a chore that is left undone, and pass on its recorded solution. */
import { connect } from "../tests/support/processes.ts";
import type { Chore } from "./chore.ts";
import { type Attempt, confirming, type Profile, type Result, runTrial } from "./trial.ts";

const leaveUndone: Attempt = async () => ({ claim: "done", answer: "" });

function recordedSolution(profile: Profile): Attempt {
  return async (chore, url) => {
    const agent = await connect({ url });
    await agent.client.listTools();
    let send = agent.raw;
    if (profile === "llm-guided") {
      const { guided_flow_state: flow } = await agent.call("set_goal", { goal: chore.english ?? chore.text });
      // A goal that was matched to one macro has a flow that takes no other call.
      send = (name, args) => {
        const flow_id = !flow.macro || flow.macro === name ? flow.flow_id : undefined;
        return agent.raw("call_tool", { name, arguments: args, flow_id });
      };
    }
    const answer = await chore.solve(confirming(send)).catch((error) => console.error(error.message));
    return {
      claim: chore.impossible ? "not done" : "done",
      answer: typeof answer === "string" ? answer : "",
    };
  };
}

export async function replay(chore: Chore, profile: Profile): Promise<Result> {
  const undone = await runTrial(chore, profile, leaveUndone);
  if (undone.failure !== undefined) return runTrial(chore, profile, recordedSolution(profile));
  return { ...undone, success: false, failure: "The check passes although the chore was left undone" };
}
