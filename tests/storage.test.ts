import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { loadSettings } from "../src/config/settings.ts";
import { pruneIfDue } from "../src/router/housekeeping.ts";
import { Router } from "../src/router/router.ts";
import { COMMAND, cleanEnv, connect, startVred, studio, tempFolder } from "./support/studio.ts";

const MOVE = { unique_path: "Hood", value: [0, 0, 100], relative: true };
const HEIGHT = 'node("Hood").getTranslation().z()';
const isWindows = process.platform === "win32";

const filesIn = (folder: string) =>
  (readdirSync(folder, { recursive: true }) as string[])
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile());

test("a folder that cannot be written refuses edits and macros before VRED is touched; reads go on", async () => {
  const { vred, agent } = await studio();
  await agent.call("set_node_translation", MOVE);
  const before = await vred.state();
  for (const [folder, tool, args] of [
    ["flows", "restore_transform", { unique_paths: ["Hood"] }],
    ["journal/pending", "set_node_translation", MOVE],
  ] as const) {
    // Permissions do not bind an administrator, but a file in the folder's place does.
    const path = join(vred.home, folder);
    rmSync(path, { recursive: true, force: true });
    writeFileSync(path, "");
    expect(await agent.fail(tool, args)).toMatchObject({
      code: "STORAGE_ERROR",
      message: expect.stringContaining(path),
    });
    expect(await vred.state()).toEqual(before);
    expect((await agent.call("find_nodes", { name: "Hood" })).total).toBe(1);
    rmSync(path);
  }
  await agent.call("set_node_translation", MOVE);
  expect(await vred.value(HEIGHT)).toBe(200);
});

test.skipIf(isWindows)(
  "a disk that fills up within a record refuses the edit, and leaves no part of it",
  async () => {
    const vred = await startVred();
    const before = await vred.state();
    const call = [process.execPath, COMMAND, "call", "hide_nodes", '{"where": {"type": "Geometry"}}'];
    const reply = execFileSync("sh", ["-c", 'ulimit -f 2; "$@" || true', "sh", ...call], {
      env: cleanEnv(vred.env),
    });
    expect(JSON.parse(`${reply}`).error).toMatchObject({
      code: "STORAGE_ERROR",
      message: expect.stringContaining("EFBIG"),
    });
    expect(await vred.state()).toEqual(before);
    expect(
      filesIn(join(vred.home, "journal")).map((file) => JSON.parse(readFileSync(file, "utf8")).status),
    ).toEqual(["refused"]);
  },
);

test("a virus scanner that holds files delays an edit, and neither loses nor repeats one", async () => {
  const vred = await startVred();
  const [scanner, held] = [join(tempFolder(), "scanner.mjs"), join(vred.home, "held")];
  writeFileSync(
    scanner,
    `import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    const { renameSync } = fs;
    let calls = 0;
    fs.renameSync = (from, to) => {
      const isHeld = fs.existsSync(${JSON.stringify(held)}) && !to.includes("pending");
      const code = isHeld ? "EPERM" : [undefined, "EPERM", "EBUSY"][++calls % 3];
      if (code) throw Object.assign(new Error(code), { code, syscall: "rename" });
      renameSync(from, to);
    };
    syncBuiltinESMExports();`,
  );
  const agent = await connect({ env: { ...vred.env, NODE_OPTIONS: `--import=${pathToFileURL(scanner)}` } });
  await agent.call("set_node_translation", MOVE);
  writeFileSync(held, "");
  await agent.call("set_node_translation", MOVE);
  expect(readdirSync(join(vred.home, "journal/pending"))).toHaveLength(1);
  rmSync(held);
  await agent.call("set_node_translation", MOVE);
  expect(await vred.value(HEIGHT)).toBe(300);
  const { changes } = await agent.call("list_changes");
  expect(changes.map(({ status }: any) => status)).toEqual(["applied", "applied", "applied"]);
});

test("a damaged record is named and skipped, and stays as it is", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  const open = async () =>
    (await agent.call("set_goal", { goal: "try", macro: "manual" })).guided_flow_state.flow_id;
  const [flow_id, brokenFlow] = [await open(), await open()];
  const call = (name: string, args: object = {}) =>
    agent.call("call_tool", { name, arguments: args, flow_id });
  const damages: ((text: string) => string)[] = [
    (text) => text.slice(0, 80),
    (text) => "\0".repeat(text.length),
    (text) => JSON.stringify({ ...JSON.parse(text), changes: 7 }),
    (text) => JSON.stringify({ ...JSON.parse(text), version: 99 }),
  ];
  const damaged = new Map<string, string>();
  const damage = (file: string, how: (text: string) => string) => {
    damaged.set(file, how(readFileSync(file, "utf8")));
    writeFileSync(file, damaged.get(file)!);
  };
  for (const how of damages)
    damage(join(vred.home, "journal", `${(await call("set_node_translation", MOVE)).change_id}.json`), how);
  const records = [...damaged.keys()];
  const flowFile = join(vred.home, "flows", `${brokenFlow}.json`);
  damage(flowFile, () => "null");
  writeFileSync(join(vred.home, "journal", "Copy of chg_1.json"), "{}");
  await call("hide_nodes", { unique_paths: ["Roof"] });

  const listed = await call("list_changes");
  expect([listed.total, listed.damaged.sort()]).toEqual([5, records]);
  expect(await agent.call("get_status")).toMatchObject({ flows: [{ flow_id }], damaged: [flowFile] });
  expect((await agent.fail("get_status", { flow_id: brokenFlow })).message).toContain(flowFile);
  expect((await call("undo_change")).not_verified).toEqual([expect.stringContaining(records[0]!)]);
  expect(await vred.value(`[node("Roof").getVisibilityFlag(), ${HEIGHT}]`)).toEqual([true, 400]);
  for (const [file, text] of damaged) expect(readFileSync(file, "utf8")).toBe(text);
});

test("servers that share a home, a flow and a VRED lose no edit and no step", async () => {
  const vred = await startVred();
  const before = await vred.state();
  const agents = await Promise.all([1, 2, 3].map(() => connect({ profile: "llm-guided", env: vred.env })));
  const { flow_id } = (await agents[0]!.call("set_goal", { goal: "lift", macro: "manual" }))
    .guided_flow_state;
  const codes: string[] = [];
  await Promise.all(
    agents.map(async (agent) => {
      for (let turn = 0; turn < 15; turn++) {
        const { data } = await agent.raw("call_tool", {
          name: "set_node_translation",
          arguments: MOVE,
          flow_id,
        });
        codes.push(data.error?.code ?? "applied");
      }
    }),
  );
  const applied = codes.filter((code) => code === "applied").length;
  expect(codes.filter((code) => code !== "CONFLICT")).toHaveLength(applied);
  expect(applied).toBeGreaterThanOrEqual(15);
  expect(await vred.value(HEIGHT)).toBe(100 * applied);
  expect(JSON.parse(readFileSync(join(vred.home, "flows", `${flow_id}.json`), "utf8")).steps).toHaveLength(
    applied,
  );
  await agents[1]!.call("call_tool", { name: "undo_change", flow_id });
  expect(await vred.state()).toEqual(before);
});

test("old flows and records are pruned in the background, once a day; checkpoints and recipes stay", async () => {
  const home = tempFolder();
  const stamp = join(home, "pruned.json");
  // It keeps the first server from pruning while the files are being aged.
  writeFileSync(stamp, "");
  const { vred, agent } = await studio({ env: { VRED_MCP_HOME: home } });
  const aged = new Set([stamp]);
  const ageNewFiles = (days: number) => {
    const files = filesIn(home).filter((file) => !aged.has(file));
    const time = new Date(Date.now() - days * 86_400_000);
    for (const file of files) utimesSync(file, time, time);
    for (const file of files) aged.add(file);
    return files;
  };
  const work = async () => {
    await agent.call("set_node_translation", MOVE);
    await agent.run((await agent.call("restore_transform", { unique_paths: ["Hood"] })).handoff.undo_call);
    await agent.call("capture_scene_snapshot");
  };
  await agent.call("create_checkpoint");
  for (const file of ["recipes/mine.json", "journal/chg_damaged.json"]) {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), "{");
  }
  const forEver = ageNewFiles(1000);
  await work();
  ageNewFiles(91);
  await work();
  const journal = ageNewFiles(31).filter((file) => file.includes("journal"));
  await work();
  const recent = ageNewFiles(6);
  await agent.client.close();

  rmSync(stamp);
  await (await connect({ env: vred.env })).call("vred_ping");
  await expect.poll(() => existsSync(stamp), { timeout: 30_000 }).toBe(true);
  expect(new Set(filesIn(home))).toEqual(new Set([...forEver, ...journal, ...recent, stamp]));

  const router = new Router(loadSettings(vred.env));
  aged.clear();
  aged.add(stamp);
  const old = ageNewFiles(100);
  await pruneIfDue(router);
  expect(old.every(existsSync)).toBe(true);
  aged.delete(stamp);
  ageNewFiles(1.1);
  await pruneIfDue(router);
  expect(new Set(filesIn(home))).toEqual(new Set([...forEver, stamp]));
});

test.skipIf(isWindows)("tokens and records are readable by their owner only", async () => {
  const home = join(tempFolder(), "home");
  const { agent } = await studio({
    env: { VRED_MCP_HOME: home, VRED_BRIDGE_TOKEN: "", VRED_CONFIRM: "always" },
  });
  const { confirm_token } = (await agent.fail("set_node_translation", MOVE)).details;
  const files = filesIn(home);
  expect(files.map((file) => [file, statSync(file).mode & 0o777])).toEqual(
    files.map((file) => [file, 0o600]),
  );
  expect([files.length, statSync(home).mode & 0o777]).toEqual([3, 0o700]);
  expect(files.map((file) => file + readFileSync(file)).join()).not.toContain(confirm_token);
});

test("an edit's record is flushed to disk before VRED is touched", async () => {
  const vred = await startVred();
  const failingDisk = join(tempFolder(), "disk.mjs");
  writeFileSync(
    failingDisk,
    `import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    const { writeFileSync } = fs;
    fs.writeFileSync = (file, content, options) => {
      writeFileSync(file, content, options);
      if (options?.flush && file.includes("pending"))
        throw Object.assign(new Error("EIO"), { code: "EIO", syscall: "fsync" });
    };
    syncBuiltinESMExports();`,
  );
  const agent = await connect({
    env: { ...vred.env, NODE_OPTIONS: `--import=${pathToFileURL(failingDisk)}` },
  });
  expect((await agent.fail("set_node_translation", MOVE)).code).toBe("STORAGE_ERROR");
  expect(await vred.value(HEIGHT)).toBe(0);
});
