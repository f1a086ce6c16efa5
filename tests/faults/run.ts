/** npm run faults -- [FAULTS] [SEED] */
import { cleanUp } from "../support/processes.ts";
import { runFaults } from "./trial.ts";

const [faults = 10_000, seed = 1] = process.argv.slice(2).map(Number);
const start = performance.now();
try {
  const { total, counts, outcomes } = await runFaults(faults, seed, 4);
  console.table(Object.fromEntries(Object.entries(counts).sort()));
  console.log(
    `${total} faults with seed ${seed} in ${Math.round((performance.now() - start) / 1000)} s: ` +
      `${outcomes.applied} calls applied wholly and once, ${outcomes["not applied"]} not at all, none lost.`,
  );
} finally {
  await cleanUp();
}
