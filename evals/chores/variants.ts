import assert from "node:assert/strict";
import type { Chore } from "../chore.ts";

export default [
  {
    id: "launch-edition",
    scene: "studio",
    text: "Create a variant set P_LAUNCH next to the other lines: Tiefschwarz paint, the WHL_19_B wheels and cognac leather.",
    changes: /^\+(set P_LAUNCH|state|set_reference)/,
    async check({ after, activate, shown }) {
      assert.equal(
        after.one("P_LAUNCH", "set").parent,
        after.one("P_L1", "set").parent,
        "It is in another group",
      );
      await activate(["P_LAUNCH"]);
      assert.deepEqual(await Promise.all(["Lack", "SW_Wheels", "Leder"].map(shown)), [
        "Tiefschwarz",
        "WHL_19_B",
        "Leder_Cognac",
      ]);
    },
    solve: (call) =>
      call("edit_variant_set", {
        name: "P_LAUNCH",
        create: true,
        group: "MY27/Lines",
        set: [
          { material: "Lack", choice: "Tiefschwarz" },
          { node: "SW_Wheels", choice: "WHL_19_B" },
          { material: "Leder", choice: "Leder_Cognac" },
        ],
      }),
  },
  {
    id: "exhaust-sets",
    text: "The exhaust options have no variant sets yet. Make one for each, named EX_ and then the option.",
    changes: /^\+(set EX_|set_group|state)/,
    async check({ activate, shown }) {
      for (const option of ["Quad", "Twin"]) {
        await activate([`EX_${option}`]);
        assert.equal(await shown("Exhaust"), option);
      }
    },
    solve: (call) => call("build_variant_sets", { switches: ["Exhaust"], prefix: "EX_" }),
  },
  {
    id: "colourways-de",
    scene: "studio",
    text: "Leg die neuen Außenfarben aus farben.csv als Lacke an, jede mit einem eigenen Variantenset gleichen Namens.",
    english: "Add the new exterior colours in farben.csv as paints, each with a variant set of the same name",
    files: { "farben.csv": "Name;Hex;Finish\r\nSalbeigrün;#808F70;matte\r\nKupfer;#B87333;metallic\r\n" },
    changes: /^\+(\w+ (Salbeigrün|Kupfer)$|state|set_group)|^Lack\.members/,
    async check({ after, activate, shown, near }) {
      near(after.one("Kupfer").color, [0.479, 0.171, 0.033], 0.005);
      near(after.one("Salbeigrün").color, [0.216, 0.275, 0.162], 0.005);
      assert.equal(after.one("Lack").members.length, 7);
      for (const paint of ["Salbeigrün", "Kupfer"]) {
        await activate([paint]);
        assert.equal(await shown("Lack"), paint);
      }
    },
    solve: (call) => call("build_colorways", { table_path: "farben.csv", switch_material: "Lack" }),
  },
  {
    id: "show-configuration-ja",
    scene: "studio",
    text: "ボディカラーを Reflexsilber に、環境を Night に切り替えてください。",
    english: "Switch the body colour to Reflexsilber and the environment to Night",
    changes: /^(Lack|Environments)\.choice/,
    check: async ({ shown }) =>
      assert.deepEqual([await shown("Lack"), await shown("Environments")], ["Reflexsilber", "Night"]),
    solve: (call) =>
      call("run_plan", {
        steps: [
          { tool: "activate_variant", arguments: { name: "M_EXT_Paint_05" } },
          { tool: "set_environment", arguments: { name: "Night" } },
        ],
      }),
  },
  {
    id: "black-pack",
    text: "Black pack: whatever is Chrome on the two doors becomes Carbon. The other chrome parts stay.",
    changes: /^Handle\.material/,
    check: ({ after }) =>
      assert.deepEqual(
        after.all("Handle").map((handle) => handle.material.name),
        ["Carbon", "Carbon"],
      ),
    solve: (call) =>
      call("assign_materials", { replace: "Chrome", material: "Carbon", unique_paths: ["Door_L", "Door_R"] }),
  },
] satisfies Chore[];
