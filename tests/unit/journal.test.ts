import { expect, test } from "vitest";
import { changeRecord, MIGRATIONS } from "../../src/changes/record.ts";
import { same, sameValue } from "../../src/changes/values.ts";

const target = (kind: string, id: number, name: string) => ({ kind, id, path: name, name, type: "" });

test("lists are compared in order, and only a selection as a set", () => {
  const [a, b] = [target("node", 1, "A"), target("node", 2, "B")];
  expect(same([a, b], [b, a])).toBe(false);
  expect(sameValue("selection", [a, b], [b, a])).toBe(true);
  expect(sameValue("selection", [a], [b, a])).toBe(false);
});

test("version 1's choices become children, and its pretend property creations and removals", () => {
  const [node, material] = [target("node", 1, "Size"), target("material", 2, "Gold")];
  const state = { name: "Gold", type: "Plastic", look: {}, textures: [] };
  const choices = ["Bolt", "Nut", "Bolt"];
  const changes = [
    { target: node, property: "choice", before: 1, after: 2, choices },
    { target: node, property: "choice", before: -2, choices },
    { target: material, property: "exists", before: null, after: state, owns_group: false },
    { target: material, property: "exists", before: state, after: null },
  ];
  const stored = { id: "chg_1", time: "", client: "", tool: "", summary: "", status: "applied", changes };
  expect(changeRecord.parse(MIGRATIONS[0]!(stored)).changes).toEqual([
    {
      op: "set",
      target: node,
      property: "chosen",
      before: { name: "Nut" },
      after: { name: "Bolt", index: 2 },
    },
    { op: "set", target: node, property: "chosen", before: "all" },
    { op: "create", target: material, creation: "material", state, owns_group: false },
    { op: "remove", target: material, creation: "material", state },
  ]);
  expect(
    changeRecord.safeParse({
      ...stored,
      changes: [{ op: "set", target: node, property: "visible", before: 1 }],
    }).success,
  ).toBe(false);
});
