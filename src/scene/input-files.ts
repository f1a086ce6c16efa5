import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import { editBlocker, requireFiles } from "../changes/policy.ts";
import type { Session } from "../changes/session.ts";
import { digest } from "../changes/tokens.ts";
import { hostInputFolder, hostPath, inputFile } from "../config/folders.ts";
import { asToolError, invalid, ToolError } from "../lib/errors.ts";
import { first } from "../lib/lists.ts";
import type { ArgsOf } from "../vred/operations.ts";

/** What VRED will do with a file: import it, or show it as an image. */
type Action = "import" | "show";

const MAX_UPLOAD_BYTES = 2 * 2 ** 30;
const PIECE_BYTES = 4 * 2 ** 20;

/** Where VRED reads a file of the input folder. One that it cannot see, as from Docker, is sent over. */
async function deliver(session: Session, file: string, action: Action): Promise<string> {
  const { vred, settings } = session;
  const shown = hostPath(settings, file);
  const { size, mtimeMs } = statSync(file);
  if (size === 0) throw invalid(`${shown} is empty.`);
  const about = { action, path: file, name: basename(file), key: digest([file, size, mtimeMs]) };
  let { path, bytes } = await vred.call("find_input", about);
  if (bytes >= size) return path;
  if (size > MAX_UPLOAD_BYTES) {
    const message = `${shown} is larger than 2 GiB, and VRED cannot see the input folder. Put it in the save folder.`;
    throw new ToolError("LIMIT_EXCEEDED", message);
  }
  if ((session.dryRun && !session.willApply) || session.readOnly || editBlocker(session)) return path;
  const highWaterMark = Math.min(PIECE_BYTES, Math.floor(settings.VRED_MAX_REQUEST_BYTES / 2));
  for await (const piece of createReadStream(file, { start: bytes, highWaterMark }))
    ({ bytes } = await vred.call("upload", { ...about, offset: bytes, data: piece.toString("base64") }));
  if (bytes !== size)
    throw new ToolError("CONFLICT", `${shown} changed while it was sent to VRED. Try again.`);
  return path;
}

/** The save folder is searched first. */
export async function locateFile(session: Session, path: string, action: Action): Promise<string> {
  const { settings } = session;
  try {
    return first(await checkPaths(session, action, [path])).path;
  } catch (thrown) {
    const { code, message, details } = asToolError(thrown);
    if (!["SAVE_DISABLED", "NOT_FOUND", "PATH_NOT_ALLOWED"].includes(code)) throw thrown;
    const file = inputFile(settings, path);
    if (file) return deliver(session, file, action);
    throw new ToolError(
      code,
      `${message} Nor is '${path}' a file in the input folder, ${hostInputFolder(settings)}.`,
      details,
    );
  }
}

/** Only the bridge can judge a path on VRED's machine. */
export async function checkPaths(
  { settings, vred }: Session,
  action: ArgsOf<"check_files">["action"],
  paths?: string[],
) {
  requireFiles(settings);
  return (await vred.call("check_files", { action, paths })).files;
}
