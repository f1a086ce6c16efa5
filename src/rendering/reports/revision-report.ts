import { join } from "node:path";
import { hostPath, newOutputFolder } from "../../config/folders.ts";
import { asToolError, type Json } from "../../lib/errors.ts";
import { vector } from "../../lib/geometry/boxes.ts";
import { forAgent } from "../../lib/images/images.ts";
import { first, mapValues } from "../../lib/lists.ts";
import { writeWhole } from "../../lib/storage/disk.ts";
import { csvText } from "../../lib/tables/csv.ts";
import { framed } from "../../scene/framing.ts";
import { carriesMaterial, describeWorn, WORN } from "../../scene/materials.ts";
import { type Difference, KINDS, type Kind } from "../../scene/revisions/differences.ts";
import type { Revision } from "../../scene/revisions/swap.ts";
import type { Context } from "../../tool/tool.ts";
import type { Target } from "../../vred/protocol.ts";
import { MARKED_ASPECT, MARKED_SIZE, type Mark, takeMarkedPicture } from "../marks.ts";
import { planShots } from "../shots.ts";

/** The lists, the table and the marked picture of what a new CAD revision changes. */

/** Of each kind. */
const [LISTED, LABELLED, MARKED] = [25, 8, 200];
const STYLES: Record<Kind, { letter: string; color: string }> = {
  unmatched: { letter: "?", color: "#6938EF" },
  added: { letter: "A", color: "#067647" },
  removed: { letter: "R", color: "#D92D20" },
  moved: { letter: "M", color: "#175CD3" },
  reshaped: { letter: "S", color: "#B54708" },
};

function labelAt(kind: Kind, index: number): string | undefined {
  return index < LABELLED ? `${STYLES[kind].letter}${index + 1}` : undefined;
}

/** The swap has shifted every path. */
async function describerFor({ vred }: Context, { top, differences }: Revision) {
  const nodes = Object.values(differences)
    .flat()
    .flatMap(({ node, candidates = [] }) => [node, ...candidates.map((each) => each.node)]);
  const rows = await vred.rows({
    slots: [top, ...nodes].map((target) => ({ target, property: "name" as const })),
  });
  const present = new Map(rows.map((row) => [row?.target.id, row?.target]));
  return ({ id, name }: Target) => ({
    name: present.get(id)?.name ?? name,
    unique_path: present.get(id)?.path,
  });
}

/** An added part has no predecessor to take a material from, so the user must hear what it shows. */
async function materialsOfAdded({ vred }: Context, { differences }: Revision) {
  const targets = differences.added.slice(0, LISTED).map(({ node }) => node);
  const rows =
    targets.length > 0 ? await vred.rows({ from: "nodes", targets, fields: WORN, optional: true }) : [];
  return new Map(rows.filter(carriesMaterial).map((row) => [row.id, describeWorn(row).material ?? "none"]));
}

async function markedPicture(context: Context, path: string, marks: Mark[], file: string): Promise<string[]> {
  const request = { variant_sets: [], viewpoint: "three_quarter", isolate: [path] };
  const planned = first(await (await planShots(context, [request], MARKED_SIZE)).finish());
  const box = marks.reduce((all, { position }) => all.expandByPoint(position), planned.box.clone());
  const pose = framed(planned.camera, box.expandByScalar(box.min.distanceTo(box.max) / 50), MARKED_ASPECT);
  const { bytes, faults, warnings } = await takeMarkedPicture(context, planned, pose, marks);
  writeWhole(file, bytes);
  context.attach({ ...(await forAgent(bytes)), file });
  return [...faults, ...warnings];
}

/** The scene has been changed by now, so a picture or a file that fails is only a fault of the report. */
export async function reportRevision(
  context: Context,
  revision: Revision,
): Promise<Json & { faults: string[] }> {
  const { settings } = context;
  const describe = await describerFor(context, revision);
  const materials = await materialsOfAdded(context, revision);
  const lists = mapValues(revision.differences, (list, kind) =>
    list.map(({ node, at, facts, candidates }: Difference, index) => ({
      ...describe(node),
      mark: labelAt(kind, index),
      ...facts,
      material: materials.get(node.id),
      at,
      candidates: candidates?.map(({ node, distance }) => ({ ...describe(node), distance })),
    })),
  );
  const { unique_path = "" } = describe(revision.top);
  const report = {
    unique_path,
    totals: { matched: revision.matched, ...mapValues(lists, ({ length }) => length) },
    ...mapValues(lists, (list) => list.slice(0, LISTED)),
  };
  const files: Json = {};
  try {
    const folder = newOutputFolder(settings, "cad-revision");
    const [table, picture] = [join(folder, "changes.csv"), join(folder, "changes.png")];
    const fields = [
      "Change",
      "Name",
      "Old name",
      "Distance (mm)",
      "X",
      "Y",
      "Z",
      "Unique path",
      "Candidates",
    ];
    const data = KINDS.flatMap((kind) =>
      lists[kind].map(({ name, was, distance, at, unique_path, candidates = [] }) => [
        ...[kind, name, was, distance, ...at, unique_path],
        candidates.map((each) => each.unique_path).join("\n"),
      ]),
    );
    writeWhole(table, await csvText(fields, data));
    files.csv = hostPath(settings, table);
    const marks = KINDS.flatMap((kind) =>
      lists[kind]
        .slice(0, MARKED)
        .map(({ at, mark }) => ({ position: vector(at), label: mark, color: STYLES[kind].color })),
    ).sort((a, b) => Number(Boolean(a.label)) - Number(Boolean(b.label)));
    const faults = await markedPicture(context, unique_path, marks, picture);
    return {
      ...report,
      ...files,
      picture: hostPath(settings, picture),
      faults: faults.map((fault) => `The picture: ${fault}`),
    };
  } catch (thrown) {
    return {
      ...report,
      ...files,
      faults: [`The revision is in place, but there is no picture of it. ${asToolError(thrown).message}`],
    };
  }
}
