import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import * as z from "zod";
import { type Agent, connect, studio, tempFolder } from "./support/studio.ts";

const read = async ({ client }: Agent, uri: string) =>
  JSON.parse((await client.readResource({ uri })).contents[0].text);

const completer =
  ({ client }: Agent) =>
  async (target: string, name: string, value: string) => {
    const ref = target.includes("://")
      ? { type: "ref/resource", uri: target }
      : { type: "ref/prompt", name: target };
    return (await client.complete({ ref, argument: { name, value } })).completion.values;
  };

test.each(["2025", "2026"] as const)("prompts, resources and completion in the %s protocol", async (era) => {
  const { vred, agent } = await studio({ profile: "llm-guided", era });
  const { client } = agent;
  const listed = await client.listPrompts();
  expect(listed.prompts.map(({ name }: any) => name)).toEqual([
    "guided_start",
    "reference_match",
    "scene_handover",
    "variant_review",
  ]);
  if (era === "2026") expect([listed.ttlMs, (await client.listResources()).ttlMs]).toEqual([60_000, 60_000]);
  const text = async (name: string, args: object) =>
    (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
  for (const prompt of listed.prompts) {
    const args = Object.fromEntries(prompt.arguments.map(({ name }: any) => [name, `<${name}> $& {{goal}}`]));
    const whole = await text(prompt.name, args);
    for (const value of Object.values(args)) expect(whole).toContain(value);
  }
  expect(await text("variant_review", { viewpoints: "Hero" })).not.toMatch(/Variant sets:|\{\{/);
  const wrong = (message: RegExp) => ({ code: -32602, message: expect.stringMatching(message) });
  await expect(text("reference_match", {})).rejects.toMatchObject(wrong(/needs.*'reference'/));
  await expect(text("guided_start", { gaol: "x" })).rejects.toMatchObject(wrong(/no argument 'gaol'/));
  await expect(text("../README", {})).rejects.toMatchObject(wrong(/No prompt/));

  const { flow_id } = (await agent.call("set_goal", { goal: "hide", macro: "manual" })).guided_flow_state;
  const hide = { name: "hide_nodes", arguments: { unique_paths: ["Roof"] }, flow_id };
  const hidden = await agent.call("call_tool", hide);
  expect((await read(agent, "vred://status")).flows).toMatchObject([{ flow_id }]);
  expect((await read(agent, "vred://changes/recent")).changes[0].change_id).toBe(hidden.change_id);
  expect((await read(agent, "vred://tools/hide_nodes")).inputSchema.properties).toHaveProperty("dry_run");
  expect(hidden).toMatchObject(await read(agent, `vred://flows/${flow_id}`));
  for (const uri of ["vred://tools/nope", "vred://flows/nope", "vred://flows/../settings", "vred://other"])
    await expect(read(agent, uri)).rejects.toMatchObject({ data: { uri } });

  const fits = async (name: string, reply: unknown) =>
    z.fromJSONSchema(await read(agent, `vred://schemas/${name}`)).safeParse(reply).success;
  const failure = (await agent.raw("call_tool", { name: "nope" })).data;
  expect([await fits("guided", hidden), await fits("guided", failure)]).toEqual([true, false]);
  expect([await fits("failure", failure), await fits("call", hidden.handoff.undo_call)]).toEqual([
    true,
    true,
  ]);

  const complete = completer(agent);
  expect(await complete("variant_review", "variant_sets", "candy")).toEqual(["Carmine Candy"]);
  expect(await complete("variant_review", "viewpoints", "rear,her")).toEqual(["rear, Hero"]);
  expect(await complete("reference_match", "viewpoint", "three")).toEqual([
    "three_quarter",
    "rear_three_quarter",
  ]);
  expect(await complete("vred://tools/{name}", "name", "hide_n")).toEqual(["hide_nodes"]);
  const { resourceTemplates } = await client.listResourceTemplates();
  expect(await complete(resourceTemplates[1].uriTemplate, "flow_id", "")).toEqual([flow_id]);

  await vred.stop();
  expect(await complete("variant_review", "variant_sets", "")).toEqual([]);
  for (const { uri } of (await client.listResources()).resources)
    expect(await read(agent, uri)).not.toHaveProperty("error");
});

test.each(["llm-guided", "manual"] as const)(
  "on %s the instructions are short, and prompts as tools lengthen no list",
  async (profile) => {
    const env = { VRED_MCP_HOME: tempFolder() };
    const plain = await connect({ profile, env });
    const offering = await connect({ profile, env: { ...env, VRED_MCP_PROMPTS_AS_TOOLS: "true" } });
    expect(encode(plain.client.getInstructions()).length).toBeLessThanOrEqual(250);
    expect(await offering.client.listTools()).toEqual(await plain.client.listTools());

    const get = { name: "get_prompt", arguments: { name: "guided_start", arguments: { goal: "Tidy up" } } };
    expect((await plain.fail("call_tool", get)).code).toBe("UNKNOWN_TOOL");
    expect((await offering.call("call_tool", get)).text).toMatch(/My goal: Tidy up$/);
    expect((await offering.call("call_tool", { name: "list_prompts" })).prompts).toHaveLength(4);
    const { tools } = await offering.call("search_tools", { query: "prompts" });
    expect(tools[0].name).toMatch(/prompt/);
  },
);
