#!/usr/bin/env node
import { Command, InvalidArgumentError, Option } from "commander";
import { ROLES } from "../changes/session.ts";
import { VERSION } from "../config/package.ts";
import { PROFILES } from "../config/settings.ts";
import { isSystemError, StartError } from "../lib/errors.ts";
import { makeCrashesReadable } from "../lib/stacks.ts";

// Each command loads its own code, so that starting the server pays for no other.

function wholeNumber(limit: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) > limit)
      throw new InvalidArgumentError(`Give a whole number up to ${limit}.`);
    return Number(text);
  };
}

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  vred-mcp ${line}`).join("\n")}`;
}

const CLIENT_NAMES = "claude-code, claude-desktop, codex, cursor, vscode, gemini";

const program = new Command("vred-mcp")
  .description("Lets an AI agent work in Autodesk VRED. With no command, serves MCP on stdio.")
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError("Add --help for the options and examples.")
  .addOption(new Option("--profile <name>", "which tools to list (default: llm-guided)").choices(PROFILES))
  .option(
    "--simulate [scene]",
    "start a simulator of VRED, with edits allowed, on a glTF file, `studio` or the built-in car",
  )
  .option("--http", "serve streamable HTTP at /mcp")
  .option("--host <address>", "where --http listens", "127.0.0.1")
  .option("--port <number>", "the port of --http; 0 picks a free one", wholeNumber(65535), 8000)
  .addHelpText(
    "after",
    examples(
      "demo                        see it work, without VRED",
      "install --allow-mutations   set up VRED, and print each client's settings",
      "launch                      start VRED with the bridge",
      "doctor                      find out why VRED does not answer",
      "--simulate                  serve MCP on stdio, on the simulator",
      "--http --port 8000          serve MCP over HTTP",
      "call --help                 help and examples for one command",
    ),
  )
  .action(async (options) => (await import("./serve.ts")).serve(options));

program
  .command("install")
  .summary("put the bridge into VRED, and print each client's settings")
  .description(
    "Writes the bridge plug-in and both tokens, and prints the settings for six MCP clients. " +
      "Run it again to upgrade or to change a permission; the tokens and the other permissions stay.",
  )
  .option("--dir <folder>", "VRED's ScriptPlugins folder (default: found below Documents)")
  .option("--client <names...>", `register the server with these: ${CLIENT_NAMES}`)
  .option("--allow-mutations", "let agents edit the scene")
  .option("--no-allow-mutations", "turn edits off again")
  .option("--allow-save <folder>", "let agents save, load, import and export in this folder")
  .option("--no-allow-save", "turn file operations off again")
  .option("--allow-launch", "let agents start VRED, with its Python sandbox lifted")
  .option("--no-allow-launch", "turn launching off again")
  .option("--executable <file>", "the program of VRED Pro or Core (default: the newest that is installed)")
  .addHelpText(
    "after",
    examples(
      "install",
      "install --allow-mutations --client claude-desktop cursor",
      "install --allow-mutations --allow-save D:\\Reviews",
      "install --no-allow-mutations --no-allow-save",
      "install --dir D:\\VRED\\ScriptPlugins",
    ),
  )
  .action(async (options) => (await import("./install.ts")).install(options));

program
  .command("uninstall")
  .summary("remove what install wrote")
  .description("Removes what install wrote. The journal, checkpoints, recipes and your own settings stay.")
  .option("--dir <folder>", "remove the plug-in from this ScriptPlugins folder only")
  .option("--client <names...>", `remove the server from these only: ${CLIENT_NAMES}`)
  .addHelpText("after", examples("uninstall", "uninstall --client cursor"))
  .action(async (options) => (await import("./install.ts")).uninstall(options));

program
  .command("launch")
  .summary("start VRED with the bridge, and with its Python sandbox lifted")
  .description(
    "Starts VRED with the bridge and waits until it answers. The Python sandbox is lifted for that one " +
      "process, so scripts in its scenes can use your files and the network. No preference is changed.",
  )
  .argument("[scene]", "a VRED project to open")
  .addHelpText("after", examples("launch", "launch D:\\Reviews\\car.vpb"))
  .action(async (scene) => (await import("./launch.ts")).launch(scene));

program
  .command("pair")
  .summary("print a code with which a device gets its own token for --http")
  .description(
    "Prints a code that a device trades for its own token, once and within ten minutes, at POST /pair. " +
      "The role read changes nothing, edit may change the scene, and files may also load, save and launch.",
  )
  .argument("<name>", "what the journal and VRED's dialog call the device")
  .addOption(new Option("--role <role>", "what it may do").choices(ROLES).default("edit"))
  .addHelpText("after", examples('pair "Design laptop"', "pair wall-display --role read"))
  .action(async (name, options) => (await import("./devices.ts")).pair(name, options));

program
  .command("devices")
  .description("list the paired devices and their roles")
  .option("--json", "print JSON")
  .addHelpText("after", examples("devices"))
  .action(async (options) => (await import("./devices.ts")).listDevices(options));

program
  .command("revoke")
  .description("end a device's access at once, with its connections and running flows")
  .argument("<name>", "the name that it was paired under")
  .addHelpText("after", examples("revoke wall-display"))
  .action(async (name) => (await import("./devices.ts")).revoke(name));

program
  .command("doctor")
  .summary("check each link to VRED, and say how to mend the first that fails")
  .description(
    "Checks each link to VRED, and says how to mend the first that fails. Exits with 1 if one does.",
  )
  .option("--json", "print JSON")
  .option("--allow-list", "only print the modules that the bridge needs under VRED's sandbox")
  .addHelpText("after", examples("doctor", "doctor --json"))
  .action(async (options) => (await import("./doctor.ts")).doctor(options));

program
  .command("selftest")
  .summary("check the bridge against the running VRED")
  .description(
    "Checks that VRED has every API name that the bridge uses. With edits allowed, also runs the bridge's " +
      "operations on scratch objects, which it removes. The report is safe to paste. Exits with 1 on a failure.",
  )
  .option("--json", "print JSON")
  .addHelpText("after", examples("selftest", "selftest --json"))
  .action(async (options) => (await import("./selftest.ts")).selftest(options));

program
  .command("demo")
  .description("run a guided variant review, a move and a restore on the simulator")
  .option("--out <folder>", "where the review goes", "demo-output")
  .addHelpText("after", examples("demo --out review"))
  .action(async (options) => (await import("./demo.ts")).demo(options));

program
  .command("call")
  .description("call one tool, wait for its end and print its reply")
  .argument("<tool>", "the name of a tool or macro")
  .argument("[arguments...]", "key=value pairs, or a JSON object: as text, as @FILE, or - for standard input")
  .addHelpText(
    "after",
    examples(
      "call get_scene_summary",
      "call find_nodes name=Door",
      "call stage_variant_review variant_groups=Paint viewpoints=front,left",
      "call hide_nodes where.name=Door dry_run=true",
      "call run_plan @plan.json",
      'call hide_nodes \'{"unique_paths": ["Door_L"], "dry_run": true}\'',
    ),
  )
  .action(async (tool, words) => (await import("./call.ts")).call(tool, words));

program
  .command("simulate")
  .description("run the simulator with the bridge loaded; each line of standard input runs as Python")
  .argument("[scene]", "a .gltf or .glb file, or `studio` for a CAD model (default: the built-in car)")
  .argument("[options...]", "after --, VRED's own: -insecure_python, -hide_gui, -prepython, -postpython")
  .option("--port <number>", "the bridge's port; 0 picks a free one (default: VRED_PORT)", wholeNumber(65535))
  .option("--fps <number>", "frames a second; 0 is uncapped", wholeNumber(10_000), 60)
  .addOption(
    new Option(
      "--quirks <names>",
      "flip behaviours that VRED's reference leaves open: all, or NAME,NAME",
    ).env("VRED_SIM_QUIRKS"),
  )
  .addOption(
    new Option("--vred <version>", "the release to imitate")
      .choices(["2025", "2026", "2027.0", "2027.2"])
      .env("VRED_SIM_RELEASE")
      .default("2027.2"),
  )
  .option("--plugins <folder>", "load the plug-ins in this folder as VRED does, such as an installed bridge")
  .option("--window", "be a VRED with a window: sim.dialog(), sim.answer(True), sim.panel(), sim.pause()")
  .option("--qt", "as --window, but drawn by PySide6, which must be installed")
  .addHelpText("after", examples("simulate", "simulate car.glb --port 0", "simulate --plugins ScriptPlugins"))
  .action(async (first: string | undefined, rest: string[], options) => {
    const [scene, flags] = first?.startsWith("-") ? [undefined, [first, ...rest]] : [first, rest];
    if (flags.length > 0) options["command-line"] = JSON.stringify(flags);
    await (await import("./simulate.ts")).simulate({ scene, ...options });
  });

makeCrashesReadable();
try {
  await program.parseAsync();
} catch (error) {
  // A file that cannot be written, say, needs no stack: the message names the cause and the path.
  if (!(error instanceof StartError || isSystemError(error))) throw error;
  console.error(`vred-mcp: ${error.message}`);
  process.exit(1);
}
