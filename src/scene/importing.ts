import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import type { Plan } from "../changes/plan.ts";
import { editBlocker, requireFiles } from "../changes/policy.ts";
import type { Session } from "../changes/session.ts";
import { digest } from "../changes/tokens.ts";
import { inputFile } from "../config/folders.ts";
import { asToolError, invalid, ToolError } from "../lib/errors.ts";
import { first, someOf } from "../lib/lists.ts";
import { type Nodes, refuseClones } from "./hierarchy.ts";

const MAX_UPLOAD_BYTES = 2 * 2 ** 30;
const PIECE_BYTES = 4 * 2 ** 20;

/** Where VRED reads a file of the input folder. One that it cannot see, as from Docker, is sent over. */
async function deliver(session: Session, file: string): Promise<string> {
  const { vred, settings } = session;
  const { size, mtimeMs } = statSync(file);
  if (size === 0) throw invalid(`${file} is empty.`);
  const about = { path: file, name: basename(file), key: digest([file, size, mtimeMs]) };
  let { path, bytes } = await vred.call("find_input", about);
  if (bytes >= size) return path;
  if (size > MAX_UPLOAD_BYTES) {
    const message = `${file} is larger than 2 GiB, and VRED cannot see the input folder. Put it in the save folder.`;
    throw new ToolError("LIMIT_EXCEEDED", message);
  }
  if (session.dryRun || session.readOnly || editBlocker(session)) return path;
  const highWaterMark = Math.min(PIECE_BYTES, Math.floor(settings.VRED_MAX_REQUEST_BYTES / 2));
  for await (const piece of createReadStream(file, { start: bytes, highWaterMark }))
    ({ bytes } = await vred.call("upload", { ...about, offset: bytes, data: piece.toString("base64") }));
  if (bytes !== size)
    throw new ToolError("CONFLICT", `${file} changed while it was sent to VRED. Try again.`);
  return path;
}

/** The save folder is searched first, and only the bridge can judge a path in it. */
async function locate(session: Session, path: string): Promise<string> {
  const { settings, vred } = session;
  try {
    requireFiles(settings);
    return first((await vred.call("check_files", { action: "import", paths: [path] })).files).path;
  } catch (thrown) {
    const { code, message, details } = asToolError(thrown);
    if (!["SAVE_DISABLED", "NOT_FOUND", "PATH_NOT_ALLOWED"].includes(code)) throw thrown;
    const file = inputFile(settings, path);
    if (file) return deliver(session, file);
    throw new ToolError(
      code,
      `${message} Nor is '${path}' a file in the input folder, ${settings.VRED_ALLOWED_INPUT_DIR}.`,
      details,
    );
  }
}

/** Its record holds a `create` edit for each new material, and a `branch` for each node added to the parent. */
export async function planImport(session: Session, files: string[], under: Nodes = {}): Promise<Plan> {
  const parent = first(await session.vred.rows({ from: "nodes", ...under, fields: ["shares_children"] }));
  refuseClones(parent);
  const paths: string[] = [];
  for (const file of files) paths.push(await locate(session, file));
  return {
    summary: `Import ${someOf(paths)}`,
    changes: [],
    operation: { name: "import", args: { paths, parent } },
  };
}
