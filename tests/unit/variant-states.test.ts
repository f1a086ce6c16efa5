import { expect, test } from "vitest";
import { planStates } from "../../src/scene/variant-states.ts";

const node = (id: number) => ({
  kind: "node" as const,
  id,
  path: `${id}:Bolt`,
  name: "Bolt",
  type: "Geometry",
});
const byName = { type: "Scenegraph", search: { method: "Name", text: "Bolt" }, value: "!Disable" };
const pinnedTo = (id: number, value = "!Disable") => ({ type: "Scenegraph", item: node(id), value });
const set = {
  ...node(9),
  variant_states: [byName],
  states: [{ type: "Scenegraph", target: "Bolt", value: "!Disable", valid: true, ids: [1, 2] }],
};
const planned = (edits: Parameters<typeof planStates>[1]) => (planStates(set, edits).changes[0] as any).after;

test("a state that reaches namesakes stays until all of them are re-pointed", () => {
  expect(planned({ repoint: new Map([[1, node(11)]]) })).toEqual([byName, pinnedTo(11)]);
  expect(planned({ repoint: new Map([1, 2].map((id) => [id, node(10 + id)])) })).toEqual([
    pinnedTo(11),
    pinnedTo(12),
  ]);
  expect(planned({ set: [pinnedTo(1, "!Enable")] })).toEqual([byName, pinnedTo(1, "!Enable")]);
  expect(planStates(set, { remove: [{ item: node(1) }] }).warnings).toEqual([
    expect.stringContaining("namesakes"),
  ]);
});
