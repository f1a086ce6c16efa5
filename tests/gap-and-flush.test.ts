import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { flanged, sheet, writeMeshes } from "./support/panels.ts";
import { connect, studio, tempFolder } from "./support/studio.ts";

test("seams are measured against a table as people write it, and what is not measured is said", async () => {
  const scene = writeMeshes(join(tempFolder(), "panels.gltf"), {
    Fender: flanged(0, 500, -1, 2),
    Hood: flanged(4, 499.5, 1, 2),
    "=Cowl": sheet((u, v) => [309 + 3 * v + 200 * u, 600 * v, 500.5]),
    Floor: sheet((u, v) => [600 * u - 300, 600 * v, 0]),
  });
  const { vred, agent } = await studio({ scene });
  const before = await vred.state();
  const table_text =
    "Gap plan MY27\n\nPart A;Part B;Gap [mm];Flush;Flush tol.\nfender;Hood;4,0 ± 0,5;−0,5;±0,3\n=Cowl;Hood;4 +/- 1 mm;;";
  const { data, images } = await agent.raw("check_gap_and_flush", { table_text });
  expect(data).toMatchObject({ verified: true, out_of_tolerance: ["=Cowl to Hood"] });
  const about = (value: number) => expect.closeTo(value, 1);
  expect(data.seams).toMatchObject([
    {
      within_tolerance: true,
      gap: { min: 4, max: 4, nominal: 4 },
      flush: { min: -0.5, max: -0.5 },
      seen_from: [0, 0, 1],
    },
    { within_tolerance: false, gap: { min: about(3), max: about(6) }, flush: { min: -1, max: -1 } },
  ]);
  for (const { at, gap, out } of data.seams[1].stations) {
    expect(gap).toBeCloseTo(3 + at[1] / 200, 1);
    expect(out ?? false).toBe(gap > 5);
  }
  expect(images).toHaveLength(1);
  expect(readFileSync(data.csv, "utf8")).toMatch(/"'=Cowl to Hood",\d+,.*,4,1,-1,,,Out of tolerance/);
  expect(await vred.state()).toEqual(before);

  const apart = await agent.call("check_gap_and_flush", { unique_paths: ["Fender", "Floor"] });
  expect(apart).toMatchObject({ verified: false, not_verified: [expect.stringContaining("483 mm apart")] });
  const rows = [
    { first: "Fender", second: "Bonnet" },
    { first: "Fender", second: "Hood", gap: 4 },
  ];
  expect((await agent.fail("check_gap_and_flush", { rows })).details.problems).toMatchObject([
    { row: 1, problem: expect.stringContaining("Bonnet") },
    { row: 2, problem: expect.stringContaining("gap_tolerance") },
  ]);

  const reader = await connect({ env: { ...vred.env, VRED_ALLOW_MUTATIONS: "false" } });
  expect(await reader.call("check_gap_and_flush", { unique_paths: ["Hood", "Fender"] })).toMatchObject({
    notes: [expect.stringContaining("no pictures")],
    seams: [{ gap: { min: 4, max: 4 }, flush: { min: 0.5, max: 0.5 } }],
  });
});
