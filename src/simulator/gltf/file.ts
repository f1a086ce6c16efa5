/** Opens a .gltf or .glb. glTF-Transform refuses a file that lacks a buffer, whose structure is still of use. */
import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { unescape as decodeUri } from "node:querystring";
import type { GLTF } from "@gltf-transform/core";
import { isRecord } from "../../lib/json.ts";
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
  return isRecord(extras) ? extras : {};
}

export function extensionOf<T>(owner: { extensions?: Record<string, unknown> }, name: string): T | undefined {
  return owner.extensions?.[name] as T | undefined;
}

export function pathBeside(file: string, uri: string): string {
  return resolve(dirname(file), decodeUri(uri));
}

/** What a URI in a file holds, or why it cannot be read. Nothing is fetched from the network. */
export async function bytesAt(file: string, uri: string): Promise<Uint8Array<ArrayBuffer> | string> {
  if (uri.startsWith("data:")) return new Uint8Array(Buffer.from(uri.slice(uri.indexOf(",") + 1), "base64"));
  const path = pathBeside(file, uri);
  try {
    // A device or a pipe might never end.
    return (await stat(path)).isFile() ? await readFile(path) : `${uri} is not a file`;
  } catch {
    return `${uri} cannot be opened`;
  }
}

/** Extensions name the images of other formats, such as WebP. */
export function imageIndexOf({ textures }: GLTF.IGLTF, textureIndex: number): number {
  const texture = textures?.[textureIndex];
  const holders = [texture, ...Object.values(texture?.extensions ?? {})] as (GLTF.ITexture | undefined)[];
  return holders.find((holder) => holder?.source !== undefined)?.source ?? -1;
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
    if (uri) return bytesAt(path, uri);
    return index === 0 && bytes.length > end
      ? bytes.subarray(end + CHUNK_HEADER)
      : "the file holds no data for it";
  };
  return { path, json, buffers: await Promise.all((json.buffers ?? []).map(read)) };
}
