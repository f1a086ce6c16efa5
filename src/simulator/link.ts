/** Answers the Python half of the simulator (vred_bridge/simulator/link.py): a line of JSON each way. */
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { Mesh, type PackedMesh } from "./mesh.ts";
import type { Picture } from "./picture.ts";

export function serveSimulator(link: Duplex): void {
  const meshes = new Map<number, Mesh>();
  const operations = {
    meshes({ added, removed }: { added: Record<number, PackedMesh>; removed: number[] }) {
      for (const number of removed) meshes.delete(number);
      for (const [number, packed] of Object.entries(added)) meshes.set(Number(number), new Mesh(packed));
    },
    readGltf: async (path: string) => (await import("./gltf/read.ts")).readGltf(path),
    studio: async () => (await import("./studio/scene.ts")).studioScene(),
    draw: async (picture: Picture) => (await import("./drawing/draw.ts")).draw(picture, meshes),
    async pixels(path: string) {
      const image = await (await import("../lib/images/images.ts")).openImage(path);
      const { data, info } = await image.removeAlpha().raw().toBuffer({ resolveWithObject: true });
      return { ...info, data: data.toString("base64") };
    },
  };
  const answer = async (line: string) => {
    const [operation, input] = JSON.parse(line) as [keyof typeof operations, never];
    return JSON.stringify({ result: await operations[operation](input) });
  };
  createInterface(link)
    .on("line", async (line) => {
      const reply = await answer(line).catch((error: Error) => JSON.stringify({ error: error.message }));
      link.write(`${reply}\n`);
    })
    // The link breaks when the simulator is ended in the middle of a call.
    .on("error", () => link.destroy());
}
