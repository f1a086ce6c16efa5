/** Editing variant sets, switch materials and paints. */
import type { Id, Scene } from "../model.ts";
import { fresh, oneOf } from "../random.ts";
import { PLAIN_MATERIALS } from "../start.ts";
import type { Calls } from "./request.ts";

const SET_PARTS = /^(set|set_group|set_reference|state)$/;

/** Other calls rely on what the first sets of the scene are called, and on what they switch. */
const anySet = (scene: Scene) => oneOf(scene.all("set", oneOf(["Red Paint", "Blue Paint"])));

const hides = (scene: Scene, set: Id, part: Id) =>
  scene
    .get(set, "members")
    .some(
      (state: Id) =>
        scene.get(state, "text") === "!Disable" && [part, undefined, null].includes(scene.get(state, "link")),
    );

export const VARIANT_CALLS: Calls = {
  "create a variant set": [
    1,
    ({ scene, pick }) => {
      const [name, part] = [fresh("Edition"), pick(scene.parts("geometry"))];
      const set = [{ node: scene.reference(part), visible: false }];
      return {
        tool: "edit_variant_set",
        args: { name, create: true, include: ["Blue Paint"], set },
        expect(expected) {
          // A VRED that cannot pin a state refuses a part that has namesakes.
          expected.mayRefuse ||= expected.scene.all(/./, expected.get(part, "name")).length > 1;
          expected.allowNew(SET_PARTS);
          expected.require(`${name} hides the part`, (after) =>
            after.all("set", name).some((id) => hides(after, id, part)),
          );
        },
      };
    },
  ],
  "regroup a variant set": [
    1,
    ({ scene }) => {
      // A new group would come back as another object when its undo is undone, which the model cannot follow.
      const [set, group] = [anySet(scene), oneOf(["Paint", "Wheels"])];
      return {
        tool: "edit_variant_set",
        args: { name: scene.get(set, "name"), group },
        expect(expected) {
          expected.allow(set, "parent");
          for (const id of expected.scene.all("set_group")) expected.allow(id, "children");
          expected.require(
            `it is in ${group}`,
            (after) => after.get(after.get(set, "parent"), "name") === group,
          );
        },
      };
    },
  ],
  "add a choice": [
    1,
    ({ scene }) => {
      const [name, paint] = [oneOf(PLAIN_MATERIALS), scene.material("Paint")];
      return {
        tool: "edit_switch_material",
        args: { name: "Paint", add: [name] },
        expect: (expected) =>
          expected.set(paint, "members", [
            ...new Set([...expected.get(paint, "members"), scene.material(name)]),
          ]),
      };
    },
  ],
  "build a colourway": [
    1,
    ({ scene }) => {
      const [name, paint] = [fresh("Signal"), scene.material("Paint")];
      return {
        tool: "build_colorways",
        args: {
          switch_material: "Paint",
          group: "Paint",
          rows: [{ name, color: "#FF8000", finish: "metallic" }],
        },
        isMacro: true,
        expect(expected) {
          expected.create(/^MetallicCarpaint$/, name);
          expected.create(/^set$/, name);
          expected.allowNew(SET_PARTS);
          expected.allow(paint, "members");
          expected.require(
            `${name} is the last choice`,
            (after) => after.get(after.get(paint, "members").at(-1), "name") === name,
          );
        },
      };
    },
  ],
};
