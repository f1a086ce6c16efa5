import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { type Caller, OWNER } from "../src/changes/session.ts";
import { loadSettings } from "../src/config/settings.ts";
import { macro } from "../src/macros/macro.ts";
import { Router } from "../src/router/router.ts";
import { drop } from "./support/extensions.ts";
import { connect, onCleanup, type Simulator, startVred } from "./support/studio.ts";

/** A flow in each state, as version 1 wrote it on the built-in car. The last one's server was killed. */
const FIXTURES = join(import.meta.dirname, "fixtures/v1-flows");

let vred: Simulator;
beforeAll(async () => {
  vred = await startVred();
});

test("a flow of version 1 opens in any state, and its next call works", async () => {
  const agent = await connect({ profile: "llm-guided", env: vred.env });
  const files = readdirSync(FIXTURES).sort();
  for (const file of files) {
    const folder = file.endsWith(".yaml") ? "recipes" : "flows";
    drop(vred.home, folder, file, readFileSync(join(FIXTURES, file)));
    utimesSync(join(vred.home, folder, file), new Date(), new Date(Date.now() - 60_000));
  }
  const paths: string[] = [];
  for (const file of files.filter((each) => each.endsWith(".json"))) {
    await vred.py("sim.open()");
    const { guided_flow_state, handoff } = await agent.call("get_status", {
      flow_id: file.replace(".json", ""),
    });
    const next = handoff.next_call && (await agent.run(handoff.next_call)).guided_flow_state.current_step;
    paths.push([guided_flow_state.current_step, next ?? []].flat().join(" > "));
  }
  expect(paths).toEqual([
    "needs_input",
    // Its goal asks for a screenshot too, so the macro does not complete it.
    "ready > manual",
    "awaiting_confirmation > completed",
    "failed",
    "cancelled > completed",
    "undone",
    "completed",
    "interrupted > completed",
  ]);
  expect(await vred.value('node("Roof").getVisibilityFlag()')).toBe(false);
});

const caller: Caller = { ...OWNER, name: "test", signal: new AbortController().signal, progress() {} };

async function startRouter(...added: ReturnType<typeof macro>[]) {
  const router = new Router(loadSettings({ ...vred.env, MCP_SURFACE_PROFILE: "manual" }), 50);
  await router.extensions.refresh();
  router.catalog.extend(added, []);
  onCleanup(() => router.close());
  return router;
}

test("a detached run outlives its server, and the next server to follow it finishes it", async () => {
  const farm = { submitted: 0, isDone: false };
  const remote = macro({
    name: "remote",
    description: "Waits for work that is done elsewhere.",
    phrases: [],
    input: {},
    resumable: true,
    async run(_, { job }) {
      job.work.ticket ??= ++farm.submitted;
      job.detached = true;
      while (!farm.isDone) await job.advance(0, 1);
      return { ticket: job.work.ticket };
    },
  });
  const first = await startRouter(remote);
  const { flow_id } = ((await first.call("remote", {}, caller)).data as any).guided_flow_state;
  await first.close();
  farm.isDone = true;
  const second = await startRouter(remote);
  await expect
    .poll(async () => (await second.call("get_status", { flow_id }, caller)).data)
    .toMatchObject({ ticket: 1, guided_flow_state: { current_step: "completed" } });
});

test("a caller whose role is read is refused an edit", async () => {
  const { data } = await (await startRouter()).call(
    "hide_nodes",
    { unique_paths: ["Hood"] },
    { ...caller, device: "wall", role: "read" },
  );
  expect(data.error).toMatchObject({ message: expect.stringContaining("has the role read") });
});
