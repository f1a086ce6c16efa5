/** Twenty chores from a visualisation specialist's week. They and their solutions were written by a model. */
import assert from "node:assert/strict";
import type { Call, Chore } from "./chore.ts";
import type { Outcome } from "./outcome.ts";
import type { Scene, SceneObject } from "./scene.ts";

const SMALL: [number, number] = [320, 180];

const TOW_HITCH = `v 2180 -30 280
v 2320 -30 280
v 2320 30 280
v 2180 30 280
v 2300 0 400
f 4 3 2 1
f 1 2 5
f 2 3 5
f 3 4 5
f 4 1 5
`;

const plan = (call: Call, ...steps: [tool: string, args: object][]) =>
  call("run_plan", { steps: steps.map(([tool, args]) => ({ tool, arguments: args })) });

const select = (...names: string[]) =>
  `vrScenegraphService.setSelection([node(name) for name in ${JSON.stringify(names)}])`;

const meshesOf = (node: SceneObject): SceneObject[] => [
  ...(node.mesh ? [node] : []),
  ...(node.children ?? []).flatMap(meshesOf),
];

/** The world box around all geometry under the nodes. */
function boxOf(...nodes: SceneObject[]) {
  const boxes = nodes.flatMap(meshesOf).map(({ box }) => box);
  return [0, 1, 2, 3, 4, 5].map((at) => (at < 3 ? Math.min : Math.max)(...boxes.map((box) => box[at])));
}

/** Each part of the studio scene whose surfaces got another material, with that material. */
function repainted({ before, after }: Pick<Outcome, "before" | "after">) {
  const old = new Map(before.all("Surface").map(({ mark, material }) => [mark, material.mark]));
  const changed = after.all("Surface").filter(({ mark, material }) => old.get(mark) !== material.mark);
  // The first surface is the part's skin. A mirror's plastic foot may keep its own material.
  for (const { parent, material } of changed) assert.equal(parent.children[0].material.name, material.name);
  return Object.fromEntries(changed.map(({ parent, material }) => [parent.name, material.name]));
}

const notesOf = (scene: Scene) => scene.all(/./, "annotation");

async function pinNotes(call: Call) {
  for (const [name, unique_path, text] of [
    ["DR-01", "K7-831081_HANDLE_FL", "Handle sits 2 mm proud"],
    ["DR-02", "K7-823031_HOOD_OTR", "Highlight breaks at the hood crease"],
    ["DR-03", "K7-945095_TAILLAMP_LH", "Lens is too orange"],
  ])
    await call("add_annotation", { name, unique_path, text });
}

/** Whether the answer has the figure, with or without a thousands separator. */
const hasFigure = (answer: string, figure: number) =>
  assert.match(answer.replace(/(?<=\d)[,.\s](?=\d{3}(?!\d))/g, ""), new RegExp(`(?<!\\d)${figure}(?!\\d)`));

export default [
  {
    id: "rim-choice-pdf",
    scene: "studio",
    text: "Design can't settle on a rim. Both wheel designs on the black car and on the silver one, from the wheel cam, as a PDF I can mail round. 320 x 180 per picture is plenty.",
    async check({ file, pictured }) {
      file(/\.pdf$/);
      for (const paint of ["M_EXT_Paint_04", "M_EXT_Paint_05"])
        for (const wheels of ["G_EXT_Whl_01", "G_EXT_Whl_02"])
          await pictured({ sets: [paint, wheels], view: "CAM_04_WHL", size: SMALL });
    },
    solve: (call) =>
      call("stage_variant_review", {
        shots: ["M_EXT_Paint_04", "M_EXT_Paint_05"].flatMap((paint) =>
          ["G_EXT_Whl_01", "G_EXT_Whl_02"].map((wheels) => ({
            viewpoint: "CAM_04_WHL",
            variant_sets: [paint, wheels],
          })),
        ),
        width: 320,
        height: 180,
        deliver: ["pdf"],
      }),
  },
  {
    id: "agency-rejects",
    text: "The agency's verdicts are in verdicts.csv. Redo only the ones they rejected, same file names, PNG at 320 x 180.",
    files: {
      "verdicts.csv":
        "Image,View,Variant,Verdict\ngt_010,Hero,Glacier White,approved\ngt_020,Side Profile,Lagoon Blue,rejected\ngt_030,Hero,Carmine Candy,approved\ngt_040,Rear Detail,Torched Graphite,rejected\n",
    },
    async check({ files, pictured }) {
      assert.deepEqual(files(/gt_0[13]0/), []);
      await pictured({ sets: ["Lagoon Blue"], view: "Side Profile", size: SMALL, file: /gt_020\.png$/ });
      await pictured({ sets: ["Torched Graphite"], view: "Rear Detail", size: SMALL, file: /gt_040\.png$/ });
    },
    solve: (call) =>
      call("stage_variant_review", {
        table_path: "verdicts.csv",
        only_rows: { Verdict: "rejected" },
        columns: { file: "Image", viewpoint: "View", variant_sets: "Variant" },
        width: 320,
        height: 180,
      }),
  },
  {
    id: "sunset-teaser-fr",
    scene: "studio",
    text: "Il me faut une vignette teaser.jpg en 480 x 270 : la P_L3 au coucher du soleil, vue depuis la caméra trois quarts arrière enregistrée. Ma scène doit rester telle quelle.",
    english:
      "Render teaser.jpg at 480 x 270: P_L3 at sunset from the saved rear three-quarter camera, and leave the scene as it is",
    check: ({ pictured }) =>
      pictured({ sets: ["P_L3", "E_ENV_02"], view: "CAM_03_34R", size: [480, 270], file: /teaser\.jpg$/ }),
    solve: (call) =>
      call("render_image", {
        viewpoint: "CAM_03_34R",
        variant_sets: ["P_L3", "E_ENV_02"],
        width: 480,
        height: 270,
        path: "teaser.jpg",
      }),
  },
  {
    id: "base-line-contents",
    scene: "studio",
    text: "Product planning is on the phone: what paint, leather and wheels does the base line come with? They want the real names, our set codes mean nothing to them.",
    check({ answer }) {
      for (const name of [/Gletscherwei(ss|ß)/i, /Titanschwarz/i, /WHL.19.A/i]) assert.match(answer, name);
    },
    solve: async (call) => JSON.stringify(await call("get_variant_set_details", { name: "P_L1" })),
  },
  {
    id: "sport-line-respec",
    scene: "studio",
    text: "Spec change: P_L3 comes in silver now instead of red, and loses the spoiler. Wheels and leather stay, and red must still be available as a single colour.",
    changes: /^[+-](state|set_reference) |^P_L3\.|^(Lack|Leder|SW_Wheels|SW_Spoiler)\.choice/,
    async check({ activate, shown }) {
      const spec = () => Promise.all(["Lack", "SW_Spoiler", "SW_Wheels", "Leder"].map(shown));
      await activate(["P_L1", "M_EXT_Paint_03", "G_EXT_Aero_02"]);
      assert.deepEqual(await spec(), ["Tornadorot", "SPL_01", "WHL_19_A", "Leder_Titanschwarz"]);
      await activate(["P_L3"]);
      assert.deepEqual(await spec(), ["Reflexsilber", "SPL_00", "WHL_19_B", "Leder_Cognac"]);
    },
    solve: (call) =>
      call("edit_variant_set", {
        name: "P_L3",
        remove: [{ include: "M_EXT_Paint_03" }, { include: "G_EXT_Aero_02" }],
        include: ["M_EXT_Paint_05", "G_EXT_Aero_01"],
      }),
  },
  {
    id: "contrast-roof",
    scene: "studio",
    text: "two-tone pls: roof + both door mirrors always Tiefschwarz, whatever the body colour is",
    changes: /^(Surface|K7-\d+_(ROOF_OTR|MIRROR_[LR]H))\.material/,
    check: (outcome) =>
      assert.deepEqual(repainted(outcome), {
        "K7-817111_ROOF_OTR": "Tiefschwarz",
        "K7-857501_MIRROR_LH": "Tiefschwarz",
        "K7-857502_MIRROR_RH": "Tiefschwarz",
      }),
    solve: (call) =>
      call("apply_material_to_nodes", {
        material: "Tiefschwarz",
        unique_paths: ["K7-817111_ROOF_OTR", "K7-857501_MIRROR_LH", "K7-857502_MIRROR_RH"],
      }),
  },
  {
    id: "trim-sheet-by-number",
    scene: "studio",
    text: "Colour & Trim sent cmf.xlsx, by part number as usual. Put it on the car, but leave out the steering wheel row, that one isn't signed off.",
    files: {
      "cmf.xlsx": [
        ["K7 colour and trim update"],
        [],
        ["Part no.", "Description", "Material"],
        ["K7-857003", "Instrument panel", "Leder_Titanschwarz"],
        ["K7-419091", "Steering wheel", "Leder_Cognac"],
        ["K7-831081", "Handle front left", "Alu_poliert"],
        ["K7-831082", "Handle front right", "Alu_poliert"],
      ],
    },
    changes: /^(Surface|K7-\d+_(IP_CARRIER|HANDLE_F[LR]))\.material/,
    check: (outcome) =>
      assert.deepEqual(repainted(outcome), {
        "K7-857003_IP_CARRIER": "Leder_Titanschwarz",
        "K7-831081_HANDLE_FL": "Alu_poliert",
        "K7-831082_HANDLE_FR": "Alu_poliert",
      }),
    solve: (call) =>
      call("assign_materials", {
        rows: [
          { pattern: "K7-857003*", material: "Leder_Titanschwarz" },
          { pattern: "K7-831081*", material: "Alu_poliert" },
          { pattern: "K7-831082*", material: "Alu_poliert" },
        ],
      }),
  },
  {
    id: "third-leather-de",
    scene: "studio",
    text: "Wir kriegen ein drittes Leder: Leder_Bordeaux, #6B1F2A, Rauheit 0,6. Häng es an den Leder-Switch und leg M_INT_Trim_03 dafür an, in derselben Gruppe wie die beiden anderen.",
    english:
      "Create Leder_Bordeaux, #6B1F2A, roughness 0.6, add it to the Leder switch, and create M_INT_Trim_03 for it in the same group as the other two",
    changes: /^\+(\w+ Leder_Bordeaux$|set M_INT_Trim_03$|state )|^Leder\.(members|choice)/,
    async check({ after, activate, shown, near }) {
      const { color, roughness } = after.one("Leder_Bordeaux");
      near([...color, roughness], [0.147, 0.0137, 0.0232, 0.6], 0.003);
      assert.equal(after.one("Leder").members.length, 3);
      assert.equal(after.one("M_INT_Trim_03", "set").parent, after.one("M_INT_Trim_01", "set").parent);
      await activate(["M_INT_Trim_01", "M_INT_Trim_03"]);
      assert.equal(await shown("Leder"), "Leder_Bordeaux");
    },
    solve: (call) =>
      plan(
        call,
        ["create_material", { name: "Leder_Bordeaux", color: "#6B1F2A", roughness: 0.6 }],
        ["edit_switch_material", { name: "Leder", add: ["Leder_Bordeaux"] }],
        [
          "edit_variant_set",
          {
            name: "M_INT_Trim_03",
            create: true,
            group: "MY27/INT/Trim",
            set: [{ material: "Leder", choice: "Leder_Bordeaux" }],
          },
        ],
      ),
  },
  {
    id: "tow-hitch-data",
    scene: "studio",
    text: "hitch.obj just came in from the supplier, already in car position. Bring it in under BIW and give it the same steel as the bolts.",
    files: { "hitch.obj": TOW_HITCH },
    changes: /^\+\w+ hitch/i,
    check({ before, after, near }) {
      const [hitch, ...others] = meshesOf(after.one("BIW")).filter(({ mark }) => !before.values[mark]);
      assert.ok(hitch && others.length === 0, "BIW must have one new geometry");
      assert.equal(hitch.material?.name, "Stahl_verzinkt");
      near(hitch.box, [2180, -30, 280, 2320, 30, 400], 0.5);
    },
    async solve(call) {
      const { imported } = await call("import_files", { paths: ["hitch.obj"], parent: "BIW" });
      await call("apply_material_to_nodes", {
        material: "Stahl_verzinkt",
        unique_paths: [imported[0].unique_path],
      });
    },
  },
  {
    id: "selection-to-model-shop",
    scene: "studio",
    text: "The model shop wants to mill what I've got selected. Write just that out as milling.obj.",
    setup: select("K7-807217_FASCIA_FRONT", "K7-823031_HOOD_OTR"),
    check({ before, text, near }) {
      const selected = [before.one(/FASCIA_FRONT/), before.one(/HOOD_OTR/)];
      const lines = text(/milling\.obj$/).split("\n");
      const faces = selected.flatMap(meshesOf).reduce((sum, { mesh }) => sum + mesh[0], 0);
      assert.equal(lines.filter((line) => line.startsWith("f ")).length, faces);
      const xs = lines.filter((line) => line.startsWith("v ")).map((line) => Number(line.split(" ")[1]));
      const box = boxOf(...selected);
      near([Math.min(...xs), Math.max(...xs)], [box[0]!, box[3]!], 1);
    },
    async solve(call) {
      const { nodes } = await call("get_selected_nodes");
      const unique_paths = nodes.map((node: SceneObject) => node.unique_path);
      await call("export_nodes", { unique_paths, path: "milling.obj" });
    },
  },
  {
    id: "door-glass-supplier-ja",
    scene: "studio",
    text: "ドアガラス4枚にメタデータ Supplier = GL-204 を追加して。クォーターガラスとフロント・リアのガラスは対象外。品番は消さないでね。",
    english:
      "Add the metadata Supplier = GL-204 to the four door glasses, not the quarter glass, windshield or backlite, and keep their part numbers",
    changes: /^K7-\d+_DOOR_GLASS_\w+\.metadata/,
    check({ before, after }) {
      for (const { name, metadata } of before.all(/DOOR_GLASS/))
        assert.deepEqual(after.one(name).metadata, { ...metadata, Supplier: "GL-204" });
    },
    solve: (call) =>
      call("set_node_metadata", { where: { name: "DOOR_GLASS" }, entries: { Supplier: "GL-204" } }),
  },
  {
    id: "seats-own-folder",
    scene: "studio",
    text: "INTERIOR needs tidying. The two front seats go in a folder SEATS_ROW1 inside it, the bench stays where it is. And drop the K7-xxxxxx_ bit from the names of those two seats.",
    changes: /^\+\w+ SEATS_ROW1$|^K7-88110[56]_SEAT_F[LR]\.(name|parent)/,
    check({ before, after, near }) {
      assert.equal(after.one("SEATS_ROW1").parent.name, "INTERIOR");
      for (const name of ["SEAT_FL", "SEAT_FR"]) {
        const seat = after.one(name);
        assert.equal(seat.parent.name, "SEATS_ROW1");
        near(boxOf(seat), boxOf(before.one(new RegExp(name))), 0.1);
      }
    },
    solve: (call) =>
      plan(
        call,
        ["rename_nodes", { unique_paths: ["K7-881105_SEAT_FL"], name: "SEAT_FL" }],
        ["rename_nodes", { unique_paths: ["K7-881106_SEAT_FR"], name: "SEAT_FR" }],
        [
          "create_node",
          { type: "group", name: "SEATS_ROW1", parent: "INTERIOR", children: ["SEAT_FL", "SEAT_FR"] },
        ],
      ),
  },
  {
    id: "wheelbase-and-clearance-de",
    scene: "studio",
    text: "Kurze Frage fürs Datenblatt: Radstand, und wie viel Luft ist zwischen Unterboden und Boden? Beides in mm.",
    english: "What is the wheelbase, and the clearance between the underbody and the ground, in mm?",
    check({ answer }) {
      for (const figure of [2700, 190]) hasFigure(answer, figure);
    },
    async solve(call) {
      const { nodes } = await call("measure_nodes", {
        unique_paths: ["K7-601025_RIM_FL", "K7-601025_RIM_RL", "K7-801011_UNDERBODY"],
      });
      const [front, rear, underbody] = nodes;
      return `Radstand ${Math.round(rear.center[0] - front.center[0])} mm, Luft ${Math.round(underbody.min[2])} mm`;
    },
  },
  {
    id: "wing-above-roof",
    text: "Aero wants the rear wing raised until its top is 50 mm above the highest point of the roof. Straight up only. How far did it have to go?",
    changes: /^RearWing\.transform/,
    check({ before, after, answer, near }) {
      const { box } = before.one("RearWing");
      const lift = before.one("Roof").box[5] + 50 - box[5];
      const raised = box.map((value: number, at: number) => value + (at % 3 === 2 ? lift : 0));
      near(after.one("RearWing").box, raised, 1);
      const figures = answer.match(/\d+(\.\d+)?/g) ?? [];
      assert.ok(
        figures.some((figure) => Math.abs(Number(figure) - lift) <= 1),
        `The answer lacks ${lift}`,
      );
    },
    async solve(call) {
      const { nodes } = await call("measure_nodes", { unique_paths: ["Roof", "RearWing"] });
      const lift = nodes[0].max[2] + 50 - nodes[1].max[2];
      await call("set_node_translation", {
        unique_path: "RearWing",
        value: [0, 0, lift],
        relative: true,
        space: "world",
      });
      return `${lift} mm`;
    },
  },
  {
    id: "notes-after-review",
    scene: "studio",
    text: 'The hood highlight is fixed, so hide that note but keep it. The handle one has a typo, it\'s 3 mm, not 2. And stick "Check fuel flap position" on the part I have selected.',
    earlier: pinNotes,
    setup: select("K7-809602_BODYSIDE_OTR_RH"),
    changes: /^\+annotation|^DR-01\.text|^DR-02\.visible/,
    check({ after }) {
      assert.equal(after.one("DR-01", "annotation").text, "Handle sits 3 mm proud");
      assert.equal(after.one("DR-02", "annotation").visible, false);
      assert.equal(notesOf(after).length, 4);
      const note = notesOf(after).find(({ text }) => text === "Check fuel flap position");
      assert.ok(note, "The new note is missing");
      const box = boxOf(after.one(/BODYSIDE_OTR_RH/));
      const isOnPart = note.position.every(
        (value: number, at: number) => value > box[at]! - 20 && value < box[at + 3]! + 20,
      );
      assert.ok(isOnPart, "The new note is not on the selected part");
    },
    solve: (call) =>
      plan(
        call,
        ["edit_annotation", { name: "DR-02", visible: false }],
        ["edit_annotation", { name: "DR-01", text: "Handle sits 3 mm proud" }],
        ["add_annotation", { text: "Check fuel flap position", unique_path: "K7-809602_BODYSIDE_OTR_RH" }],
      ),
  },
  {
    id: "notes-for-engineering-fr",
    scene: "studio",
    text: "Le bureau d'études n'a pas VRED. Sors-leur les remarques de la revue dans remarques.xlsx, sauf celle sur le feu arrière, qui reste entre nous.",
    english: "Export the review's annotations to remarques.xlsx, except the one about the taillamp",
    earlier: pinNotes,
    check({ parts }) {
      const cells = parts(/remarques\.xlsx$/, /^xl\/.*\.xml$/).join();
      for (const note of [/Handle sits 2 mm proud/, /hood crease/]) assert.match(cells, note);
      assert.doesNotMatch(cells, /too orange/);
    },
    solve: (call) => call("export_annotations", { path: "remarques.xlsx", names: ["DR-01", "DR-02"] }),
  },
  {
    id: "board-version",
    scene: "studio",
    text: "Get it ready for the board: sport line on, switch the section plane off, then save it as K7_board_v02.vpb.",
    earlier: (call) => call("set_clipping_plane", { position: [0, 0, 600], normal: [0, 1, 0] }),
    changes: /^(Lack|Leder|SW_Wheels|SW_Spoiler)\.choice|^scene\.(clipping|file)/,
    async check({ file, py, shown }) {
      const isCut = await py(`from pathlib import Path
from simulator.session import session
from simulator.storage import load
session.replace_scene(load(Path(${JSON.stringify(file(/K7_board_v02\.vpb$/))})))
print(session.scene.clipping.enabled)`);
      assert.equal(isCut.trim().split("\n").at(-1), "False");
      assert.deepEqual(await Promise.all(["Lack", "SW_Wheels", "SW_Spoiler", "Leder"].map(shown)), [
        "Tornadorot",
        "WHL_19_B",
        "SPL_01",
        "Leder_Cognac",
      ]);
    },
    async solve(call) {
      await plan(call, ["activate_variant", { name: "P_L3" }], ["set_clipping_plane", { enabled: false }]);
      await call("save_scene_as", { path: "K7_board_v02.vpb" });
    },
  },
  {
    id: "keep-the-handles",
    scene: "studio",
    text: "Of the things you tried for me earlier I only like the dark door handles. Put the rest back how it was. I hid the underbody myself, leave that.",
    async earlier(call) {
      await call("apply_material_to_nodes", { material: "Chrom", unique_paths: ["K7-817111_ROOF_OTR"] });
      await call("apply_material_to_nodes", { material: "Alu_anthrazit", where: { name: "_HANDLE_" } });
      await call("set_material_properties", { material: "Glas_gruen", color: "#402010" });
      await call("hide_nodes", { where: { name: "_MIRROR_" } });
    },
    setup: "node('K7-801011_UNDERBODY').setVisibilityFlag(False)",
    changes: /^(Surface|K7-817111_ROOF_OTR)\.material|^Glas_gruen\.color|_MIRROR_[LR]H\.visible/,
    check({ before, after, near }) {
      assert.deepEqual(repainted({ before, after }), { "K7-817111_ROOF_OTR": "Lack" });
      near(after.one("Glas_gruen").color, [0.008, 0.02, 0.022], 0.001);
      for (const mirror of after.all(/_MIRROR_/)) assert.equal(mirror.visible, true);
    },
    async solve(call) {
      const { changes } = await call("list_changes");
      const [mirrors, glass, , roof] = changes.map((change: SceneObject) => change.change_id);
      await call("undo_change", { change_ids: [mirrors, glass, roof] });
    },
  },
  {
    id: "back-before-lunch-ja",
    text: "さっき色々いじりすぎたので、昼前に取ったチェックポイント「before_lunch」の状態に戻して。戻したらホイールだけ Aero にしておいて。",
    english: "Restore the checkpoint before_lunch, then switch only the wheels to Aero",
    async earlier(call) {
      await call("hide_nodes", { unique_paths: ["Intakes"] });
      await call("create_checkpoint", { name: "before_lunch" });
      await call("set_node_translation", { unique_path: "Roof", value: [0, 0, -40], relative: true });
      await call("apply_material_to_nodes", { material: "Clay", unique_paths: ["Body"] });
      await call("hide_nodes", { unique_paths: ["Lamps"] });
    },
    changes: /^(Roof\.transform|Body\.material|Lamps\.visible|Wheels\.choice)/,
    async check({ after, shown }) {
      assert.deepEqual(after.one("Roof").transform, after.one("Body").transform);
      assert.equal(after.one("Body").material.name, "Paint");
      assert.equal(after.one("Lamps").visible, true);
      assert.equal(await shown("Wheels"), "Aero");
    },
    async solve(call) {
      await call("restore_checkpoint", { checkpoint_id: "before_lunch" });
      await call("activate_variant", { name: "Aero Wheels" });
    },
  },
  {
    id: "keyframe-decklid",
    scene: "studio",
    impossible: true,
    text: "Keyframe the boot lid so it eases open over 3 seconds, and put that in the timeline as a clip called Boot_Open.",
    solve: async () => "These tools can render an existing clip, but cannot set keyframes or create one.",
  },
] satisfies Chore[];
