import { beforeAll, expect, test } from "vitest";
import { catalog, choreScores, readyScores } from "./support/language.ts";
import { type Agent, studio } from "./support/studio.ts";

let agent: Agent;
beforeAll(async () => {
  ({ agent } = await studio({ profile: "llm-guided" }));
});

test("an exact name ranks first, nonsense finds nothing, and a mistyped call gets help", async () => {
  const find = async (query: string) => (await agent.call("search_tools", { query })).tools;
  for (const { name } of catalog.listed("manual")) expect((await find(name))[0].name).toBe(name);
  for (const query of ["xqzv blorft", "???", "the of and"]) expect(await find(query), query).toEqual([]);
  expect((await find("hdie the roof"))[0]).toMatchObject({ name: "hide_nodes", input_schema: {} });

  expect((await agent.fail("call_tool", { name: "hide_node" })).details.near[0]).toBe("hide_nodes");
  const { details } = await agent.fail("call_tool", { name: "find_nodes", arguments: { nmae: "Door" } });
  expect(details.input_schema.properties).toHaveProperty("name");
});

test("no goal with a qualifier is wrongly ready", async () => {
  const { total, ready, wrong } = await readyScores(agent, "qualified-blind");
  expect(wrong).toEqual([]);
  expect([total >= 200, ready > 0]).toEqual([true, true]);
});

test("briefs hold the signatures that chores need as often as promised, within their budget", async () => {
  const { single, several, mostTokens, misses } = await choreScores(agent, "chores-blind");
  const missed = misses.map(({ goal, missing }) => `${goal}: ${missing}`).join("\n");
  expect.soft(single, missed).toBeGreaterThanOrEqual(95);
  expect.soft(several, missed).toBeGreaterThanOrEqual(85);
  expect(mostTokens).toBeLessThanOrEqual(1400);
});
