/** Writes glTF files with real buffers, in the forms that exporters use. */
import { join } from "node:path";
import { Document, Logger, NodeIO } from "@gltf-transform/core";
import {
  ALL_EXTENSIONS,
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import sharp from "sharp";
import { BoxGeometry, type BufferGeometry, SphereGeometry } from "three";
import { tempFolder } from "./cleanup.ts";

export const COMPRESSIONS = ["plain", "draco", "meshopt"] as const;

/** `Ball` has 16,128 triangles and is named only on its mesh. `Bolts` has three instances, and `Tent` is sparse. */
export async function writeModel(compression: (typeof COMPRESSIONS)[number], name = "model.glb") {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const accessor = (type: "VEC2" | "VEC3" | "SCALAR", array: any) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const textured = async (material: string, background: string) => {
    const png = await sharp({ create: { width: 2, height: 2, channels: 3, background } })
      .png()
      .toBuffer();
    return document
      .createMaterial(material)
      .setBaseColorTexture(document.createTexture().setImage(png).setMimeType("image/png"));
  };
  const add = (nodeName: string, meshName: string, { attributes, index }: BufferGeometry) => {
    const primitive = document
      .createPrimitive()
      .setAttribute("POSITION", accessor("VEC3", attributes.position!.array))
      .setAttribute("TEXCOORD_0", accessor("VEC2", attributes.uv!.array))
      .setIndices(accessor("SCALAR", index!.array));
    const node = document.createNode(nodeName).setMesh(document.createMesh(meshName).addPrimitive(primitive));
    scene.addChild(node);
    return { node, primitive };
  };

  const ball = add("", "Ball", new SphereGeometry(1, 128, 64));
  ball.node.setRotation([0.5, 0.1, 0.5, 0.7]).setScale([1, 0.5, 0.8]);
  ball.primitive.setMaterial(await textured("Green", "#00c000"));
  const bolts = add("Bolts", "", new BoxGeometry(0.1, 0.2, 0.3));
  bolts.primitive.setMaterial(await textured("Blue", "#0000c0"));
  const places = accessor("VEC3", new Float32Array([2, 0, 0, 2, 1, 0, 3, 0, -1]));
  const instancing = document.createExtension(EXTMeshGPUInstancing);
  bolts.node.setExtension(
    "EXT_mesh_gpu_instancing",
    instancing.createInstancedMesh().setAttribute("TRANSLATION", places),
  );
  const tent = add("Tent", "", new BoxGeometry(0.5, 0.5, 0.5).translate(-2, 0, 0));
  if (compression === "plain") tent.primitive.getAttribute("POSITION")!.setSparse(true);

  const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.ERROR)).registerExtensions(ALL_EXTENSIONS);
  if (compression === "draco") {
    document.createExtension(KHRDracoMeshCompression).setRequired(true);
    io.registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
  } else if (compression === "meshopt") {
    const positions = ball.primitive.getAttribute("POSITION")!;
    positions
      .setArray(Int16Array.from(positions.getArray()!, (value) => Math.round(value * 32767)))
      .setNormalized(true);
    document.createExtension(KHRMeshQuantization).setRequired(true);
    document.createExtension(EXTMeshoptCompression).setRequired(true);
    await MeshoptEncoder.ready;
    io.registerDependencies({ "meshopt.encoder": MeshoptEncoder });
  }
  const file = join(tempFolder(), name);
  await io.write(file, document);
  return file;
}
