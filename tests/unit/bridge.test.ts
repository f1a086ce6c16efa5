import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runPython } from "../support/python.ts";

const FOLDER = join(import.meta.dirname, "bridge");

test.each(readdirSync(FOLDER).filter((file) => /^test_.*\.py$/.test(file)))(
  "the bridge passes %s",
  (file) => {
    const { stderr } = runPython(["-m", "unittest", "discover", "-s", FOLDER, "-p", file]);
    // Before Python 3.12, unittest also succeeds when it finds no test.
    expect(stderr).toMatch(/^Ran [1-9]\d* tests?/m);
  },
);
