import { expect, test } from "vitest";
import { probeQuirks, startWithFiles } from "../support/quirks.ts";

test("no probe mistakes another quirk for its own", async () => {
  const first = await startWithFiles("");
  const names = Object.keys((await probeQuirks(first)).found);
  // Any two quirks differ in some bit of their numbers, so some run has only one of them on.
  for (let bit = 1; bit <= names.length; bit *= 2) {
    const vred = await startWithFiles(names.filter((_, at) => (at + 1) & bit).join(","));
    const { truth, found } = await probeQuirks(vred);
    expect(found).toEqual(Object.fromEntries(names.map((name) => [name, truth[name]])));
    await vred.stop();
  }
}, 200_000);
