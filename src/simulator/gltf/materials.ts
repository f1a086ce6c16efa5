import { basename, dirname, parse, resolve } from "node:path";
import type { GLTF } from "@gltf-transform/core";
import type { MaterialDescription, VariantSetDescription } from "../description.ts";
import type { ColorMap } from "../picture.ts";
import { extensionOf, extrasOf, type GltfFile, imageIndexOf, pathBeside } from "./file.ts";

const VARIANTS = "KHR_materials_variants";

/** The textures in a material's slots, those of its extensions too. */
function texturesIn(owner: object): number[] {
  return Object.entries(owner).flatMap(([key, value]) => {
    if (key === "extras" || !value || typeof value !== "object") return [];
    return key.endsWith("Texture") ? [value.index] : texturesIn(value);
  });
}

function imageOf({ path, json }: GltfFile, textureIndex: number) {
  const index = imageIndexOf(json, textureIndex);
  const { uri = "data:", name = parse(path).name } = json.images?.[index] ?? {};
  if (uri.startsWith("data:")) return { name: `${name}#${index}`, path: "" };
  return imageFile(pathBeside(path, uri));
}

const imageFile = (path: string) => ({ name: basename(path), path });

function describe(file: GltfFile, material: GLTF.IMaterial): MaterialDescription {
  const plain = material.pbrMetallicRoughness?.baseColorTexture ? [1, 1, 1] : [0.8, 0.8, 0.8];
  const { baseColorFactor: color = plain, roughnessFactor = 0.5 } = material.pbrMetallicRoughness ?? {};
  const glass = extensionOf<{ transmissionFactor?: number }>(material, "KHR_materials_transmission");
  const isCoated = extensionOf(material, "KHR_materials_clearcoat");
  const extras = extrasOf(material);
  const listed = Array.isArray(extras.textures)
    ? extras.textures.filter((path) => typeof path === "string")
    : [];
  return {
    name: material.name ?? "",
    kind: glass ? "Glass" : isCoated ? "MetallicCarpaint" : "Plastic",
    color: color.slice(0, 3),
    roughness: roughnessFactor,
    opacity:
      (material.alphaMode === "BLEND" ? (color[3] ?? 1) : 1) * (1 - 0.7 * (glass?.transmissionFactor ?? 0)),
    images: [
      ...listed.map((path) => imageFile(resolve(dirname(file.path), path))),
      ...texturesIn(material).map((index) => imageOf(file, index)),
    ],
    extras,
  };
}

/** A file's materials. Its material variants become switch materials, and variant sets that choose in them. */
export class Materials {
  readonly list: MaterialDescription[];
  readonly variantSets: Required<Pick<VariantSetDescription, "name" | "states">>[];
  readonly #switches = new Map<string, number>();

  constructor(file: GltfFile, colorMaps: (ColorMap | undefined)[]) {
    this.list = (file.json.materials ?? []).map((material, i) => ({
      ...describe(file, material),
      color_map: colorMaps[i],
    }));
    const { variants = [] } = extensionOf<{ variants?: { name?: string }[] }>(file.json, VARIANTS) ?? {};
    this.variantSets = variants.map(({ name = "" }) => ({ name, states: [] }));
  }

  /** The place in the list of what a primitive wears. */
  of(primitive: GLTF.IMeshPrimitive): number | undefined {
    const { mappings = [] } =
      extensionOf<{ mappings?: { material: number; variants: number[] }[] }>(primitive, VARIANTS) ?? {};
    if (mappings.length === 0) return primitive.material;
    const key = JSON.stringify([primitive.material, mappings]);
    if (this.#switches.has(key)) return this.#switches.get(key);
    const choices = [...new Set([primitive.material ?? [], mappings.map(({ material }) => material)].flat())];
    const members = choices.map((index) => this.list[index]!);
    // A state picks its material by name.
    members.forEach((member, i) => {
      if (!member.name || members.some((other) => other !== member && other.name === member.name))
        member.name += `Material${choices[i]}`;
    });
    const name = `Switch${this.#switches.size + 1} ${members[0]!.name}`;
    for (const { material, variants } of mappings)
      for (const variant of variants)
        this.variantSets[variant]!.states.push({
          type: "Material",
          target: name,
          state: this.list[material]!.name,
        });
    this.#switches.set(key, this.list.length);
    return (
      this.list.push({ name, kind: "Switch", color: [1, 1, 1], roughness: 0.5, extras: { choices } }) - 1
    );
  }
}
