import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../../changes/tokens.ts";
import { messageOf, systemCode, ToolError } from "../../lib/errors.ts";
import { encodedAs, formatOf, openImage } from "../../lib/images/images.ts";
import { type Facts, factsOf, hasDpi, inspect } from "../../lib/images/inspection.ts";
import { removeFile, renameFile } from "../../lib/storage/disk.ts";
import type { NamedShot } from "../file-names.ts";
import { IMAGE_PASS, passFile } from "../passes.ts";
import type { Rendered, RenderJob } from "./engine.ts";

/** Turns the files that VRED wrote, which are PNG or EXR, into a job's images. Any engine can use it. */

type Folders = Pick<RenderJob, "folder" | "workFolder">;

/** A path beside the images, so that a finished file gets its name in one step. */
export function draftPath({ folder }: Folders): string {
  mkdirSync(folder, { recursive: true });
  return join(folder, `.${randomUUID()}.tmp`);
}

export const isDraft = (name: string) => /^\.[\da-f-]{36}\.tmp$/.test(name);

async function moveInto(
  job: Folders,
  draft: string,
  file: string,
  { job: { dpi, render } }: NamedShot,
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

/** `drafts` are by the name of the pass, and are used up. Each file is looked at as it is delivered. */
export async function deliverImage(
  job: Folders,
  shot: NamedShot,
  drafts: Map<string, string>,
): Promise<Pick<Rendered, "inspection" | "passes">> {
  const passes: Record<string, Facts> = {};
  try {
    for (const [pass, draft] of drafts) {
      const path = await moveInto(job, draft, passFile(shot.file, pass), shot);
      if (pass !== IMAGE_PASS) passes[pass] = await factsOf(path);
    }
    const previewStem = join(job.workFolder, `preview-${digest([job.folder, shot.file])}`);
    return { inspection: await inspect(join(job.folder, shot.file), previewStem), passes };
  } catch (error) {
    if (systemCode(error)) throw error;
    throw new ToolError("VRED_ERROR", `VRED's file for '${shot.file}' cannot be read: ${messageOf(error)}`);
  }
}
