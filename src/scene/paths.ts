import { byId, unique } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { type Target, targetOf } from "../vred/protocol.ts";

/** A path grows with its node's depth, so in a read of a whole branch, deeper nodes come `pathless`. */
export const PATH_DEPTH = 64;
export const TREE = { expand: "tree", path_depth: PATH_DEPTH } as const;

/** Keeps a request well below its size limit. */
const AT_ONCE = 5000;

/** Gives pathless nodes of the open scene their paths, in place. Returns whether there were any. */
export async function fillPaths(vred: Vred, nodes: (Target & { pathless?: boolean })[]): Promise<boolean> {
  const lacking = unique(nodes.filter(({ pathless }) => pathless));
  for (let start = 0; start < lacking.length; start += AT_ONCE) {
    const batch = lacking.slice(start, start + AT_ONCE);
    const found = byId(await vred.rows({ from: "nodes", targets: batch.map(targetOf) }));
    for (const node of batch) Object.assign(node, found.get(node.id), { pathless: undefined });
  }
  return lacking.length > 0;
}
