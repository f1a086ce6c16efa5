import type { Plan } from "../changes/plan.ts";
import type { Session } from "../changes/session.ts";
import { first, someOf } from "../lib/lists.ts";
import { type Nodes, refuseClones } from "./hierarchy.ts";
import { locateFile } from "./input-files.ts";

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
