import { expect, test } from "vitest";
import { connect, studio } from "./support/studio.ts";

test("a strict model and Gemini CLI are served, and a filler never widens an edit", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  expect(agent.client.getInstructions().slice(0, 250)).toMatch(/VRED.*set_goal.*next_call.*call_tool/s);
  const { tools } = await agent.client.listTools();
  for (const { _meta } of tools) expect(_meta).toEqual({ "anthropic/alwaysLoad": true });
  const { properties } = tools.find(({ name }: any) => name === "call_tool").inputSchema;
  expect(properties.arguments.additionalProperties).toBe(true);

  const extra = { wait_for_previous: true, flow_id: "", instance: "" };
  await agent.call("scene_scope_graph", { unique_paths: null, cursor: "", limit: null, ...extra });
  const goal = await agent.call("set_goal", {
    goal: "tidy",
    macro: "",
    inputs: null,
    checks: null,
    ...extra,
  });
  const { flow_id } = goal.guided_flow_state;
  const before = await vred.state();
  const run = (name: string, args: object, outer = {}) =>
    agent.raw("call_tool", {
      name,
      arguments: { flow_id: "", instance: "", ...args },
      ...extra,
      flow_id,
      ...outer,
    });

  const preview = await run("hide_nodes", { unique_paths: ["Hood"], dry_run: null }, { dry_run: true });
  expect(preview.data.dry_run).toBe(true);
  const nameless = { id: "a", tool: "rename_nodes", arguments: { unique_paths: ["Hood"], name: "" } };
  const found = { id: "b", tool: "find_nodes", arguments: { name: "", match: "exact" } };
  const where = { subtree: "$steps.b.nodes[0].name", type: "Geometry" };
  for (const [name, args, cause] of [
    ["hide_nodes", { where: { name: null, subtree: "" } }, "subtree: is empty"],
    ["hide_nodes", { unique_paths: [], where: { type: "Geometry" } }, "empty list"],
    ["hide_nodes", { unique_paths: ["Hood"], dryrun: "" }, "dryrun"],
    [
      "run_plan",
      { steps: [nameless, found, { tool: "hide_nodes", arguments: { where } }] },
      "subtree: is empty",
    ],
  ] as const)
    expect((await run(name, args)).data.error?.message).toContain(cause);
  expect(await vred.state()).toEqual(before);

  const rename = { unique_paths: ["Hood"], where: { name: "", tag: "" }, name: "", find: "", prefix: "New_" };
  const { data } = await run("run_plan", { steps: [{ id: "", tool: "rename_nodes", arguments: rename }] });
  expect(data.error).toBeUndefined();
  expect(await vred.value("node('New_Hood').isValid()")).toBe(true);

  const narrow = await connect({ env: { ...vred.env, VRED_MCP_TOOLSETS: "light" } });
  const listed = (await narrow.client.listTools()).tools.map(({ name }: any) => name);
  expect(listed).toEqual(expect.arrayContaining(["get_status", "search_tools", "call_tool", "set_light"]));
  expect(listed).not.toContain("hide_nodes");
  const { error } = (
    await narrow.raw("call_tool", { name: "hide_nodes", arguments: { unique_paths: ["New_Hood"] } })
  ).data;
  expect(error).toBeUndefined();
  expect(await vred.value("node('New_Hood').isVisible()")).toBe(false);
});
