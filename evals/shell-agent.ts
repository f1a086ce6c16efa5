/** Serves chores, one at a time, to an agent that has only a shell. It never shows a check or a verdict. */
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import sharp from "sharp";
import { type Agent, connect } from "../tests/support/processes.ts";
import type { Chore } from "./chore.ts";
import { declaration, listen } from "./meter.ts";
import { type Attempt, type Ending, SITUATION } from "./trial.ts";

const CALL_TIMEOUT_MS = 600_000;

interface Request {
  command?: string;
  argument?: string;
  input: string;
}

interface OpenChore {
  chore: Chore;
  agent: Agent;
  end: (ending: Ending) => void;
}

/** `runNext` runs the next chore with the given attempt. This resolves when `count` chores have ended. */
export async function serveShell(
  folder: string,
  count: number,
  runNext: (attempt: Attempt) => Promise<void>,
) {
  const script = join(folder, "chore.mjs");
  const usage = `node ${script} next           begins the next chore, or shows the open one again
node ${script} call TOOL      calls a tool, with its arguments as JSON on standard input
node ${script} end done       ends the chore, with your answer to the specialist on standard input
node ${script} end not-done   ends a chore that you did not finish, likewise`;
  let left = count;
  let pictures = 0;
  let open: OpenChore | undefined;
  let trial = Promise.resolve();

  const begin = () =>
    new Promise<OpenChore>((begun, failed) => {
      trial = runNext(async (chore, url) => {
        const agent = await connect({ url });
        return new Promise((end) => begun({ chore, agent, end }));
      });
      trial.catch((error) => {
        console.error(error);
        left--;
        failed(new Error("This chore could not be set up. Go on with next."));
      });
    });

  async function describe({ chore, agent: { client } }: OpenChore) {
    const copy = join(folder, "chore.txt");
    const description = [
      `# Chore ${count - left + 1} of ${count} (this text is also in ${copy})\n${chore.text}`,
      `${SITUATION}\n${usage}`,
      `# The server's instructions\n${client.getInstructions() ?? ""}`,
      `# Tools\n${(await client.listTools()).tools.map(declaration).join("\n")}`,
    ].join("\n\n");
    writeFileSync(copy, description);
    return description;
  }

  async function call({ agent }: OpenChore, name: string, input: string) {
    const params = { name, arguments: JSON.parse(input.trim() || "{}") };
    const { content } = await agent.client.callTool(params, undefined, { timeout: CALL_TIMEOUT_MS });
    const lines: string[] = [];
    for (const block of content) {
      if (block.type === "image") {
        const file = join(folder, `picture-${++pictures}.png`);
        await sharp(Buffer.from(block.data, "base64")).toFile(file);
        lines.push(`Picture: ${file}`);
      } else lines.push(block.text ?? JSON.stringify(block));
    }
    return lines.join("\n");
  }

  async function respond({ command, argument, input }: Request) {
    if (command === "next" && left > 0) {
      open ??= await begin();
      return describe(open);
    }
    if (!open) throw new Error(`No chore is open.\n${usage}`);
    if (command === "call" && argument) return call(open, argument, input);
    if (command !== "end" || (argument !== "done" && argument !== "not-done")) throw new Error(usage);
    open.end({ claim: argument === "done" ? "done" : "not done", answer: input });
    open = undefined;
    await trial;
    return --left > 0 ? `Recorded. Chores left: ${left}.` : "Recorded. That was the last chore.";
  }

  mkdirSync(folder, { recursive: true });
  copyFileSync(join(import.meta.dirname, "shell-client.mjs"), script);
  let allEnded = () => {};
  let turn = Promise.resolve();
  const url = await listen((incoming, outgoing) => {
    turn = turn.then(async () => {
      try {
        outgoing.end(`${await respond((await json(incoming)) as Request)}\n`);
      } catch (error) {
        outgoing.writeHead(400).end(`${(error as Error).message}\n`);
      }
      if (left === 0) finished(outgoing).then(allEnded, allEnded);
    });
  });
  writeFileSync(join(folder, "address.txt"), url, { mode: 0o600 });
  console.error(`Tell the agent to begin with: node ${script} next`);
  await new Promise<void>((resolve) => {
    allEnded = resolve;
  });
}
