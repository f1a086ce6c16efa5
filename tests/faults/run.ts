/** npm run faults -- [FAULTS] [SEED] [--round N] [--lanes N] [--skip PATTERN] [--build SCRIPT] [--simulator="FLAGS"] */
import { parseArgs } from "node:util";
import { cleanUp } from "../support/processes.ts";
import { runFaults } from "./trial.ts";

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { round: text, lanes: text, skip: text, build: text, simulator: text },
});
const [faults = 10_000, seed = 1] = positionals.map(Number);
const start = performance.now();
try {
  const { total, counts, violations } = await runFaults({
    faults,
    seed,
    round: Number(values.round ?? 0),
    lanes: Number(values.lanes ?? (values.round ? 1 : 3)),
    skip: values.skip ? new RegExp(values.skip) : undefined,
    build: values.build,
    flags: values.simulator?.split(" "),
  });
  for (const { round, story } of violations)
    console.log(
      `== Round ${round}. To play it again: npm run faults -- 1 ${seed} --round ${round}\n${story}\n`,
    );
  for (const table of Object.values(counts)) console.table(Object.fromEntries(Object.entries(table).sort()));
  for (const { round, kind } of violations) console.log(`Round ${round}: ${kind}`);
  const seconds = Math.round((performance.now() - start) / 1000);
  console.log(`${total} faults with seed ${seed} in ${seconds} s: ${violations.length} broken promises.`);
  process.exitCode = Number(violations.length > 0);
} finally {
  await cleanUp();
}
