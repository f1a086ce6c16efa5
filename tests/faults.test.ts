import { expect, test } from "vitest";
import { runFaults } from "./faults/trial.ts";

test("under random faults and an artist's edits, each reply is true and no work is lost", async () => {
  const { counts, violations } = await runFaults({ faults: 120, seed: 1 });
  expect(violations.map(({ story }) => story).join("\n\n")).toBe("");
  expect(Object.keys(counts.faults).length).toBeGreaterThan(12);
  for (const claim of ["verified", "refused", "lost"])
    expect(counts.replies[claim], claim).toBeGreaterThan(5);
});
