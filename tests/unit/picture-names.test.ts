import { win32 } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { namedInside } from "../../src/config/folders.ts";
import { asNameList, FORMULA, namesIn } from "../../src/lib/tables/name-list.ts";
import { withFileNames } from "../../src/rendering/file-names.ts";
import { headingOf } from "../../src/scene/heading.ts";

test("any list of names comes back from a cell, whatever other names the scene has", () => {
  const name = fc.string({ unit: fc.constantFrom(..."ab ,;|-='\"[]\n、", " + ", "none"), maxLength: 4 });
  const holds = fc.property(fc.array(name, { maxLength: 3 }), fc.array(name), (names, others) => {
    const isKnown = (each: string) => [...names, ...others].some((known) => known.trim() === each.trim());
    const text = asNameList(names, isKnown);
    const cell = (FORMULA.test(text) ? `'${text}` : text).trim();
    expect(cell === "" ? [] : namesIn(cell, isKnown)).toEqual(names);
  });
  fc.assert(holds, { seed: 11, numRuns: 2000 });
});

test.each([
  [[1800, 4400], { Wheel_FL: [900, -1400], Wheel_FR: [-900, -1400] }, "-y", false],
  [[1800, 4400], { Wheel_RL: [900, -1400] }, "+y", false],
  [[4400, 1800], { FrontBumper: [2100, 0], Rear_View_Mirror: [2000, 0] }, "+x", false],
  [[3000, 9000], { Front: [1400, 0], Rear: [-1400, 0] }, "+x", false],
  [[1800, 4400], { Body_Frame: [0, 1400], Floor: [0, 1400] }, "-y", true],
  [[1000, 1050], {}, "-x", true],
] as const)("a model of %j with %j faces %s", ([width, length], parts, forward, isGuess) => {
  const part = (name: string, x: number, y: number, dx: number, dy: number) =>
    ({ name, shown_box: [x - dx, y - dy, 0, x + dx, y + dy, 1] }) as any;
  const rows = Object.entries<readonly number[]>(parts).map(([name, [x, y]]) => part(name, x!, y!, 50, 50));
  const model = { rows: [part("Root", 0, 0, width / 2, length / 2)] };
  const heading = headingOf({ model, frontParts: { rows }, rearParts: { rows } });
  expect([heading.forward, heading.warnings.length > 0]).toEqual([forward, isGuess]);
});

test("any name stays inside the folder, and a file or folder is claimed once in any letter case", () => {
  const given = fc.string({ unit: fc.constantFrom(..."a./\\: ", "..", "CON"), maxLength: 8 });
  const shot = (file: string) => ({ file, variant_sets: [], viewpoint: "front", warnings: [] }) as any;
  const staysInside = fc.property(given, (start) => {
    const { file } = withFileNames([shot(`${start}x`)], ".png")[0]!;
    expect(namedInside("C:\\out", file, win32)).toBe(`C:\\out\\${file.replaceAll("/", "\\")}`);
  });
  fc.assert(staysInside, { seed: 15, numRuns: 2000 });
  for (const pair of [
    ["Red/a", "RED/A.PNG"],
    ["a.png/b", "A"],
    ["a?", "a*"],
    ["b", "Review.html/a"],
  ])
    expect(() => withFileNames(pair.map(shot), ".png")).toThrow("is taken");
});
