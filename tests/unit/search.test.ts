import { expect, test } from "vitest";
import { catalog, searchScores } from "../support/language.ts";

test("the labelled searches find their tools as often as promised", () => {
  const { first, topThree } = searchScores();
  expect(first).toBeGreaterThanOrEqual(80);
  expect(topThree).toBeGreaterThanOrEqual(95);
});

test.each([
  "is the scene empty?",
  "is the scene saved",
  "has the door been moved",
  "are the wheels hidden?",
  "did anyone rename the hood",
  "roof hidden?",
  "can you tell me if the parts are aligned?",
  "check whether the scene is empty",
])("the question '%s' leads with a tool that only reads", (query) => {
  for (const [first] of [catalog.search.find(query), catalog.search.shortlist(query, 5)])
    expect(catalog.get(first!).effect).toBe("read");
});

test("a request in the form of a question still finds its edit", () => {
  expect(catalog.search.find("could you hide the roof?")[0]).toBe("hide_nodes");
});
