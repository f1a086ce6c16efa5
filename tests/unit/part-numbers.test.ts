import { expect, test } from "vitest";
import { partFinder } from "../../src/macros/tables/parts.ts";

async function find(pattern: string, ...names: string[]) {
  const nodes = names.map((name, at) => ({
    kind: "node" as const,
    id: at + 1,
    name,
    path: `${at}:${name}`,
    type: "Geometry",
  }));
  return (await partFinder(nodes, [pattern], async () => [])).find(pattern).map(({ name }) => name);
}

test("a part number is a whole token of one name, and an exact name comes first", async () => {
  expect(await find("k7-857003", "K7-857003_DASH", "K7-8570031_X", "K7-857003-02", "K7-857003A")).toEqual([
    "K7-857003_DASH",
  ]);
  expect(await find("857003", "Dash (857003)", "1857003_X")).toEqual(["Dash (857003)"]);
  expect(await find("K7-857003", "K7-857003", "K7-857003_DASH")).toEqual(["K7-857003"]);
  await expect(find("K7-857003", "K7-857003_LH", "K7-857003_RH")).rejects.toThrow("Different parts");
  await expect(find("01", "SPL_01")).rejects.toThrow("No node matches");
});
