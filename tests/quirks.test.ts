import { expect, test } from "vitest";
import { probeQuirks } from "./support/quirks.ts";
import { runCommand, tempFolder } from "./support/studio.ts";

test.each(["", "all"])("selftest says which way each quirk goes, with --quirks '%s'", async (quirks) => {
  const { truth, reported, failed } = await probeQuirks(quirks);
  expect(failed).toEqual([]);
  expect(reported).toEqual(truth);
  expect(new Set(Object.values(truth))).toEqual(new Set([quirks === "all"]));
});

test("an unknown quirk is refused, and the known ones are listed", async () => {
  const args = ["simulate", "--port", "0", "--quirks", "all,gremlins"];
  const { code, stderr } = await runCommand(args, { VRED_MCP_HOME: tempFolder() });
  expect(code).toBe(1);
  expect(stderr).toMatch(/Unknown quirk: gremlins\. Use all, or: .*material-stays-on-group/);
});
