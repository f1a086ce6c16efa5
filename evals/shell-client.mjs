// The command of an agent that has only a shell. The runner copies it into the agent's folder.
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";

const [command, argument] = process.argv.slice(2);
const input = argument && !process.stdin.isTTY ? await text(process.stdin) : "";
const url = readFileSync(new URL("address.txt", import.meta.url), "utf8");
// A reader such as `head` closes the pipe once it has enough.
process.stdout.on("error", (error) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});
request(url, { method: "POST" }, (reply) => {
  process.exitCode = reply.statusCode === 200 ? 0 : 1;
  reply.pipe(process.stdout);
})
  .on("error", () => {
    console.error("The runner has ended, so there are no more chores.");
    process.exitCode = 1;
  })
  .end(JSON.stringify({ command, argument, input }));
