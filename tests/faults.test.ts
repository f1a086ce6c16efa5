import { expect, test } from "vitest";
import { KILLS } from "./faults/faults.ts";
import { runFaults } from "./faults/trial.ts";
import "./support/studio.ts";

test("under random faults each edit applies wholly and once or not at all, and all can be undone", async () => {
  const { counts, outcomes } = await runFaults(80, 1, 2);
  expect(Object.keys(counts)).toEqual(expect.arrayContaining(Object.keys(KILLS)));
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(10);
});
