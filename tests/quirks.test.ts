import { expect, test } from "vitest";
import { probeQuirks, startWithFiles } from "./support/quirks.ts";
import { runCommand, tempFolder } from "./support/studio.ts";

/** What no probe may try. The list is here so that it cannot grow unnoticed. */
const NOT_PROBED = [
  "clip-reset-keeps-pose",
  "copy-drops-variant-sets",
  "failed-load-skips-postpython",
  "file-calls-show-dialog",
  "hidden-vred-skips-plugins",
  "minimised-stops-timers",
  "plugins-load-before-scene",
  "quitting-asks",
  "save-keeps-file-name",
  "save-overwrites-references",
  "save-unsignalled",
  "saving-nodes-clears-modified",
  "saving-nodes-renames-scene",
];

test.each(["", "all"])("selftest reports every quirk, with --quirks '%s'", async (quirks) => {
  const { truth, found, notProbed, failed } = await probeQuirks(await startWithFiles(quirks));
  expect(failed).toEqual([]);
  expect(Object.keys(notProbed).sort()).toEqual(NOT_PROBED);
  for (const reason of Object.values(notProbed)) expect(reason).toMatch(/^not probed: \w+/);
  expect(found).toEqual(
    Object.fromEntries(Object.entries(truth).filter(([name]) => !NOT_PROBED.includes(name))),
  );
  expect(Object.values(found).includes(true)).toBe(quirks === "all");
});

test("an unknown quirk is refused, and the known ones are listed", async () => {
  const args = ["simulate", "--port", "0", "--quirks", "all,gremlins"];
  const { code, stderr } = await runCommand(args, { VRED_MCP_HOME: tempFolder() });
  expect(code).toBe(1);
  expect(stderr).toMatch(/Unknown quirk: gremlins\. Use all, or: .*material-stays-on-group/);
});
