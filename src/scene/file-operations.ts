import type { Plan } from "../changes/plan.ts";
import type { Session } from "../changes/session.ts";
import { byId, first, someOf } from "../lib/lists.ts";
import { type Target, targetOf } from "../vred/protocol.ts";
import { type Nodes, refuseClones } from "./hierarchy.ts";
import { checkPaths, locateFile } from "./input-files.ts";
import { labelOf, labelsOf } from "./nodes.ts";

const PARTS_SHOWN = 12;

/** Its record holds a `create` edit for each new material, and a `branch` for each node added to the parent. */
export async function planImport(session: Session, files: string[], under: Nodes = {}): Promise<Plan> {
  const parent = first(await session.vred.rows({ from: "nodes", ...under, fields: ["shares_children"] }));
  refuseClones(parent);
  const paths: string[] = [];
  for (const file of files) paths.push(await locateFile(session, file, "import"));
  return {
    summary: `Import ${someOf(paths)}`,
    changes: [],
    operation: { name: "import", args: { paths, parent } },
  };
}

/** No call tells what an exporter does with units and axes. */
async function describeCoordinates({ vred }: Session): Promise<string> {
  const { unit_scale } = first(await vred.rows({ from: "scene", fields: ["vred"] })).vred;
  const unit = unit_scale === 1 ? "millimetres" : `VRED's units (unit scale ${unit_scale})`;
  return `The scene is in ${unit} with Z up. VRED's exporter may convert that for formats such as glTF and FBX.`;
}

async function describeHidden({ vred }: Session, nodes: Target[]): Promise<string> {
  const inside = { from: "nodes", targets: nodes.map(targetOf), expand: "subtree", pathless: true } as const;
  const rows = await vred.rows({ ...inside, fields: ["shown", "parent"] });
  const hidden = byId(rows.filter(({ shown }) => !shown));
  const outermost = [...hidden.values()].filter(({ parent }) => !hidden.has(parent ?? -1));
  if (outermost.length === 0) return "None of it is hidden.";
  return `Hidden, and handed to VRED's exporter with the rest: ${labelsOf(outermost, PARTS_SHOWN)}. VRED does not tell whether it wrote them, so name only the shown parts to be sure that they stay out.`;
}

/** Saves the scene, to its own file if there is no path, or exports some of its nodes. */
export async function planWrite(session: Session, path?: string, exported?: string[]): Promise<Plan> {
  const file = first(
    await checkPaths(session, exported ? "export" : "save", path === undefined ? undefined : [path]),
  );
  const args = { path: file.path, overwrite: file.exists };
  const nodes = exported && (await session.vred.rows({ from: "nodes", refs: exported }));
  return {
    summary: `${nodes ? "Export" : "Save the scene"} to ${file.path}`,
    changes: [],
    mutates: false,
    reply: nodes && {
      exported: someOf(nodes.map(labelOf), PARTS_SHOWN),
      hidden_parts: await describeHidden(session, nodes),
      coordinates: await describeCoordinates(session),
    },
    confirm: [
      ...(file.exists ? [`The existing file ${file.path} is overwritten.`] : []),
      ...(file.references.length > 0
        ? [`VRED may also overwrite these edited references: ${someOf(file.references)}.`]
        : []),
    ],
    operation: nodes ? { name: "export", args: { ...args, nodes } } : { name: "save", args },
  };
}
