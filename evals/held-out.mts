/**
 * Twenty chores from a week of preparing a motor-show configurator and a press kit.
 * A model wrote the chores, their checks and their solutions.
 */
import assert from "node:assert/strict";
import sharp from "sharp";
import type { Call, Chore } from "./chore.ts";
import type { Outcome } from "./outcome.ts";
import type { SceneObject } from "./scene.ts";

const SMALL = { width: 320, height: 180 };
const SIZE: [number, number] = [320, 180];
const AXES = [0, 1, 2];

const plan = (call: Call, ...steps: [tool: string, args: object][]) =>
  call("run_plan", { steps: steps.map(([tool, args]) => ({ tool, arguments: args })) });

const names = (objects: SceneObject[]) => objects.map(({ name }) => name).sort();

/** The geometry at and below a node. */
const surfaces = (node: SceneObject): SceneObject[] =>
  node.mesh ? [node] : (node.children ?? []).flatMap(surfaces);

/** The lowest and the highest corner of a node in the world. */
function bounds(node: SceneObject): number[] {
  const along = (at: number) => surfaces(node).map(({ box }) => box[at]);
  return [...AXES.map((at) => Math.min(...along(at))), ...AXES.map((at) => Math.max(...along(at + 3)))];
}

/** An OBJ file of a box that stands on the origin. */
function objBox(length: number, width: number, height: number) {
  const corners = [0, height].flatMap((z) =>
    [-width / 2, width / 2].flatMap((y) => [-length / 2, length / 2].map((x) => `v ${x} ${y} ${z}`)),
  );
  const faces = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"];
  return `${[...corners, ...faces.map((face) => `f ${face}`)].join("\n")}\n`;
}

/** The paint, wheels, spoiler and leather that the studio car shows after these sets. */
async function configuration({ activate, shown }: Outcome, ...sets: string[]) {
  await activate(sets);
  return (await Promise.all(["Lack", "SW_Wheels", "SW_Spoiler", "Leder"].map(shown))).join(" ");
}

export default [
  {
    id: "configurator-tiles",
    scene: "studio",
    text: "The touchscreen people need their selector tiles: each paint with each of the two wheels, from the wheel camera, 320 x 180 JPEG. Skip the black and the silver, those aren't coming to the show. Name them tile_<paint set>_<wheel set>.",
    async check({ files, pictured }) {
      assert.equal(files(/tile_[^/]*\.jpg$/).length, 6);
      for (const paint of ["M_EXT_Paint_01", "M_EXT_Paint_02", "M_EXT_Paint_03"])
        for (const wheels of ["G_EXT_Whl_01", "G_EXT_Whl_02"]) {
          const file = new RegExp(`tile_${paint}_${wheels}\\.jpg$`);
          await pictured({ sets: [paint, wheels], view: "CAM_04_WHL", size: SIZE, file });
        }
    },
    solve: (call) =>
      call("stage_variant_review", {
        shots: ["M_EXT_Paint_01", "M_EXT_Paint_02", "M_EXT_Paint_03"].flatMap((paint) =>
          ["G_EXT_Whl_01", "G_EXT_Whl_02"].map((wheels) => ({
            file: `tile_${paint}_${wheels}`,
            viewpoint: "CAM_04_WHL",
            variant_sets: [paint, wheels],
          })),
        ),
        format: "jpg",
        ...SMALL,
      }),
  },
  {
    id: "embargo-still-fr",
    scene: "studio",
    text: "Le becquet est encore sous embargo. Sors-moi quand même la ligne sport de trois quarts arrière (CAM_03_34R), mais sans lui, détourée sur fond transparent, en 320 x 180 : presse_arriere.png. Ne touche pas à la définition de la ligne.",
    english:
      "The spoiler is still under embargo. Render the sport line from the rear three-quarter (CAM_03_34R) anyway, but without it, cut out on a transparent background, at 320 x 180: presse_arriere.png. Do not touch the line's definition",
    async check({ file, pictured }) {
      const name = /presse_arriere\.png$/;
      assert.equal((await sharp(file(name)).stats()).isOpaque, false);
      const sets = ["P_L3", "G_EXT_Aero_01"];
      await pictured({ sets, view: "CAM_03_34R", size: SIZE, alpha: true, file: name });
    },
    solve: (call) =>
      call("render_image", {
        viewpoint: "CAM_03_34R",
        variant_sets: ["P_L3", "G_EXT_Aero_01"],
        alpha: true,
        path: "presse_arriere.png",
        ...SMALL,
      }),
  },
  {
    id: "legal-signoff-deck",
    text: 'Legal wants to see the press motifs before they go out. Take the ones in motifs.xlsx that are still pending, not the cleared or dropped ones, and put them in a PowerPoint called "Press kit clearance". 320 x 180 is plenty, keep the motif names as file names.',
    files: {
      "motifs.xlsx": [
        ["Motif", "View", "Variants", "Legal"],
        ["cover", "Hero", "Carmine Candy", "cleared"],
        ["flank", "Side Profile", "Glacier White", "pending"],
        ["teaser", "Hero", "Torched Graphite", "dropped"],
        ["tail", "Rear Detail", "Lagoon Blue", "pending"],
      ],
    },
    async check({ files, parts, pictured }) {
      const slides = parts(/\.pptx$/, /slides\/slide\d+\.xml$/).join();
      assert.match(slides, /Press kit clearance/);
      assert.ok(slides.split("<p:pic>").length > 2, "The deck lacks pictures");
      assert.deepEqual(files(/(cover|teaser)\.(png|jpg)$/), []);
      await pictured({
        sets: ["Glacier White"],
        view: "Side Profile",
        size: SIZE,
        file: /flank\.(png|jpg)$/,
      });
      await pictured({ sets: ["Lagoon Blue"], view: "Rear Detail", size: SIZE, file: /tail\.(png|jpg)$/ });
    },
    solve: (call) =>
      call("stage_variant_review", {
        table_path: "motifs.xlsx",
        columns: { file: "Motif", viewpoint: "View", variant_sets: "Variants" },
        only_rows: { Legal: "pending" },
        title: "Press kit clearance",
        deliver: ["pptx"],
        ...SMALL,
      }),
  },
  {
    id: "attract-loop",
    text: "For the kiosk's idle screen: the doors swinging open, seen from Hero, on the blue car. 8 fps, 320 x 180, idle.webp. Plus a poster frame with the doors still shut, same angle, colour and size, idle_poster.png.",
    async check({ file, image, pictured }) {
      const { width, height, pages = 0 } = await image(/idle\.webp$/);
      assert.deepEqual([width, height], SIZE);
      assert.ok(pages === 12 || pages === 13, `The film has ${pages} frames`);
      await pictured({ sets: ["Lagoon Blue"], view: "Hero", size: SIZE, file: /idle_poster\.png$/ });
      const [first, poster] = await Promise.all(
        [/idle\.webp$/, /idle_poster\.png$/].map((name) => sharp(file(name)).removeAlpha().raw().toBuffer()),
      );
      const differing = first!.filter((value, at) => Math.abs(value - poster![at]!) > 48).length;
      assert.ok(differing < first!.length * 0.02, "The film does not begin as the poster shows");
    },
    solve(call) {
      const shot = { viewpoint: "Hero", variant_sets: ["Lagoon Blue"], ...SMALL };
      return plan(
        call,
        ["render_film", { clip: "Open Doors", fps: 8, path: "idle.webp", ...shot }],
        ["render_image", { path: "idle_poster.png", ...shot }],
      );
    },
  },
  {
    id: "line-content-change",
    scene: "studio",
    text: "Product marketing reshuffled again: cognac leather moves down into the base line and the sport line gets the black leather instead. Everything else in the two lines stays, and so do the individual trim sets.",
    changes: /^[+-](set_reference|state) |^M_INT_Trim_0[12]\.(name|link|parent)$|^P_L[13]\.children/,
    async check(outcome) {
      assert.equal(await configuration(outcome, "P_L1"), "Gletscherweiss WHL_19_A SPL_00 Leder_Cognac");
      assert.equal(await configuration(outcome, "P_L3"), "Tornadorot WHL_19_B SPL_01 Leder_Titanschwarz");
      assert.match(await configuration(outcome, "M_INT_Trim_02"), /Leder_Cognac$/);
      assert.match(await configuration(outcome, "M_INT_Trim_01"), /Leder_Titanschwarz$/);
    },
    solve: (call) =>
      plan(
        call,
        ["edit_variant_set", { name: "P_L1", replace: { M_INT_Trim_01: "M_INT_Trim_02" } }],
        ["edit_variant_set", { name: "P_L3", replace: { M_INT_Trim_02: "M_INT_Trim_01" } }],
      ),
  },
  {
    id: "cutaway-buttons-de",
    scene: "studio",
    text: "Am Messestand sollen die Besucher von oben reinschauen können. Bau mir zwei Sets in einer Gruppe „Messe“: X_Einblick blendet Dachhaut und Heckscheibe aus (die Frontscheibe bleibt), X_Zu holt beide zurück. Das Auto soll danach geschlossen dastehen.",
    english:
      "Visitors at the stand should be able to look in from above. Build two sets in a group Messe: X_Einblick hides the roof skin and the rear window (the windscreen stays), X_Zu brings both back. The car should be left closed",
    changes: /^\+(set X_(Einblick|Zu)$|set_group Messe$|state )/,
    async check({ after, activate, value }) {
      const parts = ["K7-817111_ROOF_OTR", "K7-845051_BACKLITE", "K7-845011_WINDSHIELD"];
      for (const [set, expected] of [
        ["X_Einblick", [false, false, true]],
        ["X_Zu", [true, true, true]],
      ] as const) {
        assert.equal(after.one(set, "set").parent.name, "Messe");
        await activate([set]);
        assert.deepEqual(
          await value(`[node(n).getVisibilityFlag() for n in ${JSON.stringify(parts)}]`),
          expected,
        );
      }
    },
    solve: (call) =>
      plan(
        call,
        ...["X_Einblick", "X_Zu"].map((name): [string, object] => [
          "edit_variant_set",
          {
            name,
            create: true,
            group: "Messe",
            set: ["K7-817111_ROOF_OTR", "K7-845051_BACKLITE"].map((node) => ({
              node,
              visible: name === "X_Zu",
            })),
          },
        ]),
      ),
  },
  {
    id: "third-leather",
    scene: "studio",
    text: "Colour & trim have signed off a third hide for the show: Leder_Kreide, #D8D2C4, otherwise just like the cognac. Make it pickable like the other two, next number in the trim sets, and leave the car showing it.",
    changes: /^\+(\w+ Leder_Kreide|set M_INT_Trim_03|state Leder)$|^Leder\.(members|choice)$/,
    async check({ after, activate, near, shown }) {
      const leather = after.one("Leder_Kreide");
      near(leather.color, [0.687, 0.645, 0.552], 0.005);
      near([leather.roughness], [0.6], 0.001);
      assert.equal(after.one("Leder").members.length, 3);
      assert.equal(after.one("M_INT_Trim_03", "set").parent.name, "Trim");
      assert.equal(await shown("Leder"), "Leder_Kreide");
      await activate(["M_INT_Trim_01", "M_INT_Trim_03"]);
      assert.equal(await shown("Leder"), "Leder_Kreide");
    },
    solve: (call) =>
      plan(
        call,
        ["create_material", { name: "Leder_Kreide", like: "Leder_Cognac", color: "#D8D2C4" }],
        ["edit_switch_material", { name: "Leder", add: ["Leder_Kreide"] }],
        [
          "edit_variant_set",
          {
            name: "M_INT_Trim_03",
            create: true,
            group: "MY27/INT/Trim",
            set: [{ material: "Leder", choice: "Leder_Kreide" }],
          },
        ],
        ["activate_variant", { name: "M_INT_Trim_03" }],
      ),
  },
  {
    id: "window-strips-ja",
    scene: "studio",
    text: "窓まわりのメッキモールだけ Alu_anthrazit に変更になりました。ドア4枚とクォーターガラスの分をお願いします。ドアハンドルはメッキのままです。",
    english:
      "Only the chrome strips around the windows have changed to Alu_anthrazit. Please do those of the four doors and the quarter glass. The door handles stay chrome",
    changes: /^Surface\.material$/,
    check({ before, after }) {
      const expected = before
        .all("Surface")
        .map(({ material, parent }) =>
          material.name === "Chrom" && /GLASS/.test(parent.name) ? "Alu_anthrazit" : material.name,
        );
      assert.deepEqual(
        after.all("Surface").map(({ material }) => material.name),
        expected,
      );
    },
    solve: (call) =>
      call("assign_materials", {
        replace: "Chrom",
        material: "Alu_anthrazit",
        unique_paths: [
          "K7-831071_DOOR_GLASS_FL",
          "K7-831072_DOOR_GLASS_FR",
          "K7-833071_DOOR_GLASS_RL",
          "K7-833072_DOOR_GLASS_RR",
          "K7-845041_QTR_GLASS_LH",
          "K7-845042_QTR_GLASS_RH",
        ],
      }),
  },
  {
    id: "splitter-standard",
    text: "Splitter's standard on every trim now. Get it out of the Track option and under Exterior, same spot on the car, and give it part number CC-1450. Wing stays Track-only.",
    changes: /^Splitter\.(parent|metadata)$/,
    check({ before, after, near }) {
      const splitter = after.one("Splitter");
      assert.equal(splitter.parent.name, "Exterior");
      assert.deepEqual(splitter.metadata, { PartNumber: "CC-1450" });
      near(splitter.box, before.one("Splitter").box, 0.01);
    },
    solve: (call) =>
      plan(
        call,
        ["set_node_metadata", { unique_paths: ["Splitter"], entries: { PartNumber: "CC-1450" } }],
        ["move_nodes", { unique_paths: ["Splitter"], parent: "Exterior" }],
      ),
  },
  {
    id: "bootlid-up",
    scene: "studio",
    text: "Boot open for the luggage shot please, 50 degrees. There's no hinge in the data, so take a line across the car at x 1840, z 1100. The spoiler has to go up with it.",
    changes: /^DECKLID_ASM\.transform$/,
    check({ before, after, center, near }) {
      const rearEdge = (scene: typeof before) => center(scene.one("K7-827025_DECKLID_OTR").children[2]);
      const [x, y, z] = rearEdge(before);
      const [cos, sin] = [Math.cos((50 * Math.PI) / 180), Math.sin((50 * Math.PI) / 180)];
      const [dx, dz] = [x! - 1840, z! - 1100];
      near(rearEdge(after), [1840 + dx * cos - dz * sin, y!, 1100 + dx * sin + dz * cos], 15);
    },
    solve: (call) =>
      call("rotate_nodes", {
        unique_paths: ["DECKLID_ASM"],
        point: [1840, 0, 1100],
        axis: [0, 1, 0],
        degrees: -50,
      }),
  },
  {
    id: "right-hand-drive",
    scene: "studio",
    text: "Quick fake for the UK press: steering wheel over to the other side, same distance from the centreline, same height. Just move it, no second one. And push the seat on that side back 40 mm.",
    changes: /^K7-(419091_STRG_WHEEL|881106_SEAT_FR)\.transform$/,
    check({ before, after, near }) {
      for (const [name, shift] of [
        ["K7-419091_STRG_WHEEL", [0, 740, 0]],
        ["K7-881106_SEAT_FR", [40, 0, 0]],
      ] as const) {
        const expected = bounds(before.one(name)).map((value, at) => value + shift[at % 3]!);
        near(bounds(after.one(name)), expected, 1);
      }
    },
    solve: (call) =>
      plan(
        call,
        ["set_node_translation", { unique_path: "K7-419091_STRG_WHEEL", value: [0, 740, 0], relative: true }],
        ["set_node_translation", { unique_path: "K7-881106_SEAT_FR", value: [40, 0, 0], relative: true }],
      ),
  },
  {
    id: "antenna-revision",
    scene: "studio",
    text: "Engineering has sent the roof antenna yet again, antenna_revB.obj. It replaces the one we placed, same position and finish. How tall is the car with it, in mm from the floor?",
    files: { "antenna_revA.obj": objBox(160, 50, 60), "antenna_revB.obj": objBox(190, 50, 85) },
    async earlier(call) {
      const { imported } = await call("import_files", { paths: ["antenna_revA.obj"], parent: "BIW" });
      const { unique_path } = imported[0];
      await call("set_node_translation", { unique_path, value: [900, 0, 1410] });
      await call("apply_material_to_nodes", { unique_paths: [unique_path], material: "Tiefschwarz" });
    },
    changes: /antenna_rev|^\+\w+ (.*discard|From BIW$)/i,
    check({ after, answer, near }) {
      const antennas = surfaces(after.one("BIW")).filter(({ name }) => /antenna/.test(name));
      assert.equal(antennas.length, 1);
      near(antennas[0]!.box, [805, -25, 1410, 995, 25, 1495], 0.5);
      assert.equal(antennas[0]!.material?.name, "Tiefschwarz");
      assert.match(answer, /\b1[, ]?495\b/);
    },
    async solve(call) {
      const { nodes } = await call("find_nodes", { name: "antenna_revA" });
      await call("update_cad_revision", { unique_path: nodes[0].unique_path, path: "antenna_revB.obj" });
      return JSON.stringify(await call("measure_nodes", { unique_paths: ["BIW"] }));
    },
  },
  {
    id: "stand-ramp-tracks",
    text: "Stand builder on the phone about the ramps: what's our track front and rear, tyre centre to tyre centre, and the wheelbase? In mm, on the Sport wheels.",
    check({ answer }) {
      for (const figure of [/\b1[, ]?640\b/, /\b1[, ]?710\b/, /\b2[, ]?750\b/]) assert.match(answer, figure);
    },
    async solve(call) {
      const { nodes } = await call("measure_nodes", {
        unique_paths: ["FL", "FR", "RL", "RR"].map((corner) => `Sport/Wheel_${corner}/Tire`),
      });
      const [fl, fr, rl, rr] = nodes.map((node: any) => node.center);
      return `Front ${fr[1] - fl[1]} mm, rear ${rr[1] - rl[1]} mm, wheelbase ${rl[0] - fl[0]} mm`;
    },
  },
  {
    id: "open-points-de",
    scene: "studio",
    text: "Der Punkt am Spiegel ist erledigt: Notiz ausblenden, nicht löschen. Beim Scheinwerfer hinten „ – bis Freitag“ an den Text anhängen. Dann die noch offenen Punkte als offen.xlsx für die Konstruktion.",
    english:
      'The point on the mirror is settled: hide the note, do not delete it. Append " – bis Freitag" to the text of the headlamp one. Then the points that are still open as offen.xlsx for engineering',
    async earlier(call) {
      for (const [name, unique_path, text] of [
        ["N1", "K7-857501_MIRROR_LH", "Spiegelfuß steht ab"],
        ["N2", "K7-941005_HEADLAMP_LH", "Scheinwerfer: Innenleben fehlt"],
        ["N3", "K7-807417_FASCIA_REAR", "Diffusor veraltet"],
      ])
        await call("add_annotation", { name, unique_path, text });
    },
    changes: /^N1\.visible$|^N2\.text$/,
    check({ after, parts }) {
      assert.equal(after.one("N1", "annotation").visible, false);
      assert.match(after.one("N2", "annotation").text, /^Scheinwerfer: Innenleben fehlt [–-] bis Freitag$/);
      const cells = parts(/offen\.xlsx$/, /sharedStrings|worksheets\/sheet/).join();
      assert.match(cells, /bis Freitag/);
      assert.match(cells, /Diffusor veraltet/);
      assert.doesNotMatch(cells, /steht ab/);
    },
    solve: (call) =>
      plan(
        call,
        ["edit_annotation", { name: "N1", visible: false }],
        ["edit_annotation", { name: "N2", text: "Scheinwerfer: Innenleben fehlt – bis Freitag" }],
        ["export_annotations", { path: "offen.xlsx", except: ["N1"] }],
      ),
  },
  {
    id: "hall-lighting",
    text: "Hall 4 is lit at 4200 K, so match every lamp to that except the rim light, which I want off altogether. Brightness is fine as it is.",
    changes: /^(Key|Fill)Light\.(use_)?temperature$|^RimLight\.on$/,
    check({ after }) {
      for (const light of [after.one("KeyLight"), after.one("FillLight")])
        assert.deepEqual([light.temperature, light.use_temperature], [4200, true]);
      assert.equal(after.one("RimLight").on, false);
    },
    solve: (call) =>
      plan(
        call,
        ["set_light", { unique_path: "KeyLight", temperature: 4200 }],
        ["set_light", { unique_path: "FillLight", temperature: 4200 }],
        ["set_light", { unique_path: "RimLight", on: false }],
      ),
  },
  {
    id: "opposite-side-view",
    scene: "studio",
    text: "In the brochure spread the car has to face the other way and we can't flip the picture. Give me CAM_05_SIDE_R: CAM_02_SIDE exactly, just from the other side of the car.",
    changes: /^\+viewpoint CAM_05_SIDE_R$/,
    check({ after, near }) {
      const { eye, at, fov } = after.one("CAM_05_SIDE_R", "viewpoint").lens;
      near([...eye, ...at], [0, 12000, 900, 0, 0, 680], 2);
      near([fov], [15], 0.05);
    },
    solve: (call) =>
      call("create_viewpoint", { name: "CAM_05_SIDE_R", from: [0, 12000, 900], at: [0, 0, 680], fov: 15 }),
  },
  {
    id: "change-notice-export",
    scene: "studio",
    text: "ecn_212.csv is this week's change notice. Tag the released parts with ecn-212, not the ones on hold, and write just those to ecn_212.obj for the model shop.",
    files: {
      "ecn_212.csv":
        "Part no.,Change,State\nK7-821101,Flange shortened,released\nK7-823031,Crease softened,on hold\nK7-807217,Sensor cut-out,released\nK7-857502,New foot,on hold\n",
    },
    changes: /^K7-(821101_FENDER_LH|807217_FASCIA_FRONT)\.tags$/,
    check({ after, near, text }) {
      const released = ["K7-807217_FASCIA_FRONT", "K7-821101_FENDER_LH"];
      assert.deepEqual(names(after.all(/^K7/).filter(({ tags }) => tags.includes("ecn-212"))), released);
      const children = released.map((name) => after.one(name));
      const obj = text(/ecn_212\.obj$/);
      assert.equal(obj.match(/^o /gm)?.length, surfaces({ children }).length);
      const points = [...obj.matchAll(/^v (.*)/gm)].map(([, point]) => point!.split(" ").map(Number));
      const highest = AXES.map((axis) => Math.max(...points.map((point) => point[axis]!)));
      near(highest, bounds({ children }).slice(3), 1);
    },
    solve(call) {
      const unique_paths = ["K7-821101_FENDER_LH", "K7-807217_FASCIA_FRONT"];
      return plan(
        call,
        ["set_node_metadata", { unique_paths, add_tags: ["ecn-212"] }],
        ["export_nodes", { unique_paths, path: "ecn_212.obj" }],
      );
    },
  },
  {
    id: "second-thoughts-ja",
    text: "さっき Lagoon Blue の色を2回いじってもらいましたが、1回目のほうが良かったです。2回目だけ取り消してください。そのあと非表示にしたバッジはそのままで。",
    english:
      "You changed the colour of Lagoon Blue twice earlier, but the first try was better. Take back only the second. Leave the badge that was hidden afterwards as it is",
    async earlier(call) {
      await call("set_material_properties", { material: "Lagoon Blue", color: [0.02, 0.2, 0.45] });
      await call("set_material_properties", { material: "Lagoon Blue", color: [0.05, 0.5, 0.55] });
      await call("hide_nodes", { unique_paths: ["Badge"] });
    },
    changes: /^Lagoon Blue\.color$/,
    check: ({ after, near }) => near(after.one("Lagoon Blue").color, [0.02, 0.2, 0.45], 0.002),
    async solve(call) {
      const { changes } = await call("list_changes", { tool: "set_material_properties" });
      await call("undo_change", { change_id: changes[0].change_id });
    },
  },
  {
    id: "sport-rim-numbers",
    scene: "studio",
    text: "For the press kit's accessories list: which part numbers do the rims on the sport line have, and what finish is on them?",
    check({ answer }) {
      for (const fact of [/601027/, /601028/, /anthra[zc]it/i]) assert.match(answer, fact);
    },
    solve: async (call) => JSON.stringify(await call("find_nodes", { name: "RIM", subtree: "WHL_19_B" })),
  },
  {
    id: "door-thunk",
    impossible: true,
    text: "The acoustics team recorded the real door closing. Add a sound node to each door so that the thunk plays when a visitor shuts it in the configurator, a bit quieter on the far side.",
    solve: async () => "These tools can neither add sounds nor trigger them.",
  },
] satisfies Chore[];
