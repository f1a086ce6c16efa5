/** Edits of the hierarchy. A switch must go on showing the same child, and a moved part must stay where it is. */
import type { Expectation } from "../expectation.ts";
import { type Id, type Scene, same } from "../model.ts";
import { below, fresh, oneIn, oneOf } from "../random.ts";
import type { Calls } from "./request.ts";

const groups = (scene: Scene) => [scene.model, ...scene.parts("transform"), ...scene.parts("switch")];

const isNear = (box: number[] | undefined, wanted: number[]) =>
  box?.every((side, index) => Math.abs(side - wanted[index]!) < 0.1) ?? false;

/** The node leaves its parent, and nothing moves in the world or changes its order but the node. */
export function expectLeaving(expected: Expectation, id: Id, parents: Id[]) {
  const { scene } = expected;
  const from = scene.get(id, "parent");
  expected.mayRefuse = true;
  // A switch has no transform, and keeps its place through its children's.
  const carriers = (each: Id): Id[] =>
    scene.get(each, "kind") === "switch" ? scene.children(each).flatMap(carriers) : [each];
  for (const carrier of carriers(id)) expected.allow(carrier, "transform");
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
  expected.require("the part stays where it was", (after) =>
    scene.geometryIn([id]).every((part) => isNear(after.get(part, "box"), scene.get(part, "box"))),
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
  discard: [
    1,
    ({ scene, pick }) => {
      const id = pick(scene.parts());
      return {
        tool: "discard_nodes",
        args: { unique_paths: [scene.reference(id)] },
        expect(expected) {
          expectLeaving(expected, id, []);
          expected.allowNew(/^transform$/);
          expected.allow(id, "parent");
          expected.require(
            "it is out of the model and hidden, and still exists",
            (after) => after.has(id) && !after.isShown(id) && !after.parts().includes(id),
          );
        },
      };
    },
  ],
  duplicate: [
    1,
    ({ scene, pick }) => {
      const [id, name] = [pick(scene.movableParts()), fresh("Copy")];
      const mirror = oneIn(2) ? "y" : undefined;
      return {
        tool: "duplicate_nodes",
        args: { unique_paths: [scene.reference(id)], name, mirror },
        expect(expected) {
          const now = expected.scene;
          const parent = now.get(id, "parent");
          expected.mayRefuse = now.sharers(parent, "name").length > 1;
          expected.allowNew(/^(transform|switch|geometry)$/);
          expected.require("the copy is beside the original, with each part in its place", (after) => {
            const copies = after.children(parent).filter((each) => after.get(each, "name") === name);
            const [originals, made] = [now.geometryIn([id]), after.geometryIn(copies)];
            const flipped = (box: number[]) => (mirror ? box.with(1, -box[4]!).with(4, -box[1]!) : box);
            return (
              copies.length === 1 &&
              originals.every((part, index) =>
                isNear(after.get(made[index]!, "box"), flipped(now.get(part, "box"))),
              )
            );
          });
        },
      };
    },
  ],
  "turn on a hinge": [
    1,
    ({ scene, pick }) => {
      const [id, x] = [pick(scene.movableParts()), 100 * below(9)];
      const turn = { point: [x, 0, 0], axis: [0, 0, 1], degrees: 180, keep_pivot: oneIn(2) };
      return {
        tool: "rotate_nodes",
        args: { unique_paths: [scene.reference(id)], ...turn },
        expect(expected) {
          const now = expected.scene;
          const turned = ([x0, y0, z0, x1, y1, z1]: number[]) => [
            2 * x - x1!,
            -y1!,
            z0!,
            2 * x - x0!,
            -y0!,
            z1!,
          ];
          expected.allow(id, "transform");
          expected.require("each part has made half a turn about the hinge", (after) =>
            now
              .geometryIn([id])
              .every((part) => isNear(after.get(part, "box"), turned(now.get(part, "box")))),
          );
        },
      };
    },
  ],
  "tag and describe": [
    1,
    ({ scene, pick }) => {
      const [id, tag, number] = [pick(scene.parts()), fresh("tag"), fresh("P")];
      return {
        tool: "set_node_metadata",
        args: { unique_paths: [scene.reference(id)], add_tags: [tag], entries: { number } },
        expect(expected) {
          expected.set(id, "tags", [...(expected.get(id, "tags") ?? []), tag]);
          expected.set(id, "metadata", { ...expected.get(id, "metadata"), number });
        },
      };
    },
  ],
};
