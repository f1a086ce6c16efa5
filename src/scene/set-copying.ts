import { editBlocker } from "../changes/policy.ts";
import { ToolError } from "../lib/errors.ts";
import { first, someOf, unique } from "../lib/lists.ts";
import { pick } from "../lib/names.ts";
import type { Context } from "../tool/tool.ts";
import type { Vred } from "../vred/client.ts";
import { type Row, targetOf } from "../vred/protocol.ts";
import type { PinnedState } from "./variant-states.ts";
import { trySets } from "./variant-trial.ts";

/** What creating a variant set takes in a VRED without vrVariantService. */

/** The v1 API finds a state's target by its name alone. */
export async function refuseNamesakes(vred: Vred, states: PinnedState[]): Promise<void> {
  const names = unique(states.map(({ item }) => item.name));
  const tables = await vred.read({
    node: { from: "nodes", where: { names, match: "exact" }, fields: ["clones"] },
    material: { from: "materials", named: names, fields: ["choices"] },
    viewpoint: { from: "viewpoints" },
  });
  const all = [
    ...tables.node.rows,
    ...tables.material.rows.filter(({ choices }) => choices),
    ...tables.viewpoint.rows,
  ];
  const shared = states.filter(({ item }) =>
    all.some(({ kind, id, name }) => kind === item.kind && name === item.name && id !== item.id),
  );
  if (shared.length === 0) return;
  throw new ToolError(
    "UNSUPPORTED_OPERATION",
    `This VRED has no vrVariantService, so a variant set finds its targets by name, and would catch the namesakes of ${someOf(unique(shared.map(({ item }) => item.path)))}. Rename them first.`,
  );
}

/** The v1 API neither links sets nor tells their values, so the values are learnt by executing them. */
export async function copyStates(context: Context, included: Row<"states">[]): Promise<PinnedState[]> {
  const { vred } = context;
  const { risks, viewpoints } = await vred.read({
    risks: { from: "variant_sets", targets: included.map(targetOf), fields: ["hazards"] },
    viewpoints: { from: "viewpoints" },
  });
  const hazards = unique(risks.rows.flatMap(({ hazards }) => hazards.certain));
  const refusal = (cause: string) =>
    new ToolError(
      "UNSUPPORTED_OPERATION",
      `This VRED has no vrVariantService, so a set can be included only by executing it and copying the outcome. ${cause} Give the states in set instead.`,
    );
  if (hazards.length > 0) throw refusal(`That involves ${someOf(hazards)}.`);
  if (context.dryRun || editBlocker(context)) return [];
  const outcomes = await trySets(
    vred,
    risks.rows.map((row) => ({ row })),
  );
  const outcomeOf = new Map(risks.rows.map(({ id }, at) => [id, outcomes[at] ?? []]));
  return included.flatMap((set) =>
    set.states.flatMap(({ type, target, ids }) => {
      if (type === "Viewpoint")
        return { type, item: targetOf(pick(viewpoints.rows, target, "saved viewpoint")), value: "!Fly" };
      const decided = (outcomeOf.get(set.id) ?? []).filter(
        ({ item, values }) => ids.includes(item.id) && values.length > 0,
      );
      if (decided.length === 0)
        throw refusal(`The state of '${set.name}' for ${target} has no fixed outcome.`);
      return decided.map(({ type, item, values }) => ({ type, item, value: first(values) }));
    }),
  );
}
