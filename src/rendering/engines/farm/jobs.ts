import { constants, existsSync } from "node:fs";
import { copyFile, cp, mkdir, rm, stat } from "node:fs/promises";
import { basename, extname, join, resolve } from "node:path";
import type { Session } from "../../../changes/session.ts";
import { packageFile } from "../../../config/package.ts";
import type { Settings } from "../../../config/settings.ts";
import { ToolError } from "../../../lib/errors.ts";
import { unique } from "../../../lib/lists.ts";
import { namesIn, readTextIfThere, writeWhole } from "../../../lib/storage/disk.ts";
import { newId } from "../../../lib/storage/records.ts";
import { type Target, targetOf, targetsIn } from "../../../vred/target.ts";
import type { PictureArgs } from "../../../vred/topics/pictures.ts";
import { MESH_QUERY } from "../../checks.ts";
import type { NamedShot } from "../../file-names.ts";
import { readState } from "../../scene-state.ts";
import type { RenderJob } from "../engine.ts";
import { ImageLog } from "../image-log.ts";
import { JobFolder, MAX_TRIES } from "./job-folder.ts";
import { type Packed, pack, unpack } from "./packing.ts";
import { type QueueName, stopRound } from "./queues.ts";

/** Makes a job of the open scene, and keeps in the flow's folder all that any server needs to finish it. */

const VERSION = 1;
const RECORD = ".job.json";
const WORKER_FILES = ["vred_mcp_bridge", "vred_mcp_worker.py", "vred_mcp_task.sh"];
const LOOKS_SAVED =
  "VRED now takes the open scene for saved, though its edits are not, and may close it without asking. Save it.";
const KEEP_MS = 30 * 24 * 3_600_000;

export interface FarmJob<Kept = unknown> {
  queue: QueueName;
  /** The job's own, not that of the images. */
  folder: string;
  maxTasks: number;
  copiedAt: string;
  /** Of the open scene when it was copied, which is the scene that every image shows. */
  fingerprint: string;
  warnings: string[];
  shots: NamedShot[];
  /** Of the scene, for each shot. */
  states: string[];
  /** For each image of the manifest, its place among the shots. An earlier run has finished the others. */
  places: number[];
  /** The caller's own. */
  kept: Kept;
}

type Stored<Kept> = Omit<FarmJob<Kept>, "shots"> & { version: number; shots: Packed; jobs: Packed };

function jobsFolder({ VRED_MCP_HOME, VRED_FARM_DIR }: Settings, queue: QueueName): string {
  return resolve(VRED_MCP_HOME, (queue !== "workers" && VRED_FARM_DIR) || "jobs");
}

async function removeOldJobs(folder: string): Promise<void> {
  for (const job of namesIn(folder).filter((name) => /^job_[a-z0-9]+$/.test(name))) {
    // A folder without a list of tries is not a job's, whatever it is called.
    const tries = await stat(join(folder, job, "tries")).catch(() => undefined);
    if (tries && Date.now() - tries.mtimeMs > KEEP_MS)
      await rm(join(folder, job), { recursive: true }).catch(() => {});
  }
}

function distinctTargets({ values }: Packed): Target[] {
  const targets = targetsIn(values).filter(({ kind, id }) => kind !== "scene" && id >= 0);
  return [...new Map(targets.map((each) => [`${each.kind} ${each.id}`, targetOf(each)])).values()];
}

/** The images of backplates that a setup adds, by their path here. */
async function copyAssets(job: JobFolder, pictures: PictureArgs[]): Promise<Record<string, string>> {
  const edits = unique(pictures.map(({ setup }) => setup ?? [])).flatMap((steps) =>
    steps.flatMap(({ changes }) => changes),
  );
  const images = edits.flatMap((edit) =>
    edit.op === "set" && edit.property === "backplates"
      ? (edit.after?.plates.slice(edit.before?.plates.length).map(({ image }) => image) ?? [])
      : [],
  );
  const assets = unique(images).map((image, index) => [image, `assets/${index}${extname(image)}`] as const);
  for (const [image, asset] of assets) await cp(image, job.file(asset), { dereference: true });
  return Object.fromEntries(assets);
}

function renamingWarning({ before, after }: { before: string; after: string }): string {
  const remedy = before ? `Use Save As to go on in ${before}.` : "Use Save As to give it a file of its own.";
  return `VRED has taken the copy for the open scene's own file, so Save now writes to ${after}. ${remedy}`;
}

export async function createJob<Kept>(
  { vred, settings }: Session,
  render: RenderJob,
  given: Pick<FarmJob<Kept>, "queue" | "maxTasks" | "kept">,
): Promise<FarmJob<Kept>> {
  const { shots } = render;
  const [id, jobs] = [newId("job"), jobsFolder(settings, given.queue)];
  const job = new JobFolder(join(jobs, id));
  job.create();
  await removeOldJobs(jobs);
  const allPictures = pack(shots.map((shot) => shot.job));
  const targets = distinctTargets(allPictures);
  const stateOf = await readState(vred, shots);
  const copy = await vred.call("copy_scene", { id, targets });
  if (!existsSync(copy.path)) {
    const message = `The server cannot see VRED's copy of the scene, ${copy.path}. run_on needs the server on VRED's machine, and not in a container.`;
    throw new ToolError("NOT_FOUND", message);
  }
  await copyFile(copy.path, job.scene, constants.COPYFILE_FICLONE).finally(() => rm(copy.path));
  const filter = (path: string) => basename(path) !== "__pycache__";
  for (const name of WORKER_FILES)
    await cp(packageFile("vred_bridge", name), job.file(name), { recursive: true, filter });

  const states = shots.map((shot) => stateOf(shot, copy));
  const [log, places, pictures] = [new ImageLog(render), [] as number[], [] as PictureArgs[]];
  for (const [place, shot] of shots.entries()) {
    if (await log.find(shot.file, states[place] ?? "")) continue;
    places.push(place);
    pictures.push(shot.job);
  }
  const { values, rows } = pack(pictures);
  const timeLimit = pictures[0]?.render?.time_limit_s ?? 0;
  const manifest = {
    version: VERSION,
    digests: copy.digests,
    objects: targets.map((target, index) => [target, copy.keys[index]]),
    assets: await copyAssets(job, pictures),
    mesh_query: MESH_QUERY,
    max_tries: MAX_TRIES,
    image_timeout_s: settings.VRED_IMAGE_TIMEOUT_MS / 1000 + timeLimit,
    values,
    images: rows,
  };
  writeWhole(job.file("manifest.json"), JSON.stringify(manifest));

  const warnings = [
    copy.renamed ? renamingWarning(copy.renamed) : [],
    copy.looks_saved ? LOOKS_SAVED : [],
  ].flat();
  const copied = { copiedAt: new Date().toISOString(), fingerprint: copy.fingerprint };
  const made = { ...given, ...copied, folder: job.folder, warnings, states, places };
  const labels = pack(shots.map((shot) => ({ ...shot, job: undefined, box: undefined })));
  const stored: Stored<Kept> = { ...made, version: VERSION, shots: labels, jobs: allPictures };
  await mkdir(render.workFolder, { recursive: true });
  writeWhole(join(render.workFolder, `${id}${RECORD}`), JSON.stringify(stored));
  return { ...made, shots };
}

/** Undefined once the job's folder is gone. */
export function openJob<Kept>(workFolder: string, id: string): FarmJob<Kept> | undefined {
  const text = readTextIfThere(join(workFolder, `${id}${RECORD}`));
  if (!text) return undefined;
  const { version, shots, jobs, ...stored }: Stored<Kept> = JSON.parse(text);
  if (version !== VERSION) throw new ToolError("STORAGE_ERROR", `The job ${id} is from a newer vred-mcp.`);
  const pictures = unpack<NamedShot["job"]>(jobs);
  const whole = unpack<NamedShot>(shots).map((shot, place) => Object.assign(shot, { job: pictures[place] }));
  return existsSync(stored.folder) ? { ...stored, shots: whole } : undefined;
}

/** Ends the work of every job that a flow has sent away. It needs no VRED. */
export async function stopJobs(workFolder: string): Promise<void> {
  for (const name of namesIn(workFolder).filter((each) => each.endsWith(RECORD))) {
    const job = openJob(workFolder, basename(name, RECORD));
    if (job) await stopRound(job.queue, new JobFolder(job.folder).lastRound);
  }
}

/** The manifest and the logs stay for a month. A VRED that is slow to quit may still hold the scene. */
export async function removeLargeFiles({ folder }: FarmJob): Promise<void> {
  for (const name of ["scene.vpb", "images", "assets"])
    await rm(join(folder, name), { recursive: true, force: true }).catch(() => {});
}
