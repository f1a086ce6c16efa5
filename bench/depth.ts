/** Work on the innermost part of a chain. The cases of `tools` work beside the chain. */
import { cleanUp, connect, startVred } from "../tests/support/processes.ts";
import { benchScene } from "./cases.ts";
import { figure, printTable } from "./measure.ts";

const SCENES = [
  [10_000, "flat"],
  [1000, "chain"],
  [10_000, "chain"],
] as const;
const PART = { unique_paths: ["Part_0"] };
const CASES = {
  get_node_info: { unique_path: "Part_0" },
  hide_nodes: PART,
  move_nodes: { ...PART, parent: "Door_L" },
  duplicate_nodes: PART,
  discard_nodes: PART,
  isolate_parts: PART,
  apply_material_to_nodes: { unique_paths: ["Model"], material: "Material_1" },
  render_image: { isolate: PART.unique_paths, width: 320, height: 180 },
};

export async function depth() {
  const rows = new Map(Object.keys(CASES).map((tool) => [tool, [`\`${tool}\``]]));
  for (const [nodes, shape] of SCENES) {
    const agent = await connect({
      env: (await startVred({ scene: benchScene(nodes, shape) })).env,
      elicit: () => true,
    });
    await agent.call("get_scene_summary");
    for (const [tool, args] of Object.entries(CASES)) {
      const start = performance.now();
      const { change_id } = await agent.call(tool, args);
      rows.get(tool)?.push(figure(performance.now() - start));
      if (change_id) await agent.call("undo_change", { change_id });
    }
    await cleanUp();
  }
  const header = ["Tool", ...SCENES.map(([nodes, shape]) => `${nodes.toLocaleString("en")} ${shape}`)];
  printTable("Work on the innermost part, in ms", header, [...rows.values()]);
}
