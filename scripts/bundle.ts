/** Builds vred-mcp.mcpb, the Claude Desktop bundle, then unpacks it and runs its demo. */
import assert from "node:assert/strict";
import { copyFileSync, cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import own from "../package.json" with { type: "json" };
import { ROOT, tempFolder } from "../tests/support/processes.ts";
import { EXTERNAL } from "./bundled.ts";
import { pack, run, step } from "./support.ts";

const MCPB = ["npx", "--yes", "@anthropic-ai/mcpb@2.1.2"];
const BUNDLE = join(ROOT, "vred-mcp.mcpb");
// sharp is native, and a bundle installs nothing, so it carries one build for each.
const TARGETS = [
  ["win32", "x64"],
  ["darwin", "arm64"],
  ["darwin", "x64"],
  ["linux", "x64"],
] as const;

const entry = own.bin["vred-mcp"];
const manifest = {
  manifest_version: "0.3",
  name: own.name,
  display_name: "VRED MCP",
  version: own.version,
  description: own.description,
  long_description: "Needs the bridge plug-in in VRED. `vred-mcp install` writes it and the settings.",
  author: { name: "The vred-mcp authors" },
  license: own.license,
  server: {
    type: "node",
    entry_point: entry,
    mcp_config: { command: "node", args: [`\${__dirname}/${entry}`] },
  },
  tools_generated: true,
  prompts_generated: true,
  compatibility: { platforms: [...new Set(TARGETS.map(([os]) => os))], runtimes: own.engines },
};

await step(`${BUNDLE} is built, and runs the demo`, () => {
  const work = tempFolder();
  const [content, native, unpacked] = [join(work, "package"), tempFolder(), join(work, "unpacked")];
  run(work, ["tar", "-xzf", pack()]);
  // The command has its own copy of the other dependencies.
  writeFileSync(join(native, "package.json"), JSON.stringify({ dependencies: EXTERNAL }));
  copyFileSync(join(ROOT, "package-lock.json"), join(native, "package-lock.json"));
  for (const [os, cpu] of TARGETS) {
    const platform = [`--os=${os}`, `--cpu=${cpu}`, "--libc=glibc"];
    run(native, ["npm", "ci", "--omit=dev", "--ignore-scripts", "--no-bin-links", ...platform]);
    cpSync(join(native, "node_modules"), join(content, "node_modules"), { recursive: true });
  }
  writeFileSync(join(content, "manifest.json"), JSON.stringify(manifest, null, 2));
  run(work, [...MCPB, "pack", content, BUNDLE]);

  run(work, [...MCPB, "unpack", BUNDLE, unpacked]);
  for (const [os, cpu] of TARGETS) {
    const files = readdirSync(join(unpacked, `node_modules/@img/sharp-${os}-${cpu}/lib`));
    assert.match(files.join("\n"), /\.node$/m);
  }
  for (const name of Object.keys(EXTERNAL)) assert.ok(existsSync(join(unpacked, "node_modules", name)), name);
  assert.match(run(work, ["node", join(unpacked, entry), "demo"]), /The door is back/);
});
