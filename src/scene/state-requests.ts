import * as z from "zod";
import { change, type PlannedChange } from "../changes/plan.ts";
import { same } from "../changes/values.ts";
import { invalid } from "../lib/errors.ts";
import { first, unique } from "../lib/lists.ts";
import { freeName, numbered, pick } from "../lib/names.ts";
import { name, uniquePath } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import { type Row, SHOW_ALL, type Target, targetOf } from "../vred/protocol.ts";
import { indexOfChoice } from "./nodes.ts";
import { HIDDEN, type PinnedState, SHOWN, unclearChoice } from "./variant-states.ts";

/** Turns the states that a caller asks for into those of a variant set. */

const CURRENT_POSE = "current";

export const stateRequest = z.strictObject({
  node: uniquePath.optional(),
  material: name.optional(),
  choice: name.optional(),
  visible: z.boolean().optional(),
  pose: name.optional(),
  view: name.optional(),
  environment: name.optional(),
});
export type StateRequest = z.output<typeof stateRequest>;

export const STATE_FORMS = `{node|material, choice}, {node, visible}, {node, pose: "${CURRENT_POSE}"|name}, {view}, {environment}`;

const NODE_FIELDS = ["choices", "transform", "poses", "clones"] as const;
type Subject = Target & Partial<Row<(typeof NODE_FIELDS)[number]>>;

/** Gives what each request is about. */
export async function readSubjects(
  vred: Vred,
  requests: StateRequest[],
): Promise<(request: StateRequest) => Subject> {
  const references = unique(requests.flatMap(({ node }) => node ?? []));
  const { nodes, materials, viewpoints, environment } = await vred.read({
    nodes: { from: "nodes", refs: references, fields: NODE_FIELDS },
    materials: { from: "materials", fields: ["choices"] },
    viewpoints: { from: "viewpoints" },
    environment: { from: "environment", fields: ["choices"] },
  });
  const byReference = new Map(references.map((reference, at) => [reference, nodes.rows[at]]));
  return (request) => {
    const { node, material, view } = request;
    if ([node, material, view, request.environment].filter((each) => each !== undefined).length !== 1)
      throw invalid(
        `Each state needs exactly one of node, material, view and environment: ${STATE_FORMS}. To change a part's material, put a switch material on it.`,
      );
    if (material !== undefined) return pick(materials.rows, material, "material");
    if (view !== undefined) return pick(viewpoints.rows, view, "saved viewpoint");
    return byReference.get(node ?? "") ?? first(environment.rows);
  };
}

function choiceState(item: Subject, choice: string): PinnedState {
  const index = indexOfChoice(item, choice);
  const child = item.choices?.[index];
  const obstacle = child !== undefined && unclearChoice(item, [child]);
  if (obstacle) throw invalid(obstacle);
  const value = child ?? (index === SHOW_ALL ? "!All" : "!None");
  return { type: item.kind === "material" ? "Material" : "Scenegraph", item, value };
}

/** A pose that the node has already is used again. No pose is ever overwritten. */
function poseState(node: Subject, pose: string, setName: string): { value: string; change?: PlannedChange } {
  const { poses, transform } = node;
  if (!poses || !transform || "matrix" in transform)
    throw invalid(
      `${node.path} is of type ${node.type}, which keeps no poses. Put it in a group, and pose that.`,
    );
  if (pose.toLowerCase() !== CURRENT_POSE || poses.some(({ name }) => name === pose)) {
    const names = numbered([...poses.map(({ name }) => name), CURRENT_POSE]);
    return { value: pick(names, pose, `pose of ${node.name}`).name };
  }
  const { shear: _, ...held } = transform;
  const known = poses.find((each) => same(each.transform, held));
  if (known) return { value: known.name };
  const value = freeName(setName, (each) => poses.some(({ name }) => name === each));
  return { value, change: change(node, "poses", [...poses, { name: value, transform: held }]) };
}

/** The states, and the edits that store their poses first. */
export function statesFor(
  requests: StateRequest[],
  subjectOf: (request: StateRequest) => Subject,
  setName: string,
): { states: PinnedState[]; changes: PlannedChange[] } {
  const changes: PlannedChange[] = [];
  const states = requests.flatMap((request) => {
    const { visible, pose, view, environment } = request;
    const [item, choice] = [subjectOf(request), environment ?? request.choice];
    const found: PinnedState[] = view === undefined ? [] : [{ type: "Viewpoint", item, value: "!Fly" }];
    if (item.kind !== "node" && (visible !== undefined || pose !== undefined))
      throw invalid(`visible and pose are for nodes, and ${item.path} is a ${item.kind}.`);
    if (choice !== undefined) found.push(choiceState(item, choice));
    if (visible !== undefined && item.choices)
      throw invalid(`${item.path} is a switch. Give it a choice; "none" shows nothing.`);
    if (visible !== undefined) found.push({ type: "Scenegraph", item, value: visible ? SHOWN : HIDDEN });
    if (pose !== undefined) {
      const { value, change } = poseState(item, pose, setName);
      found.push({ type: "Transform", item, value });
      if (change) changes.push(change);
    }
    if (found.length === 0)
      throw invalid(`The state for ${item.path} has no value. A state is one of ${STATE_FORMS}.`);
    return found.map((state) => ({ ...state, item: targetOf(item) }));
  });
  const seen = new Map<string, PinnedState>();
  for (const state of states) {
    const key = state.type === "Viewpoint" ? "view" : `${state.type} ${state.item.id}`;
    if (!same(seen.get(key) ?? state, state))
      throw invalid(
        `The set is given two different states for ${state.type === "Viewpoint" ? "the view" : state.item.path}.`,
      );
    seen.set(key, state);
  }
  return { states: [...seen.values()], changes };
}
