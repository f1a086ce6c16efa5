import { sizeOf } from "../../lib/geometry/boxes.ts";
import { first } from "../../lib/lists.ts";
import type { Matching } from "../../lib/revisions/matching.ts";
import { withoutRevision } from "../../lib/revisions/names.ts";
import { type Assembly, type AssemblyNode, geometryOf } from "./assembly.ts";

/** Tells the wrong file, such as the opposite door, from a revision in which much has changed. */

/** How far a corner of the assembly's box may move, as a share of its diagonal. */
const SAME_SPACE = 0.25;

/** Parts count by their size, since any two assemblies have bolts and clips in common. */
function bulkOf(nodes: AssemblyNode[]): number {
  return geometryOf(nodes).reduce((sum, { size }) => sum + (size?.lengthSq() ?? 0), 0);
}

/** Its name, its place or most of its parts: a revision keeps at least one of these. */
export function isAnotherAssembly(olds: Assembly, news: Assembly, { pairs }: Matching<AssemblyNode>) {
  const [a, b] = [first(olds), first(news)];
  const keepsName =
    withoutRevision(a.name) === withoutRevision(b.name) || (a.number && a.number === b.number);
  const drift = Math.max(a.box.min.distanceTo(b.box.min), a.box.max.distanceTo(b.box.max));
  const keepsPlace = drift <= SAME_SPACE * sizeOf(a.box).length();
  // The two tops are paired unasked, which proves nothing where they are single parts.
  const kept = [...pairs].filter(([old]) => old !== a);
  const keepsParts =
    2 * bulkOf(kept.map(([old]) => old)) > bulkOf(olds) &&
    2 * bulkOf(kept.map(([, { part }]) => part)) > bulkOf(news);
  return !(keepsName || keepsPlace || keepsParts);
}
