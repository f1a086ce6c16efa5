import { once } from "node:events";
import { copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { loadSettings } from "../src/config/settings.ts";
import { VredProcess } from "../src/vred/launch/process.ts";
import { connect, onCleanup, runCommand, type Simulator, startVred, tempFolder } from "./support/studio.ts";

const ODD_NAME = "-hide_gui Jörg's 車 $(x) %PATH% & No valid license found.vpb";

let artist: Simulator;
let folder: string;
/** The artist's VRED holds this VRED_PORT. */
let env: Record<string, string>;

beforeAll(async () => {
  folder = tempFolder();
  artist = await startVred();
  await artist.py(`node("Hood").setName("Bonnet")
vrFileIOService.saveFile(${JSON.stringify(join(folder, "car.vpb"))})
sim.open()`);
  copyFileSync(join(folder, "car.vpb"), join(folder, ODD_NAME));
  writeFileSync(join(folder, "broken.vpb"), "not a scene");
  writeFileSync(join(folder, "script.py"), "pass");
  env = {
    ...artist.env,
    VRED_EXECUTABLE: "simulator",
    VRED_ALLOW_LAUNCH: "true",
    VRED_ALLOW_SAVE: "true",
    VRED_ALLOWED_SAVE_DIR: folder,
  };
});

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const closeLater = (pid: number) => onCleanup(() => isRunning(pid) && process.kill(pid));

test("launch_vred opens a scene beside the artist's, once however often it is asked, and outlives the server", async () => {
  const before = await artist.state();
  const agent = await connect({ env: { ...env, VRED_MCP_WAIT_MS: "100", VRED_SIM_LOAD_SECONDS: "0.5" } });
  const starting = await agent.call("launch_vred", { path: ODD_NAME });
  closeLater(starting.pid);
  expect(starting).toMatchObject({ status: "starting", verified: false });
  await expect.poll(async () => (await agent.run(starting.next_call)).status).toBe("ready");
  const ready = await agent.run(starting.next_call);
  expect(ready).toMatchObject({ pid: starting.pid, verified: true, version: "19.2" });
  expect(ready.port).not.toBe(artist.port);
  expect(ready.notes[0]).toContain(ready.instance);
  expect(ready.warnings[0]).toContain("sandbox");
  expect((await agent.call("list_changes")).total).toBe(1);
  await agent.kill();

  const second = await connect({ env: { ...env, VRED_PORT: `${ready.port}` } });
  expect((await second.call("vred_diagnose")).bridge.instance).toBe(ready.instance);
  expect((await second.call("get_current_scene_path")).path).toBe(join(folder, ODD_NAME));
  expect((await second.call("find_nodes", { name: "Bonnet" })).total).toBe(1);
  expect(await artist.state()).toEqual(before);
});

test("launch_vred is off unless allowed, and opens nothing but a scene of the allowed folder", async () => {
  const home = tempFolder();
  const refusal = async (change: object) => {
    const { stdout } = await runCommand(["call", "launch_vred", '{"path": "car.vpb"}'], {
      ...{ ...env, VRED_MCP_HOME: home },
      ...change,
    });
    return JSON.parse(stdout).error.code;
  };
  expect(await refusal({ VRED_ALLOW_LAUNCH: "" })).toBe("LAUNCH_DISABLED");
  expect(await refusal({ VRED_SECURE_PYTHON: "1" })).toBe("LAUNCH_DISABLED");
  expect(await refusal({ VRED_ALLOW_SAVE: "false" })).toBe("SAVE_DISABLED");
  expect(await refusal({ VRED_EXECUTABLE: join(folder, "VREDPro.exe") })).toBe("NOT_FOUND");

  const agent = await connect({ env: { ...env, VRED_MCP_HOME: home } });
  const outside = join(tempFolder(), "other.vpb");
  copyFileSync(join(folder, "car.vpb"), outside);
  const paths = [outside, "../car.vpb", "script.py", "*.vpb", 'car.vpb" -postpython "1.vpb'];
  if (process.platform !== "win32") {
    symlinkSync(outside, join(folder, "link.vpb"));
    symlinkSync(join(folder, "script.py"), join(folder, "script.vpb"));
    paths.push("link.vpb", "script.vpb");
  }
  for (const path of paths)
    expect((await agent.fail("launch_vred", { path })).code, path).toBe("PATH_NOT_ALLOWED");
  expect((await agent.fail("launch_vred", { path: "absent.vpb" })).code).toBe("NOT_FOUND");
  expect((await agent.fail("launch_vred", { arguments: ["-console"] })).code).toBe("INVALID_ARGUMENTS");
  expect((await agent.call("launch_vred", { path: "car.vpb", dry_run: true })).summary).toContain("car.vpb");
  expect(existsSync(join(home, "launches"))).toBe(false);
});

test.each([
  ["licence", "car.vpb", { VRED_SIM_FAIL: "licence" }, "no valid licence"],
  ["crash", "car.vpb", { VRED_SIM_FAIL: "crash" }, "crashed"],
  ["load", "broken.vpb", {}, "could not open"],
])("a failed start is reported as %s, and the artist's VRED goes on", async (reason, path, more, text) => {
  const call = ["call", "launch_vred", JSON.stringify({ path })];
  const { error } = JSON.parse((await runCommand(call, { ...env, ...more })).stdout);
  expect(error).toMatchObject({ code: "VRED_ERROR", details: { reason } });
  expect(error.message).toContain(text);
  expect(await artist.value("1")).toBe(1);
});

test("a VRED with a window that is not ready in time is left to its user", async () => {
  const more = { VRED_SIM_QUIRKS: "failed-load-skips-postpython", VRED_LAUNCH_TIMEOUT_MS: "1500" };
  const { code, stderr } = await runCommand(["launch", join(folder, "broken.vpb")], { ...env, ...more });
  const pid = Number(/process (\d+)/.exec(stderr)![1]);
  closeLater(pid);
  expect([code, isRunning(pid)]).toEqual([1, true]);
  expect(stderr).toContain("left running");
});

test("the launch command says what it exposes, and a client finds that VRED at VRED_PORT", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  const own = { VRED_MCP_HOME: tempFolder(), VRED_PORT: `${port}`, VRED_EXECUTABLE: "simulator" };
  const { code, stdout, stderr } = await runCommand(["launch"], { ...own, VRED_SIM_RELEASE: "2026" });
  expect(code, stderr).toBe(0);
  closeLater(Number(/process (\d+)/.exec(stdout)![1]));
  expect(stdout).toMatch(
    new RegExp(`read and write your files.*Starting.*VRED 18.0 is ready.*:${port}`, "s"),
  );
  expect((await runCommand(["doctor"], own)).stdout).toContain("Everything works");
});

test("a hidden VRED runs its script and quits, and one without a licence is ended", async () => {
  const script = join(tempFolder(), "worker.py");
  writeFileSync(
    script,
    `import os, pathlib, vrController
pathlib.Path(os.environ["VRED_MCP_LAUNCH_DIR"], "result").write_text(vrFileIOService.getFileName())
vrController.terminateVred()`,
  );
  const start = (more = {}) => {
    const options = { scene: join(folder, "car.vpb"), script, hidden: true, env: more };
    const started = new VredProcess(loadSettings(env), options);
    onCleanup(() => started.stop());
    return started;
  };
  const [worker, unlicensed] = [start(), start({ VRED_SIM_FAIL: "licence" })];
  const reasonOf = (each: VredProcess) =>
    each.waitFor(() => undefined, 60_000).catch((e) => e.details.reason);
  expect([await reasonOf(worker), await reasonOf(unlicensed)]).toEqual(["closed", "licence"]);
  expect(readFileSync(join(worker.folder, "result"), "utf8")).toBe(join(folder, "car.vpb"));
  expect([isRunning(unlicensed.pid!), readdirSync(unlicensed.folder)]).toEqual([false, ["output.log"]]);
});
