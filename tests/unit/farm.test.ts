import { join } from "node:path";
import { expect, test } from "vitest";
import { JobFolder } from "../../src/rendering/engines/farm/job-folder.ts";
import { pack, unpack } from "../../src/rendering/engines/farm/packing.ts";
import { ROOT, tempFolder } from "../support/processes.ts";
import { pythonJson, runPython } from "../support/python.ts";

function newRound(tasks: number) {
  const job = new JobFolder(tempFolder());
  job.create();
  return { job, round: job.newRound(tasks) };
}

test("unequal machines take each image once, and finish within one image of each other", () => {
  const { job, round } = newRound(20);
  const model = join(ROOT, "tests/support/farm-model.py");
  const { first, last, counts } = JSON.parse(
    runPython([model, round.folder, "300", "720", "180", "{}"]).stdout,
  );
  expect(counts.reduce((sum: number, each: number) => sum + each)).toBe(300);
  expect(last - first).toBeLessThan((180 * 1.2) / 0.8);
  expect(job.tries(Array(300).keys()).every(({ state, number }) => state === "done" && number === 1)).toBe(
    true,
  );
  expect(round.hasEnded).toBe(true);
});

test("a machine that spoils every image uses up only one try of each", () => {
  const { round } = newRound(2);
  const taken = pythonJson(
    `import json, pathlib, sys
from vred_mcp_bridge.tries import Tries
folder = pathlib.Path(sys.stdin.read())
bad, good = (Tries(folder, task, 2, 4, 3) for task in (0, 1))
for attempt in bad.claims(): bad.fail(attempt, "black")
print(json.dumps(sorted(map(str, good.claims()))))`,
    round.folder,
  );
  expect(taken).toEqual(["0.2", "1.2", "2.2", "3.2"]);
});

test("what a film's frames share is stored once", () => {
  const changes = Array.from({ length: 1000 }, (_, id) => ({ id }));
  const frames = Array.from({ length: 5000 }, (_, frame) => ({ changes, frame, dpi: undefined }));
  const text = JSON.stringify(pack(frames));
  expect(text.length).toBeLessThan(300_000);
  expect(unpack(JSON.parse(text)).at(-1)).toEqual({ changes, frame: 4999 });
});
