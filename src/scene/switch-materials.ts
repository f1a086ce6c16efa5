import { change, creation, type Plan } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { byId, groupBy, idsOf, reachable, someOf, uniqueById } from "../lib/lists.ts";
import { matching, pick, refuseTakenName } from "../lib/names.ts";
import type { Vred } from "../vred/client.ts";
import type { Row } from "../vred/protocol.ts";
import { isTarget, type Target, targetOf } from "../vred/target.ts";
import { resolveMaterial } from "./material-references.ts";
import { pickForParts } from "./materials.ts";
import { labelsOf } from "./nodes.ts";

export const SWITCH_MATERIAL_FIELDS = ["members", "chosen", "choices", "node_count"] as const;
export type MaterialRow = Row<(typeof SWITCH_MATERIAL_FIELDS)[number]>;

export function pickSwitchMaterial<R extends Target>(materials: R[], reference: string): R {
  const found = pick(materials, reference, "material");
  if (found.type !== "Switch")
    throw invalid(`${found.name} is a ${found.type} material, not a switch material.`);
  return found;
}

function reaches(from: Target[], wanted: Target, materials: MaterialRow[]): boolean {
  const rows = byId(materials);
  return reachable(idsOf(from), (id) => idsOf(rows.get(id)?.members)).has(wanted.id);
}

/** Changes the choices of a switch material, or of a new one if `subject` is a name. `target` names it either way. */
export function planChoices(
  materials: MaterialRow[],
  subject: MaterialRow | string,
  add: Target[],
  remove: Target[] = [],
): { target: Target } & Pick<Plan, "changes" | "notes" | "lastingNotes"> {
  const present = typeof subject === "string" ? [] : subject.members;
  const staying = present.filter(({ id }) => !byId(remove).has(id));
  const members = uniqueById([...staying, ...add]).map(targetOf);
  const added = byId(members.slice(staying.length));
  const alike = [...groupBy(members, ({ name }) => name).values()].find(
    (namesakes) => namesakes.length > 1 && namesakes.some(({ id }) => added.has(id)),
  );
  if (alike)
    throw invalid(
      `Two choices would be called '${alike[0]?.name}', and variant sets find a choice by its name.`,
    );
  if (typeof subject === "string") {
    refuseTakenName(materials, subject, "material");
    const made = creation("material", { name: subject, type: "Switch", look: {} });
    return {
      target: made.target,
      changes: [made, change(made.target, "members", members)],
      lastingNotes: [
        `No part carries ${subject} yet. apply_material_to_nodes or assign_materials puts it on.`,
      ],
    };
  }

  if (reaches(add, subject, materials)) throw invalid(`${subject.name} cannot be a choice of itself.`);
  const target = targetOf(subject);
  const listed = change(subject, "members", members);
  const { chosen } = subject;
  if (!isTarget(chosen) || byId(members).has(chosen.id)) return { target, changes: [listed], notes: [] };
  // The switch leaves the material first, so that undo can come back to it last.
  const [next] = staying;
  if (!next)
    throw invalid(`${subject.name} must keep one of its choices. Add the new ones first, then remove these.`);
  return {
    target,
    changes: [change(subject, "chosen", next), listed],
    notes: [`${subject.name} showed ${chosen.name}, and now shows ${next.name}.`],
  };
}

/** Names the variant sets that pick one of the removed choices or, where VRED does not tell, may do so. */
function warnOfBrokenSets(sets: Row<"states">[], subject: Target, removed: Target[]): string[] {
  const names: (string | null)[] = [null, ...removed.map(({ name }) => name)];
  const picks = ({ states }: Row<"states">) =>
    states.filter(
      ({ type, ids, value }) => type === "Material" && ids.includes(subject.id) && names.includes(value),
    );
  const broken = removed.length > 0 ? sets.filter((set) => picks(set).length > 0) : [];
  if (broken.length === 0) return [];
  const verb = broken.flatMap(picks).some(({ value }) => value === null) ? "may pick" : "pick";
  return [
    `These variant sets ${verb} ${someOf(removed.map(({ name }) => name))}, and would then stop working: ${labelsOf(broken, 10)}.`,
  ];
}

export async function planSwitchMaterial(
  vred: Vred,
  {
    name,
    create,
    add = [],
    remove = [],
  }: { name: string; create?: boolean; add?: string[]; remove?: string[] },
): Promise<Plan> {
  if (create ? add.length === 0 || remove.length > 0 : add.length + remove.length === 0)
    throw invalid(create ? "A new switch material takes add, and no remove." : "Give add or remove.");
  const { materials, sets } = await vred.read({
    materials: { from: "materials", fields: SWITCH_MATERIAL_FIELDS },
    sets: { from: "variant_sets", fields: ["states"], limit: remove.length > 0 ? undefined : 0 },
  });
  const subject = create ? undefined : pickSwitchMaterial(materials.rows, name);
  const names = await Promise.all(add.map((each) => resolveMaterial(vred, each)));
  const added = names.map((each) => pickForParts(materials.rows, each));
  const removed = remove.map((each) => pick(subject?.members ?? [], each, `choice of ${name}`));
  const { target, ...planned } = planChoices(materials.rows, subject ?? name, added, removed);
  return {
    summary: `${create ? "Create" : "Edit"} the switch material ${target.name}`,
    ...planned,
    warnings: warnOfBrokenSets(sets.rows, target, removed),
  };
}

/** A choice that is not chosen is on no part now, but one variant set away from it. */
export async function notesOnUnchosen(vred: Vred, material: string): Promise<string[]> {
  const all = await vred.rows({ from: "materials", fields: ["members", "choice"] });
  const wanted = new Set(matching(all, material).map(({ id }) => id));
  const switches = all.filter(({ members, choice }) =>
    members.some(({ id }, at) => wanted.has(id) && choice !== undefined && at !== choice),
  );
  if (switches.length === 0) return [];
  return [
    `${material} is a choice of the switch material${switches.length > 1 ? "s" : ""} ${labelsOf(switches)}, but not the chosen one. Search for the switch material to find the parts that can show it.`,
  ];
}
