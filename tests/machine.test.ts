import { expect, test } from "vitest";
import { FLOW_STATES } from "../src/router/payloads.ts";
import { dropRequest, EVERY_TRY, startProxy } from "./support/proxy.ts";
import { connect, startVred } from "./support/studio.ts";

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
    // Without checks nothing is left to do, but the flow can still be closed.
    const edited = inState("manual", await use("hide_nodes", { unique_paths: ["Roof"], flow_id }));
    expect(edited.next_call).toBeUndefined();
    const finish = { tool: "finish_flow", arguments: { flow_id } };
    const routed = { tool: "call_tool", arguments: { name: finish.tool, flow_id } };
    await completes({ next_call: profile === "manual" ? finish : routed });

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
    expect(seen).toEqual(new Set(FLOW_STATES));
  },
);
