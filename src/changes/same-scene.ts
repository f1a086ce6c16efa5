import { posix } from "node:path";
import { ToolError } from "../lib/errors.ts";
import { isSameInstance, ranTogether, type SceneStamp } from "../vred/instance.ts";

/** Whether a record belongs to the open scene. */

/** VRED may run on another system than the server, so only the path's form tells that it is Windows's. */
function spelling(file: string): string {
  const path = posix.normalize(file.replaceAll("\\", "/"));
  return /^([a-z]:|[/\\]{2})/i.test(file) ? path.toLowerCase() : path;
}

/** Whether `later` is the same load, another load of the file, or a file that `earlier` was saved as. */
export function isSameScene(earlier: SceneStamp, later: SceneStamp): boolean {
  return [later, ...(later.saved_from ?? [])].some(
    ({ epoch, file }) =>
      epoch === earlier.epoch || (file !== "" && spelling(file) === spelling(earlier.file)),
  );
}

/** Refuses a record of another scene or VRED. For an earlier load of this one, gives the reasons to confirm. */
export function requireSameScene(recorded: SceneStamp, open: SceneStamp, force = false): string[] {
  if (recorded.epoch === open.epoch) return [];
  if (ranTogether(recorded, open)) {
    const message = `This was recorded in another VRED (instance ${recorded.instance}), and is never applied to this one (${open.instance}).`;
    throw new ToolError("CONFLICT", message, { instance: recorded.instance });
  }
  if (!isSameScene(recorded, open)) {
    const name = (file: string) => file || "an unsaved scene";
    const message = `This was recorded in ${name(recorded.file)}. Another scene is open now: ${name(open.file)}.`;
    throw new ToolError("CONFLICT", message);
  }
  if (!isSameInstance(recorded, open) && !force) {
    const message = `This was recorded in the VRED at port ${recorded.port}, not this one. If only the port has changed, pass force.`;
    throw new ToolError("CONFLICT", message);
  }
  return [
    "The scene has been loaded again since this was recorded, so parts are matched by name, type, parent and shape.",
  ];
}
