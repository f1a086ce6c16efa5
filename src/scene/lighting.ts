import { change, type Plan, type PlannedChange } from "../changes/plan.ts";
import { readableFields } from "../changes/values.ts";
import { describeColor } from "../lib/colors.ts";
import { invalid, type Json } from "../lib/errors.ts";
import { first } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Light } from "../vred/protocol.ts";
import { choose, indexOfChoice, labelOf } from "./nodes.ts";

export const ENVIRONMENT = {
  from: "environment",
  fields: ["chosen", "choice", "choices", "members"],
} as const;

export function describeLight({ on, intensity, use_temperature, temperature, color }: Light): Json {
  return readableFields({
    on,
    intensity,
    ...(use_temperature ? { temperature } : { color, ...describeColor(color) }),
  });
}

export async function planLight(vred: Vred, reference: string, given: Partial<Light>): Promise<Plan> {
  if (Object.keys(given).length === 0) throw invalid("Give on, intensity, color or temperature.");
  if (given.color && given.temperature) throw invalid("Give color or temperature, not both.");
  const node = first(await vred.rows({ from: "nodes", refs: [reference], fields: ["light"] }));
  if (!node.light) throw invalid(`${node.path} is of type ${node.type}, not a light. get_lights lists them.`);
  const light: Light = { ...node.light, ...given };
  if (given.color) Object.assign(light, { glossy_color: given.color, use_temperature: false });
  if (given.temperature) light.use_temperature = true;
  return {
    summary: `Set the light ${labelOf(node)}`,
    changes: [change(node, "light", light)],
    reply: describeColor(given.color),
  };
}

export async function planEnvironment(
  vred: Vred,
  { name, exposure, rotation }: { name?: string; exposure?: number; rotation?: number },
): Promise<Plan> {
  const isAdjusted = (exposure ?? rotation) !== undefined;
  if (name === undefined && !isAdjusted) throw invalid("Give name, exposure or rotation.");
  const { environment, materials } = await vred.read({
    environment: ENVIRONMENT,
    materials: {
      from: "materials",
      fields: ["look", "environment_rotation"],
      limit: isAdjusted ? undefined : 0,
    },
  });
  const dome = first(environment.rows);
  const member = dome.members[name === undefined ? (dome.choice ?? -1) : indexOfChoice(dome, name)];
  const changes: PlannedChange[] = name === undefined ? [] : [choose(dome, name)];
  const material = materials.rows.find(({ id }) => id === member?.id);
  if (exposure !== undefined) {
    if (material?.look.exposure === undefined)
      throw invalid("The chosen environment has no exposure to set.");
    changes.push(change(material, "look", { ...material.look, exposure }));
  }
  if (rotation !== undefined) {
    if (!material?.environment_rotation) throw invalid("The chosen environment cannot be rotated.");
    const [x, y] = material.environment_rotation;
    changes.push(change(material, "environment_rotation", [x, y, rotation]));
  }
  return { summary: `Set the environment ${member?.name}`, changes };
}
