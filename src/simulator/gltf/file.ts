/** Opens a .gltf or .glb. glTF-Transform refuses a file that lacks a buffer, whose structure is still of use. */
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { unescape as decodeUri } from "node:querystring";
import type { GLTF } from "@gltf-transform/core";
import type { Extras } from "../description.ts";

export interface GltfFile {
  path: string;
  json: GLTF.IGLTF;
  /** The bytes of each buffer, or why there are none. */
  buffers: (Uint8Array<ArrayBuffer> | string)[];
}

const GLB_JSON_START = 20;
const CHUNK_HEADER = 8;

export function extrasOf({ extras }: { extras?: unknown }): Extras {
  return extras && typeof extras === "object" && !Array.isArray(extras) ? (extras as Extras) : {};
}

export function extensionOf<T>(owner: { extensions?: Record<string, unknown> }, name: string): T | undefined {
  return owner.extensions?.[name] as T | undefined;
}

export function pathBeside(file: string, uri: string): string {
  return resolve(dirname(file), decodeUri(uri));
}

export async function openGltf(path: string): Promise<GltfFile> {
  const bytes = await readFile(path);
  const isBinary = bytes.toString("latin1", 0, 4) === "glTF";
  const end = isBinary ? GLB_JSON_START + bytes.readUInt32LE(12) : bytes.length;
  const json: GLTF.IGLTF = JSON.parse(
    new TextDecoder().decode(bytes.subarray(isBinary ? GLB_JSON_START : 0, end)),
  );
  if (!`${json.asset?.version}`.startsWith("2")) throw new Error("it is not a glTF 2 file");
  const read = async ({ uri }: GLTF.IBuffer, index: number) => {
    if (uri?.startsWith("data:"))
      return new Uint8Array(Buffer.from(uri.slice(uri.indexOf(",") + 1), "base64"));
    if (uri) return readFile(pathBeside(path, uri)).catch(() => `${uri} cannot be opened`);
    return index === 0 && bytes.length > end
      ? bytes.subarray(end + CHUNK_HEADER)
      : "the file holds no data for it";
  };
  return { path, json, buffers: await Promise.all((json.buffers ?? []).map(read)) };
}
