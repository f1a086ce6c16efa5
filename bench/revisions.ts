/** update_cad_revision on a generated assembly. tests/unit/revision-matching.test.ts judges the matches. */
import { join } from "node:path";
import { generateRevisions } from "../tests/support/revisions.ts";
import { writeScene } from "../tests/support/scenes.ts";
import { studio, tempFolder } from "../tests/support/studio.ts";

const PARTS = 5000;

export async function revisions() {
  const folder = tempFolder();
  const { before, after } = generateRevisions(PARTS, 1);
  for (const part of before.flatMap(({ children }) => children!)) part.material = 0;
  writeScene(join(folder, "revision.gltf"), { nodes: [{ name: "Assembly", children: after }] });
  const { agent } = await studio({
    scene: { materials: [{ name: "Paint" }], nodes: [{ name: "Assembly", children: before }] },
    env: { VRED_ALLOWED_INPUT_DIR: folder },
  });
  const start = performance.now();
  const { totals } = await agent.call("update_cad_revision", {
    unique_path: "Assembly",
    path: "revision.gltf",
  });
  const seconds = (performance.now() - start) / 1000;
  console.log(
    `\nA CAD revision of ${PARTS} parts takes ${seconds.toFixed(1)} s, the simulator's time included.`,
    totals,
  );
}
