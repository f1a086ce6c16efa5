import { centerOf, mm3, sizeOf } from "../lib/geometry/boxes.ts";
import { byId, first, itemAt, unique } from "../lib/lists.ts";
import { matching } from "../lib/names.ts";
import type { Vred } from "../vred/client.ts";
import type { Query, Row, TableOf, Target } from "../vred/protocol.ts";
import type { Check } from "./check-schema.ts";
import { labelOf } from "./nodes.ts";
import {
  hasGeometry,
  MAX_TRIANGLES,
  nodesQuery,
  type Part,
  partsOf,
  relateParts,
  shapesQuery,
} from "./parts.ts";
import { Sight } from "./sight.ts";
import { worldPositionOf } from "./transforms.ts";
import { LENS_QUERIES, type Tables, windowAspect } from "./views.ts";

/** Tests checks by reading the scene. */

/** Millimetres, where a check gives none. */
const TOLERANCE = { position: 0.5, size: 0.5, gap: 0.1 };
/** The checks of one flow share this many triangles. */
const TRIANGLES_IN_ALL = 4 * MAX_TRIANGLES;
const MATERIALS_SHOWN = 5;

type Of<Kind extends Check["kind"]> = Extract<Check, { kind: Kind }>;

export interface Verdict {
  holds: boolean;
  found: unknown;
  /** Present where boxes stood in for meshes. */
  from?: "boxes";
}

const VISIBLE = {
  from: "nodes",
  discarded_too: true,
  fields: ["shown", "shown_box", "holds_geometry"],
} as const;
const WORN = { from: "nodes", expand: "shown", fields: ["wears"] } as const;

/** Each check has queries of its own, numbered by its index, so that all are read in one round trip. */
type Queries = typeof LENS_QUERIES & {
  materials: Query;
  [key: `visible${number}`]: typeof VISIBLE;
  [key: `wearers${number}`]: Query;
  [key: `worn${number}`]: typeof WORN;
  [key: `nodes${number}`]: ReturnType<typeof nodesQuery>;
  [key: `shapes${number}`]: ReturnType<typeof shapesQuery>;
};
type Found = Tables<Queries>;

function queriesFor(checks: Check[]): Queries {
  const measuring = checks.filter(({ kind }) => kind !== "visible" && kind !== "material");
  const triangles = Math.min(MAX_TRIANGLES, Math.floor(TRIANGLES_IN_ALL / measuring.length));
  const onlyFor = (kind: Check["kind"]) => (checks.some((check) => check.kind === kind) ? {} : { limit: 0 });
  const queries: Queries = {
    materials: { from: "materials", ...onlyFor("material") },
    camera: { ...LENS_QUERIES.camera, ...onlyFor("in_frame") },
    window: { ...LENS_QUERIES.window, ...onlyFor("in_frame") },
  };
  for (const [index, { kind, unique_paths }] of checks.entries()) {
    const selection = { refs: unique_paths, optional: true };
    if (kind === "visible") queries[`visible${index}`] = { ...VISIBLE, ...selection };
    else if (kind === "material") {
      queries[`wearers${index}`] = { from: "nodes", ...selection };
      queries[`worn${index}`] = { ...WORN, ...selection };
    } else {
      queries[`nodes${index}`] = nodesQuery(selection);
      queries[`shapes${index}`] = shapesQuery(selection, triangles);
    }
  }
  return queries;
}

/** A check of several nodes holds if it does for each. The first that fails is named. */
function judgeEach<T>(items: T[], nodeOf: (item: T) => Target, judge: (item: T) => Verdict): Verdict {
  const verdicts = items.map(judge);
  const index = verdicts.findIndex(({ holds }) => !holds);
  const [failed, item] = [verdicts[index], items[index]];
  if (!failed || !item) return first(verdicts);
  return items.length === 1 ? failed : { holds: false, found: { [nodeOf(item).path]: failed.found } };
}

function noGeometry(node: Target): Verdict {
  return { holds: false, found: `${labelOf(node)} has no visible geometry.` };
}

function judgeVisible({ expected }: Of<"visible">, node: Row<(typeof VISIBLE.fields)[number]>): Verdict {
  // A group whose geometry is all hidden shows nothing, whatever its own flag says.
  const found = node.shown && (node.shown_box !== undefined || !node.holds_geometry);
  return { holds: found === expected, found };
}

function judgeMaterial(
  { expected }: Of<"material">,
  nodes: Target[],
  shapes: TableOf<typeof WORN>["rows"],
  materials: Target[],
): Verdict {
  const wanted = byId(matching(materials, expected));
  const dressed = new Set(shapes.map(({ under }) => under));
  const bare = nodes.find(({ id }) => !dressed.has(id));
  if (bare) return noGeometry(bare);
  const chains = shapes.map(({ wears = [] }) => wears);
  const others = chains.filter((chain) => !chain.some(({ id }) => wanted.has(id)));
  const names = unique([...others, ...chains].map((chain) => chain.at(-1)?.name ?? null));
  return {
    holds: others.length === 0,
    found: names.length === 1 ? names[0] : names.slice(0, MATERIALS_SHOWN),
  };
}

function judgeAxes(
  { kind, expected, tolerance = TOLERANCE[kind] }: Of<"position" | "size">,
  part: Part,
): Verdict {
  const { node, solid } = part;
  if (kind === "size" && !hasGeometry(part)) return noGeometry(node);
  // A light or a camera has no centre but its origin.
  const center = hasGeometry(part) ? centerOf(solid.box) : worldPositionOf(node);
  const found = mm3(kind === "size" ? sizeOf(solid.box) : center);
  return {
    holds: found.every((value, axis) => Math.abs(value - (expected[axis] ?? value)) <= tolerance),
    found,
  };
}

function judgeGap({ expected, tolerance = TOLERANCE.gap }: Of<"gap">, parts: Part[]): Verdict {
  const empty = parts.find((part) => !hasGeometry(part));
  if (empty) return noGeometry(empty.node);
  const { gap, relation } = relateParts(first(parts), itemAt(parts, 1));
  if (typeof expected === "string") return { holds: relation === expected, found: relation };
  const { min = 0, max = Infinity } =
    typeof expected === "number" ? { min: expected, max: expected } : expected;
  return { holds: gap >= min - tolerance && gap <= max + tolerance, found: gap };
}

function judgeFraming({ expected }: Of<"in_frame">, part: Part, tables: Found): Verdict {
  const sight = new Sight(first(tables.camera.rows).camera, windowAspect(tables));
  const found = part.node.shown && hasGeometry(part) ? sight.outline(part.solid).framing : "hidden";
  return { holds: expected === (found === "partly" ? found : found === "in_frame"), found };
}

const NO_ROWS = { total: 0, rows: [] };

async function judge(check: Check, index: number, tables: Found): Promise<Verdict> {
  const [visible, wearers, nodes] = [
    tables[`visible${index}`],
    tables[`wearers${index}`],
    tables[`nodes${index}`],
  ];
  const refusal = (visible ?? wearers ?? nodes)?.refusal;
  if (refusal) return { holds: false, found: refusal };
  if (check.kind === "visible")
    return judgeEach(
      visible?.rows ?? [],
      (node) => node,
      (node) => judgeVisible(check, node),
    );
  if (check.kind === "material")
    return judgeMaterial(
      check,
      wearers?.rows ?? [],
      tables[`worn${index}`]?.rows ?? [],
      tables.materials.rows,
    );
  const parts = await partsOf(nodes ?? NO_ROWS, tables[`shapes${index}`] ?? NO_ROWS);
  const from = parts.some((part) => part.from === "boxes") ? "boxes" : undefined;
  if (check.kind === "gap") return { ...judgeGap(check, parts), from };
  const judgePart = (part: Part) =>
    check.kind === "in_frame" ? judgeFraming(check, part, tables) : judgeAxes(check, part);
  return { ...judgeEach(parts, ({ node }) => node, judgePart), from };
}

/** Reads the scene once, and says for each check whether it holds and what was found. */
export async function evaluateChecks(vred: Vred, checks: Check[]): Promise<Verdict[]> {
  const tables = await vred.read(queriesFor(checks));
  return Promise.all(checks.map((check, index) => judge(check, index, tables)));
}
