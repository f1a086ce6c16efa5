import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hostPath } from "../config/folders.ts";
import { VERSION } from "../config/package.ts";
import { loadSettings, type Settings } from "../config/settings.ts";
import { asToolError, StartError } from "../lib/errors.ts";
import { Route } from "../router/route.ts";
import { Vred } from "../vred/client.ts";
import { Instances } from "../vred/instances.ts";
import { progressBar } from "./progress.ts";
import { type Finding, findingLine, hasFailed } from "./report.ts";
import { judgePictures, judgeScreenshot } from "./selftest-pictures.ts";

type Check = Finding & { quirk?: string | null; found?: boolean };

const LONGEST_MS = 300_000;

async function checkReading(vred: Vred): Promise<Finding[]> {
  const { checks, screenshot } = await vred.call("selftest", {});
  return screenshot ? [...checks, await judgeScreenshot(screenshot)] : checks;
}

async function checkEditing(vred: Vred, settings: Settings): Promise<Finding[]> {
  const { checks, pictures } = await vred.call("selftest_edits", { files: settings.VRED_ALLOW_SAVE });
  return [...(await judgePictures(pictures)), ...checks];
}

/** An error's message may quote the scene, so the report gets its code alone. */
function brokenOff(name: string): (error: unknown) => Finding[] {
  return (error) => {
    const detail = `${asToolError(error).code}. Run \`vred-mcp doctor\`, and delete any object named 'vred-mcp ...'`;
    return [{ name, status: "failed", detail }];
  };
}

async function examine(vred: Vred, settings: Settings) {
  const health = await vred.health().catch((error) => {
    if (asToolError(error).code === "INSTANCE_REQUIRED")
      throw new StartError(
        "Several VREDs are running. Set VRED_PORT to the one to test; `vred-mcp call list_instances` lists them.",
      );
    throw new StartError(`The bridge cannot be used (${asToolError(error).code}). Run \`vred-mcp doctor\`.`);
  });
  const bar = progressBar();
  bar.update(0, 2, "reading");
  const checks = await checkReading(vred).catch(brokenOff("The checks that read ran to their end"));
  bar.update(1, 2, "editing scratch objects");
  if (settings.VRED_ALLOW_MUTATIONS && vred.bridge.mutations) {
    checks.push(
      ...(await checkEditing(vred, settings).catch(brokenOff("The checks that edit ran to their end"))),
    );
  } else {
    const detail = "edits are off; `vred-mcp install --allow-mutations` allows them";
    checks.push({ name: "Every check that edits", status: "not_run", detail });
  }
  bar.stop();
  const versions = {
    server: VERSION,
    bridge: vred.bridge.version,
    vred: health.vred_version,
    python: health.python_version,
    variant_api: health.variant_api,
    node: process.versions.node,
    platform: process.platform,
  };
  const quirks = checks.flatMap(({ quirk, found }: Check) => (quirk && found ? quirk : []));
  return { ok: !checks.some(hasFailed), versions, quirks, checks };
}

function asText({ versions, quirks, checks }: Awaited<ReturnType<typeof examine>>): string {
  const count = (wanted: Finding["status"]) => checks.filter(({ status }) => status === wanted).length;
  const about = Object.entries(versions).map((pair) => pair.join(" "));
  const likeness =
    quirks.length > 0 ? [`To simulate this VRED: vred-mcp simulate --quirks ${quirks.join(",")}`] : [];
  const totals = `${count("passed")} passed, ${count("failed")} failed, ${count("not_run")} not run`;
  return [
    `vred-mcp selftest: ${about.join(", ")}`,
    "",
    ...checks.map(findingLine),
    "",
    ...likeness,
    totals,
  ].join("\n");
}

export async function selftest({ json }: { json?: boolean }): Promise<void> {
  const settings = loadSettings();
  const instances = new Instances({ ...settings, VRED_TIMEOUT_MS: LONGEST_MS });
  const report = await examine(new Vred(new Route(instances)), settings).finally(() => instances.close());
  const text = json ? JSON.stringify(report, null, 2) : asText(report);
  console.log(text);
  process.exitCode = report.ok ? 0 : 1;

  const file = join(settings.VRED_ALLOWED_OUTPUT_DIR, `selftest.${json ? "json" : "txt"}`);
  mkdirSync(settings.VRED_ALLOWED_OUTPUT_DIR, { recursive: true });
  writeFileSync(file, `${text}\n`);
  // A path would name the user, so it stays out of the report.
  console.error(`\nThe report is safe to paste, and is saved as ${hostPath(settings, file)}`);
}
