import { statSync } from "node:fs";
import * as z from "zod";
import type { ChangeRecord } from "../../changes/record.ts";
import { digest } from "../../changes/tokens.ts";
import { noLongerHolds } from "../../changes/verdict.ts";
import { serverPath } from "../../config/folders.ts";
import type { Json } from "../../lib/errors.ts";
import { stringsIn } from "../../lib/json.ts";
import { someOf } from "../../lib/lists.ts";
import { type Check, checkSchema } from "../../scene/check-schema.ts";
import { evaluateChecks } from "../../scene/checks.ts";
import type { Context } from "../../tool/tool.ts";

/** What finished work left behind. It is read again before that work is reported as done a second time. */
export const evidenceSchema = z.object({
  change_ids: z.array(z.string()),
  /** A digest of the sizes and times of the output files that the result names. */
  files: z.string().optional(),
  checks: z.array(checkSchema),
});
export type Evidence = z.output<typeof evidenceSchema>;

function stampOfFiles(result: Json, { settings }: Context): string | undefined {
  const files = stringsIn(result)
    .map((text) => serverPath(settings, text))
    .filter((path) => path.startsWith(settings.VRED_ALLOWED_OUTPUT_DIR));
  const stamps = files.map((file) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && [stats.size, stats.mtimeMs];
  });
  return stamps.length > 0 ? digest(stamps) : undefined;
}

export function evidenceOf(
  result: Json,
  records: ChangeRecord[],
  context: Context,
  checks: Check[] = [],
): Evidence {
  const effective = records.filter(
    ({ status, changes, kept, operation }) =>
      status === "applied" && (operation || kept || changes.length > 0),
  );
  return { change_ids: effective.map(({ id }) => id), files: stampOfFiles(result, context), checks };
}

export function isEmpty({ change_ids, files }: Evidence): boolean {
  return change_ids.length === 0 && files === undefined;
}

/** A sentence for each part of the outcome that does not hold now, or cannot be read. */
export async function doubtsAbout(result: Json, evidence: Evidence, context: Context): Promise<string[]> {
  const { vred, journal } = context;
  if (isEmpty(evidence)) return ["It changed nothing, so it left nothing that can be read again."];
  const changed = await noLongerHolds(vred, [...journal.readEach(evidence.change_ids)]);
  const verdicts = evidence.checks.length > 0 ? await evaluateChecks(vred, evidence.checks) : [];
  const failed = evidence.checks.filter((_, index) => !verdicts[index]?.holds).map(({ id }) => id);
  const hasOtherFiles = evidence.files !== undefined && evidence.files !== stampOfFiles(result, context);
  return [
    changed.length > 0 && `These have changed since, or cannot be read again: ${someOf(changed)}.`,
    failed.length > 0 && `These checks no longer hold: ${someOf(failed)}.`,
    hasOtherFiles && "A file that it wrote has been changed or removed since.",
  ].filter((doubt) => doubt !== false);
}
