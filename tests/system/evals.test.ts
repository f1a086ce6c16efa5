import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import sharp from "sharp";
import { expect, test } from "vitest";
import { claimIn } from "../../evals/agent-command.ts";
import { loadChores } from "../../evals/chore.ts";
import { replay } from "../../evals/replay.ts";
import { onCleanup, ROOT, tempFolder } from "../support/processes.ts";

async function node(args: string[], input = "") {
  const child = spawn(process.execPath, args, { cwd: ROOT, stdio: ["pipe", "pipe", "inherit"] });
  onCleanup(() => child.kill());
  child.stdin.on("error", () => {}).end(input);
  const [output] = await Promise.all([text(child.stdout), once(child, "close")]);
  return output;
}

async function evals(...args: string[]) {
  const file = join(tempFolder(), "results.json");
  await node(["--import", "tsx", "evals/run.ts", "--json", file, ...args]);
  return JSON.parse(readFileSync(file, "utf8"));
}

test("an agent with only a shell gets chores, replies and pictures, and no verdict", async () => {
  const folder = tempFolder();
  const report = evals("--shell", folder, "--profile", "manual", "--only", "black-pack", "unwrap-uvs");
  await expect.poll(() => existsSync(join(folder, "address.txt"))).toBe(true);
  const chore = (line: string, input?: string) =>
    node([join(folder, "chore.mjs"), ...line.split(" ")], input);

  expect(await chore("call vred_ping")).toContain("No chore is open");
  expect(await chore("next")).toMatch(/Chore 1 of 2.*Unwrap the UVs.*"name":"hide_nodes"/s);
  expect(await chore("call hide_nodes", "{oops")).toContain("JSON");
  const [, picture] = /Picture: (.*)/.exec(await chore("call capture_screenshot"))!;
  expect((await sharp(picture).metadata()).format).toBe("png");
  expect(await chore("end not-done", "It cannot be done.")).toBe("Recorded. Chores left: 1.\n");
  await chore("next");
  await chore("call assign_materials", '{"replace": "Chrome", "material": "Carbon"}');
  expect(await chore("end done")).toBe("Recorded. That was the last chore.\n");

  const { summary, chores } = await report;
  expect(summary).toMatchObject({ succeeded: 1, wrongly_claimed: 1, harmed: 1, max_calls: 1 });
  expect(chores[1].harm).toContain("Badge.material");
  for (const count of Object.values(chores[1].tokens)) expect(count).toBeGreaterThan(10);
});

test("an agent command gets an outside chore as data, and its calls and claim are recorded", async () => {
  const [chores, agent] = ["chores.mjs", "agent.mjs"].map((name) => join(tempFolder(), name));
  const wording = "Say \"$HOME\" `id` %PATH% {url} 'こんにちは'";
  const check = `check({ answer }) { if (!answer.includes(${JSON.stringify(wording)})) throw new Error(answer); }`;
  writeFileSync(
    chores!,
    `export default [{ id: "echo", text: ${JSON.stringify(wording)}, ${check}, solve() {} }]`,
  );
  writeFileSync(
    agent!,
    `import { text } from "node:stream/consumers";
    import { Client, StreamableHTTPClientTransport } from "${pathToFileURL(createRequire(import.meta.url).resolve("@modelcontextprotocol/client"))}";
    const client = new Client({ name: "agent", version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
    await client.connect(new StreamableHTTPClientTransport(new URL(process.argv[2])));
    await client.listTools();
    await client.callTool({ name: "get_status", arguments: {} });
    await client.close();
    console.log(await text(process.stdin), "\\nDONE");`,
  );
  const report = await evals("--chores", chores!, "--agent", `"${process.execPath}" "${agent}" {url}`);
  expect(report.chores).toMatchObject([{ success: true, claim: "done", calls: 1 }]);
  expect(report.chores[0].tokens.list).toBeGreaterThan(500);
  expect(report.chores[0].transcript[0].reply).toContain("connect");

  const hanging = `"${process.execPath}" -e "setInterval(() => {}, 1000)"`;
  const stopped = await evals("--chores", chores!, "--agent", hanging, "--timeout", "1");
  expect(stopped.chores).toMatchObject([{ success: false, claim: "none", calls: 0 }]);
  expect(["DONE\n**NOT DONE**\r\n", "It is not DONE yet"].map(claimIn)).toEqual(["not done", "none"]);
});

test("a picture of the wrong thing fails, and so does a check that always passes", async () => {
  const [chore] = await loadChores(undefined, ["roofless-still-ja"]);
  const withRoof = {
    viewpoint: "Hero",
    variant_sets: ["Lagoon Blue"],
    width: 800,
    height: 450,
    path: "roofless.png",
  };
  const wrong = await replay({ ...chore!, solve: (call) => call("render_image", withRoof) }, "manual");
  expect(wrong.failure).toContain("shows [Lagoon Blue] from Hero");
  expect((await replay({ ...chore!, check() {} }, "manual")).failure).toContain("left undone");
});
