import { expect, test } from "vitest";
import { probeQuirks } from "../support/quirks.ts";

test("no probe mistakes another quirk for its own", async () => {
  const names = Object.keys((await probeQuirks("")).truth);
  // Any two quirks differ in some bit of their numbers, so some run has only one of them on.
  for (let bit = 1; bit < names.length; bit *= 2) {
    const { truth, reported, failed } = await probeQuirks(names.filter((_, at) => at & bit).join(","));
    expect(failed).toEqual([]);
    expect(reported).toEqual(truth);
  }
}, 200_000);
