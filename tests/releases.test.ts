import { beforeAll, describe, expect, test } from "vitest";
import { type Agent, connect, runCommand, type Simulator, startVred } from "./support/processes.ts";

describe("VRED 2025", () => {
  let vred: Simulator;
  let agent: Agent;
  beforeAll(async () => {
    vred = await startVred({ version: "2025" });
    agent = await connect({ env: vred.env });
  });

  test("a film with a setup is rendered, and leaves nothing", async () => {
    const before = await vred.state();
    const setup = [
      { tool: "set_camera", arguments: { focal_length: 85, f_stop: 2 } },
      { tool: "create_node", arguments: { type: "group", name: "Top", children: ["Roof"] } },
    ];
    const film = await agent.call("render_film", { width: 64, height: 36, frames: 2, setup });
    expect([film.verified, await vred.state()]).toEqual([true, before]);
  });

  test("selftest passes, and names what only newer releases have", async () => {
    const { code, stdout } = await runCommand(["selftest"], vred.env);
    expect(code, stdout).toBe(0);
    expect(stdout).toMatch(/only in newer releases: .*findNodes.*getObjectBoundingBox/);
    expect((await agent.call("find_nodes", { name: "door" })).total).toBeGreaterThan(1);
  });
});
