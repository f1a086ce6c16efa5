import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { onCleanup, tempFolder } from "./cleanup.ts";

const START = { timeout: 60_000, interval: 200 };

/** Whether this is root in a network that has only loopback, as `unshare --net` gives. */
export function isInOwnNetwork() {
  const { stdout } = spawnSync("ip", ["-json", "address"], { encoding: "utf8" });
  const links: { operstate: string; addr_info: unknown[] }[] = JSON.parse(stdout || "[]");
  const isBare = links.length > 0 && links.every(({ addr_info }) => addr_info.length === 0);
  return process.getuid?.() === 0 && isBare;
}

/** A Slurm of one node with two processors, which ends with the test file. Gives what its commands need. */
export async function startSlurm(maxArraySize: number) {
  execFileSync("ip", ["link", "set", "lo", "up"]);
  // Slurm resolves no name while 127.0.0.1 is the only address.
  execFileSync("ip", ["address", "add", "127.0.0.2/8", "dev", "lo"]);
  const folder = tempFolder();
  chmodSync(folder, 0o755);
  const at = (name: string) => join(folder, name);
  for (const name of ["state", "spool"]) mkdirSync(at(name));
  const lines = Object.entries({
    ClusterName: "test",
    SlurmctldHost: "localhost(127.0.0.1)",
    SlurmUser: "root",
    AuthInfo: `socket=${at("munge.sock")}`,
    StateSaveLocation: at("state"),
    SlurmdSpoolDir: at("spool"),
    SlurmctldPidFile: at("controller.pid"),
    SlurmdPidFile: at("node.pid"),
    ProctrackType: "proctrack/linuxproc",
    MailProg: "/bin/true",
    SelectType: "select/cons_tres",
    SelectTypeParameters: "CR_CPU",
    SlurmdParameters: "config_overrides",
    MaxArraySize: maxArraySize,
    NodeName: "localhost NodeAddr=127.0.0.1 CPUs=2",
    PartitionName: "render Nodes=localhost Default=YES State=UP",
  }).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(at("slurm.conf"), lines.join(""));

  const env = { SLURM_CONF: at("slurm.conf") };
  const options = { env: { PATH: `${process.env.PATH}:/usr/sbin`, ...env } };
  const run = (program: string, ...args: string[]) =>
    spawnSync(program, args, { ...options, encoding: "utf8", timeout: 20_000 }).stdout.trim();
  function daemon(program: string, ...args: string[]) {
    const child = spawn(program, args, { ...options, stdio: "ignore" });
    const exited = once(child, "exit");
    onCleanup(async () => {
      child.kill();
      await exited;
    });
  }
  run("mungekey", "--create", `--keyfile=${at("key")}`);
  const files = { socket: "munge.sock", "key-file": "key", "pid-file": "munge.pid", "seed-file": "seed" };
  const paths = Object.entries(files).map(([option, name]) => `--${option}=${at(name)}`);
  daemon("munged", "--foreground", "--force", "--origin=127.0.0.1", ...paths);
  await vi.waitUntil(() => existsSync(at("munge.sock")), START);
  daemon("slurmctld", "-D");
  daemon("slurmd", "-D", "-N", "localhost");
  onCleanup(() => void run("scancel", "--me"));
  await vi.waitUntil(() => run("sinfo", "--noheader", "--format=%T") === "idle", START);
  return { env, run };
}
