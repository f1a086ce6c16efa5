import type { Json } from "../../lib/errors.ts";
import type { Forward } from "../../lib/geometry/heading.ts";
import { byId, first, groupBy, unique } from "../../lib/lists.ts";
import { fold, referencesFor } from "../../lib/names.ts";
import { truncate } from "../../lib/text.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { STANDARD_VIEWS } from "../../scene/framing.ts";
import { HEADING_QUERIES, headingOf } from "../../scene/heading.ts";
import { inspectScene } from "../../scene/health.ts";
import { isEnvironment } from "../../scene/materials.ts";
import { choicesOf } from "../../scene/variant-search.ts";
import type { Vred } from "../../vred/client.ts";
import type { Row, Target } from "../../vred/protocol.ts";
import { namesakesOf, nodesNamedIn, possibleNames } from "./nodes.ts";

/** Reads the names that a brief chooses from. */

export type NameKind =
  | "variant_sets"
  | "views"
  | "materials"
  | "environments"
  | "lights"
  | "clips"
  | "annotations"
  | "nodes"
  | "selection";

export interface SceneName {
  kind: NameKind;
  /** As a call must give it. */
  reference: string;
  name: string;
  /** Of a node, a light, a material or a saved view. */
  target?: Target;
  group?: string;
  /** What a coded name stands for: the choices that a variant set switches to, or a note's text. */
  meanings?: string[];
  /** The variant sets that a set includes. */
  includes?: string[];
  /** The switches and nodes that a set controls. */
  controls?: string[];
  /** The switch material that a material is a choice of. */
  holder?: string;
  /** The choices of a switch, and the index of the one that it shows. */
  choices?: string[];
  choice?: number;
  /** The parent's name of each node that has this name, where that is known. */
  namesakes?: string[];
  /** Of a node. */
  family?: Row<"family">["family"];
  /** A node at the top of the model, or in an assembly that the goal names. */
  isOutline?: boolean;
}

export interface SceneNames {
  names: SceneName[];
  /** Of the kinds that are read only in part. */
  totals: Partial<Record<NameKind, number>>;
  /** Every node that the goal speaks of is among the names. */
  hasAllMatches?: boolean;
}

const MAX_TOP_NODES = 40;
const MAX_LISTED = 100;
const MAX_SELECTED = 8;
const MAX_NOTE_LENGTH = 120;
const MAX_WALKED = 5000;
const MAX_HIDDEN = 12;
const HIDDEN_TOKENS = 200;

/** The shortest text by which a call finds the node. */
function shortReference({ name, path, family }: Row<"family">, namesakes: Row<"family">[] = []): string {
  if (namesakes.length === 1) return name;
  const parent = family?.name ?? "";
  const beside = namesakes.filter((other) => fold(other.family?.name ?? "") === fold(parent));
  return beside.length === 1 && parent && !`${parent}${name}`.includes("/") ? `${parent}/${name}` : path;
}

function describeNote({ note: { text, node }, visible }: Row<"note" | "visible">): string {
  const start = truncate(text, MAX_NOTE_LENGTH);
  return `${start}${node ? ` [on ${node.name}]` : ""}${visible ? "" : " [hidden]"}`;
}

/** `words` are those that a node's name may hold. */
export async function readNames(vred: Vred, goal: string, words: string[]): Promise<SceneNames> {
  const [tables, found] = await Promise.all([
    vred.read({
      sets: { from: "variant_sets", fields: ["group", "states", "references"] },
      materials: { from: "materials", fields: ["members", "choice"] },
      viewpoints: { from: "viewpoints" },
      cameras: { from: "cameras" },
      environment: { from: "environment", fields: ["choices"] },
      scene: { from: "scene", fields: ["clips"] },
      lights: { from: "lights", fields: ["family"], limit: MAX_LISTED },
      notes: { from: "annotations", fields: ["note", "visible"], limit: MAX_LISTED },
      selection: { from: "selection", fields: ["family"], limit: MAX_SELECTED },
      top: {
        from: "nodes",
        expand: "subtree",
        depth: 2,
        fields: ["holds_geometry", "in_environment", "parent", "family"],
        limit: MAX_TOP_NODES,
      },
      discarded: { from: "discarded", expand: "subtree", depth: 1, limit: MAX_TOP_NODES },
      inside: {
        from: "nodes",
        where: { names: possibleNames(goal), match: "exact" },
        expand: "subtree",
        depth: 1,
        fields: ["family"],
        max_rows: MAX_TOP_NODES,
      },
    }),
    nodesNamedIn(vred, goal, words),
  ]);
  const [sets, materials] = [tables.sets.rows, tables.materials.rows];
  const [setReference, materialReference] = [referencesFor(sets), referencesFor(materials)];
  const holders = new Map(
    materials
      .filter(({ type }) => type === "Switch")
      .flatMap((row) => row.members.map(({ id }) => [id, materialReference(row)])),
  );
  const setsByName = groupBy(sets, ({ name }) => name);
  const plain = (kind: NameKind) => (name: string) => ({ kind, reference: name, name });
  const { lights, notes, selection, inside } = tables;
  const discarded = byId(tables.discarded.rows);
  const model = tables.top.rows.filter(
    (row) => row.holds_geometry && !row.in_environment && !discarded.has(row.id),
  );
  // A parent's name stands above those of its children.
  const top = model.filter(({ id }) => !model.some(({ parent }) => parent === id));
  const outline = byId([...inside.rows, ...top]);
  const namesakes = await namesakesOf(
    vred,
    [...outline.values(), ...lights.rows, ...selection.rows],
    found.nodes,
  );
  const node =
    (kind: NameKind) =>
    (row: Row<"family"> & Pick<SceneName, "choices" | "choice">): SceneName => {
      const { id, name, choices, choice, family } = row;
      const all = namesakes(row);
      const reference = shortReference(row, all);
      const isOutline = outline.has(id);
      return {
        kind,
        name,
        reference,
        target: row,
        choices,
        choice,
        family,
        namesakes: all?.map((each) => each.family?.name ?? ""),
        isOutline,
      };
    };
  const lightIds = byId(lights.rows);
  const nodes = [...found.nodes, ...outline.values(), ...found.sample]
    .filter(({ id, family }) => family && !lightIds.has(id))
    .map(node("nodes"));
  const savedViews = [...tables.viewpoints.rows, ...tables.cameras.rows];
  const viewReference = referencesFor(savedViews);
  const names = [
    ...sets.map(
      (set): SceneName => ({
        kind: "variant_sets",
        reference: setReference(set),
        name: set.name,
        group: set.group,
        meanings: choicesOf(set, setsByName),
        includes: set.references,
        controls: unique(set.states.map(({ target }) => target)),
      }),
    ),
    // The scene's own views come first, since a model can guess the standard ones.
    ...savedViews.map((row) => ({ ...plain("views")(viewReference(row)), target: row })),
    ...STANDARD_VIEWS.map(plain("views")),
    ...materials
      .filter((row) => !isEnvironment(row))
      .map(
        (row): SceneName => ({
          kind: "materials",
          reference: materialReference(row),
          name: row.name,
          target: row,
          holder: holders.get(row.id),
          choice: row.choice,
          choices: row.type === "Switch" ? row.members.map(materialReference) : undefined,
        }),
      ),
    ...(tables.environment.rows[0]?.choices ?? []).map(plain("environments")),
    ...tables.lights.rows.map(node("lights")),
    ...(tables.scene.rows[0]?.clips ?? []).map(({ name }) => plain("clips")(name)),
    ...notes.rows.map((row) => ({ ...plain("annotations")(row.note.name), meanings: [describeNote(row)] })),
    ...[...groupBy(nodes, ({ reference }) => reference).values()].map(first),
    ...tables.selection.rows.map(node("selection")),
  ];
  const totals = { lights: lights.total, annotations: notes.total, selection: selection.total };
  return { names, totals, hasAllMatches: found.isComplete };
}

/** What "show everything again" would show. Finding it takes a walk, so a large scene is left to audit_scene. */
export async function readHidden(vred: Vred): Promise<string[] | undefined> {
  const [root] = await vred.rows({ from: "nodes", fields: ["totals"] });
  if (!root || root.totals.nodes > MAX_WALKED) return undefined;
  const { hidden_nodes } = await inspectScene(vred, { offset: 0, limit: MAX_HIDDEN });
  const paths = hidden_nodes.map(({ unique_path }) => String(unique_path));
  return paths.length <= MAX_HIDDEN && nameTokens(paths) <= HIDDEN_TOKENS ? paths : undefined;
}

const LEFT_OF: Record<Forward, string> = { "-x": "-y", "+x": "+y", "-y": "+x", "+y": "-x" };

/** The world axes toward the model's front and its left, unless that would be a guess. */
export async function readDirections(vred: Vred): Promise<Json | undefined> {
  const { forward, warnings } = headingOf(await vred.read(HEADING_QUERIES));
  return warnings.length > 0 ? undefined : { front: forward, left: LEFT_OF[forward] };
}
