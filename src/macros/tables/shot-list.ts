import * as z from "zod";
import { type Call, invalid, ToolError } from "../../lib/errors.ts";
import { first, groupBy, unique } from "../../lib/lists.ts";
import { fold, matching, numbered, pick } from "../../lib/names.ts";
import { NOTHING, namesIn, possibleNamesIn, unescaped } from "../../lib/tables/name-list.ts";
import { refuseRows, tryRow } from "../../lib/tables/problems.ts";
import { MAX_ROWS } from "../../lib/tables/table.ts";
import { readSetFinder, type SetFinder } from "../../rendering/choices.ts";
import { fileClaims, splitFormat } from "../../rendering/file-names.ts";
import { checkImageCount, type ShotRequest } from "../../rendering/requests.ts";
import { setupSteps } from "../../rendering/setup.ts";
import { matchingGroups } from "../../scene/variant-groups.ts";
import { findView, VIEW_QUERIES } from "../../scene/views.ts";
import { name, text, uniquePath } from "../../tool/inputs.ts";
import { readTable, tableInputs } from "../../tool/tables.ts";
import type { Args, Context } from "../../tool/tool.ts";
import type { Target } from "../../vred/protocol.ts";

/** A review's shot list. */

const COLUMNS = {
  file: { headers: ["file", "file name", "image", "image name", "shot", "shot name", "name", "output"] },
  viewpoint: { headers: ["view", "viewpoint", "camera", "angle", "camera angle"] },
  variant_sets: {
    headers: ["variant sets", "variants", "vsets", "configuration", "colourway", "colorway"],
    many: true,
  },
  isolate: { headers: ["isolate", "parts", "parts to isolate", "isolated parts", "show only"], many: true },
  // In a shot list a bare "Frame" is often a number, and "Setup" a remark.
  frame: { headers: ["frame on", "close-up", "close on"], many: true },
  environment: { headers: ["environment", "env", "hdri"] },
  setup: { headers: ["setup steps"] },
};

export const shotListInputs = {
  shots: z
    .array(
      z.strictObject({
        file: text.optional(),
        viewpoint: text.optional(),
        variant_sets: z.array(text).max(100).optional(),
        isolate: z.array(uniquePath).min(1).max(1000).optional(),
        frame: z.array(uniquePath).min(1).max(1000).optional(),
        environment: name.optional(),
        setup: setupSteps.optional(),
      }),
    )
    .min(1)
    .max(MAX_ROWS)
    .optional()
    .describe("A shot list, in place of variants. viewpoints serve rows without a view"),
  ...tableInputs,
  columns: z
    .strictObject({
      file: name.optional(),
      viewpoint: name.optional(),
      variant_sets: z.array(name).min(1).max(50).optional(),
      isolate: name.optional(),
      frame: name.optional(),
      environment: name.optional(),
    })
    .optional()
    .describe("The table's own headers"),
};

/** Shot lists often have a column for each variant group, such as Paint and Wheels. */
function isOfSets(header: string, cells: string[], { sets, isKnown }: SetFinder): boolean {
  if (matchingGroups(sets, header).length > 0) return true;
  const filled = cells.filter((cell) => !NOTHING.test(cell));
  if (filled.filter((cell) => namesIn(cell, isKnown).every(isKnown)).length > filled.length / 2) return true;
  if (filled.length === 0 || matching(sets, header).length === 0) return false;
  throw invalid(
    `The column '${header}' is named for a variant set, but marks such as '${first(filled)}' are not read. Write the sets' names in the cells, or give the rows as shots.`,
  );
}

function onePart(found: Target[], reference: string): string {
  if (found.length === 1) return first(found).path;
  if (found.length === 0) throw new ToolError("NODE_NOT_FOUND", `No node is called '${reference}'.`);
  const message = `${found.length} nodes are called '${reference}'. Give the unique path of the one you mean.`;
  throw new ToolError("AMBIGUOUS_NAME", message, { candidates: found.map(({ path }) => path) });
}

function stepsIn(cell: string): Call[] {
  try {
    return setupSteps.parse(JSON.parse(cell));
  } catch {
    throw invalid(
      'Its setup steps are not a JSON list such as [{"tool": "set_camera", "arguments": {"focal_length": 85}}].',
    );
  }
}

/** A row's picture from each view. Where one name serves several, each file says its view. */
function fromEachView(shot: Omit<ShotRequest, "viewpoint">, views: string[]): ShotRequest[] {
  if (!shot.file) return views.map((viewpoint) => ({ ...shot, viewpoint }));
  const [label, ending] = splitFormat(shot.file);
  return views.map((viewpoint) => {
    const file = views.length > 1 ? `${label}__${viewpoint.replaceAll("/", "_")}${ending}` : shot.file;
    return { ...shot, viewpoint, label, file };
  });
}

/** Checks every row against the scene, so that all bad rows are reported at once. */
export async function readShotList(
  { shots, viewpoints, ...source }: Args<typeof shotListInputs> & { viewpoints?: string[]; setup?: Call[] },
  { vred, settings }: Context,
  extension: string,
): Promise<{ requests: ShotRequest[]; notes: string[] }> {
  const finder = await readSetFinder(vred);
  const { sets } = finder;
  const claims = (header: string, cells: string[]) => isOfSets(header, cells, finder);
  const columns = {
    ...COLUMNS,
    viewpoint: { ...COLUMNS.viewpoint, required: !viewpoints },
    variant_sets: { ...COLUMNS.variant_sets, claims },
  };
  const listed = shots?.map((shot) => ({ ...shot, setup: shot.setup && JSON.stringify(shot.setup) }));
  const { rows, problems, notes } = await readTable(settings, columns, { ...source, rows: listed });
  const partNames = rows
    .flatMap(({ cells }) => [...cells.isolate, ...cells.frame])
    .flatMap(possibleNamesIn)
    .flatMap((each) => [each, each.trim()]);
  const tables = await vred.read({
    parts: {
      from: "nodes",
      ...(partNames.length > 0 ? { where: { names: unique(partNames), match: "exact" } } : { refs: [] }),
    },
    atPaths: { from: "nodes", paths: unique(partNames) },
    environment: { from: "environment", fields: ["choices"] },
    ...VIEW_QUERIES,
  });
  const byPath = groupBy(tables.atPaths.rows, ({ path }) => path);
  const byName = groupBy(tables.parts.rows, ({ name }) => fold(name));
  const partsCalled = (reference: string) =>
    byPath.get(reference) ?? matching(byName.get(fold(reference)) ?? [], reference);

  const usualViews = unique(viewpoints ?? []);
  for (const view of usualViews) findView(tables, view);
  const ownViews = ({ viewpoint }: { viewpoint: string[] }) =>
    viewpoint.map(unescaped).filter((cell) => !(viewpoints && NOTHING.test(cell)));
  const viewless = rows.filter(({ cells }) => ownViews(cells).length === 0).length;
  checkImageCount(rows.length - viewless + viewless * usualViews.length);
  if (viewpoints && viewless === 0)
    notes.push("viewpoints was not used, since every row names its own view.");

  const claimFile = fileClaims(extension);
  const dome = first(tables.environment.rows);
  const environments = numbered(dome.choices ?? []);
  // Many scenes switch the environment with variant sets, which a table's column may name instead.
  const isSet = (cell: string) =>
    !shots &&
    matching(sets, cell).some(
      ({ group }) => /(^|\/)(env|hdri)[^/]*$/i.test(group ?? "") || matching(environments, cell).length === 0,
    );
  const requests = rows.flatMap(({ row, cells }) => {
    const [view] = ownViews(cells);
    const variant_sets = cells.variant_sets.flatMap((cell) => namesIn(cell, finder.isKnown));
    if (view) tryRow(row, problems, () => findView(tables, view));
    for (const set of variant_sets) tryRow(row, problems, () => finder.find(set));
    const setup = cells.setup.flatMap((cell) => tryRow(row, problems, () => stepsIn(cell)) ?? []);
    // A setup may create or rename the parts, so they are looked for once it is planned.
    const hasSetup = setup.length > 0 || Boolean(source.setup?.length);
    const partsIn = (column: string[]) =>
      column
        .flatMap((cell) => namesIn(cell, (each) => partsCalled(each).length > 0))
        .flatMap((part) =>
          hasSetup ? part : (tryRow(row, problems, () => onePart(partsCalled(part), part)) ?? []),
        );
    const [isolate, frame] = [partsIn(cells.isolate), partsIn(cells.frame)];
    const named = cells.environment.map(unescaped).filter((cell) => !NOTHING.test(cell));
    variant_sets.push(...named.filter(isSet));
    const wanted = named.find((cell) => !isSet(cell));
    const environment = wanted && tryRow(row, problems, () => pick(environments, wanted, "environment").name);
    const [file] = cells.file.map(unescaped);
    const pictures = fromEachView(
      { variant_sets, isolate, frame, environment, setup, file },
      view ? [view] : usualViews,
    );
    tryRow(row, problems, () => {
      for (const picture of pictures) if (picture.file) claimFile(picture.file, `row ${row}`);
    });
    return pictures;
  });
  if (problems.length > 0) throw refuseRows(problems, "Mend them and call again.");
  return { requests, notes };
}
