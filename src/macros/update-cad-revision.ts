import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Check, commit, forecast } from "../changes/commit.ts";
import type { Plan } from "../changes/plan.ts";
import { authorize } from "../changes/policy.ts";
import type { ChangeRecord } from "../changes/record.ts";
import { planUndo } from "../changes/undo.ts";
import { noLongerHolds } from "../changes/verdict.ts";
import { asToolError, invalid, type Json, ToolError } from "../lib/errors.ts";
import { count, first, itemAt, someOf, unlessEmpty } from "../lib/lists.ts";
import { writeWhole } from "../lib/storage/disk.ts";
import { reportRevision } from "../rendering/reports/revision-report.ts";
import { planDiscard } from "../scene/discarding.ts";
import { planImport } from "../scene/file-operations.ts";
import { parentOf, readFamily } from "../scene/hierarchy.ts";
import { labelOf, labelsOf } from "../scene/nodes.ts";
import { geometryOf, readAssembly, readNodes } from "../scene/revisions/assembly.ts";
import { planCarryOver } from "../scene/revisions/carry-over.ts";
import { finderIn, type NamedPair, planSwap, type Revision, refuseRepeats } from "../scene/revisions/swap.ts";
import {
  namesWarning,
  REVISED_SETS,
  type Reach,
  setsMissingNewParts,
} from "../scene/revisions/variant-sets.ts";
import { setsActingOn } from "../scene/set-breakage.ts";
import { name, uniquePath } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import { type Target, targetOf } from "../vred/protocol.ts";
import { ask, type MacroContext, macro } from "./macro.ts";

const NO_PREVIEW =
  "VRED cannot read a file without importing it, so a preview cannot tell whether the file is sound, or what was added, removed, moved or reshaped. The real call tells, and one undo_change takes it back.";
const MOVED_AS_IN_FILE =
  "Parts listed as moved take the places that the new file gives them. Nothing shows that they were moved in VRED, but if the user did move one by hand, its offset says how far it went back.";

/** What the run knows before it imports. */
type Work = { old?: Target; warnings?: string[] };
/** What it keeps in the flow's folder before it swaps, to report the same if it is resumed. */
type Outcome = Revision & Pick<Plan, "warnings" | "reply">;

function checkSets(vred: Vred, reach: Reach): Check {
  return async () => {
    const short = await setsMissingNewParts(vred, reach);
    return { verified: short.length === 0, sets_that_miss_new_parts: unlessEmpty(short) };
  };
}

/** A lost answer is matched by its call's arguments, which must therefore differ for each edit of the run. */
function stepOf(context: MacroContext, step: string): MacroContext {
  return { ...context, args: { ...context.args, part: step, run: context.flow?.run } };
}

/** Refuses all that can be refused before the import. */
async function prepare(context: MacroContext, reference: string, path: string, pairs: NamedPair[]) {
  const { vred } = context;
  const family = await readFamily(vred, { refs: [reference] });
  const old = targetOf(first(family.nodes));
  const parent = targetOf(parentOf(first(family.nodes), family));
  if ((await planDiscard(vred, { targets: [old] })).changes.length === 0)
    throw invalid(`${labelOf(old)} has been discarded. Give the assembly that is in use.`);
  const olds = await readAssembly(vred, old);
  const parts = geometryOf(olds).length;
  if (parts === 0) throw invalid(`${labelOf(old)} holds no geometry, so it has no revision to update.`);
  if (first(olds).world.determinant() === 0)
    throw invalid(`${labelOf(old)} or a parent of it is scaled to zero.`);
  const findOld = finderIn(olds, "old");
  refuseRepeats(pairs.map((pair) => [findOld(pair.old)]));
  const importing = await planImport(context, [path], { targets: [parent] });
  const sets = await vred.rows(REVISED_SETS);
  const ids = [...olds.map(({ row }) => row.id), ...(parent.type === "Switch" ? [parent.id] : [])];
  const warnings = namesWarning(sets, ids);
  const summary = `Replace ${labelOf(old)} (${count(parts, "part")}) by the revision in ${path}`;
  const preview = {
    warnings: unlessEmpty(warnings),
    summary,
    variant_sets: unlessEmpty(setsActingOn(sets, ids)),
  };
  return { old, importing, warnings, preview };
}

/** Takes the import back, and gives the error with what became of the scene. */
async function rolledBack(context: MacroContext, imported: ChangeRecord, thrown: unknown): Promise<unknown> {
  const { code, message, details } = asToolError(thrown);
  if (details?.outcome === "unknown" || details?.not_restored) return thrown;
  const caller = { ...context.caller, signal: new AbortController().signal };
  try {
    await commit(stepOf({ ...context, caller }, "undo"), await planUndo(context, [imported], false));
    return new ToolError(code, `${message} The import was taken back, so the scene is as it was.`, details);
  } catch (failure) {
    const left = `The old assembly is as it was, but the import is still beside it: ${asToolError(failure).message}`;
    const undo = { tool: "undo_change", arguments: { change_id: imported.id } };
    return new ToolError(code, `${message} ${left}`, details, undo);
  }
}

function outcomeFile({ job }: MacroContext, imported: ChangeRecord): string {
  return join(job.folder, `revision-${imported.id}.json`);
}

async function swap(context: MacroContext, old: Target, imported: ChangeRecord, pairs: NamedPair[]) {
  const { job } = context;
  const added = imported.changes.flatMap(({ target }) => (target.kind === "node" ? target : []));
  if (imported.unverified)
    throw new ToolError("VRED_ERROR", `VRED did not import the file whole. ${imported.unverified.join(" ")}`);
  if (added.length !== 1)
    throw new ToolError(
      "VRED_ERROR",
      `The import added ${count(added.length, "node")} beside the old assembly, where one was expected.`,
    );
  const { plan, revision } = await planSwap(context, old, first(added), pairs);
  const outcome: Outcome = { ...revision, warnings: plan.warnings, reply: plan.reply };
  mkdirSync(job.folder, { recursive: true });
  writeWhole(outcomeFile(context, imported), JSON.stringify(outcome));
  await commit(stepOf(context, "swap"), { ...plan, completes: imported.id });
  return first(context.records.slice(-1));
}

async function report(
  context: MacroContext,
  imported: ChangeRecord,
  swapped: ChangeRecord,
  doubts: string[],
) {
  const outcome: Outcome = JSON.parse(readFileSync(outcomeFile(context, imported), "utf8"));
  const short = await setsMissingNewParts(context.vred, outcome.reach);
  const { faults, ...found } = await reportRevision(context, outcome);
  const missed = [
    ...(swapped.unverified ?? []),
    ...(doubts.length > 0 ? [`The scene has changed since the update, in ${someOf(doubts)}.`] : []),
    ...(short.length > 0 ? [`These variant sets do not reach the new parts: ${someOf(short, 10)}.`] : []),
  ];
  return {
    not_verified: unlessEmpty(missed),
    warnings: unlessEmpty([
      ...((context.job.work as Work).warnings ?? []),
      ...(outcome.warnings ?? []),
      ...faults,
      ...(outcome.differences.moved.length > 0 ? [MOVED_AS_IN_FILE] : []),
    ]),
    verified: missed.length === 0,
    change_id: swapped.id,
    summary: swapped.summary,
    ...outcome.reply,
    ...found,
  };
}

async function update(
  context: MacroContext,
  reference: string,
  path: string,
  pairs: NamedPair[],
): Promise<Json> {
  const { vred, job } = context;
  const work: Work = job.work;
  let [imported, swapped] = job.earlier.filter(({ undoes }) => !undoes);
  if (imported && work.old) {
    await vred.read({});
    if (imported.scene?.epoch !== vred.scene.epoch)
      throw new ToolError(
        "CONFLICT",
        "VRED has been restarted, or another scene opened, since this update began. Undo its flow, and call again.",
      );
    if (swapped) return report(context, imported, swapped, await noLongerHolds(vred, [imported, swapped]));
    await authorize(context, {
      summary: `Replace ${labelOf(work.old)} by the revision in ${path}`,
      objects: [work.old.id],
    });
  } else {
    const { old, importing, warnings, preview } = await prepare(context, reference, path, pairs);
    if (context.dryRun) return { ...preview, notes: [NO_PREVIEW], ...forecast(context, preview) };
    await authorize(context, { summary: preview.summary, objects: [old.id] });
    Object.assign(work, { old, warnings });
    await job.advance(0, 1, "Importing");
    await commit(stepOf(context, "import"), importing);
    imported = first(context.records.slice(-1));
  }
  const record = imported;
  swapped = await swap(context, work.old as Target, record, pairs).catch(async (thrown) => {
    throw await rolledBack(context, record, thrown);
  });
  await job.advance(1, 1);
  return report(context, record, swapped, []);
}

/** After an update, for what it left unmatched. */
async function pairUp(context: MacroContext, pairs: NamedPair[]): Promise<Json> {
  const { vred } = context;
  const olds = await readNodes(vred, { refs: pairs.map((pair) => pair.old), discarded_too: true });
  const news = await readNodes(vred, { refs: pairs.map((pair) => pair.new) });
  refuseRepeats([olds, news]);
  const successors = new Map(olds.map((old, index) => [old, itemAt(news, index)]));
  const { reach, ...plan } = await planCarryOver(vred, olds, successors);
  const [from, to] = [olds, news].map((nodes) => labelsOf(nodes.map(({ row }) => row)));
  const warnings = [
    ...namesWarning(
      await vred.rows(REVISED_SETS),
      olds.map(({ row }) => row.id),
    ),
    ...plan.warnings,
  ];
  return commit(
    context,
    { ...plan, warnings, summary: `Carry the work on ${from} over to ${to}` },
    checkSets(vred, reach),
  );
}

export const updateCadRevision = macro({
  name: "update_cad_revision",
  description:
    "Replaces an assembly by its new CAD revision, keeping materials, visibility, pivots, tags, placement and variant states, and reports what was added, removed, moved and reshaped, with a picture. Use it when new data arrives; import_files only adds.",
  phrases: [
    "update the door to the new CAD revision",
    "swap in the latest engineering data and keep my materials",
    "replace the assembly with the new version of the file",
    "reimport the CAD data and show what changed",
    "new data drop from engineering, rev B",
    "pair the unmatched parts of the revision",
  ],
  resumable: true,
  input: {
    unique_path: uniquePath.optional().describe("The old assembly"),
    path: name.optional().describe("The new file, in the save folder or the input folder"),
    pairs: z
      .array(z.strictObject({ old: name, new: name }))
      .min(1)
      .max(1000)
      .optional()
      .describe(
        "Parts that are the same, by name. Alone, it pairs what an update left unmatched, by unique path",
      ),
  },
  async complete({ unique_path, path, pairs }) {
    const isPairing = pairs && !unique_path && !path;
    const questions = [
      ...(unique_path ? [] : [ask("unique_path", "Which assembly has a new revision?")]),
      ...(path ? [] : [ask("path", "Which file holds the new revision?")]),
    ];
    return { questions: isPairing ? [] : questions };
  },
  async run({ unique_path, path, pairs = [] }, context) {
    if (unique_path && path) return update(context, unique_path, path, pairs);
    if (unique_path || path || pairs.length === 0)
      throw invalid("Give unique_path and path, or pairs alone.");
    return pairUp(context, pairs);
  },
});
