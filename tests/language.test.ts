import { expect, test } from "vitest";
import { catalog } from "./support/language.ts";
import { studio } from "./support/studio.ts";

test("an exact name ranks first, nonsense finds nothing, and a mistyped call gets help", async () => {
  const { agent } = await studio({ profile: "llm-guided" });
  const find = async (query: string) => (await agent.call("search_tools", { query })).tools;
  for (const { name } of catalog.listed("manual")) expect((await find(name))[0].name).toBe(name);
  for (const query of ["xqzv blorft", "???", "the of and"]) expect(await find(query), query).toEqual([]);
  expect((await find("hdie the roof"))[0]).toMatchObject({ name: "hide_nodes", input_schema: {} });

  expect((await agent.fail("call_tool", { name: "hide_node" })).details.near[0]).toBe("hide_nodes");
  const { details } = await agent.fail("call_tool", { name: "find_nodes", arguments: { nmae: "Door" } });
  expect(details.input_schema.properties).toHaveProperty("name");
});
