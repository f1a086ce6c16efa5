import { expect, test } from "vitest";
import { withSetNames } from "../../src/lib/set-names.ts";

const named = (...names: string[]) => names.map((name) => ({ name }));
const setsFor = (pattern?: string) =>
  withSetNames(named("Sand", "$&"), pattern, named("Trim_01", "trim_08_Cognac", "Paint_20")).map(
    ({ set }) => set,
  );

test("a pattern names sets by their colours, or counts on from those that exist", () => {
  expect(setsFor()).toEqual(["Sand", "$&"]);
  expect(setsFor("Trim_{nn}")).toEqual(["Trim_09", "Trim_10"]);
  expect(setsFor("New_{NNN}_{name}")).toEqual(["New_001_Sand", "New_002_$&"]);
  expect(setsFor("{name}_{nn}")).toEqual(["Sand_21", "$&_22"]);
  for (const pattern of ["Trim_NN", "Trim_{colour}"]) expect(() => setsFor(pattern)).toThrow("{nn}");
});
