import { beforeAll, describe, expect, test } from "vitest";
import { type Agent, connect, runCommand, type Simulator, startVred } from "./support/processes.ts";

describe("VRED 2025", () => {
  let vred: Simulator;
  let agent: Agent;
  beforeAll(async () => {
    vred = await startVred({ version: "2025" });
    agent = await connect({ env: vred.env });
  });

  test("selftest passes, and names what only newer releases have", async () => {
    const { code, stdout } = await runCommand(["selftest"], vred.env);
    expect(code, stdout).toBe(0);
    expect(stdout).toMatch(/only in newer releases: .*findNodes.*getObjectBoundingBox/);
    expect((await agent.call("find_nodes", { name: "door" })).total).toBeGreaterThan(1);
  });
});
