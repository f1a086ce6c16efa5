import { expect, test } from "vitest";
import { IMPLIED } from "../src/router/catalog/terms.ts";
import { VOCABULARY } from "../src/router/catalog/vocabulary.ts";
import { catalog, languageScores } from "./support/language.ts";
import { studio } from "./support/studio.ts";

test("the labelled phrasing is understood as well as promised", () => {
  const { right, wrong, first, topThree } = languageScores();
  expect(right).toBeGreaterThanOrEqual(85);
  expect(wrong).toBeLessThanOrEqual(5);
  expect(first).toBeGreaterThanOrEqual(80);
  expect(topThree).toBeGreaterThanOrEqual(95);
});

test("a macro's cues and covers name only what exists", () => {
  const concepts = catalog.tools.flatMap(({ cues = [] }) => cues.flatMap((cue) => cue.match(/\w+/g)!));
  expect(concepts.filter((concept) => !(concept in VOCABULARY || concept in IMPLIED))).toEqual([]);
  expect(catalog.tools.flatMap(({ covers = [] }) => covers).filter((name) => !catalog.find(name))).toEqual(
    [],
  );
});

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

test.each([
  ["Beauty shots of Carmine Candy and Lagoon Blue", "stage_variant_review"],
  ["show me all the colourways", "stage_variant_review"],
  ["put the door back", "restore_transform"],
  ["blow it apart", "explode_assembly"],
  ["solo the flux capacitor", "isolate_parts"],
  ["Replace Chrome with Carbon on the left door only", "assign_materials"],
  ["move the door 400 mm outward", undefined],
  ["slide the seat back 120", undefined],
  ["save the scene as turntable_night", undefined],
])("'%s' calls for %s", (goal, macro) => {
  expect(catalog.search.matchGoal(goal).macros).toEqual(macro ? [macro] : []);
});
