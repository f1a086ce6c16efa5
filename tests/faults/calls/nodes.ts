import type { Expectation } from "../expectation.ts";
import { type Id, same } from "../model.ts";
import { below, fresh, oneIn, oneOf } from "../random.ts";
import type { Calls, Request, Situation } from "./request.ts";

const vector = () => [1 + below(40), below(40), below(40)];
export const someParts = ({ scene, pick }: Situation) => [...new Set([1, 2].map(() => pick(scene.parts())))];

/** VRED may give a node's new name to the variant states that mean that node, and no namesake of it. */
function allowStatesToFollow(expected: Expectation, id: Id, name: string) {
  const { scene } = expected;
  const [old, parent] = [scene.get(id, "name"), scene.get(id, "parent")];
  const isSole = (among: Id[]) => among.filter((each) => scene.get(each, "name") === old).length === 1;
  for (const state of scene.all("state")) {
    const link = scene.get(state, "link");
    if (link ? link === id : scene.get(state, "name") === old && isSole(scene.content()))
      expected.allow(state, "name", name);
  }
  for (const state of isSole(scene.children(parent)) ? scene.all("state", scene.get(parent, "name")) : [])
    if (scene.get(state, "text") === old) expected.allow(state, "text", name);
}

function transforming(
  tool: string,
  component: string,
  values: () => number[],
  combine: (a: number, b: number) => number,
) {
  return ({ scene, pick }: Situation): Request => {
    const [id, value, relative] = [pick(scene.movableParts()), values(), !oneIn(4)];
    return {
      tool,
      args: { unique_path: scene.reference(id), value, relative },
      expect(expected) {
        const old = expected.get(id, "transform");
        const next = value.map((each, axis) => (relative ? combine(old?.[component]?.[axis], each) : each));
        expected.set(id, "transform", { ...old, [component]: next });
      },
    };
  };
}

function showing(tool: string, isVisible: boolean) {
  return (situation: Situation): Request => {
    const ids = someParts(situation);
    return {
      tool,
      args: { unique_paths: ids.map(situation.scene.reference) },
      expect(expected) {
        for (const id of ids) expected.set(id, "visible", isVisible);
      },
    };
  };
}

export function allowCamera(expected: Expectation) {
  for (const property of ["lens", "transform"])
    expected.allow(expected.scene.get("scene", "camera"), property);
}

const add = (a: number, b: number) => a + b;

/** The model knows the exact outcome of each of these, so they also serve as the steps of plans. */
export const NODE_EDITS: Calls = {
  move: [5, transforming("set_node_translation", "translation", vector, add)],
  turn: [1, transforming("set_node_rotation", "rotation", () => [0, 0, 1 + below(9)], add)],
  scale: [
    1,
    transforming(
      "set_node_scale",
      "scale",
      () => [oneOf([0.5, 2]), 1, 1],
      (a, b) => a * b,
    ),
  ],
  hide: [3, showing("hide_nodes", false)],
  show: [1, showing("show_nodes", true)],
  choose: [
    4,
    ({ scene, pick }) => {
      const id = pick(scene.parts("switch"));
      const child = oneOf(scene.children(id));
      const name = scene.get(child, "name");
      const isUnique = scene.children(id).filter((each) => scene.get(each, "name") === name).length === 1;
      return {
        tool: "set_switch_choice",
        args: {
          unique_path: scene.reference(id),
          choice: isUnique ? name : scene.children(id).indexOf(child),
        },
        expect: (expected) => expected.set(id, "choice", child),
      };
    },
  ],
};

const centre = (box: number[]) => [0, 1, 2].map((axis) => (box[axis]! + box[axis + 3]!) / 2);
const isNear = (a: number, b: number) => Math.abs(a - b) < 0.1;

export const NODE_CALLS: Calls = {
  ...NODE_EDITS,
  rename: [
    2,
    ({ scene, pick }) => {
      const [id, name] = [pick(scene.parts()), oneIn(3) ? "Bolt" : fresh("Named")];
      return {
        tool: "rename_nodes",
        args: { unique_paths: [scene.reference(id)], name },
        expect(expected) {
          expected.set(id, "name", name);
          if (expected.scene.get("scene", "renames_states")) allowStatesToFollow(expected, id, name);
        },
      };
    },
  ],
  select: [
    1,
    ({ scene, pick }) => {
      const id = pick(scene.parts());
      return {
        tool: "select_nodes",
        args: { unique_paths: [scene.reference(id)] },
        expect: (expected) => expected.set("scene", "selection", [id]),
      };
    },
  ],
  isolate: [
    3,
    ({ scene, pick }) => {
      const [id, frame] = [pick(scene.parts("geometry")), oneIn(2)];
      return {
        tool: "isolate_parts",
        args: { unique_paths: [scene.reference(id)], frame },
        isMacro: true,
        expect(expected) {
          for (const each of expected.scene.content()) expected.allow(each, "visible");
          for (const each of expected.scene.parts("switch")) expected.allow(each, "choice");
          if (frame) allowCamera(expected);
          expected.require("only the part shows", (after) =>
            same(
              after.parts("geometry").filter((each) => after.isShown(each)),
              [id],
            ),
          );
        },
      };
    },
  ],
  ground: [
    2,
    ({ scene, pick }) => {
      const [id, gap] = [pick(scene.parts("geometry")), below(100)];
      return {
        tool: "align_parts",
        args: { unique_paths: [scene.reference(id)], mode: "ground", gap, move_clones: true },
        isMacro: true,
        expect(expected) {
          expected.mayRefuse = !expected.scene.isShown(id);
          expected.allow(id, "transform");
          expected.require("the part has its gap", (after) => isNear(after.get(id, "box")?.[2], gap));
        },
      };
    },
  ],
  mirror: [
    1,
    ({ scene }) => {
      const panels = scene.all("geometry", "Panel");
      const source = oneOf(panels);
      const [twin, position] = [oneOf(panels.filter((id) => id !== source)), below(100)];
      return {
        tool: "mirror_pair",
        args: { unique_path: scene.path(source), target: scene.path(twin), axis: "y", position },
        isMacro: true,
        expect(expected) {
          expected.mayRefuse = true;
          expected.allow(twin, "transform");
          expected.require("the twin lies opposite the part", (after) => {
            if (!after.has(source) || !after.has(twin)) return false;
            const [from, to] = [source, twin].map((id) => centre(after.get(id, "box")));
            return from!.every((value, axis) =>
              isNear(axis === 1 ? 2 * position - value : value, to![axis]!),
            );
          });
        },
      };
    },
  ],
  explode: [
    1,
    ({ scene, pick }) => {
      const id: Id = pick(scene.parts("transform"));
      return {
        tool: "explode_assembly",
        args: { unique_paths: [scene.reference(id)], distance: 50 + below(50), move_clones: true },
        isMacro: true,
        expect(expected) {
          const inside = expected.scene.subtree(id).slice(1);
          expected.mayRefuse = true;
          for (const each of inside) expected.allow(each, "transform");
          expected.require("a part has moved", (after) =>
            inside.some((each) => !same(after.get(each, "transform"), scene.get(each, "transform"))),
          );
        },
      };
    },
  ],
};
