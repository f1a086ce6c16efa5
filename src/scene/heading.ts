import type { Box3 } from "three";
import { centerOf, sizeOf, union } from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import type { Row } from "../vred/protocol.ts";

/** Which way a model faces, so that a view labelled "rear" shows its rear. */

type Part = Pick<Row<"shown_box">, "name" | "shown_box">;

const FRONT = /front|headl(ight|amp)|winds(hield|creen)|(^|[^a-z])f[lr]([^a-z]|$)/i;
const REAR = /rear|taill(ight|amp)|(^|[^a-z])r[lr]([^a-z]|$)/i;
/** A rear-view mirror is at the front, and a front seat or door in the middle. */
const MISLEADING = /view|mirror|seat|door/i;
/** A model is taken to be long, not wide, from this ratio of its sides. */
const ELONGATED = 1.15;

const partsNamed = (words: string[], codes: string[]) => {
  const coded = codes.flatMap((code) => [`*${code}`, `${code}_*`, `*_${code}_*`]);
  const names = [...words.map((word) => `*${word}*`), ...coded];
  return { from: "nodes", where: { names, match: "wildcard" }, fields: ["shown_box"], limit: 24 } as const;
};

export const HEADING_QUERIES = {
  model: { from: "nodes", fields: ["shown_box"] },
  frontParts: partsNamed(["front", "headl", "winds"], ["fl", "fr"]),
  rearParts: partsNamed(["rear", "taill"], ["rl", "rr"]),
} as const;

type HeadingTables = Partial<Record<keyof typeof HEADING_QUERIES, { rows: Part[] }>>;

export interface Heading {
  forward: Forward;
  /** One sentence if `forward` is a guess, and else none. */
  warnings: string[];
}

function boxOf(parts: Part[] = [], pattern: RegExp): Box3 {
  const telling = parts.filter(({ name }) => pattern.test(name) && !MISLEADING.test(name));
  return union(telling.map((part) => part.shown_box));
}

/** Parts named for the front or the rear decide, where they clearly lie toward one end. */
function fromNames(model: Box3, nose: Box3, tail: Box3, longer: "x" | "y"): Forward | undefined {
  const size = sizeOf(model);
  const lead = centerOf(nose.isEmpty() ? model : nose).sub(centerOf(tail.isEmpty() ? model : tail));
  const hasBothEnds = !nose.isEmpty() && !tail.isEmpty();
  // One end alone may just be a left or a right part, so it counts only along the longer side.
  const axes = hasBothEnds ? ([longer, longer === "x" ? "y" : "x"] as const) : [longer];
  const axis = axes.find((each) => Math.abs(lead[each]) > size[each] / (hasBothEnds ? 4 : 6));
  return axis && `${lead[axis] > 0 ? "+" : "-"}${axis}`;
}

export function headingOf(tables: HeadingTables, given?: Forward): Heading {
  if (given) return { forward: given, warnings: [] };
  const model = modelBox(tables);
  const size = sizeOf(model);
  const longer = size.y > ELONGATED * size.x ? "y" : "x";
  const [nose, tail] = [boxOf(tables.frontParts?.rows, FRONT), boxOf(tables.rearParts?.rows, REAR)];
  const named = fromNames(model, nose, tail, longer);
  if (named) return { forward: named, warnings: [] };
  const forward = `-${longer}` as const;
  const warning = `That the model faces ${forward} is a guess from its shape, since no part's name tells its front. If it faces another way, give forward.`;
  return { forward, warnings: [warning] };
}

/** Empty unless `HEADING_QUERIES` were read. */
export function modelBox(tables: HeadingTables): Box3 {
  return union(tables.model?.rows.map((row) => row.shown_box) ?? []);
}
