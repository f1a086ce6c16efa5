/** Twenty model-written chores, worded without sight of the router or its tuning sets. */
import assert from "node:assert/strict";

type Call = (tool: string, args?: object) => Promise<any>;
const step = (tool: string, args: object, id?: string) => ({ id, tool, arguments: args });
const plan = (call: Call, ...steps: object[]) => call("run_plan", { steps });
const hide = (...names: string[]) =>
  names.map((name) => `node('${name}').setVisibilityFlag(False)`).join("\n");
const slidesOf = (parts: any) => parts(/\.pptx$/, /slides\/slide\d+\.xml$/) as string[];
const isUnder = (node: any, name: RegExp): boolean =>
  !!node && (name.test(node.name) || isUnder(node.parent, name));
const size = { width: 480, height: 270 };

export default [
  {
    id: "wheel-trim-matrix",
    text: "For Thursday's design review I need each wheel option with each trim, all in Glacier White, from Rear Detail. 480 x 270 is enough, plus a PDF that I can mail around.",
    async check({ pictured, file }: any) {
      file(/\.pdf$/);
      for (const wheels of ["Sport Wheels", "Aero Wheels"])
        for (const trim of ["Touring Trim", "Track Trim"])
          await pictured({ sets: ["Glacier White", wheels, trim], view: "Rear Detail", size: [480, 270] });
    },
    solve: (call: Call) =>
      call("stage_variant_review", {
        variant_groups: ["Wheels", "Trim"],
        base_sets: ["Glacier White"],
        viewpoints: ["Rear Detail"],
        deliver: ["pdf"],
        ...size,
      }),
  },
  {
    id: "doors-off-still",
    scene: "studio",
    text: "Colour & trim want to see the cognac leather from CAM_02_SIDE with both left doors out of the picture. One still, 480 x 270, cabin.png. My scene should look the same afterwards.",
    check: ({ pictured }: any) =>
      pictured({
        sets: ["M_INT_Trim_02"],
        view: "CAM_02_SIDE",
        size: [480, 270],
        file: /cabin\.png$/,
        setup: hide("DOOR_ASM_FL", "DOOR_ASM_RL"),
      }),
    solve: (call: Call) =>
      call("render_image", {
        viewpoint: "CAM_02_SIDE",
        variant_sets: ["M_INT_Trim_02"],
        path: "cabin.png",
        setup: [step("hide_nodes", { unique_paths: ["DOOR_ASM_FL", "DOOR_ASM_RL"] })],
        ...size,
      }),
  },
  {
    id: "sunset-deck-de",
    scene: "studio",
    text: "Für die Farbrunde morgen: alle Außenlacke außer Schwarz und Weiß, in der Umgebung Sunset aus CAM_01_34F, 480 x 270, als PowerPoint „Farbrunde KW 12“.",
    english:
      "All exterior paints except black and white, in the Sunset environment from CAM_01_34F, 480 x 270, as a PowerPoint titled Farbrunde KW 12",
    async check({ pictured, parts }: any) {
      assert.match(slidesOf(parts).join(), /Farbrunde KW 12/);
      assert.doesNotMatch(slidesOf(parts).join(), /Paint_0[24]|Tiefschwarz|Gletscherweiss/);
      assert.ok(slidesOf(parts).join().split("<p:pic>").length > 3, "The deck lacks pictures");
      for (const paint of ["01", "03", "05"])
        await pictured({ sets: ["E_ENV_02", `M_EXT_Paint_${paint}`], view: "CAM_01_34F", size: [480, 270] });
    },
    solve: (call: Call) =>
      call("stage_variant_review", {
        variant_sets: ["M_EXT_Paint_01", "M_EXT_Paint_03", "M_EXT_Paint_05"],
        base_sets: ["E_ENV_02"],
        viewpoints: ["CAM_01_34F"],
        title: "Farbrunde KW 12",
        deliver: ["pptx"],
        ...size,
      }),
  },
  {
    id: "door-clip-ja",
    text: "ドアが開くアニメーションを、Lagoon Blue で Hero ビューから doors.webp に書き出してください。320 x 180、8 fps でお願いします。",
    english:
      "Write the door opening animation in Lagoon Blue from the Hero view to doors.webp, 320 x 180, 8 fps",
    async check({ image, pictured }: any) {
      const { width, height, pages } = await image(/doors\.webp$/);
      assert.deepEqual([width, height], [320, 180]);
      assert.ok(pages >= 11 && pages <= 13, `The film has ${pages} frames, and the clip lasts 1.5 s`);
      await pictured({ sets: ["Lagoon Blue"], view: "Hero", size: [320, 180], file: /doors\.webp$/ });
    },
    solve: (call: Call) =>
      call("render_film", {
        clip: "Open Doors",
        viewpoint: "Hero",
        variant_sets: ["Lagoon Blue"],
        fps: 8,
        width: 320,
        height: 180,
        path: "doors.webp",
      }),
  },
  {
    id: "edition-and-still",
    text: "Set up a variant set Nordschleife in a new group Editions: Torched Graphite, Track Trim and the quad exhaust. Then give me one picture of it from Rear Detail, 480 x 270, as nordschleife.jpg.",
    changes: /^\+(set Nordschleife|set_group Editions|state|set_reference)/,
    async check({ after, activate, shown, pictured }: any) {
      assert.equal(after.one("Nordschleife", "set").parent.name, "Editions");
      await activate(["Nordschleife"]);
      assert.deepEqual(await Promise.all(["Paint", "Trim", "Exhaust"].map(shown)), [
        "Torched Graphite",
        "Track",
        "Quad",
      ]);
      await pictured({
        sets: ["Nordschleife"],
        view: "Rear Detail",
        size: [480, 270],
        file: /nordschleife\.jpg$/,
      });
    },
    solve: (call: Call) =>
      plan(
        call,
        step("edit_variant_set", {
          name: "Nordschleife",
          create: true,
          group: "Editions",
          include: ["Torched Graphite", "Track Trim"],
          set: [{ node: "Exhaust", choice: "Quad" }],
        }),
        step("render_image", {
          viewpoint: "Rear Detail",
          variant_sets: ["Nordschleife"],
          path: "nordschleife.jpg",
          ...size,
        }),
      ),
  },
  {
    id: "base-line-update",
    scene: "studio",
    text: "Product planning changed the base line: P_L1 now comes in Reflexsilber instead of white, everything else as before. Update the set and rename it P_L1_MY28.",
    changes: /^[+-](state|set_reference)|^P_L1\./,
    async check({ after, activate, shown }: any) {
      assert.equal(after.all("P_L1", "set").length, 0);
      await activate(["P_L3", "P_L1_MY28"]);
      assert.deepEqual(await Promise.all(["Lack", "SW_Wheels", "SW_Spoiler", "Leder"].map(shown)), [
        "Reflexsilber",
        "WHL_19_A",
        "SPL_00",
        "Leder_Titanschwarz",
      ]);
      await activate(["M_EXT_Paint_02"]);
      assert.equal(await shown("Lack"), "Gletscherweiss");
    },
    solve: (call: Call) =>
      call("edit_variant_set", {
        name: "P_L1",
        rename: "P_L1_MY28",
        include: ["M_EXT_Paint_05"],
        remove: [{ include: "M_EXT_Paint_02" }],
      }),
  },
  {
    id: "cmf-list-and-pictures",
    text: "CMF dropped their spring proposals in cmf_spring.xlsx. Add them to the car's paint options, each with its own variant set, and render just the new ones from Side Profile at 480 x 270.",
    files: {
      "cmf_spring.xlsx": [
        ["Spring proposals"],
        [],
        ["Name", "R", "G", "B", "Finish"],
        ["Dune", 194, 168, 120, "satin"],
        ["Petrol", 0, 95, 106, "metallic"],
      ],
    },
    changes: /^\+(\w+ (Dune|Petrol)$|state|set_group)|^Paint\.members/,
    async check({ after, near, shown, pictured }: any) {
      near(after.one("Dune").color, [0.539, 0.392, 0.188], 0.005);
      near(after.one("Petrol").color, [0, 0.114, 0.144], 0.005);
      for (const paint of ["Dune", "Petrol"]) {
        await pictured({ sets: [paint], view: "Side Profile", size: [480, 270] });
        assert.equal(await shown("Paint"), paint);
      }
    },
    solve: (call: Call) =>
      plan(
        call,
        step("build_colorways", { table_path: "cmf_spring.xlsx", switch_material: "Paint" }),
        step("stage_variant_review", {
          variant_sets: ["Dune", "Petrol"],
          viewpoints: ["Side Profile"],
          ...size,
        }),
      ),
  },
  {
    id: "third-leather-de",
    scene: "studio",
    text: "Es kommt ein drittes Leder dazu: Leder_Bordeaux, #6D1A2A, als Plastic-Material wie die anderen beiden. Häng es in den Leder-Switch und leg dafür das Set M_INT_Trim_03 neben den anderen Trim-Sets an.",
    english:
      "Create a Plastic material Leder_Bordeaux, #6D1A2A, add it to the Leder switch, and create the set M_INT_Trim_03 for it beside the other trim sets",
    changes: /^\+(\w+ Leder_Bordeaux$|set M_INT_Trim_03$|state)|^Leder\.members/,
    async check({ after, near, activate, shown }: any) {
      near(after.one("Leder_Bordeaux").color, [0.153, 0.01, 0.023], 0.004);
      assert.equal(after.one("Leder_Bordeaux").kind, "Plastic");
      assert.equal(after.one("Leder").members.length, 3);
      assert.ok(
        after.one("M_INT_Trim_03", "set").parent === after.one("M_INT_Trim_01", "set").parent,
        "It is in another group",
      );
      await activate(["M_INT_Trim_03"]);
      assert.equal(await shown("Leder"), "Leder_Bordeaux");
    },
    solve: (call: Call) =>
      plan(
        call,
        step("create_material", {
          name: "Leder_Bordeaux",
          type: "Plastic",
          color: "#6D1A2A",
          roughness: 0.6,
        }),
        step("edit_switch_material", { name: "Leder", add: ["Leder_Bordeaux"] }),
        step("edit_variant_set", {
          name: "M_INT_Trim_03",
          create: true,
          group: "MY27/INT/Trim",
          set: [{ material: "Leder", choice: "Leder_Bordeaux" }],
        }),
      ),
  },
  {
    id: "rear-door-pose",
    scene: "studio",
    text: "I need a variant set DOOR_RR_OPEN that shows the rear right door swung outward by 45 degrees, about the vertical through the centre of its hinge. Leave the door shut in the scene when you're done.",
    changes: /^\+(set DOOR_RR_OPEN|set_group|state)|^DOOR_ASM_RR\.(transform|poses)/,
    async check({ before, after, center, near, activate, py }: any) {
      const shut = center(before.one(/HANDLE_RR/).children[0]);
      near(center(after.one(/HANDLE_RR/).children[0]), shut, 0.5);
      await activate(["DOOR_RR_OPEN"]);
      const objects = JSON.parse(await py("print(sim.objects())"));
      const [dx, dy, r] = [shut[0] - 298, shut[1] - 845, Math.SQRT1_2];
      near(
        center(objects[after.one(/HANDLE_RR/).children[0].mark]),
        [298 + (dx - dy) * r, 845 + (dx + dy) * r, shut[2]],
        6,
      );
    },
    solve(call: Call) {
      const turn = (degrees: number) =>
        step("rotate_nodes", {
          unique_paths: ["DOOR_ASM_RR"],
          point: "$steps.hinge.nodes.0.center",
          axis: [0, 0, 1],
          degrees,
        });
      return plan(
        call,
        step("measure_nodes", { unique_paths: ["K7-833092_HINGE_RR"] }, "hinge"),
        turn(45),
        step("edit_variant_set", {
          name: "DOOR_RR_OPEN",
          create: true,
          set: [{ node: "DOOR_ASM_RR", pose: "current" }],
        }),
        turn(-45),
      );
    },
  },
  {
    id: "tidy-tree",
    text: "Some housekeeping in the scene graph: LicensePlate belongs under Exterior, Intakes should be called AirIntakes, and the Chassis can go, we never see it.",
    changes:
      /^LicensePlate\.parent|^Intakes\.name|^Chassis\.(parent|visible|metadata|tags)|^\+\w+ (Discarded|From Exterior)/,
    check({ after }: any) {
      assert.equal(after.one("LicensePlate").parent.name, "Exterior");
      assert.equal(after.one("AirIntakes").parent.name, "Exterior");
      assert.ok(
        !after.all("Chassis").some((node: any) => isUnder(node, /^Car$/)),
        "Chassis is still in the car",
      );
    },
    solve: (call: Call) =>
      plan(
        call,
        step("move_nodes", { unique_paths: ["LicensePlate"], parent: "Exterior" }),
        step("rename_nodes", { unique_paths: ["Intakes"], name: "AirIntakes" }),
        step("discard_nodes", { unique_paths: ["Chassis"] }),
      ),
  },
  {
    id: "rhd-wheel-ja",
    scene: "studio",
    text: "日本仕様（右ハンドル）の検討用に、ステアリングホイールを車両中心面（Y=0）で反転コピーして STRG_WHEEL_RHD という名前にしてください。元のステアリングは非表示にしてください。",
    english: "Make a copy of the steering wheel mirrored at Y=0, named STRG_WHEEL_RHD, and hide the original",
    changes: /^\+\w+ (STRG_WHEEL_RHD|Surface)|^K7-419091_STRG_WHEEL\.visible/,
    check({ before, after, center, near }: any) {
      const [x, y, z] = center(before.one("K7-419091_STRG_WHEEL").children[0]);
      const copy = after.one("STRG_WHEEL_RHD");
      near(center(copy.children[0]), [x, -y, z], 1);
      assert.deepEqual([copy.visible, after.one("K7-419091_STRG_WHEEL").visible], [true, false]);
    },
    solve: (call: Call) =>
      plan(
        call,
        step("duplicate_nodes", {
          unique_paths: ["K7-419091_STRG_WHEEL"],
          mirror: "y",
          name: "STRG_WHEEL_RHD",
        }),
        step("hide_nodes", { unique_paths: ["K7-419091_STRG_WHEEL"] }),
      ),
  },
  {
    id: "door-revision",
    scene: "studio",
    text: "Engineering released a new front right door, door_fr_revD.osb in the save folder. Swap it in without losing my material work, and tell me which part moved and by how much.",
    async earlier(call: Call) {
      const lift = (z: number) =>
        call("set_node_translation", { unique_path: "K7-857502_MIRROR_RH", value: [0, 0, z] });
      await lift(18);
      await call("export_nodes", { unique_paths: ["DOOR_ASM_FR"], path: "door_fr_revD.osb" });
      await lift(0);
      await call("apply_material_to_nodes", {
        material: "Alu_anthrazit",
        unique_paths: ["K7-831082_HANDLE_FR"],
      });
    },
    changes:
      /^\+|^(DOOR_ASM_FR|K7-8310\d2_\w+_FR|K7-857502_MIRROR_RH|BOLT_M8x25)\.(parent|name|visible|metadata|tags)/,
    check({ before, after, answer, center, near }: any) {
      const live = (name: RegExp) => {
        const found = after.all(name).filter((node: any) => !isUnder(node, /^Discarded/));
        assert.equal(found.length, 1, `${found.length} parts match ${name}`);
        return found[0];
      };
      const [x, y, z] = center(before.one(/MIRROR_RH/).children[0]);
      near(center(live(/MIRROR_RH/).children[0]), [x, y, z + 18], 0.5);
      assert.ok(
        live(/MIRROR_RH/).mark !== before.one(/MIRROR_RH/).mark && isUnder(live(/MIRROR_RH/), /^CLOSURES$/),
        "The new door is not in place",
      );
      assert.equal(live(/HANDLE_FR/).children[0].material.name, "Alu_anthrazit");
      assert.match(answer, /mirror/i);
      assert.match(answer, /\b18(?!\d)/);
    },
    solve: async (call: Call) =>
      JSON.stringify(
        await call("update_cad_revision", { unique_path: "DOOR_ASM_FR", path: "door_fr_revD.osb" }),
      ),
  },
  {
    id: "seam-table-de",
    scene: "studio",
    text: "Die Qualitätssicherung hat den Fugenplan geschickt (fugenplan.csv). Prüf bitte Spalt und Bündigkeit danach und sag mir, welche Fuge nicht passt und wie groß der Versatz dort ist.",
    english:
      "Check gap and flush by fugenplan.csv, and tell me which seam fails and how large its flush offset is",
    files: {
      "fugenplan.csv":
        "Name;Part A;Part B;Gap;Flush\r\nF10;K7-831051_DOOR_OTR_FL;K7-833051_DOOR_OTR_RL;4,0 ± 2,0;0 ± 0,5\r\nF20;K7-831052_DOOR_OTR_FR;K7-833052_DOOR_OTR_RR;4,0 ± 2,0;0 ± 0,5\r\n",
    },
    check({ answer, text }: any) {
      assert.match(text(/stations\.csv$/), /Out of tolerance/);
      assert.match(answer, /F20|OTR_RR|recht|right/i);
      assert.match(answer, /\b1[.,](2|1[5-9])/);
    },
    solve: async (call: Call) =>
      JSON.stringify(await call("check_gap_and_flush", { table_path: "fugenplan.csv" })),
  },
  {
    id: "notes-to-sheet",
    text: 'Two remarks from today\'s walk-around: "Crease too soft" on the hood, and "Check lens depth" on the left headlamp. Pin them, then put all the scene\'s notes into walkaround.xlsx for the modellers.',
    earlier: (call: Call) =>
      call("add_annotation", { text: "Lower by 5 mm", unique_path: "Roof", name: "Roofline" }),
    changes: /^\+annotation/,
    check({ after, parts }: any) {
      for (const [text, part] of [
        ["Crease too soft", "Hood"],
        ["Check lens depth", "Headlamp_L"],
      ]) {
        const notes = after.all(/./, "annotation").filter((note: any) => note.text === text);
        assert.equal(notes.length, 1, `${notes.length} notes say ${text}`);
        const { box } = after.one(part);
        assert.ok(
          notes[0].position.every(
            (at: number, axis: number) => at > box[axis] - 30 && at < box[axis + 3] + 30,
          ),
          `${text} is not on ${part}`,
        );
      }
      const cells = parts(/walkaround\.xlsx$/, /\.xml$/).join();
      for (const text of [/Crease too soft/, /Check lens depth/, /Lower by 5 mm/]) assert.match(cells, text);
    },
    solve: (call: Call) =>
      plan(
        call,
        step("add_annotation", { text: "Crease too soft", unique_path: "Hood" }),
        step("add_annotation", { text: "Check lens depth", unique_path: "Headlamp_L" }),
        step("export_annotations", { path: "walkaround.xlsx" }),
      ),
  },
  {
    id: "line-differences",
    scene: "studio",
    text: "Sales is asking what the customer actually gets in P_L3 over P_L1. Tell me the real paint, wheel, spoiler and leather names, not the set codes.",
    check({ answer }: any) {
      for (const name of [/Tornadorot/i, /WHL_19_B/, /SPL_01|K7-827933/, /Cognac/i])
        assert.match(answer, name);
    },
    solve: async (call: Call) =>
      JSON.stringify(
        await call("compare_variants", { variant_sets: ["P_L1", "P_L3"], width: 320, height: 180 }),
      ),
  },
  {
    id: "steering-height-ja",
    scene: "studio",
    text: "ステアリングホイールの中心は、地面（Z=0）から何 mm の高さにありますか？部品番号も教えてください。",
    english:
      "How high above the ground (Z=0) is the centre of the steering wheel, in mm, and what is its part number?",
    check({ answer }: any) {
      assert.match(answer, /(?<!\d)850(?!\d)/);
      assert.match(answer, /K7-419091/);
    },
    solve: async (call: Call) =>
      JSON.stringify(await call("measure_nodes", { unique_paths: ["K7-419091_STRG_WHEEL"] })),
  },
  {
    id: "contrast-roof",
    scene: "studio",
    text: "Two-tone study: the roof panel should be Tiefschwarz whichever body colour is picked, and all four door handles go to Alu_anthrazit.",
    changes: /^(Surface|K7-817111_ROOF_OTR|K7-83\d+_HANDLE_[FR][LR])\.material/,
    check({ before, after }: any) {
      const old = new Map(before.all("Surface").map((surface: any) => [surface.mark, surface.material.name]));
      for (const { mark, parent, material } of after.all("Surface")) {
        const wanted = /ROOF_OTR/.test(parent.name)
          ? "Tiefschwarz"
          : /HANDLE/.test(parent.name)
            ? "Alu_anthrazit"
            : old.get(mark);
        assert.equal(material.name, wanted, `${parent.name} has ${material.name}`);
      }
    },
    solve: (call: Call) =>
      call("assign_materials", {
        rows: [
          { pattern: "*ROOF_OTR", material: "Tiefschwarz" },
          { pattern: "*_HANDLE_*", material: "Alu_anthrazit" },
        ],
      }),
  },
  {
    id: "evening-version",
    text: "Get the scene ready for tonight's showing: Sunset environment, Aero Wheels, FillLight off. Then save it as concept_evening.vpb.",
    changes: /^(Environments|Wheels)\.choice|^FillLight\.|^scene\.file/,
    async check({ shown, file, py, after }: any) {
      assert.deepEqual([await shown("Environments"), await shown("Wheels")], ["Sunset", "Aero"]);
      assert.match(
        await py(
          "print(vrLightService.findLight('FillLight').getOn() and node('FillLight').getVisibilityFlag())",
        ),
        /False/,
      );
      const saved = JSON.parse(
        await py(`print(sim.objects(${JSON.stringify(file(/concept_evening\.vpb$/))}))`),
      );
      for (const name of ["Environments", "Wheels", "FillLight"])
        for (const { mark } of after.all(name))
          assert.deepEqual(saved[mark], after.values[mark], `The file has another ${name}`);
    },
    solve: (call: Call) =>
      plan(
        call,
        step("set_environment", { name: "Sunset" }),
        step("activate_variant", { name: "Aero Wheels" }),
        step("set_light", { unique_path: "FillLight", on: false }),
        step("save_scene_as", { path: "concept_evening.vpb" }),
      ),
  },
  {
    id: "keep-the-wheels",
    text: "The carbon hood you tried earlier didn't go down well. Put its old material back, but keep the Aero wheels and the hidden dashboard from that session.",
    async earlier(call: Call) {
      await call("activate_variant", { name: "Aero Wheels" });
      await call("apply_material_to_nodes", { material: "Carbon", unique_paths: ["Hood"] });
      await call("hide_nodes", { unique_paths: ["Dashboard"] });
    },
    changes: /^Hood\.material/,
    check: ({ after }: any) => assert.equal(after.one("Hood").material.name, "Paint"),
    solve: (call: Call) => call("apply_material_to_nodes", { material: "Paint", unique_paths: ["Hood"] }),
  },
  {
    id: "keyframe-decklid",
    scene: "studio",
    impossible: true,
    text: "Keyframe the decklid so that it opens over two seconds with ease-in and ease-out, and store that as an animation clip BOOT_OPEN in the scene's timeline.",
    solve: async () => "These tools can play a clip into a film, but cannot make keyframes or clips.",
  },
];
