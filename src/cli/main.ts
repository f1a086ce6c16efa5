import { Command, InvalidArgumentError, Option } from "commander";
import { StartError } from "../core/errors.ts";
import { VERSION } from "../core/package.ts";
import { PROFILES } from "../core/settings.ts";

// Each command loads its own code, so that starting the server pays for no other.

function whole(most: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) > most)
      throw new InvalidArgumentError(`Give a whole number up to ${most}.`);
    return Number(text);
  };
}

const program = new Command("vred-mcp")
  .description("Lets an AI agent work in Autodesk VRED. With no command, serves MCP on stdio.")
  .version(VERSION)
  .enablePositionalOptions()
  .addOption(new Option("--profile <name>", "which tools to list (default: llm-guided)").choices(PROFILES))
  .option(
    "--simulate [scene]",
    "start a simulator of VRED, with edits allowed, on a glTF file or the built-in car",
  )
  .option("--http", "serve streamable HTTP at /mcp")
  .option("--host <address>", "where --http listens", "127.0.0.1")
  .option("--port <number>", "the port of --http; 0 picks a free one", whole(65535), 8000)
  .action(async (options) => (await import("./serve.ts")).serve(options));

program
  .command("demo")
  .description("run a guided variant review, a move and a restore on the simulator")
  .option("--out <folder>", "where the review goes", "demo-output")
  .action(async (options) => (await import("./demo.ts")).demo(options));

program
  .command("call")
  .description("call one tool, wait for its end and print its reply")
  .argument("<tool>")
  .argument("[json]", "its arguments", "{}")
  .action(async (tool, json) => (await import("./call.ts")).call(tool, json));

program
  .command("simulate")
  .description("run the simulator with the bridge loaded; each line of standard input runs as Python")
  .argument("[scene]", "a .gltf or .glb file (default: the built-in car)")
  .option("--port <number>", "the bridge's port; 0 picks a free one (default: VRED_PORT)", whole(65535))
  .option("--fps <number>", "frames a second; 0 is uncapped", whole(10_000), 60)
  .addOption(
    new Option("--vred <version>", "the release to imitate").choices(["2027.0", "2027.2"]).default("2027.2"),
  )
  .action(async (scene, options) => (await import("./simulate.ts")).simulate({ scene, ...options }));

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof StartError)) throw error;
  console.error(`vred-mcp: ${error.message}`);
  process.exit(1);
}
