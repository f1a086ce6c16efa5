import { execFile } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import sharp from "sharp";
import { commandLine } from "../src/vred/launch/process.ts";
import { finished, LAUNCHING, SMALL, tries } from "../tests/support/farm.ts";
import { tasksOf } from "../tests/support/open-job.ts";
import { BRIDGE_TOKEN, cleanEnv, connect, ROOT, startVred, tempFolder } from "../tests/support/processes.ts";
import { runPython } from "../tests/support/python.ts";
import { figure, peakMiB, printTable } from "./measure.ts";

const [IMAGES, WORKERS, IMAGE_S] = [96, 8, 6];
const LOAD_S = 4 * IMAGE_S;
const HEADER = ["Measure", "Result", "Goal"];
const ONE_IMAGE = `import pathlib, os, sys
here = pathlib.Path(__file__).parent
sys.path.insert(0, str(here))
from vred_mcp_bridge.worker import Worker
worker = Worker(pathlib.Path(os.environ["VRED_MCP_ROUND"]), int(os.environ["VRED_MCP_TASK"]))
worker.render(next(worker.tries.claims()))
__import__("vrController").terminateVred()
`;

const shots = (length: number) =>
  Array.from({ length }, (_, index) => ({ viewpoint: "Hero", file: `shot ${index}` }));

async function seconds(work: () => Promise<unknown>) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

async function farmOf(env: Record<string, string>) {
  const vred = await startVred();
  return connect({ env: { ...vred.env, ...LAUNCHING, ...env }, elicit: () => true });
}

/** The same worker on the same kind of job, but each VRED is told to quit after one image. */
async function oneStartEach(timing: Record<string, string>) {
  const agent = await farmOf({ VRED_FARM_DIR: tempFolder(), VRED_FARM_WORKERS: `${IMAGES}`, PATH: "" });
  const { bundle } = await agent.call("stage_variant_review", {
    ...SMALL,
    shots: shots(IMAGES),
    run_on: "deadline",
  });
  const round = dirname(bundle);
  const job = join(round, "../..");
  const script = join(job, "one_image.py");
  writeFileSync(script, ONE_IMAGE);
  const [program, ...args] = commandLine("simulator", { scene: join(job, "scene.vpb"), hidden: true });
  const env = {
    ...timing,
    VRED_MCP_HOME: tempFolder(),
    VRED_BRIDGE_TOKEN: BRIDGE_TOKEN,
    VRED_MCP_ROUND: round,
    VRED_MCP_SCRIPT: script,
  };
  const tasks = Array(IMAGES).keys();
  const worker = async () => {
    for (const task of tasks)
      await promisify(execFile)(program, args, { env: cleanEnv({ ...env, VRED_MCP_TASK: `${task}` }) });
  };
  const time = await seconds(() => Promise.all(Array.from({ length: WORKERS }, worker)));
  if (tries(job, "done").length !== IMAGES) throw new Error(`Not all images were rendered: see ${job}`);
  return time;
}

async function loadOnce(timing: Record<string, string>) {
  const agent = await farmOf({ ...timing, VRED_WORKERS: `${WORKERS}` });
  const args = { ...SMALL, shots: shots(IMAGES), run_on: "workers" };
  return seconds(async () => {
    const reply = await finished(agent, await agent.call("stage_variant_review", args));
    if (!reply.verified)
      throw new Error(`The review was not verified: ${JSON.stringify(reply).slice(0, 600)}`);
  });
}

/** From the call to its verified reply, beside starts alone, with no planning, gathering or reports. */
export async function workers() {
  const timing = { VRED_SIM_RENDER_SECONDS: `${IMAGE_S}`, VRED_SIM_LOAD_SECONDS: `${LOAD_S}` };
  const [once, each] = await Promise.all([loadOnce(timing), oneStartEach(timing)]);
  const ideal = LOAD_S + (IMAGES / WORKERS) * IMAGE_S;
  printTable(`${IMAGES} images of ${IMAGE_S} s on ${WORKERS} workers, with a load of ${LOAD_S} s`, HEADER, [
    ["One load a worker", `${figure(once)} s`, ""],
    ["One start an image", `${figure(each)} s`, ""],
    ["Speed-up", `${(each / once).toFixed(2)}×`, "at least 3×"],
    [`Above the ideal of ${ideal} s`, `${figure((once / ideal - 1) * 100)}%`, "at most 15%"],
  ]);
}

/** A real job, bundle and gathering. Only the machines are modelled, and all deliver one small picture. */
export async function farm() {
  const agent = await farmOf({ VRED_FARM_DIR: tempFolder(), VRED_FARM_WORKERS: "200", PATH: "" });
  const args = { ...SMALL, shots: shots(5000), run_on: "deadline" };
  const { bundle, handoff } = await finished(agent, await agent.call("stage_variant_review", args));
  const job = join(bundle, "../../..");
  const noise = { type: "gaussian", mean: 128, sigma: 30 } as const;
  await sharp({ create: { ...SMALL, channels: 3, background: "#888", noise } }).toFile(
    join(job, "images/one.png"),
  );
  const evidence = { camera: {}, subject: { in_view: true, borderline: [] } };
  const result = JSON.stringify({ files: { beauty: "images/one.png" }, evidence, seconds: 180 });
  const model = [join(ROOT, "tests/support/farm-model.py"), dirname(bundle), "5000", "720", "180", result];
  const { first, last, ideal, fixed, counts } = JSON.parse(runPython(model).stdout);
  writeFileSync(join(bundle, "../0.log"), "");
  const gathering = await seconds(async () => {
    const { verified, total } = await finished(agent, await agent.run(handoff.next_call));
    if (!verified || total !== 5000) throw new Error("The 5,000 images were not gathered.");
  });
  const minutes = (time: number) => `${(time / 60).toFixed(1)} min`;
  printTable("5,000 images of 3 minutes on 200 modelled machines, with a load of 12 minutes", HEADER, [
    ["The last machine ends after", minutes(last), `ideal: ${minutes(ideal)}`],
    ["The first machine ends after", minutes(first), ""],
    ["With equal shares, the last would end after", minutes(fixed), ""],
    ["Images a machine", `${Math.min(...counts)} to ${Math.max(...counts)}`, ""],
    ["Tasks in the bundle or the array", `${tasksOf(bundle).length}`, "at most 1,000"],
    ["The manifest", `${figure(statSync(join(job, "manifest.json")).size / 1024)} KiB`, ""],
    ["Gathering, checks and reports", `${figure(gathering)} s`, ""],
    ["The server's peak memory", `${figure(peakMiB(agent.pid))} MiB`, ""],
  ]);
}
