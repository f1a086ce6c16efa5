import { change, type Plan, type PlannedChange } from "../changes/plan.ts";
import { choiceFromIndex } from "../changes/values.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { byId, first, groupBy, someOf } from "../lib/lists.ts";
import { matching, notFound, numbered, pick } from "../lib/names.ts";
import { type NodeSelection, selecting } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import { type Row, SHOW_ALL, SHOW_NONE, type Target } from "../vred/protocol.ts";

export function describeNode({ path, name, type }: Target) {
  return { unique_path: path, name, type };
}

export function labelOf(node: Target): string {
  return node.name || node.path;
}

export function labelsOf(nodes: Target[], limit?: number): string {
  const namesakes = [...groupBy(nodes, labelOf)];
  return someOf(
    namesakes.map(([label, { length }]) => (length > 1 ? `${label} ×${length}` : label)),
    limit,
  );
}

/** For an edit, a filter that matches nothing is a mistake and not a success. */
export function atLeastOne<T>(rows: T[]): T[] {
  if (rows.length === 0)
    throw new ToolError("NODE_NOT_FOUND", "No node meets the conditions in where.", { missing: [] });
  return rows;
}

/** For an edit that clones share, which would reach a node that `except` leaves out through its clone. */
export async function refuseExceptedClones(
  vred: Vred,
  edited: Row<"clones">[],
  except?: string[],
): Promise<void> {
  const families = new Set(edited.flatMap(({ clones }) => clones?.group ?? []));
  if (!except || families.size === 0) return;
  const spared = await vred.rows({ from: "nodes", refs: except, expand: "subtree", fields: ["clones"] });
  const reached = spared.filter(({ clones }) => clones && families.has(clones.group));
  if (reached.length === 0) return;
  const message = `${labelsOf(reached)} would change in spite of except, since clones share this edit. Leave its clones out too.`;
  throw new ToolError("CONFLICT", message);
}

/** For an edit that reaches all that is in a group, which `except` would drop whole for one node's sake. */
export async function refuseExceptedContents(vred: Vred, { where }: NodeSelection): Promise<void> {
  const { except, ...conditions } = where ?? {};
  const { name, type, tag, metadata, subtree } = conditions;
  // A subtree or a material alone also finds the other contents, one by one.
  if (!except || (name ?? type ?? tag ?? metadata) === undefined) return;
  const { found, above, spared, top } = await vred.read({
    found: { ...selecting({ where: conditions }), pathless: true },
    above: { from: "nodes", refs: except, expand: "ancestors" },
    spared: { from: "nodes", refs: except },
    top: { from: "nodes", refs: subtree ? [subtree] : [] },
  });
  const [isFound, isMeant] = [byId(found.rows), byId([...spared.rows, ...top.rows])];
  const groups = above.rows.filter(({ id }) => isFound.has(id) && !isMeant.has(id));
  if (groups.length === 0) return;
  throw invalid(
    `All of ${labelsOf(groups)} would be left out, since it holds a node in except. Add it to except, and edit the rest of it in another call, with it as where.subtree.`,
  );
}

/** The index of a choice that is given by name or index. */
export function indexOfChoice(item: Row<"choices">, choice: string): number {
  if (!item.choices) throw invalid(`${item.path} is of type ${item.type}, not a switch.`);
  const named = matching(numbered(item.choices), choice);
  if (named.length > 1) {
    const message = `Several choices of ${labelOf(item)} are called '${choice}'. Give the index.`;
    throw new ToolError("AMBIGUOUS_NAME", message, { candidates: named.map(({ id }) => id) });
  }
  const special =
    item.kind === "node"
      ? { none: SHOW_NONE, all: SHOW_ALL }[choice.toLowerCase().replace("!", "")]
      : undefined;
  const index = named[0]?.id ?? special ?? (/^-?\d+$/.test(choice) ? Number(choice) : Number.NaN);
  if (!(index >= (item.kind === "node" ? SHOW_ALL : 0) && index < item.choices.length)) {
    throw notFound(`choice of ${labelOf(item)}`, choice, item.choices);
  }
  return index;
}

/** Sets a switch node or a switch material to a choice given by name or index. */
export function choose(
  item: Row<"chosen" | "choices" | "child_choices" | "clones">,
  choice: string,
): PlannedChange<"chosen"> {
  const index = indexOfChoice(item, choice);
  return change(item, "chosen", item.child_choices?.[index] ?? choiceFromIndex(index, item.choices));
}

export async function planChoice(
  vred: Vred,
  kind: "node" | "material",
  reference: string,
  choice: string,
): Promise<Plan> {
  const fields = ["chosen", "choices"] as const;
  const item =
    kind === "material"
      ? pick(await vred.rows({ from: "materials", fields }), reference, "material")
      : first(
          await vred.rows({
            from: "nodes",
            refs: [reference],
            fields: [...fields, "child_choices", "clones"],
          }),
        );
  return { summary: `Switch ${labelOf(item)} to ${choice}`, changes: [choose(item, choice)] };
}
