import { Box3 } from "three";
import { mm, mm3 } from "../../lib/geometry/boxes.ts";
import type { Station } from "../../lib/geometry/seam-section.ts";
import { csvText } from "../../lib/tables/csv.ts";
import { framed, PERSPECTIVE } from "../../scene/framing.ts";
import { facingOf, isWithin, type Seam } from "../../scene/seams.ts";
import type { Camera } from "../../vred/protocol.ts";
import type { Mark } from "../marks.ts";

/** The table and the pictures' marks of a gap-and-flush check. */

const COLORS = { within: "#067647", out: "#D92D20", unjudged: "#175CD3" };
/** Millimetres of each panel to show around a seam. */
const SURROUNDINGS = 150;

function verdictOf(seam: Seam, station: Station): keyof typeof COLORS {
  const verdict = isWithin(seam, station);
  return verdict === undefined ? "unjudged" : verdict ? "within" : "out";
}

export function seamCamera(seam: Seam, base: Camera, aspect: number): Camera {
  const box = new Box3().setFromPoints(seam.stations.map(({ point }) => point)).expandByScalar(SURROUNDINGS);
  const facing = facingOf(seam);
  const lens = { projection: PERSPECTIVE, fov_mode: "Vertical", fov: 28 } as const;
  const up = Math.abs(facing.z) > 0.9 ? ([1, 0, 0] as const) : ([0, 0, 1] as const);
  return framed({ ...base, ...lens, from: facing.toArray(), at: [0, 0, 0], up: [...up] }, box, aspect);
}

/** A dot for each station. The narrowest and the widest have their gap and flush beside them. */
export function seamMarks(seam: Seam): Mark[] {
  const byGap = seam.stations.toSorted((a, b) => mm(a.gap) - mm(b.gap));
  const labelled = [byGap[0], byGap.at(-1)];
  const marks = seam.stations.map((station) => ({
    position: station.point,
    color: COLORS[verdictOf(seam, station)],
    label: labelled.includes(station) ? `${mm(station.gap)} / ${mm(station.flush)}` : undefined,
  }));
  const layer = ({ label, color }: Mark) => 2 * Number(Boolean(label)) + Number(color === COLORS.out);
  return marks.toSorted((a, b) => layer(a) - layer(b));
}

/** CSV with one row for each station. */
export function seamTable(seams: Seam[]): Promise<string> {
  const limits = (label: string) => [`${label} (mm)`, `${label} nominal`, `${label} tolerance`];
  const fields = ["Seam", "Station", "X", "Y", "Z", ...limits("Gap"), ...limits("Flush"), "Result"];
  const results = { within: "In tolerance", out: "Out of tolerance", unjudged: "" };
  const data = seams.flatMap((seam) =>
    seam.fault
      ? [[seam.name, ...fields.slice(2).map(() => ""), `Not measured. ${seam.fault}`]]
      : seam.stations.map((station, index) => [
          seam.name,
          index + 1,
          ...mm3(station.point),
          ...(["gap", "flush"] as const).flatMap((key) => [
            mm(station[key]),
            seam[key]?.nominal,
            seam[key]?.tolerance,
          ]),
          results[verdictOf(seam, station)],
        ]),
  );
  return csvText(fields, data);
}
