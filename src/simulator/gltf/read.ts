/** Reads a .gltf or .glb file as a scene. A mesh that cannot be read becomes its box, with a warning. */
import { basename, parse } from "node:path";
import type { GLTF } from "@gltf-transform/core";
import { groupBy, someOf, unique } from "../../lib/lists.ts";
import type { MeshDescription, NodeDescription, SceneDescription } from "../description.ts";
import { colorMapsOf } from "./color-maps.ts";
import { type Decoded, decode, type Source } from "./decode.ts";
import { extensionOf, extrasOf, type GltfFile, openGltf } from "./file.ts";
import { Materials } from "./materials.ts";
import { hasTriangles, meshOf, statedBox } from "./meshes.ts";

const MAX_NODES = 1_000_000;
const MAX_NAMED = 30;

const instancesOf = (node: GLTF.INode) => extensionOf<Source>(node, "EXT_mesh_gpu_instancing");

function rootsOf({ scenes, scene = 0, nodes = [] }: GLTF.IGLTF): number[] {
  if (scenes?.length) return scenes[scene]!.nodes ?? [];
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  return [...nodes.keys()].filter((index) => !children.has(index));
}

/** In a file made for the simulator, positions that have bounds and no data stand for a solid box. */
function isPlainBox(json: GLTF.IGLTF, primitive: GLTF.IMeshPrimitive): boolean {
  return Boolean(extrasOf(json.asset).vredAxes && !json.buffers && statedBox(json, primitive));
}

class SceneReader {
  readonly nodes: NodeDescription[] = [];
  readonly meshes: MeshDescription[] = [];
  readonly #materials: Materials;
  readonly unread: { name: string; cause: string }[] = [];
  readonly #file: GltfFile;
  readonly #decoded: Map<Source, Decoded | string>;
  readonly #known = new Map<string, { mesh: number; cause?: string }>();

  constructor(file: GltfFile, decoded: Map<Source, Decoded | string>, materials: Materials) {
    this.#file = file;
    this.#decoded = decoded;
    this.#materials = materials;
  }

  addTree(): void {
    const { json, path } = this.#file;
    // glTF is in metres with Y up.
    const conversion = {
      name: parse(path).name,
      scale: [1000, 1000, 1000],
      extras: { rotation: [90, 0, 0] },
    };
    const top = extrasOf(json.asset).vredAxes ? undefined : this.#add(conversion);
    const waiting = rootsOf(json)
      .map((key) => ({ key, parent: top }))
      .reverse();
    const seen = new Set<number>();
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const source = json.nodes?.[next.key];
      if (!source) throw new Error(`it has no node ${next.key}`);
      if (seen.has(next.key)) throw new Error(`node ${next.key} has two parents`);
      seen.add(next.key);
      const { matrix, translation, rotation, scale, children = [] } = source;
      const mesh = source.mesh === undefined ? undefined : json.meshes?.[source.mesh];
      if (source.mesh !== undefined && !mesh) throw new Error(`it has no mesh ${source.mesh}`);
      const name = source.name || mesh?.name || "";
      const parent = this.#add({
        ...next,
        name,
        matrix,
        translation,
        rotation,
        scale,
        extras: extrasOf(source),
      });
      if (mesh) for (const place of this.#addInstances(parent, source)) this.#addMesh(place, mesh);
      for (let i = children.length - 1; i >= 0; i--) waiting.push({ key: children[i]!, parent });
    }
  }

  #add(node: NodeDescription): number {
    if (this.nodes.length === MAX_NODES) throw new Error(`it has more than ${MAX_NODES} nodes`);
    return this.nodes.push(node) - 1;
  }

  /** The nodes that show a node's mesh: itself, or a child for each of its GPU instances. */
  #addInstances(parent: number, source: GLTF.INode): number[] {
    const instances = instancesOf(source);
    if (!instances) return [parent];
    const { name } = this.nodes[parent]!;
    const decoded = this.#decoded.get(instances)!;
    if (typeof decoded === "string") {
      this.unread.push({
        name: `instances of ${name || `node ${parent}`}`,
        cause: decoded,
      });
      return [];
    }
    const { TRANSLATION, ROTATION, SCALE } = decoded.attributes;
    const length = ROTATION ? ROTATION.length / 4 : ((TRANSLATION ?? SCALE)?.length ?? 0) / 3;
    return Array.from({ length }, (_, i) => {
      const row = (all: Float32Array | undefined, size: number) =>
        all && [...all.subarray(size * i, size * (i + 1))];
      return this.#add({
        name: `${name}_${i}`,
        parent,
        translation: row(TRANSLATION, 3),
        rotation: row(ROTATION, 4),
        scale: row(SCALE, 3),
      });
    });
  }

  /** A node has one material, so further primitives become its children. */
  #addMesh(parent: number, { primitives }: GLTF.IMesh): void {
    const { name, key = parent } = this.nodes[parent]!;
    primitives.forEach((primitive, number) => {
      const node = this.nodes[number === 0 ? parent : this.#add({ name: `${name}_${number}`, parent })]!;
      const { mesh, cause } = this.#meshOf(primitive);
      Object.assign(node, { mesh, material: this.#materials.of(primitive) });
      if (cause) this.unread.push({ name: name ? node.name : `node ${key}`, cause });
    });
  }

  #meshOf(primitive: GLTF.IMeshPrimitive) {
    const key = JSON.stringify([primitive.attributes, primitive.indices, primitive.mode]);
    if (!this.#known.has(key)) {
      const decoded = this.#decoded.get(primitive);
      const read = typeof decoded === "object" ? meshOf(decoded, primitive.mode) : decoded;
      const cause = typeof read === "string" ? read : undefined;
      const shape = cause ? "unreadable" : hasTriangles(primitive) ? "box" : "lines";
      const mesh =
        typeof read === "object" ? read : ({ shape, box: statedBox(this.#file.json, primitive) } as const);
      this.#known.set(key, { mesh: this.meshes.push(mesh) - 1, cause });
    }
    return this.#known.get(key)!;
  }
}

function warningsFor(path: string, unread: SceneReader["unread"]): string[] {
  return [...groupBy(unread, ({ cause }) => cause)].map(([cause, parts]) => {
    const names = unique(parts.map(({ name }) => JSON.stringify(name)));
    return `${basename(path)}: cannot read the mesh of ${someOf(names, MAX_NAMED)}, because ${cause}. A box stands in where the file gives a size.`;
  });
}

export async function readGltf(path: string): Promise<SceneDescription> {
  try {
    const file = await openGltf(path);
    const { json } = file;
    const primitives = (json.meshes ?? []).flatMap((mesh) => mesh.primitives);
    const sources = [
      ...primitives.filter((primitive) => hasTriangles(primitive) && !isPlainBox(json, primitive)),
      ...(json.nodes ?? []).flatMap((node) => instancesOf(node) ?? []),
    ];
    const materials = new Materials(file, await colorMapsOf(file));
    const reader = new SceneReader(file, await decode(file, sources), materials);
    reader.addTree();
    const { nodes, meshes, unread } = reader;
    const { list, variantSets } = materials;
    return {
      nodes,
      meshes,
      materials: list,
      variantSets,
      extras: extrasOf(json),
      warnings: warningsFor(path, unread),
    };
  } catch (error) {
    const isMalformed =
      error instanceof TypeError || error instanceof SyntaxError || error instanceof RangeError;
    throw isMalformed ? new Error(`it is not valid glTF (${error.message})`) : error;
  }
}
