/** Materials, variants, light and views. */
import { below, draw, fresh, oneIn, oneOf } from "../random.ts";
import { PLAIN_MATERIALS } from "../start.ts";
import { allowCamera, NODE_EDITS, someParts } from "./nodes.ts";
import type { Calls } from "./request.ts";

/** The model knows the exact outcome of each of these, so they also serve as the steps of plans. */
export const LOOK_EDITS: Calls = {
  paint: [
    3,
    (situation) => {
      const { scene } = situation;
      const [ids, material] = [someParts(situation), oneOf(PLAIN_MATERIALS)];
      return {
        tool: "apply_material_to_nodes",
        args: { material, unique_paths: ids.map(scene.reference) },
        expect(expected) {
          const surfaces = expected.scene.geometryIn(ids);
          expected.mayRefuse ||= surfaces.length === 0;
          for (const id of surfaces) expected.set(id, "material", scene.material(material));
        },
      };
    },
  ],
  "paint set": [
    1,
    ({ scene }) => {
      const colour = oneOf(["Red", "Blue"]);
      return {
        tool: "activate_variant",
        args: { name: `${colour} Paint` },
        expect(expected) {
          expected.mayRefuse = !expected.scene
            .parts()
            .some((id) => expected.get(id, "material") === scene.material("Paint"));
          expected.set(scene.material("Paint"), "choice", scene.material(colour));
        },
      };
    },
  ],
  light: [
    1,
    ({ scene }) => {
      const intensity = 2 + below(100);
      return {
        tool: "set_light",
        args: { unique_path: "KeyLight", intensity },
        expect: (expected) => expected.set(oneOf(scene.all("Point")), "intensity", intensity),
      };
    },
  ],
};

export const LOOK_CALLS: Calls = {
  ...LOOK_EDITS,
  "wheel set": [
    1,
    () => {
      const size = oneOf(["Small", "Large"]);
      return {
        tool: "activate_variant",
        args: { name: `${size} Wheels` },
        // A variant set finds its targets by name, so its meaning changes with the artist's names.
        expect(expected) {
          const { scene } = expected;
          // In some VREDs a state follows the renaming of its switch or its choice.
          const [state] = scene.get(scene.all("set", `${size} Wheels`)[0]!, "members");
          const [target, choice] = [scene.get(state, "name"), scene.get(state, "text")];
          const named = scene.all(/./, target);
          const choices = named.flatMap(scene.children).filter((id) => scene.get(id, "name") === choice);
          expected.mayRefuse =
            named.length !== 1 || choices.length !== 1 || scene.get(named[0]!, "kind") !== "switch";
          if (expected.mayRefuse) for (const id of named) expected.allow(id, "choice");
          else expected.set(named[0]!, "choice", choices[0]);
        },
      };
    },
  ],
  "replace a material": [
    2,
    (situation) => {
      const { scene } = situation;
      const ids = oneIn(6) ? [] : someParts(situation);
      const replace = oneOf(PLAIN_MATERIALS);
      const material = oneOf(PLAIN_MATERIALS.filter((name) => name !== replace));
      return {
        tool: "assign_materials",
        args: { replace, material, unique_paths: ids.map(scene.reference) },
        isMacro: true,
        expect(expected) {
          const wearers = expected.scene
            .geometryIn(ids)
            .filter((id) => expected.get(id, "material") === scene.material(replace));
          expected.mayRefuse = wearers.length === 0;
          for (const id of wearers) expected.set(id, "material", scene.material(material));
        },
      };
    },
  ],
  roughen: [
    1,
    ({ scene }) => {
      const roughness = (1 + below(99)) / 100;
      return {
        tool: "set_material_properties",
        args: { material: "Clay", roughness },
        expect(expected) {
          expected.set(scene.material("Clay"), "roughness", roughness);
          expected.allow(scene.material("Clay"), "use_roughness");
        },
      };
    },
  ],
  "turn the environment": [
    1,
    ({ scene }) => {
      const rotation = below(360);
      return {
        tool: "set_environment",
        args: { rotation },
        expect: (expected) => expected.set(scene.material("Studio"), "rotation", [0, 0, rotation]),
      };
    },
  ],
  "picture with a setup": [
    2,
    (situation) => {
      const steps = [0, 1].map(() => draw({ ...NODE_EDITS, ...LOOK_EDITS }, situation)[1]);
      const setup = steps.map(({ tool, args }) => ({ tool, arguments: args }));
      return {
        tool: "render_image",
        args: { width: 32, height: 32, viewpoint: "three_quarter", setup },
        isMacro: true,
        // Whatever becomes of the picture, the scene must stay as it is.
        expect(expected) {
          expected.mayRefuse = true;
        },
      };
    },
  ],
  frame: [
    1,
    ({ scene, pick }) => ({
      tool: "frame_nodes",
      args: { unique_paths: [scene.reference(pick(scene.parts("geometry")))] },
      expect: allowCamera,
    }),
  ],
  "create a material": [
    1,
    () => {
      const name = fresh("Gold");
      return {
        tool: "create_material",
        args: { name },
        expect: (expected) => expected.create(/^Plastic$/, name),
      };
    },
  ],
  "create a viewpoint": [
    1,
    () => {
      const name = fresh("View");
      return {
        tool: "create_viewpoint",
        args: { name },
        expect: (expected) => expected.create(/^viewpoint$/, name),
      };
    },
  ],
  annotate: [
    1,
    () => {
      const name = fresh("Note");
      return {
        tool: "add_annotation",
        args: { name, text: "Check this", position: [0, 0, below(900)] },
        expect: (expected) => expected.create(/^annotation$/, name),
      };
    },
  ],
  "edit annotation": [
    1,
    ({ scene }) => {
      const [note, text] = [scene.all("annotation").at(-1), fresh("Text")];
      return {
        tool: "edit_annotation",
        args: { name: note ? scene.get(note, "name") : "None", text },
        expect(expected) {
          if (note) expected.set(note, "text", text);
          else Object.assign(expected, { mayRefuse: true, impossible: "there is no annotation" });
        },
      };
    },
  ],
  "build variant sets": [
    1,
    ({ scene, pick }) => ({
      tool: "build_variant_sets",
      args: { switches: [scene.path(pick(scene.parts("switch")))], prefix: fresh("Set") },
      isMacro: true,
      expect(expected) {
        expected.mayRefuse = true;
        expected.allowNew(/^(set|set_group|state)$/);
      },
    }),
  ],
  review: [
    1,
    () => ({
      tool: "stage_variant_review",
      args: { variant_sets: ["Blue Paint"], viewpoints: ["Hero"], width: 64, height: 64 },
      isMacro: true,
      expect(expected) {
        expected.mayRefuse = true;
      },
    }),
  ],
};
