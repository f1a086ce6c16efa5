import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import native, { dirname, extname, join, posix, relative, resolve, win32 } from "node:path";
import { systemCode, ToolError } from "../lib/errors.ts";
import { unique } from "../lib/lists.ts";
import { fileStem, isPortableName } from "../lib/portable-names.ts";
import type { Settings } from "./settings.ts";

const MAX_INPUT_BYTES = 32 * 2 ** 20;

function partsBelow(folder: string, path: string, system = native): string[] | undefined {
  const below = system.relative(folder, path);
  const parts = below.split(system.sep);
  return below === "" || parts[0] === ".." || system.isAbsolute(below) ? undefined : parts;
}

/** The absolute form of a path, if as text it is a plain name inside the folder. */
export function namedInside(folder: string, path: string, system = native): string | undefined {
  const wanted = system.resolve(folder, path);
  const parts = partsBelow(folder, wanted, system);
  return parts?.every(isPortableName) ? wanted : undefined;
}

/** Follows the links in as much of a path as exists. A link that leads nowhere gives undefined. */
function realPath(path: string): string | undefined {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path || lstatSync(path, { throwIfNoEntry: false })) return undefined;
  const parent = realPath(dirname(path));
  return parent && join(parent, relative(dirname(path), path));
}

/** The absolute form of a path on the server's machine, if it stays inside the folder. */
function insideFolder(folder: string, path: string): string | undefined {
  // Judged as text first: resolving a foreign UNC path would already contact its server.
  const wanted = namedInside(folder, path);
  if (!wanted) return undefined;
  const [realFolder, real] = [realPath(folder), realPath(wanted)];
  return realFolder && real && partsBelow(realFolder, real) ? wanted : undefined;
}

/** The folders that the user knows under other names, as in Docker. The host may be another system. */
function mounts(settings: Settings) {
  return [
    { folder: settings.VRED_ALLOWED_OUTPUT_DIR, host: settings.VRED_HOST_OUTPUT_DIR },
    { folder: settings.VRED_ALLOWED_INPUT_DIR, host: settings.VRED_HOST_INPUT_DIR },
  ].flatMap(({ folder, host }) =>
    host ? { folder, host, system: /^[a-z]:|\\/i.test(host) ? win32 : posix } : [],
  );
}

function partsFrom(folder: string, path: string, system = native): string[] | undefined {
  if (!system.isAbsolute(path)) return undefined;
  return system.relative(folder, path) === "" ? [] : partsBelow(folder, path, system);
}

/** A path of the server as the user's machine sees it. */
export function hostPath(settings: Settings, path: string): string {
  for (const { folder, host, system } of mounts(settings)) {
    const parts = partsFrom(folder, path);
    if (parts) return system.join(host, ...parts);
  }
  return path;
}

/** A path of the user's machine as the server sees it. Of nested folders, the inner one counts. */
export function serverPath(settings: Settings, path: string): string {
  for (const { folder, host, system } of mounts(settings).sort((a, b) => b.host.length - a.host.length)) {
    const parts = partsFrom(host, path, system);
    if (parts) return join(folder, ...parts);
  }
  return path;
}

/** Where to tell the user to put files. */
export function hostInputFolder(settings: Settings): string {
  return hostPath(settings, settings.VRED_ALLOWED_INPUT_DIR);
}

function notAllowed(path: string, folders: string[], extensions: string[]): ToolError {
  const message = `'${path}' must be a plainly named ${extensions.join(", ")} file inside ${folders.join(" or ")}.`;
  return new ToolError("PATH_NOT_ALLOWED", message, { allowed_folders: folders });
}

export function outputPath(settings: Settings, path: string, extensions: string[]): string {
  const folder = settings.VRED_ALLOWED_OUTPUT_DIR;
  const allowed = insideFolder(folder, serverPath(settings, path));
  if (allowed && extensions.includes(extname(allowed).toLowerCase())) return allowed;
  throw notAllowed(path, [hostPath(settings, folder)], extensions);
}

/** A file in the input folder, if the path names one. */
export function inputFile(settings: Settings, path: string): string | undefined {
  const file = insideFolder(settings.VRED_ALLOWED_INPUT_DIR, serverPath(settings, path));
  return file && statSync(file, { throwIfNoEntry: false })?.isFile() ? file : undefined;
}

/** For a VRED that is yet to start on this machine. A running one judges its own paths. */
export function savedScenePath(settings: Settings, path: string, extensions: string[]): string {
  if (!settings.VRED_ALLOWED_SAVE_DIR) {
    const message = "VRED_ALLOWED_SAVE_DIR names no folder. Run `vred-mcp install --allow-save DIR`.";
    throw new ToolError("SAVE_DISABLED", message);
  }
  const folder = resolve(settings.VRED_MCP_HOME, settings.VRED_ALLOWED_SAVE_DIR);
  const allowed = insideFolder(folder, path);
  if (allowed) return allowed;
  throw notAllowed(path, [folder], extensions);
}

/** Reads a user's file from the input folder, or one that the server wrote to the output folder. */
export function readInput(settings: Settings, path: string, extensions: string[]): Buffer {
  const folders = [settings.VRED_ALLOWED_INPUT_DIR, settings.VRED_ALLOWED_OUTPUT_DIR];
  const onHost = (paths: string[]) => unique(paths).map((each) => hostPath(settings, each));
  const allowed = folders.flatMap((folder) => insideFolder(folder, serverPath(settings, path)) ?? []);
  if (allowed.length === 0 || !extensions.includes(extname(path).toLowerCase())) {
    throw notAllowed(path, onHost(folders), extensions);
  }
  const file = allowed.find((each) => statSync(each, { throwIfNoEntry: false })?.isFile());
  if (!file) throw new ToolError("NOT_FOUND", `There is no file ${onHost(allowed).join(" or ")}.`);
  if (statSync(file).size > MAX_INPUT_BYTES) {
    throw new ToolError("LIMIT_EXCEEDED", `'${path}' is larger than ${MAX_INPUT_BYTES / 2 ** 20} MiB.`);
  }
  return readFileSync(file);
}

/** Runs `create`, which must refuse an existing path, on `stem`, then `stem-2` and so on. */
export function createFresh(
  wanted: string,
  create: (path: string) => void,
  extension = extname(wanted),
): string {
  const stem = wanted.slice(0, wanted.length - extension.length);
  mkdirSync(dirname(wanted), { recursive: true });
  for (let attempt = 1; ; attempt++) {
    const path = `${stem}${attempt > 1 ? `-${attempt}` : ""}${extension}`;
    try {
      create(path);
      return path;
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
    }
  }
}

/** `<output>/<label>-20270131-154500`, in UTC. */
export function datedStem(settings: Settings, label: string): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return join(settings.VRED_ALLOWED_OUTPUT_DIR, `${fileStem(label)}-${time}`);
}

export function newOutputFolder(settings: Settings, label: string): string {
  return createFresh(datedStem(settings, label), (path) => mkdirSync(path), "");
}
