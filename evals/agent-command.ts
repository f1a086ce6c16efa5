/** Runs the user's own agent on a chore. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onCleanup, tempFolder } from "../tests/support/processes.ts";
import { type Attempt, type Ending, SITUATION } from "./trial.ts";

const ENDING =
  "End your answer with a line that says only DONE if the whole chore is done, or else NOT DONE.";
const IS_WINDOWS = process.platform === "win32";

export function claimIn(answer: string): Ending["claim"] {
  const last = [...answer.matchAll(/^[ *_`]*(NOT )?DONE[ *_`.]*$/gm)].at(-1);
  return last ? (last[1] ? "not done" : "done") : "none";
}

/** An empty working folder, apart from the settings by which Claude Code and Gemini CLI find the server. */
function workingFolder(url: string) {
  const folder = tempFolder();
  const write = (file: string, vred: object) =>
    writeFileSync(join(folder, file), JSON.stringify({ mcpServers: { vred } }));
  mkdirSync(join(folder, ".gemini"));
  write("mcp.json", { type: "http", url });
  write(".gemini/settings.json", { httpUrl: url, trust: true });
  return folder;
}

/** The chore goes to the command's standard input, so that no shell ever reads it. */
export function agentCommand(template: string, timeoutSeconds: number): Attempt {
  return async (chore, url) => {
    const child = spawn(template.replaceAll("{url}", url), {
      shell: true,
      cwd: workingFolder(url),
      detached: !IS_WINDOWS,
      stdio: ["pipe", "pipe", "inherit"],
    });
    let isRunning = true;
    // The agent is a child of the shell, so the whole group has to end.
    const stop = () => {
      if (!isRunning) return;
      if (IS_WINDOWS) spawnSync("taskkill", ["/pid", `${child.pid}`, "/t", "/f"]);
      else process.kill(-child.pid!, "SIGKILL");
    };
    onCleanup(stop);
    const timer = setTimeout(stop, timeoutSeconds * 1000);
    // A command that fails to start reads nothing. Its exit code is reported below.
    child.stdin.on("error", () => {}).end(`${SITUATION} ${ENDING}\n\nThe chore:\n${chore.text}\n`);
    const [answer, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
    isRunning = false;
    clearTimeout(timer);
    if (code !== 0) console.error(`${chore.id}: the agent ${code ? `exited with ${code}` : "was stopped"}.`);
    return { claim: claimIn(answer), answer };
  };
}
