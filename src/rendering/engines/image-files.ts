import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../../changes/tokens.ts";
import { isSystemError, messageOf, ToolError } from "../../lib/errors.ts";
import { encodedAs, formatOf, openImage } from "../../lib/images/images.ts";
import { type Facts, factsOf, hasDpi, inspect, PREVIEW_SIDE } from "../../lib/images/inspection.ts";
import { namesIn, removeFile, renameFile } from "../../lib/storage/disk.ts";
import type { NamedShot } from "../file-names.ts";
import { IMAGE_PASS, passFile } from "../passes.ts";
import { inSubprocess } from "../subprocess.ts";
import type { Rendered, RenderJob } from "./engine.ts";

/** Turns the files that VRED wrote, which are PNG or EXR, into a job's images. Any engine can use it. */

type Folders = Pick<RenderJob, "folder" | "workFolder">;

export interface Delivery {
  job: Folders;
  shot: { file: string; job: Pick<NamedShot["job"], "dpi" | "render"> };
  drafts: Record<string, string>;
}
type Delivered = Pick<Rendered, "inspection" | "passes">;

/** A path beside the images, so that a finished file gets its name in one step. */
export function draftPath({ folder }: Folders): string {
  mkdirSync(folder, { recursive: true });
  return join(folder, `.${randomUUID()}.tmp`);
}

/** Those left by a run that was stopped. One that is stopping must not remove those of the run that follows it. */
export function removeDrafts({ folder }: Folders): void {
  for (const name of namesIn(folder)) if (/^\.[\da-f-]{36}\.tmp$/.test(name)) removeFile(join(folder, name));
}

async function moveInto(
  job: Folders,
  draft: string,
  file: string,
  { job: { dpi, render } }: Delivery["shot"],
): Promise<string> {
  const [path, facts] = [join(job.folder, file), await factsOf(draft)];
  mkdirSync(dirname(path), { recursive: true });
  const alpha = render?.alpha ?? false;
  const isRight = facts.format === formatOf(file) && (alpha || !facts.hasAlpha) && hasDpi(facts, dpi);
  if (isRight || [facts.format, formatOf(file)].includes("exr")) {
    renameFile(draft, path);
    return path;
  }
  const [image, converted] = [(await openImage(draft)).keepIccProfile(), draftPath(job)];
  await encodedAs(file, alpha ? image : image.removeAlpha(), dpi).toFile(converted);
  renameFile(converted, path);
  removeFile(draft);
  return path;
}

/** Each file is looked at as it is delivered. */
export async function deliverHere({ job, shot, drafts }: Delivery): Promise<Delivered> {
  const passes: Record<string, Facts> = {};
  try {
    for (const [pass, draft] of Object.entries(drafts)) {
      const path = await moveInto(job, draft, passFile(shot.file, pass), shot);
      if (pass !== IMAGE_PASS) passes[pass] = await factsOf(path);
    }
    const previewStem = join(job.workFolder, `preview-${digest([job.folder, shot.file])}`);
    return { inspection: await inspect(join(job.folder, shot.file), previewStem), passes };
  } catch (error) {
    if (isSystemError(error)) throw error;
    throw new ToolError("VRED_ERROR", `VRED's file for '${shot.file}' cannot be read: ${messageOf(error)}`);
  }
}

/**
 * `drafts` are by the name of the pass, and are used up. A large image gets a process of its own, since the
 * memory that decoding it takes is not given back to the system until a process ends.
 */
export async function deliverImage(
  { folder, workFolder }: Folders,
  { file, job: { width, height, dpi, render } }: NamedShot,
  drafts: Record<string, string>,
): Promise<Delivered> {
  const delivery: Delivery = { job: { folder, workFolder }, shot: { file, job: { dpi, render } }, drafts };
  return Math.max(width, height) <= PREVIEW_SIDE ? deliverHere(delivery) : inSubprocess("image", delivery);
}
