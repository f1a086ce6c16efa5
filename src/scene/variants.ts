import * as z from "zod";
import type { Plan } from "../changes/plan.ts";
import type { Session } from "../changes/session.ts";
import type { Json } from "../lib/errors.ts";
import { someOf, unique, unlessEmpty } from "../lib/lists.ts";
import { pick } from "../lib/names.ts";
import type { Vred } from "../vred/client.ts";
import { type Execution, type Row, targetOf } from "../vred/protocol.ts";

export const runScripts = z
  .boolean()
  .optional()
  .describe("Run the sets' scripts and animations too, which cannot be undone");

export type SetRow = Row<"hazards" | "states" | "unseen">;

/** Queries for sets by name. `pickSet` takes their rows; the full list only serves to suggest names. */
export function setQueries<
  const F extends readonly ("effects" | "adds_box" | "references" | "includes" | "group")[],
>(names: string[], fields: F) {
  return {
    sets: { from: "variant_sets", named: names, fields: ["hazards", "states", "unseen", ...fields] },
    allSets: { from: "variant_sets" },
  } as const;
}

export function pickSet<R extends Row>(
  tables: { sets: { rows: R[] }; allSets: { rows: Row[] } },
  reference: string,
): R {
  const { id } = pick(tables.allSets.rows, reference, "variant set");
  const row = tables.sets.rows.find((each) => each.id === id);
  return row ?? pick(tables.sets.rows, reference, "variant set");
}

export interface ExecutionPlan {
  execute: Execution;
  confirm: string[];
  /** What the sets hold but will not do. */
  skipped: string[];
  /** Sets that change nothing visible, so that the result is not what their names say. */
  faults: string[];
  warnings: string[];
}

const HELD_BACK =
  "This VRED does not tell which sets a set refers to, so the scripts of all other sets were held back. run_scripts lets them run.";

function describeUnseen({ name, unseen }: SetRow): string {
  const targets = someOf(unseen.targets.map((target) => `'${target}'`));
  const cause = targets ? `nothing that is drawn depends on ${targets}` : "its states are broken";
  return `${unseen.all ? "" : "Part of "}'${name}' changes nothing visible: ${cause}.`;
}

function describeEmpty({ name, states, hazards }: SetRow): string {
  const isBare = states.length + hazards.code.length === 0;
  return `'${name}' switches nothing: ${isBare ? "it is empty" : "all that it holds is skipped"}.`;
}

function overridden(sets: SetRow[]): SetRow[] {
  const targetsOf = ({ states }: SetRow) => states.map(({ type, target, ids }) => `${type} ${target} ${ids}`);
  return sets.filter((set, index) => {
    const later = sets
      .slice(index + 1)
      .filter(({ id, hazards }) => id !== set.id && hazards.relative.length === 0);
    const taken = new Set(later.flatMap(targetsOf));
    return set.states.length > 0 && targetsOf(set).every((target) => taken.has(target));
  });
}

export function planExecution(
  sets: SetRow[],
  options: { scripts?: boolean; defaults?: boolean },
): ExecutionPlan {
  const runsCode = options.scripts || options.defaults;
  const code = sets.flatMap(({ hazards }) => hazards.code);
  const unlisted = sets.flatMap(({ hazards }) => hazards.unlisted);
  const confirmed = unique([
    ...sets.flatMap(({ hazards }) => hazards.certain),
    ...(runsCode ? code : []),
    ...(options.scripts ? unlisted : []),
  ]);
  const states = sets.flatMap((set) => set.states.map((state) => ({ ...state, set: set.name })));
  const viewpoints = states
    .filter(({ type }) => type === "Viewpoint")
    .map(({ target }) => `the viewpoint '${target}'`);
  const relative = sets.filter(({ hazards }) => hazards.relative.length > 0);
  const idle = sets.filter(
    ({ unseen, hazards }) =>
      unseen.is_empty && hazards.certain.length === 0 && !(runsCode && hazards.code.length > 0),
  );
  return {
    execute: { sets: sets.map(targetOf), ...options, confirmed },
    confirm: confirmed.map((hazard) => `It involves ${hazard}, whose effect cannot be undone.`),
    skipped: unique([...(runsCode ? [] : code), ...(options.defaults ? [] : viewpoints)]),
    faults: [...sets.filter(({ unseen }) => unseen.all).map(describeUnseen), ...idle.map(describeEmpty)],
    warnings: [
      ...sets.filter(({ unseen }) => !unseen.all && unseen.targets.length > 0).map(describeUnseen),
      ...(unlisted.length > 0 && !options.scripts ? [HELD_BACK] : []),
      ...relative.map(
        ({ name }) => `'${name}' has relative states, so its result depends on the state before.`,
      ),
      ...overridden(sets).map(({ name }) => `All that '${name}' sets is overridden by a later set.`),
      ...states
        .filter(({ valid }) => !valid)
        .map(({ set, target }) => `'${set}' has a broken state for '${target}'.`),
    ],
  };
}

/** Without vrVariantService a state finds its target by name, and its value cannot be read. */
export async function hasVariantService(vred: Vred): Promise<boolean> {
  return (await vred.health()).variant_api === "v2";
}

const STATES_SHOWN = 10;

/** VRED decides the new values as it executes a set, so a dry run can only say what is at stake. */
function previewOf(set: SetRow & Row<"effects">): Json {
  const atStake = set.effects.filter(({ property }) => property !== "clipping");
  return {
    changed: undefined,
    changes: undefined,
    states: set.states
      .slice(0, STATES_SHOWN)
      .map(({ target, value }) => ({ target, state: value ?? undefined })),
    may_change: atStake.length,
  };
}

export async function planSet(
  { vred, dryRun }: Session,
  reference: string,
  options: { scripts?: boolean; defaults?: boolean },
): Promise<Plan> {
  const set = pickSet(await vred.read(setQueries([reference], ["effects"])), reference);
  const { execute, confirm, skipped, faults, warnings } = planExecution([set], options);
  const isIdle = set.unseen.is_empty && faults.length > 0;
  return {
    summary: options.defaults ? `Reset the variants of ${set.name}` : `Activate ${set.name}`,
    changes: set.effects,
    execute,
    confirm,
    warnings: isIdle ? warnings : [...faults, ...warnings],
    whyUnchanged: isIdle ? faults.join(" ") : undefined,
    skipped: isIdle && skipped.length > 0 ? [`Nothing of '${set.name}' was run.`] : undefined,
    reply: { ...(dryRun && previewOf(set)), skipped: unlessEmpty(skipped) },
  };
}
