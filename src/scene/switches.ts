import type { Row } from "../vred/protocol.ts";
import { unclearChoice } from "./variant-states.ts";
import type { Tables } from "./views.ts";

/** The scene's switch nodes and switch materials, and whether a variant set can drive one. */

export const SWITCH_QUERIES = {
  switchNodes: { from: "nodes", where: { type: "Switch" }, fields: ["choices", "clones", "in_environment"] },
  materials: { from: "materials", fields: ["choices"] },
} as const;

export type Switch = Row<"choices" | "clones">;

export function switchesOf({ switchNodes, materials }: Tables<typeof SWITCH_QUERIES>): Switch[] {
  return [
    ...switchNodes.rows.filter((node) => node.choices && !node.in_environment),
    ...materials.rows.filter(({ type }) => type === "Switch"),
  ];
}

/** Clones share their choice, and so count as one switch. */
export function identityOf({ kind, id, clones }: Switch): string {
  return `${kind}:${clones?.group ?? id}`;
}

/** `all` are the switches that a set would take for this one if they had its name. */
export function obstacleTo(item: Switch, all: Switch[]): string | undefined {
  const { choices } = item;
  if (!choices) return `${item.path} is of type ${item.type}, not a switch.`;
  if (choices.length === 0) return `The switch ${item.path} has no choices.`;
  const isNamesake = (other: Switch) =>
    other.kind === item.kind && other.name === item.name && identityOf(other) !== identityOf(item);
  if (all.length > 0 && (item.name === "" || all.some(isNamesake)))
    return `The switch ${item.path} has no name of its own, and a variant set finds it by name. Rename it first.`;
  return unclearChoice(item);
}
