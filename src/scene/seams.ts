import { Vector3 } from "three";
import { mm } from "../lib/geometry/boxes.ts";
import type { Station } from "../lib/geometry/seam-section.ts";
import { first, itemAt } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { labelOf } from "./nodes.ts";
import { hasGeometry, type Part, readParts, relateParts, shareGeometry } from "./parts.ts";

/** Measures the seam between two parts of the scene, and judges it. */

const MAX_SEAM_TRIANGLES = 2_000_000;
/** Parts further apart have no seam, unless its nominal gap says otherwise. */
const WIDEST_GAP = 20;
const MIN_STATIONS = 5;

export interface Nominal {
  nominal: number;
  tolerance: number;
}

export interface SeamSpec {
  name?: string;
  parts: string[];
  gap?: Nominal;
  flush?: Nominal;
}

export interface Seam extends SeamSpec {
  name: string;
  /** In order along each stretch, with the narrowest, widest, lowest and highest places among them. */
  stations: Station[];
  length: number;
  /** Why it has no stations. */
  fault?: string;
}

/** Undefined where no value is asked for. */
export function isWithin({ gap, flush }: SeamSpec, station: Station): boolean | undefined {
  const holds = (value: number, wanted?: Nominal) =>
    !wanted || mm(Math.abs(value - wanted.nominal)) <= wanted.tolerance;
  return gap || flush ? holds(station.gap, gap) && holds(station.flush, flush) : undefined;
}

function lengthOf(stretch: Station[]): number {
  return stretch.reduce((sum, { point }, at) => sum + point.distanceTo(stretch[at - 1]?.point ?? point), 0);
}

function spaced(stretches: Station[][], spacing: number): Station[] {
  const all = stretches.flat();
  const most = (value: (station: Station) => number) =>
    all.reduce((best, each) => (mm(value(each)) > mm(value(best)) ? each : best));
  const chosen = new Set(
    [1, -1].flatMap((sign) => [most(({ gap }) => sign * gap), most(({ flush }) => sign * flush)]),
  );
  for (const stretch of stretches) {
    const steps = Math.max(
      Math.ceil(MIN_STATIONS / stretches.length),
      Math.round(lengthOf(stretch) / spacing),
    );
    for (let step = 0; step <= steps; step++)
      chosen.add(itemAt(stretch, Math.round((step * (stretch.length - 1)) / steps)));
  }
  return all.filter((station) => chosen.has(station));
}

function whyUnmeasurable(parts: [Part, Part]): string | undefined {
  const empty = parts.find((part) => !hasGeometry(part));
  if (empty) return `${labelOf(empty.node)} has no visible geometry.`;
  if (parts.some(({ from }) => from === "boxes"))
    return `Their meshes cannot be read, or have more than ${MAX_SEAM_TRIANGLES} triangles. Name the two outer panels.`;
  return shareGeometry(...parts) ? "One part is, or holds, the other." : undefined;
}

export async function measureSeam(
  vred: Vred,
  spec: SeamSpec,
  spacing: number,
  modelCentre: Vector3,
): Promise<Seam> {
  const both = await readParts(vred, spec.parts, MAX_SEAM_TRIANGLES);
  const parts: [Part, Part] = [first(both), itemAt(both, 1)];
  const seam = {
    ...spec,
    name: spec.name ?? both.map(({ node }) => labelOf(node)).join(" to "),
    parts: both.map(({ node }) => node.path),
    stations: [],
    length: 0,
  };
  const fault = whyUnmeasurable(parts);
  if (fault) return { ...seam, fault };

  const { findSeams } = await import("../lib/geometry/seams.ts");
  const maxGap = Math.max(WIDEST_GAP, spec.gap ? 2 * (spec.gap.nominal + spec.gap.tolerance) : 0);
  const stretches = findSeams([first(parts).solid, parts[1].solid], maxGap, modelCentre);
  if (stretches.length > 0) {
    const length = stretches.reduce((sum, stretch) => sum + lengthOf(stretch), 0);
    return { ...seam, stations: spaced(stretches, spacing), length };
  }
  const { gap, relation } = relateParts(...parts);
  const found =
    relation === "apart" ? `They are ${gap} mm apart at the nearest.` : `Their relation is ${relation}.`;
  return { ...seam, fault: `Their surfaces nowhere run side by side within ${maxGap} mm. ${found}` };
}

/** The side that a seam is best seen from. */
export function facingOf({ stations }: Seam): Vector3 {
  const sum = stations.reduce((all, { outward }) => all.add(outward), new Vector3());
  return sum.length() > stations.length / 4 ? sum.normalize() : first(stations).outward.clone();
}
