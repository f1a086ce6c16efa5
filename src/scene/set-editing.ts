import { commit } from "../changes/commit.ts";
import { change, creation, type Plan } from "../changes/plan.ts";
import { invalid, type Json } from "../lib/errors.ts";
import { abridged, first, groupBy, someOf, unique, uniqueById, unlessEmpty } from "../lib/lists.ts";
import { pick, refuseTakenName } from "../lib/names.ts";
import type { Context } from "../tool/tool.ts";
import { type Row, type Target, targetOf } from "../vred/protocol.ts";
import { describeSets, withIncluded } from "./set-contents.ts";
import { copyStates, refuseNamesakes } from "./set-copying.ts";
import { readSubjects, type StateRequest, statesFor } from "./state-requests.ts";
import { destinationGroup } from "./variant-groups.ts";
import {
  HIDDEN,
  needsVariantService,
  type PinnedState,
  planStates,
  SHOWN,
  STATE_FIELDS,
} from "./variant-states.ts";
import { checkByExecuting, type ExpectedState, isTried, lastOfEach } from "./variant-trial.ts";
import { hasVariantService } from "./variants.ts";

/** Creates or edits one variant set, and verifies it by executing it. */

export interface SetRequest {
  name: string;
  create?: boolean;
  rename?: string;
  group?: string;
  include?: string[];
  replace?: Record<string, string>;
  set?: StateRequest[];
  remove?: (StateRequest & { include?: string })[];
}

interface SetPlan {
  plan: Plan;
  /** What executing the set must do afterwards. Absent if its contents gain nothing. */
  expected?: { name: string; id?: number; states: ExpectedState[]; isNew?: boolean };
}

const NO_GROUP = "/";
const STATES_SHOWN = 10;

const FIELDS = [...STATE_FIELDS, "includes", "group"] as const;
type SetRow = Row<(typeof FIELDS)[number]>;

/** What the planning of a new set and of an existing one both start from. */
interface Situation {
  sets: SetRow[];
  /** The sets that it gains, with those that replace others. */
  included: SetRow[];
  states: PinnedState[];
  poses: Plan["changes"];
  group: string | null | undefined;
}

/** Relative states, such as !Next, have no one outcome to expect. */
function statesOf(sets: SetRow[]): ExpectedState[] {
  return sets.flatMap(({ states }) =>
    states
      .filter(isTried)
      .flatMap(({ type, target, value, ids }) =>
        value === null || /^!(?!(Enable|Disable|None|All)$)/.test(value)
          ? []
          : ids.map((id) => ({ type, item: { id, path: target }, value })),
      ),
  );
}

const hasSameTarget = (state: ExpectedState) => (other: ExpectedState) =>
  other.type === state.type && other.item.id === state.item.id;

function conflictsIn(states: ExpectedState[]): string[] {
  return [...groupBy(states, ({ type, item }) => `${type} ${item.id}`).values()].flatMap((rivals) => {
    const values = unique(rivals.map(({ value }) => value));
    return values.length > 1
      ? `${first(rivals).item.path} is set to ${values.join(" and to ")}; ${rivals.at(-1)?.value} comes last.`
      : [];
  });
}

async function planNewSet(
  context: Context,
  name: string,
  situation: Situation,
  canLink: boolean,
): Promise<SetPlan> {
  const { sets, included, poses, group } = situation;
  refuseTakenName(sets, name, "variant set");
  const isCopy = !canLink && included.length > 0;
  const inherited = isCopy ? await copyStates(context, included) : [];
  const states = lastOfEach([...inherited, ...situation.states]);
  if (!canLink && states.length > 0) await refuseNamesakes(context.vred, states);
  const includes = canLink ? unlessEmpty(included.map(targetOf)) : undefined;
  const all = [...statesOf(withIncluded(included, sets)), ...inherited, ...situation.states];
  const copied = `This VRED has no vrVariantService and cannot link sets, so the outcome of ${someOf(included.map(({ name }) => name))} is copied. Later edits of those sets will not reach '${name}'.`;
  return {
    plan: {
      summary: `Create the variant set ${name}`,
      changes: [...poses, creation("variant_set", { name, group, states, includes })],
      warnings: [...(isCopy ? [copied] : []), ...conflictsIn(all)],
      reply: { group, includes: includes && describeSets(includes, sets) },
      lastingNotes:
        all.length === 0 && included.length === 0 ? ["The set is empty: it switches nothing yet."] : [],
    },
    expected: { name, states: all, isNew: !includes },
  };
}

/** A set that replaces another takes its place in the order. */
function planIncludes(
  set: SetRow,
  { sets, included }: Situation,
  dropped: string[],
  replace: Record<string, string>,
): Target[] {
  if (!set.includes)
    throw needsVariantService(
      `change what '${set.name}' includes`,
      "Create a new set that includes them all.",
    );
  if (withIncluded(included, sets).some(({ id }) => id === set.id))
    throw invalid(`'${set.name}' would include itself, directly or through another set.`);
  const idOf = (name: string) => pick(set.includes ?? [], name, `set included in '${set.name}'`).id;
  const gone = new Set(dropped.map(idOf));
  const successors = new Map(
    Object.entries(replace).map(([old, next]) => [idOf(old), pick(sets, next, "variant set")]),
  );
  const kept = set.includes.filter(({ id }) => !gone.has(id)).map((each) => successors.get(each.id) ?? each);
  return uniqueById([...kept, ...included]).map(targetOf);
}

/** A state that is to be removed may be given with its value. */
function valueIn({ choice, environment, visible, pose }: StateRequest): string | undefined {
  return visible === undefined ? (choice ?? environment ?? pose) : visible ? SHOWN : HIDDEN;
}

function planExistingSet(
  set: SetRow & Row<"grouping">,
  { rename, remove = [], replace = {} }: SetRequest,
  situation: Situation,
  subjectOf: (request: StateRequest) => Target,
): SetPlan {
  const { sets, included, states, poses, group } = situation;
  const plan = {
    summary: `Edit the variant set ${set.name}`,
    whyUnchanged: `'${set.name}' is already as asked.`,
    changes: [...poses],
    warnings: [] as string[],
    confirm: [] as string[],
  };
  const removed = remove
    .filter(({ include }) => include === undefined)
    .map((request) => ({
      item: subjectOf(request),
      value: valueIn(request),
      type: request.pose
        ? "Transform"
        : request.node && (request.choice ?? request.visible) !== undefined
          ? "Scenegraph"
          : undefined,
    }));
  if (states.length + removed.length > 0) {
    const { changes, warnings, confirm } = planStates(set, { set: states, remove: removed });
    plan.changes.push(...changes);
    Object.assign(plan, { warnings, confirm });
  }
  const dropped = remove.flatMap(({ include }) => include ?? []);
  const includes =
    included.length + dropped.length > 0 ? planIncludes(set, situation, dropped, replace) : undefined;
  if (includes) plan.changes.push(change(set, "includes", includes));
  if (group !== undefined) {
    plan.changes.push(change(set, "grouping", { path: group }));
    if (!set.includes)
      plan.warnings.push(
        "This VRED has no vrVariantService, so undo brings the set back to its group, but to the end of it.",
      );
  }
  if (rename !== undefined) {
    refuseTakenName(
      sets.filter(({ id }) => id !== set.id),
      rename,
      "variant set",
    );
    plan.changes.push(change(set, "name", rename));
  }
  if (plan.changes.length === 0)
    throw invalid("Give create, rename, group, include, replace, set or remove.");

  // A set that stays may come after a new one, and then has the last word.
  const gained = statesOf(withIncluded(included, sets));
  const inherited = statesOf(withIncluded(includes ?? [], sets)).filter((state) =>
    gained.some(hasSameTarget(state)),
  );
  const own = statesOf([set]).filter(({ item }) => !removed.some((each) => each.item.id === item.id));
  const overruling = own.filter((state) => inherited.some(hasSameTarget(state)));
  if (inherited.length > 0)
    plan.warnings.push(...conflictsIn([...inherited, ...lastOfEach([...overruling, ...states])]));
  const expected = [...inherited, ...overruling, ...states];
  return {
    plan: { ...plan, reply: { name: rename, group, includes: includes && describeSets(includes, sets) } },
    expected: expected.length > 0 ? { name: rename ?? set.name, id: set.id, states: expected } : undefined,
  };
}

async function planSetEdit(context: Context, request: SetRequest): Promise<SetPlan> {
  const { vred } = context;
  const { name, create, group, include = [], set: wanted = [], remove = [] } = request;
  const successors = Object.values(request.replace ?? {});
  if (create && (request.rename || request.remove || successors.length > 0))
    throw invalid("A new set has nothing to rename, replace or remove.");
  const [sets, subjectOf, canLink] = await Promise.all([
    vred.rows({ from: "variant_sets", fields: FIELDS }),
    readSubjects(vred, [...wanted, ...remove]),
    hasVariantService(vred),
  ]);
  const { states, changes: poses } = statesFor(wanted, subjectOf, request.rename ?? name);
  const situation = {
    sets,
    included: unique([...include, ...successors].map((other) => pick(sets, other, "variant set"))),
    states,
    poses,
    group: group === NO_GROUP ? null : group && destinationGroup(sets, group, canLink),
  };
  if (create) return planNewSet(context, name, situation, canLink);
  const set = pick(sets, name, "variant set");
  const placed = await vred.rows({ from: "variant_sets", targets: [targetOf(set)], fields: ["grouping"] });
  return planExistingSet({ ...set, ...first(placed) }, request, situation, subjectOf);
}

export async function editSet(context: Context, request: SetRequest): Promise<Json> {
  const { plan, expected } = await planSetEdit(context, request);
  if (!expected) return commit(context, plan);
  const states = lastOfEach(expected.states);
  const { shown, rest } = abridged(states, STATES_SHOWN);
  const reply = {
    ...plan.reply,
    // The edits would spell out every state and pose that there is.
    changes: undefined,
    states: unlessEmpty(shown.map(({ item, value }) => ({ target: item.path, state: value }))),
    states_not_listed: rest,
    activated: false,
  };
  return commit(context, { ...plan, reply }, async () => {
    const { verified, warnings } = await checkByExecuting(context.vred, [expected]);
    return warnings ? { verified, warnings: [...warnings, ...(plan.warnings ?? [])] } : { verified };
  });
}
