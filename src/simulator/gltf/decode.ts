/** Turns accessors into numbers with glTF-Transform, which is loaded only for a file that has data. */
import type { Accessor, GLTF, JSONDocument, NodeIO } from "@gltf-transform/core";
import { extensionOf, type GltfFile } from "./file.ts";

/** A primitive, or a node's instances in the same form. */
export type Source = Pick<GLTF.IMeshPrimitive, "attributes" | "indices" | "extensions">;
export interface Decoded {
  attributes: Record<string, Float32Array>;
  indices?: Uint32Array;
}

const DRACO = "KHR_draco_mesh_compression";
const MESHOPT = "EXT_meshopt_compression";
const ATTRIBUTES = ["POSITION", "NORMAL", "TEXCOORD_0", "TRANSLATION", "ROTATION", "SCALE"];
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
/** Of all the accessors that are read from one file: some ten million triangles. */
const MAX_ELEMENTS = 50_000_000;

/** Copies entries of a list when they are first used, and gives their new places. */
function subsetOf<T>(list: T[] | undefined, copy: (entry: T) => T) {
  const places = new Map<number, number>();
  const entries: T[] = [];
  const placeOf = (index: number) => {
    const entry = list?.[index];
    if (!entry) throw new Error("it refers to data that the file lacks");
    if (!places.has(index)) places.set(index, entries.push(copy(entry)) - 1);
    return places.get(index)!;
  };
  return { entries, placeOf };
}

/** A document of only what these sources need, so that a fault elsewhere in the file cannot stop them. */
function documentOf({ json, buffers }: GltfFile, sources: Source[]): JSONDocument {
  const used = new Set<string>();
  const resources: JSONDocument["resources"] = {};
  const views = subsetOf(json.bufferViews, (view) => {
    const packed =
      extensionOf<GLTF.IBufferView>(view, MESHOPT) ??
      extensionOf<GLTF.IBufferView>(view, "KHR_meshopt_compression");
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    const bytes = buffers[buffer] ?? "it refers to data that the file lacks";
    if (typeof bytes === "string") throw new Error(bytes);
    if (byteOffset + byteLength > bytes.length) throw new Error("its data is cut short");
    resources[buffer] = bytes;
    if (packed) used.add(MESHOPT);
    return { ...view, buffer, extensions: packed && { [MESHOPT]: packed } };
  });
  const accessors = subsetOf(json.accessors, (original) => {
    const accessor = structuredClone(original);
    for (const part of [accessor, accessor.sparse?.indices, accessor.sparse?.values])
      if (part?.bufferView !== undefined) part.bufferView = views.placeOf(part.bufferView);
    const view = views.entries[accessor.bufferView ?? -1];
    const size = COMPONENT_BYTES[accessor.componentType]! * (Number(accessor.type.at(-1)) || 1);
    const end = (accessor.byteOffset ?? 0) + (accessor.count - 1) * (view?.byteStride ?? size) + size;
    if (view && end > view.byteLength) throw new Error("its data is cut short");
    return accessor;
  });
  const primitives = sources.map((source) => {
    const wanted = <T>(all: Record<string, T>) =>
      Object.entries(all).filter(([name]) => ATTRIBUTES.includes(name));
    const attributes = Object.fromEntries(
      wanted(source.attributes).map(([name, index]) => [name, accessors.placeOf(index)]),
    );
    const indices = source.indices === undefined ? undefined : accessors.placeOf(source.indices);
    const draco = extensionOf<{ bufferView: number; attributes: Record<string, number> }>(source, DRACO);
    if (draco) {
      used.add(DRACO);
      const own = {
        bufferView: views.placeOf(draco.bufferView),
        attributes: Object.fromEntries(wanted(draco.attributes)),
      };
      return { attributes, indices, extensions: { [DRACO]: own } };
    }
    const positions = accessors.entries[attributes.POSITION ?? -1];
    if (positions && positions.bufferView === undefined && !positions.sparse)
      throw new Error("the file holds no data for it that the simulator can decode");
    return { attributes, indices };
  });
  return {
    resources,
    json: {
      asset: { version: "2.0" },
      extensionsUsed: [...used],
      extensionsRequired: [...used],
      buffers: buffers.map((bytes, index) => ({ uri: `${index}`, byteLength: bytes.length })),
      bufferViews: views.entries,
      accessors: accessors.entries,
      meshes: [{ primitives }],
    },
  };
}

async function readerFor(extensions: string[] = []): Promise<NodeIO> {
  const { Logger, NodeIO } = await import("@gltf-transform/core");
  // Standard output may be carrying MCP.
  const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  if (extensions.length === 0) return io;
  const { EXTMeshoptCompression, KHRDracoMeshCompression } = await import("@gltf-transform/extensions");
  io.registerExtensions([EXTMeshoptCompression, KHRDracoMeshCompression]);
  if (extensions.includes(DRACO))
    io.registerDependencies({
      "draco3d.decoder": await (await import("draco3dgltf")).default.createDecoderModule(),
    });
  if (extensions.includes(MESHOPT)) {
    const { MeshoptDecoder } = await import("meshoptimizer/decoder");
    await MeshoptDecoder.ready;
    io.registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  }
  return io;
}

function floatsOf(accessor: Accessor): Float32Array {
  const array = accessor.getArray()!;
  if (array instanceof Float32Array) return array;
  const size = accessor.getElementSize();
  const floats = new Float32Array(array.length);
  const element: number[] = [];
  for (let i = 0; i < array.length / size; i++) floats.set(accessor.getElement(i, element), i * size);
  return floats;
}

/** Each source's numbers, or why they cannot be read. */
export async function decode(file: GltfFile, sources: Source[]): Promise<Map<Source, Decoded | string>> {
  const results = new Map<Source, Decoded | string>();
  for (const source of sources) {
    try {
      documentOf(file, [source]);
    } catch (error) {
      results.set(source, (error as Error).message);
    }
  }
  const complete = sources.filter((source) => !results.has(source));
  if (complete.length === 0) return results;
  const { json } = documentOf(file, complete);
  if (json.accessors!.reduce((sum, { count }) => sum + count, 0) > MAX_ELEMENTS)
    throw new Error(`its meshes hold more than ${MAX_ELEMENTS} indices and values of points`);
  const io = await readerFor(json.extensionsUsed);

  // A batch that fails is halved until the broken meshes are alone.
  const read = async (batch: Source[]): Promise<void> => {
    try {
      const document = await io.readJSON(documentOf(file, batch));
      for (const [index, primitive] of document.getRoot().listMeshes()[0]!.listPrimitives().entries()) {
        const attributes = primitive
          .listSemantics()
          .map((name) => [name, floatsOf(primitive.getAttribute(name)!)]);
        const indices = primitive.getIndices()?.getArray();
        results.set(batch[index]!, {
          attributes: Object.fromEntries(attributes),
          indices: indices ? Uint32Array.from(indices) : undefined,
        });
      }
    } catch (error) {
      if (batch.length === 1) results.set(batch[0]!, `its data is damaged (${(error as Error).message})`);
      else
        for (const half of [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)])
          await read(half);
    }
  };
  await read(complete);
  return results;
}
