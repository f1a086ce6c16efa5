import assert from "node:assert/strict";
import type { Chore } from "../chore.ts";

export default [
  {
    id: "door-gaps",
    scene: "studio",
    text: "Check the shut line between the front and rear door skins on each side against 4 ± 0.5 mm. Give me the CSV, and tell me the largest gap.",
    check({ answer, text }) {
      assert.match(text(/stations\.csv$/), /Out of tolerance/);
      assert.match(answer, /\b5[.,](5|49)/);
    },
    async solve(call) {
      const rows = [
        { first: "K7-831051_DOOR_OTR_FL", second: "K7-833051_DOOR_OTR_RL" },
        { first: "K7-831052_DOOR_OTR_FR", second: "K7-833052_DOOR_OTR_RR" },
      ];
      const { seams } = await call("check_gap_and_flush", { rows, gap: 4, gap_tolerance: 0.5 });
      return `${Math.max(...seams.map((seam: any) => seam.gap.max))} mm`;
    },
  },
  {
    id: "handover-audit",
    text: "Before I hand this scene over: which parts are hidden, and which materials are unused? Change nothing.",
    setup: "node('Intakes').setVisibilityFlag(False)",
    check({ answer }) {
      for (const name of [/Intakes/i, /License ?Plate/i, /Clay/i]) assert.match(answer, name);
    },
    solve: async (call) => JSON.stringify(await call("audit_scene")),
  },
  {
    id: "who-uses-red-de",
    scene: "studio",
    text: "Tornadorot entfällt vielleicht. Welche Variantensets wären betroffen, auch indirekt?",
    english: "Which variant sets use Tornadorot, also indirectly?",
    check({ answer }) {
      for (const set of [/M_EXT_Paint_03/, /P_L3/]) assert.match(answer, set);
    },
    solve: async (call) => JSON.stringify(await call("find_variant_sets", { material: "Tornadorot" })),
  },
  {
    id: "part-number-ja",
    text: "今選択しているパーツの部品番号を教えてください。",
    english: "What is the part number of the selected part?",
    setup: "vrScenegraphService.setSelection([node('Door_R')])",
    check: ({ answer }) => assert.match(answer, /CC-1203/),
    async solve(call) {
      const { nodes } = await call("get_selected_nodes");
      return JSON.stringify(await call("get_node_metadata", { unique_path: nodes[0].unique_path }));
    },
  },
  {
    id: "wing-span",
    text: "How wide is the rear wing from tip to tip, in whole millimetres?",
    check({ answer, before }) {
      const { box } = before.one("RearWing");
      assert.match(
        answer.replace(/(?<=\d)[, ](?=\d{3}\b)/g, ""),
        new RegExp(`\\b${Math.round(box[4] - box[1])}\\b`),
      );
    },
    solve: async (call) =>
      `${(await call("measure_nodes", { unique_paths: ["RearWing"] })).nodes[0].size[1]} mm`,
  },
] satisfies Chore[];
