import { expect, test } from "vitest";
import { loadSettings } from "../../src/config/settings.ts";
import { CURSOR_TOOL_LIMIT, CURSOR_TOOLSETS, TOOLSETS } from "../../src/config/toolsets.ts";
import { resolve } from "../../src/macros/plans/references.ts";
import { BUILT_IN } from "../../src/router/catalog/built-in.ts";
import { Catalog, inputSchemaOf } from "../../src/router/catalog/catalog.ts";
import { dropCallFillers } from "../../src/router/fillers.ts";
import { tempFolder } from "../support/cleanup.ts";

const catalog = new Catalog(BUILT_IN);

function cleaned(name: string, given: object) {
  const args: any = structuredClone(given);
  dropCallFillers(catalog.get(name), args, catalog);
  return args;
}

const unused = { name: "", match: "contains", subtree: "", type: "", material: null, tag: "" };

test("null is dropped from every optional argument of every tool", () => {
  for (const tool of catalog.tools) {
    const { properties, required = [] } = inputSchemaOf(tool) as any;
    const optional = Object.keys(properties).filter((key) => !required.includes(key));
    const left = cleaned(tool.name, Object.fromEntries(optional.map((key) => [key, null])));
    // A filter without a condition is left for the tool to judge.
    if (tool.name !== "find_nodes") expect({ ...left, where: undefined }, tool.name).toEqual({});
  }
});

test.each([
  ["find_nodes", { ...unused, type: "Light", cursor: "", limit: "" }, { match: "contains", type: "Light" }],
  ["hide_nodes", { unique_paths: ["A"], where: unused, wait_for_previous: true }, { unique_paths: ["A"] }],
  ["hide_nodes", { where: '{"name": "A", "tag": ""}', unique_paths: null }, { where: { name: "A" } }],
  ["hide_nodes", { where: { ...unused, match: "exact" } }, { where: { name: "", match: "exact" } }],
  ["assign_materials", { only_rows: { Status: null }, except_rows: null }, { only_rows: { Status: null } }],
  ["set_node_metadata", { entries: { Supplier: null, Lot: 2 } }, { entries: { Supplier: null, Lot: 2 } }],
  ["set_material_properties", { color: "", finish: "", clearcoat: { color: null } }, {}],
  [
    "run_plan",
    {
      steps: [
        {
          id: "",
          tool: "render_image",
          arguments: {
            path: "",
            flow_id: "",
            instance: null,
            isolate: "$steps.a.b",
            setup: [{ tool: "hide_nodes", arguments: { where: { name: "A", type: "" } } }],
          },
        },
      ],
    },
    {
      steps: [
        {
          tool: "render_image",
          arguments: {
            isolate: "$steps.a.b",
            setup: [{ tool: "hide_nodes", arguments: { where: { name: "A" } } }],
          },
        },
      ],
    },
  ],
])("the fillers of %s %j are dropped", (name, given, expected) => {
  expect(cleaned(name, given)).toEqual(expected);
});

test.each([
  ["a misspelt key", "hide_nodes", { unique_paths: ["A"], dryrun: null, where: { nmae: "" } }],
  ["an empty list", "get_used_materials", { unique_paths: [] }],
  ["no text in place of a list", "get_used_materials", { unique_paths: "" }],
  ["an empty item", "get_used_materials", { unique_paths: [""] }],
  ["a filter's only condition", "get_used_materials", { where: { subtree: "" } }],
  ["a filter of fillers", "get_used_materials", { where: unused }],
  ["no text in place of a filter", "get_used_materials", { where: "" }],
  ["a search's only condition", "find_nodes", { type: "" }],
  ["a lone empty name", "hide_nodes", { where: { name: "", type: "Geometry" } }],
  ["a required argument", "get_node_info", { unique_path: "" }],
  ["text to write", "rename_nodes", { unique_paths: ["A"], find: "_old", replace: "" }],
  ["an empty entry", "set_node_metadata", { unique_paths: ["A"], entries: { note: "" } }],
])("%s stays", (_, name, given) => {
  expect(cleaned(name, given)).toEqual(given);
});

test("a step that found null does not leave an argument out", () => {
  const scope = { inputs: {}, steps: { a: { parent: null } } };
  expect(() => resolve({ subtree: "$steps.a.parent" }, scope)).toThrow("is empty");
});

test("the toolsets are the topics, and Cursor's selection is within its limit", () => {
  const topics = [...Object.keys(BUILT_IN), catalog.topicOf("a_recipe")].map((topic) => topic.toLowerCase());
  expect(new Set(TOOLSETS)).toEqual(new Set(topics));
  const read = (text: string) =>
    loadSettings({ VRED_MCP_HOME: tempFolder(), VRED_MCP_TOOLSETS: text }).VRED_MCP_TOOLSETS;
  expect(catalog.listed("manual", read(CURSOR_TOOLSETS)).length).toBeLessThanOrEqual(CURSOR_TOOL_LIMIT);
  expect(read(" Nodes; LIGHT,")).toEqual(["nodes", "light"]);
  expect(read("All")).toBeUndefined();
  expect(() => read("nodes,lihgt")).toThrow(/VRED_MCP_TOOLSETS has no topic 'lihgt'.*light/);
});
