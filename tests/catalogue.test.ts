import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { studio } from "./support/studio.ts";

async function listed(profile: "manual" | "llm-guided") {
  const { agent } = await studio({ profile });
  return (await agent.client.listTools()).tools as any[];
}

/** What some client has been reported to reject. */
function faultsIn(schema: any, where: string): string[] {
  const faults = ["$ref", "anyOf", "oneOf", "allOf", "prefixItems"].filter((key) => key in schema);
  if (typeof schema.type !== "string") faults.push("no single type");
  if (schema.type === "array" && !schema.items) faults.push("no items");
  const inner = Object.entries({ ...schema.properties, ...(schema.items && { "[]": schema.items }) });
  return [
    ...faults.map((fault) => `${where}: ${fault}`),
    ...inner.flatMap(([key, each]) => faultsIn(each, `${where}.${key}`)),
  ];
}

test("every tool says when to use it, and has annotations and a schema that all clients accept", async () => {
  const [manual, guided] = [await listed("manual"), await listed("llm-guided")];
  for (const { name, description, inputSchema, annotations } of [...manual, ...guided]) {
    expect(name).toMatch(/^[a-z_]{3,40}$/);
    expect(description, name).toMatch(/\b(Use|Start here)\b/);
    expect(description.length, name).toBeLessThan(400);
    expect(typeof annotations.readOnlyHint, name).toBe("boolean");
    expect(inputSchema.type).toBe("object");
    expect(faultsIn(inputSchema, name)).toEqual([]);
  }
});

test("the guided list is the eight tools, in at most 1,150 tokens", async () => {
  const tools = await listed("llm-guided");
  expect(tools.map(({ name }) => name)).toEqual([
    "set_goal",
    "get_status",
    "search_tools",
    "call_tool",
    "read_tool",
    "scene_scope_graph",
    "scene_relation_graph",
    "scene_view_diagnostics",
  ]);
  const counted = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(countTokens(JSON.stringify(counted))).toBeLessThanOrEqual(1150);
});
