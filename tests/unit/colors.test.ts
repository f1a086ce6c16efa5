import { expect, test } from "vitest";
import { hexFromLinear, linearFromHex } from "../../src/lib/colors.ts";
import { gridsOfText } from "../../src/lib/tables/grid.ts";
import { tableIn } from "../../src/lib/tables/table.ts";
import { COLOR_COLUMNS, colorwaysIn } from "../../src/macros/tables/colors.ts";

async function read(text: string, scale?: Parameters<typeof colorwaysIn>[1]) {
  const { rows, problems } = tableIn(await gridsOfText(text), COLOR_COLUMNS, {});
  const colors = colorwaysIn(rows, scale, problems).map(({ color }) => hexFromLinear(color));
  return [...colors, ...problems.map(({ problem }) => problem)];
}

test("hex codes are decoded from sRGB, and every level comes back", () => {
  expect(linearFromHex("#FF8000")).toEqual([1, expect.closeTo(0.2159, 4), 0]);
  for (let level = 0; level < 256; level++) {
    const hex = `#${level.toString(16).padStart(2, "0").repeat(3).toUpperCase()}`;
    expect(hexFromLinear(linearFromHex(hex)!.map(Math.fround) as never)).toBe(hex);
  }
});

test.each([
  ["Name,Hex\nA,ff8000", "#FF8000"],
  ["Name,Hex\nA,123456", "#123456"],
  ["Name,R,G,B\nA,128,128,128", "#808080"],
  ["Name,Hex,R,G,B\nA,#FF8000,255,128,0", "#FF8000"],
  ["Name,Hex,R,G,B\nA,#FF8000,255,0,128", "different colours"],
  ["Name,Hex\nA,8000", "turned into a number"],
  ["Name,Hex\nA,1.20E+35", "turned into a number"],
  ["Name,Hex\nA,orange", "no hex colour"],
  ["Name,R,G,B\nA,255,0.5,0", "whole numbers"],
  ["Name,R,G,B\nA,2.55E+02,１２８,0", "#FF8000"],
  ["Name,R,G,B\nA,255,,0", "all of R, G and B"],
  ["Name,Hex,Finish\nA,#FF8000,chrome", "none of gloss"],
])("%j gives %s", async (text, expected) => {
  expect(await read(text)).toEqual([expect.stringContaining(expected)]);
});

test("fractions are read only once their scale is given", async () => {
  expect((await read("Name,R,G,B\nA,255,0,0\nB,1,0,0"))[1]).toContain("nearly black");
  const text = "Name;R;G;B\nA;1;0,2159;0";
  await expect(read(text)).rejects.toThrow("rgb_scale");
  expect([await read(text, "linear"), await read(text, "srgb_1")]).toEqual([["#FF8000"], ["#FF3700"]]);
});
