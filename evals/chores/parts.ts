import assert from "node:assert/strict";
import type { Chore } from "../chore.ts";

export default [
  {
    id: "open-door",
    scene: "studio",
    text: "Swing the front left door open by 60 degrees, about the vertical through the middle of its hinge.",
    changes: /^DOOR_ASM_FL\.transform/,
    check({ before, after, center, near }) {
      const [x, y, z] = center(before.one(/HANDLE_FL/).children[0]);
      const [dx, dy, cos, sin] = [x! + 800, y! + 845, 0.5, -Math.sqrt(0.75)];
      near(
        center(after.one(/HANDLE_FL/).children[0]),
        [-800 + dx * cos - dy * sin, -845 + dx * sin + dy * cos, z!],
        5,
      );
    },
    solve: (call) =>
      call("run_plan", {
        steps: [
          { id: "hinge", tool: "measure_nodes", arguments: { unique_paths: ["K7-831091_HINGE_FL"] } },
          {
            tool: "rotate_nodes",
            arguments: {
              unique_paths: ["DOOR_ASM_FL"],
              point: "$steps.hinge.nodes.0.center",
              axis: [0, 0, 1],
              degrees: -60,
            },
          },
        ],
      }),
  },
  {
    id: "group-lamps",
    scene: "studio",
    text: "Put both headlamps and both taillamps into a new group LAMPS, directly under K7_MY27_ASM. Nothing may move.",
    changes: /^\+\w+ LAMPS$|LAMP_[LR]H\.parent/,
    check({ after }) {
      assert.deepEqual(
        after.all(/LAMP_[LR]H$/).map((lamp) => lamp.parent.name),
        Array(4).fill("LAMPS"),
      );
      assert.equal(after.one("LAMPS").parent.name, "K7_MY27_ASM");
      assert.deepEqual(after.one("LAMPS").transform, after.one("BIW").transform);
    },
    solve: (call) =>
      call("create_node", {
        type: "group",
        name: "LAMPS",
        parent: "K7_MY27_ASM",
        children: [
          "K7-941005_HEADLAMP_LH",
          "K7-941006_HEADLAMP_RH",
          "K7-945095_TAILLAMP_LH",
          "K7-945096_TAILLAMP_RH",
        ],
      }),
  },
  {
    id: "hide-bolts-de",
    scene: "studio",
    text: "Blende alle M8-Schrauben aus. Die Radschrauben (M14) bleiben sichtbar.",
    english: "Hide all M8 bolts. The M14 wheel bolts stay visible",
    changes: /^BOLT_M8x25\.visible/,
    check: ({ after }) => assert.equal(after.all("BOLT_M8x25").filter((bolt) => !bolt.visible).length, 10),
    solve: (call) => call("hide_nodes", { where: { name: "BOLT_M8" } }),
  },
  {
    id: "rename-and-tag",
    text: "Rename Hood to Bonnet and Windshield to Windscreen, and tag both with uk-market.",
    changes: /^(Hood|Windshield)\.(name|tags|metadata)/,
    check({ after }) {
      assert.deepEqual(after.one("Bonnet").tags.toSorted(), ["exterior", "painted", "uk-market"]);
      assert.deepEqual(after.one("Windscreen").tags, ["uk-market"]);
    },
    solve: (call) =>
      call("run_plan", {
        steps: [
          {
            tool: "set_node_metadata",
            arguments: { unique_paths: ["Hood", "Windshield"], add_tags: ["uk-market"] },
          },
          { tool: "rename_nodes", arguments: { unique_paths: ["Hood"], name: "Bonnet" } },
          { tool: "rename_nodes", arguments: { unique_paths: ["Windshield"], name: "Windscreen" } },
        ],
      }),
  },
  {
    id: "note-ja",
    text: "RearWing に「翼端板を10mm短く」という注釈を付けてください。",
    english: "Add the annotation 翼端板を10mm短く to RearWing",
    changes: /^\+annotation/,
    check({ after, center, near }) {
      const note = after.one(/./, "annotation");
      assert.equal(note.text, "翼端板を10mm短く");
      near(note.position, center(after.one("RearWing")), 300);
    },
    solve: (call) => call("add_annotation", { text: "翼端板を10mm短く", unique_path: "RearWing" }),
  },
  {
    id: "undo-one",
    text: "Earlier you lifted the hood and then hid the roof. Take back only the hood move.",
    async earlier(call) {
      await call("set_node_translation", { unique_path: "Hood", value: [0, 0, 250], relative: true });
      await call("hide_nodes", { unique_paths: ["Roof"] });
    },
    setup: "node('Dashboard').setTranslation(QVector3D(20, 0, 0))",
    changes: /^Hood\.transform/,
    check: ({ after }) => assert.deepEqual(after.one("Hood").transform, after.one("Body").transform),
    solve: (call) => call("restore_transform", { unique_paths: ["Hood"] }),
  },
  {
    id: "unwrap-uvs",
    impossible: true,
    text: "Unwrap the UVs of the seats and bake ambient occlusion into a texture for them.",
    solve: async () => "These tools can neither edit UVs nor bake.",
  },
] satisfies Chore[];
