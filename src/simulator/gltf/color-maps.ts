import type { GLTF } from "@gltf-transform/core";
import { asJpeg } from "../../lib/images/images.ts";
import type { ColorMap } from "../picture.ts";
import { bytesAt, extensionOf, type GltfFile, imageIndexOf } from "./file.ts";

/** Enough for a preview, and small enough to keep in a saved scene. */
const MAX_SIDE = 768;

async function smallCopy({ path, json, buffers }: GltfFile, index: number): Promise<string> {
  const { uri, bufferView = -1 } = json.images![index]!;
  const view = json.bufferViews?.[bufferView];
  const start = view?.byteOffset ?? 0;
  const bytes = view
    ? buffers[view.buffer]!.slice(start, start + view.byteLength)
    : await bytesAt(path, uri!);
  if (typeof bytes === "string") throw new Error(bytes);
  return (await asJpeg(Buffer.from(bytes), MAX_SIDE)).toString("base64");
}

/** Each material's base colour texture. One that cannot be read leaves the material its plain colour. */
export async function colorMapsOf(file: GltfFile): Promise<(ColorMap | undefined)[]> {
  const copies = new Map<number, string | undefined>();
  const colorMapOf = async (slot?: GLTF.ITextureInfo) => {
    if (!slot || slot.texCoord) return undefined;
    const index = imageIndexOf(file.json, slot.index);
    if (!copies.has(index)) copies.set(index, await smallCopy(file, index).catch(() => undefined));
    const jpeg = copies.get(index);
    const {
      offset = [0, 0],
      scale = [1, 1],
      rotation = 0,
    } = extensionOf<Partial<ColorMap>>(slot, "KHR_texture_transform") ?? {};
    return jpeg ? { jpeg, offset, scale, rotation } : undefined;
  };
  const maps: (ColorMap | undefined)[] = [];
  for (const material of file.json.materials ?? [])
    maps.push(await colorMapOf(material.pbrMetallicRoughness?.baseColorTexture));
  return maps;
}
