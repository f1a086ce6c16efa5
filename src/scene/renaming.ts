import { change, type Plan } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { someOf, unique } from "../lib/lists.ts";
import { sourceOf } from "../lib/patterns.ts";
import { nodeSelection, selecting, text } from "../tool/inputs.ts";
import type { Args } from "../tool/tool.ts";
import type { Vred } from "../vred/client.ts";
import { atLeastOne, labelsOf, refuseExceptedClones } from "./nodes.ts";

export const renaming = {
  ...nodeSelection,
  name: text.optional().describe("The new name; {n} counts from 1"),
  find: text.min(1).optional().describe("Text to replace"),
  find_pattern: text.min(1).optional().describe("In place of find: ? is any one character"),
  replace: text.default(""),
  prefix: text.default(""),
  suffix: text.default(""),
};

export async function planRenaming(vred: Vred, args: Args<typeof renaming>): Promise<Plan> {
  const { name: given, find: plain, find_pattern, replace, prefix, suffix, ...selection } = args;
  if (plain && find_pattern) throw invalid("Give find or find_pattern, not both.");
  const find = find_pattern ? new RegExp(sourceOf(find_pattern), "su") : plain;
  const editsText = Boolean(find || prefix || suffix);
  if (given === undefined && !editsText) throw invalid("Give name, find, prefix or suffix.");
  // Beside an edit of the text, an empty name is a strict model's filler.
  const name = editsText ? given || undefined : given;
  const { found, sets } = await vred.read({
    found: { ...selecting(selection), fields: ["clones"] },
    sets: { from: "variant_sets", fields: ["states"] },
  });
  const nodes = atLeastOne(found.rows);
  await refuseExceptedClones(vred, nodes, selection.where?.except);
  const numbers = new Map<number, number>();
  const changes = nodes.map((node) => {
    const family = node.clones?.group ?? node.id;
    numbers.set(family, numbers.get(family) ?? numbers.size + 1);
    const base = name?.replaceAll("{n}", String(numbers.get(family))) ?? node.name;
    return change(node, "name", prefix + (find ? base.split(find).join(replace) : base) + suffix);
  });
  const oldNames = new Set(changes.flatMap(({ before, after }) => (before === after ? [] : [before])));
  const users = sets.rows.filter(({ states }) =>
    states.some(({ target, value }) => oldNames.has(target) || oldNames.has(value)),
  );
  const lastingNotes =
    users.length > 0 ? [`Variant sets refer to the old names, and may break: ${labelsOf(users)}.`] : [];
  const missed = nodes.filter((node) => find && name === undefined && node.name.split(find).length === 1);
  const warnings =
    missed.length > 0 ? [`'${plain ?? find_pattern}' is not in the name of ${labelsOf(missed)}.`] : [];
  const summary = `Rename ${labelsOf(nodes)} to ${someOf(unique(changes.map(({ after }) => after)))}`;
  return { summary, changes, warnings, lastingNotes };
}
