/** Edits of the hierarchy. A switch must go on showing the same child, and a moved part must stay where it is. */
import type { Expectation } from "../expectation.ts";
import { type Id, type Scene, same } from "../model.ts";
import { below, fresh, oneIn, oneOf } from "../random.ts";
import type { Calls } from "./request.ts";

const groups = (scene: Scene) => [scene.model, ...scene.parts("transform"), ...scene.parts("switch")];

/** The node leaves its parent, and nothing moves in the world or changes its order but the node. */
export function expectLeaving(expected: Expectation, id: Id, parents: Id[]) {
  const { scene } = expected;
  const from = scene.get(id, "parent");
  expected.mayRefuse = true;
  expected.allow(id, "transform");
  for (const parent of [from, ...parents].filter((each) => scene.has(each))) {
    const others = scene.children(parent).filter((each) => each !== id);
    expected.allow(parent, "children");
    if (!scene.children(parent).includes(scene.get(parent, "choice")) || scene.get(parent, "choice") === id)
      expected.allow(parent, "choice");
    expected.require("the siblings keep their order", (after) =>
      same(
        after.children(parent).filter((each) => others.includes(each)),
        others.filter((each) => after.children(parent).includes(each)),
      ),
    );
  }
  const isInPlace = (after: Scene, part: Id) =>
    after
      .get(part, "box")
      ?.every((side: number, index: number) => Math.abs(side - scene.get(part, "box")[index]) < 0.1);
  expected.require("the part stays where it was", (after) =>
    scene.geometryIn([id]).every((part) => isInPlace(after, part)),
  );
}

export const STRUCTURE_CALLS: Calls = {
  "create a node": [
    1,
    ({ scene, pick }) => {
      const [parent, name, type] = [pick(groups(scene)), fresh("Group"), oneOf(["group", "switch"])];
      return {
        tool: "create_node",
        args: { type, name, parent: scene.reference(parent) },
        expect(expected) {
          expected.create(type === "group" ? /^transform$/ : /^switch$/, name);
          if (expected.scene.children(parent).length === 0) expected.allow(parent, "choice");
          expected.require("it is in its parent", (after) =>
            after.children(parent).some((id) => after.get(id, "name") === name),
          );
        },
      };
    },
  ],
  reparent: [
    3,
    ({ scene, pick }) => {
      const id = pick(scene.parts());
      const parent = pick(groups(scene).filter((group) => !scene.subtree(id).includes(group)));
      const index = oneIn(2) ? below(scene.children(parent).length || 1) : undefined;
      return {
        tool: "move_nodes",
        args: { unique_paths: [scene.reference(id)], parent: scene.reference(parent), index },
        expect(expected) {
          expectLeaving(expected, id, [parent]);
          expected.set(id, "parent", parent);
          if (index !== undefined)
            expected.require("it has its index", (after) => after.children(parent)[index] === id);
        },
      };
    },
  ],
};
