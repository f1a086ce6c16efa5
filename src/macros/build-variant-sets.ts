import * as z from "zod";
import { commit } from "../changes/commit.ts";
import { creation } from "../changes/plan.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { count, groupBy, unlessEmpty } from "../lib/lists.ts";
import { fold, freeName, pick, referencesFor } from "../lib/names.ts";
import { labelOf, labelsOf } from "../scene/nodes.ts";
import { identityOf, obstacleTo, SWITCH_QUERIES, type Switch, switchesOf } from "../scene/switches.ts";
import { destinationGroup, matchingGroups } from "../scene/variant-groups.ts";
import { checkByExecuting } from "../scene/variant-trial.ts";
import { hasVariantService } from "../scene/variants.ts";
import { materialName, name, uniquePath } from "../tool/inputs.ts";
import { type Row, type Target, targetOf } from "../vred/protocol.ts";
import { ask, macro } from "./macro.ts";

const MAX_SETS = 500;

type SetRow = Row<"states" | "references">;

interface NewSet {
  name: string;
  item: Switch;
  choice: string;
}

function stateType({ kind }: Target): string {
  return kind === "material" ? "Material" : "Scenegraph";
}

/** Whether a set does nothing but set this switch. Without vrVariantService, its value cannot be read. */
function onlySets({ states, references }: SetRow, item: Switch): boolean {
  const [state, ...others] = states;
  const isAlone = others.length === 0 && references.length === 0;
  return isAlone && state?.type === stateType(item) && state.valid && state.ids.includes(item.id);
}

function planSets(switches: Switch[], existing: SetRow[], prefix = ""): { fresh: NewSet[]; kept: string[] } {
  const taken = new Set(existing.map((set) => fold(set.name)));
  const uses = groupBy(
    switches.flatMap(({ choices }) => choices ?? []),
    fold,
  );
  const fresh: NewSet[] = [];
  const kept: string[] = [];
  for (const item of switches) {
    const own = existing.filter((set) => onlySets(set, item));
    const isAnyTaken = item.choices?.some(
      (choice) =>
        uses.get(fold(choice))?.length !== 1 ||
        (taken.has(fold(prefix + choice)) && !own.some((set) => fold(set.name) === fold(prefix + choice))),
    );
    for (const choice of item.choices ?? []) {
      const [short, long] = [prefix + choice, `${prefix}${item.name} ${choice}`];
      const twin = own.find(({ name, states: [state] }) =>
        state?.value === null
          ? [short, long, `${choice} ${item.name}`].includes(name)
          : state?.value === choice,
      );
      if (twin) {
        kept.push(twin.name);
        continue;
      }
      // The sets of one switch are named alike.
      const free = freeName(isAnyTaken ? long : short, (name) => taken.has(fold(name)));
      taken.add(fold(free));
      fresh.push({ name: free, item, choice });
    }
  }
  return { fresh, kept };
}

const SETS = { from: "variant_sets", fields: ["states", "references", "group"] } as const;

/** The group of the switch's name, which may be new. */
function groupFor(item: Switch, sets: (SetRow & Row<"group">)[]): string {
  const namesakes = matchingGroups(sets, labelOf(item));
  const isItsOwn = (path: string) => sets.some((set) => set.group === path && onlySets(set, item));
  return (namesakes.length === 1 ? namesakes[0] : namesakes.find(isItsOwn)) ?? labelOf(item);
}

export const buildVariantSets = macro({
  name: "build_variant_sets",
  description:
    "Creates one variant set for each choice of switch nodes or switch materials, in a group for each switch. Choices that have a set are left alone. Use it to set up a configurator.",
  phrases: [
    "make a variant set for each option of the wheel switch",
    "set up the configurator from the switches",
    "turn these switches into variant sets",
    "generate variants for every paint in the switch material",
    "I need one vset per exhaust option",
    "wire up the trim options so they can be picked in the review",
    "create the missing variant sets",
    "author colourway sets from the material switch",
    "the new rims have no variants yet, add them",
    "populate the variant sets module from the geometry switches",
  ],
  wording: ["create variant sets"],
  input: {
    switches: z.array(uniquePath).max(MAX_SETS).optional().describe("Switch nodes"),
    materials: z.array(materialName).max(MAX_SETS).optional().describe("Switch materials"),
    group: name.optional().describe("One variant group for all. Default: each switch's name"),
    prefix: name.optional().describe("Put before each set's name"),
  },
  async complete(given, { vred }) {
    if (given.switches?.length || given.materials?.length) return {};
    const tables = await vred.read(SWITCH_QUERIES);
    const all = switchesOf(tables);
    if (all.length === 0)
      throw new ToolError("NOT_FOUND", "The scene has no switch node and no switch material.");
    const reference = referencesFor(tables.materials.rows);
    const nodes = all.filter(({ kind }) => kind === "node").map(({ path }) => path);
    const materials = all.filter(({ kind }) => kind === "material").map(reference);
    const questions = [
      ask("switches", "Which switch nodes? Either answer is enough.", nodes),
      ask("materials", "Which switch materials?", materials),
    ];
    return { questions: questions.filter((question) => question.options?.length) };
  },
  async run({ switches = [], materials = [], group, prefix }, context) {
    const { vred } = context;
    const tables = await vred.read({
      ...SWITCH_QUERIES,
      given: { from: "nodes", refs: switches, fields: ["choices", "clones"] },
      sets: SETS,
    });
    const given: Switch[] = [
      ...tables.given.rows,
      ...materials.map((reference) => pick(tables.materials.rows, reference, "material")),
    ];
    const items = [...new Map(given.map((item) => [identityOf(item), item])).values()];
    if (items.length === 0) throw invalid("Give switches or materials.");
    const canPin = await hasVariantService(vred);
    const all = canPin ? [] : switchesOf(tables);
    const obstacles = items.flatMap((item) => obstacleTo(item, all) ?? []);
    if (obstacles.length > 0) throw invalid(obstacles.slice(0, 5).join(" "));

    const { fresh, kept } = planSets(items, tables.sets.rows, prefix);
    if (fresh.length > MAX_SETS)
      throw new ToolError(
        "LIMIT_EXCEEDED",
        `That is ${fresh.length} variant sets, and one call makes at most ${MAX_SETS}.`,
      );
    const shared = group && destinationGroup(tables.sets.rows, group, canPin);
    const groups = new Map(items.map((item) => [item, shared ?? groupFor(item, tables.sets.rows)]));
    const isValueUnread = tables.sets.rows.some(
      (set) => set.states[0]?.value === null && items.some((item) => onlySets(set, item)),
    );
    const plan = {
      summary: `Create ${count(fresh.length, "variant set")} for ${labelsOf(items)}`,
      changes: fresh.map(({ name, item, choice }) =>
        creation("variant_set", {
          name,
          group: groups.get(item),
          states: [{ type: stateType(item), item: targetOf(item), value: choice }],
        }),
      ),
      notes: isValueUnread
        ? ["This VRED cannot tell which choice an existing set picks, so those were judged by their names."]
        : [],
      reply: {
        changes: undefined,
        variant_sets: fresh.map(({ name }) => name),
        already_there: unlessEmpty(kept),
      },
      whyUnchanged: `Each choice of ${labelsOf(items)} has a variant set already.`,
    };
    const expected = fresh.map(({ name, item, choice }) => ({
      name,
      states: [{ type: stateType(item), item, value: choice }],
      isNew: true,
    }));
    const check = () => checkByExecuting(vred, expected);
    return commit(context, plan, fresh.length > 0 ? check : undefined);
  },
});
