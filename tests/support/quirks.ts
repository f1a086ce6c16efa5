import { expect, onTestFinished } from "vitest";
import { runCommand, type Simulator, startVred, tempFolder } from "./processes.ts";

/** Runs selftest, which must leave no trace. `truth` says whether each quirk is on. */
export async function probeQuirks(vred: Simulator) {
  const before = await vred.state();
  const checks: any[] = JSON.parse((await runCommand(["selftest", "--json"], vred.env)).stdout).checks;
  expect(await vred.state()).toEqual(before);
  const probes = (status: string, key: string) =>
    Object.fromEntries(
      checks.filter((each) => each.quirk && each.status === status).map((each) => [each.quirk, each[key]]),
    );
  return {
    truth: (await vred.value("sim.quirks()")) as Record<string, boolean>,
    found: probes("noted", "found"),
    notProbed: probes("not_run", "detail"),
    failed: checks.filter((check) => check.status === "failed"),
  };
}

export function startWithFiles(quirks: string, flags: string[] = []) {
  return startVred({ quirks, flags, env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: tempFolder() } });
}

/** Turns a quirk on or off until the test ends, whatever TEST_QUIRKS says. */
export async function setQuirk(vred: Simulator, name: string, isOn: boolean) {
  const set = (to: boolean) => vred.py(`sim.set_quirks("${name}", ${Number(to)})`);
  const wasOn = (await vred.value("sim.quirks()"))[name];
  onTestFinished(async () => void (await set(wasOn)));
  await set(isOn);
}
