import type { Box3 } from "three";
import { union } from "../lib/geometry/boxes.ts";
import { unique, unlessEmpty } from "../lib/lists.ts";
import { Kinship } from "../scene/kinship.ts";
import { labelsOf } from "../scene/nodes.ts";
import { isolator, surroundingsOf } from "../scene/visibility.ts";
import type { SetEdit } from "../vred/edits.ts";
import type { ShotRequest } from "./requests.ts";
import type { Stage } from "./stage.ts";

/** What a shot shows: the parts that it isolates or is framed on, or else the model. */
export interface Subject {
  /** Absent for the model. */
  box?: Box3;
  changes?: SetEdit[];
  partNames?: string[];
  frameNames?: string[];
  faults: string[];
  warnings: string[];
}

/** One read serves all the shots on a stage. */
export async function readSubjects(stage: Stage, requests: ShotRequest[]): Promise<Subject[]> {
  const isolated = unique(requests.flatMap(({ isolate = [] }) => isolate));
  const refs = unique([...isolated, ...requests.flatMap(({ frame = [] }) => frame)]);
  if (refs.length === 0) return requests.map(() => ({ faults: [], warnings: [] }));
  const { parts, around } = await stage.vred.read({
    parts: { from: "nodes", refs, fields: ["shown_box", "shown"], kinship: true },
    around: {
      ...surroundingsOf({ from: "nodes", refs: isolated }),
      // A preview hides nothing, so it needs no list of all that would be hidden.
      expand: stage.isPreview ? "ancestors" : "surroundings",
    },
  });
  const byReference = new Map(refs.map((reference, index) => [reference, parts.rows[index]]));
  const rowsOf = (references: string[] = []) => references.flatMap((each) => byReference.get(each) ?? []);
  const [isolate, kinship] = [isolator(around.rows), new Kinship(parts)];
  return requests.map((request) => {
    const [alone, framed] = [rowsOf(request.isolate), rowsOf(request.frame)];
    const { changes, stillShown = [] } = alone.length > 0 ? isolate(alone) : {};
    const inView = framed.length > 0 ? framed : alone;
    const isShown = changes
      ? framed.some(kinship.withinAny(alone)) || alone.some(kinship.withinAny(framed))
      : stage.isPreview || framed.some(({ shown }) => shown);
    const isHidden = framed.length > 0 && !isShown;
    return {
      box: inView.length > 0 ? union(inView.map((part) => part.shown_box)) : undefined,
      changes,
      partNames: unlessEmpty(alone.map(({ name }) => name)),
      frameNames: unlessEmpty(framed.map(({ name }) => name)),
      faults: isHidden ? [`The picture is framed on ${labelsOf(framed)}, which is hidden in it.`] : [],
      warnings: stillShown.length > 0 ? [`The parent geometry ${labelsOf(stillShown)} stays visible.`] : [],
    };
  });
}
