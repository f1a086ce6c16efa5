import { expect, onTestFinished } from "vitest";
import { runCommand, type Simulator, startVred, tempFolder } from "./processes.ts";

/** Runs selftest with these quirks. `truth` has every quirk that can be probed, and whether it is on. */
export async function probeQuirks(quirks: string) {
  const env = { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: tempFolder() };
  const vred = await startVred({ quirks, env });
  const before = await vred.state();
  const checks: any[] = JSON.parse((await runCommand(["selftest", "--json"], vred.env)).stdout).checks;
  expect(await vred.state()).toEqual(before);
  const truth: Record<string, boolean> = await vred.value("sim.probed_quirks()");
  await vred.stop();
  const probes = checks.filter((check) => check.quirk);
  return {
    truth,
    reported: Object.fromEntries(probes.map((check) => [check.quirk, check.found ?? check.detail])),
    failed: checks.filter((check) => check.status === "failed"),
  };
}

/** Turns a quirk on or off until the test ends, whatever TEST_QUIRKS says. */
export async function setQuirk(vred: Simulator, name: string, isOn: boolean) {
  const set = (to: boolean) => vred.py(`sim.set_quirks("${name}", ${Number(to)})`);
  const wasOn = (await vred.value("sim.quirks()"))[name];
  onTestFinished(async () => void (await set(wasOn)));
  await set(isOn);
}
