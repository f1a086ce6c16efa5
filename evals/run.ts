/** The eval suite's command. evals/README.md describes it. */
import { existsSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Option, program } from "commander";
import { COMMAND, cleanUp } from "../tests/support/processes.ts";
import { agentCommand } from "./agent-command.ts";
import { loadChores } from "./chore.ts";
import { replay } from "./replay.ts";
import { printReport, reportOf } from "./report.ts";
import { serveShell } from "./shell-agent.ts";
import { type Result, runTrial } from "./trial.ts";

const options = program
  .name("npm run evals --")
  .option(
    "--agent <command>",
    "run this agent on each chore; {url} is the server, and the chore is its input",
  )
  .option("--shell <folder>", "serve the chores to an agent that has only a shell, through this folder")
  .option("--replay", "prove each check on its recorded solution, and on the chore left undone")
  .addOption(new Option("--profile <name>").choices(["llm-guided", "manual"]).default("llm-guided"))
  .option("--chores <files...>", "take the chores from these files, in place of the suite's own")
  .option("--only <ids...>", "run only these chores")
  .option("--json <file>", "write the results, with every call and reply, after each chore")
  .option("--timeout <seconds>", "stop an agent command after this long", Number, 600)
  .parse()
  .opts();

const { profile } = options;
if ([options.agent, options.shell, options.replay].filter(Boolean).length !== 1)
  program.error("Give one of --agent, --shell and --replay. --help describes them.");
if (!(options.timeout > 0)) program.error("--timeout must be a number of seconds.");
if (!existsSync(COMMAND)) program.error("The server is not built. Run npm run build first.");
const chores = await loadChores(options.chores, options.only).catch((error) => program.error(error.message));
const results: Result[] = [];

function save() {
  if (options.json) writeFileSync(options.json, `${JSON.stringify(reportOf(profile, results), null, 2)}\n`);
}

function record(result: Result) {
  results.push(result);
  console.error(`${results.length} of ${chores.length} ended: ${result.id}`);
  save();
}

async function finish() {
  if (results.length > 0) printReport(reportOf(profile, results));
  await cleanUp();
}

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => finish().then(() => process.exit(1)));
// A path that cannot be written must fail before any model is paid for.
save();
try {
  if (options.shell) {
    const waiting = [...chores];
    await serveShell(resolve(options.shell), chores.length, async (attempt) =>
      record(await runTrial(waiting.shift()!, profile, attempt)),
    );
  } else if (options.agent) {
    for (const chore of chores)
      record(await runTrial(chore, profile, agentCommand(options.agent, options.timeout)));
  } else {
    for (const chore of chores) record(await replay(chore, profile));
    if (results.some(({ success }) => !success)) process.exitCode = 1;
  }
} finally {
  await finish();
}
