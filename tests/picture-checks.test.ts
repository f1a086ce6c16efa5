import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import sharp from "sharp";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { type BridgeProxy, startProxy } from "./support/proxy.ts";
import { type SceneSpec, writeLargeScene } from "./support/scenes.ts";
import {
  type Agent,
  confirmed,
  connect,
  HAS_VARIANT_SERVICE,
  type Simulator,
  sceneFile,
  startVred,
  studio,
  tempFolder,
} from "./support/studio.ts";

const SMALL = { width: 96, height: 54 };
const saying = (text: string) => expect.stringContaining(text);
const bytesOf = ({ images }: any) => images.map(({ path }: any) => readFileSync(path, "base64"));
const namesOf = ({ images }: any) => images.map(({ path }: any) => basename(path));
const unverified = ({ images }: any) => images.map(({ verified }: any) => verified === false);

let vred: Simulator;
let proxy: BridgeProxy;
let agent: Agent;

beforeAll(async () => {
  vred = await startVred();
  proxy = await startProxy(vred.port);
  agent = await connect({ env: { ...vred.env, ...proxy.env } });
});
beforeEach(async () => {
  proxy.heal();
  await vred.py("sim.heal(); sim.set_quirks('edits-unsignalled', False); sim.open()");
});

const open = (file: string) => vred.py(`sim.open(${JSON.stringify(file)})`);
const review = (args: object) => agent.call("stage_variant_review", { ...SMALL, ...args });
const again = ({ guided_flow_state: { flow_id } }: any) => agent.call("stage_variant_review", { flow_id });

/** The artist runs each line just before the picture of that index. */
function artist(edits: Record<number, string>) {
  let index = 0;
  proxy.intercept(async (forward) => {
    const code = edits[index++];
    if (code) await vred.py(code);
    return forward();
  }, Number.POSITIVE_INFINITY);
}

const HIDE_DOOR = "node('Door_L').setVisibilityFlag(False)";
const moveCamera = (from: string, at: string) =>
  `vrCameraService.getActiveCamera().setFromAtUpWorld(vrCameraFromAtUp(QVector3D(${from}), QVector3D(${at}), QVector3D(0, 0, 1)))`;
const LOOK_AWAY = moveCamera("-6000, 0, 900", "-9000, 0, 900");

describe("a review shows one state", () => {
  const PAIR = { variant_sets: ["Lagoon Blue", "Aero Wheels"], viewpoints: ["Hero"] };

  test("every kind of edit that shows leaves the images before it unverified", async () => {
    for (const edit of [
      "node('Hood').setTranslation(QVector3D(0, 0, 1))",
      "node('Roof').applyMaterial(vrMaterialService.findMaterial('Clay'))",
      "vrMaterialService.findMaterial('Lagoon Blue').setBaseColor(QVector3D(0, 1, 0))",
      "node('Trim').setChoice(1)",
      "vrMaterialService.getDefaultEnvironmentSwitchMaterial().setChoice(1)",
      "node('KeyLight').setIntensity(0.2)",
      "enableClippingPlane(True)",
      "vrScenegraphService.cloneNodes([node('Hood')])",
      "vrScenegraphService.deleteNodes([node('Roof')])",
    ]) {
      artist({ 1: `sim.set_quirks('edits-unsignalled')\n${edit}` });
      const reply = await review(PAIR);
      expect([reply.verified, unverified(reply)], edit).toEqual([false, [true, false]]);
    }
  });

  test("the reply starts with those images, and repeating the call takes only them again", async () => {
    artist({ 1: HIDE_DOOR });
    const mixed = await review(PAIR);
    expect(Object.keys(mixed).slice(0, 3)).toContain("warnings");
    expect(mixed.warnings).toEqual([saying("Lagoon_Blue__Hero.png: The scene was edited")]);
    expect(readFileSync(mixed.report, "utf8")).toContain("The scene was edited");
    await vred.py('sim.fail("createSnapshotFast", after=1)');
    const mended = await again(mixed);
    await vred.py("sim.heal()");
    expect([mended.verified, bytesOf(mended)]).toEqual([true, bytesOf(await review(PAIR))]);
  });

  test("an edit that is taken back, or one to a viewpoint, is noticed too", async () => {
    artist({ 1: HIDE_DOOR, 2: "node('Door_L').setVisibilityFlag(True)" });
    const views = { variant_sets: [], viewpoints: ["left", "Hero", "top"] };
    expect(unverified(await review(views))).toEqual([false, true, false]);
    artist({ 2: "vrCameraService.getViewpoint('Hero').setFov(50)" });
    expect(unverified(await review(views))).toEqual([false, true, false]);
    artist({
      0: "vrCameraService.getViewpoint('Hero').setFov(20)",
      1: "vrCameraService.getViewpoint('Hero').setFov(50)",
    });
    expect(unverified(await review(PAIR))).toEqual([true, false]);
  });

  test.runIf(HAS_VARIANT_SERVICE)("so is an edit to a set that the pictured one includes", async () => {
    await agent.call("edit_variant_set", { name: "Edition", create: true, include: ["Lagoon Blue"] });
    const choose = (paint: string) =>
      `vrVariantService.findVariantSet('Lagoon Blue').getStates()[0].setState('${paint}')`;
    artist({ 1: choose("Glacier White"), 2: choose("Lagoon Blue") });
    const reply = await review({ variant_sets: ["Edition"], viewpoints: ["left", "Hero", "top"] });
    expect(unverified(reply)).toEqual([false, true, false]);
  });

  test("navigating, selecting and renaming change no picture", async () => {
    const args = { ...PAIR, viewpoints: ["current", "Perspective"] };
    const calm = await review(args);
    artist({
      1: `${LOOK_AWAY}\nnode('Hood').setName('Bonnet')\nvrScenegraphService.setSelection([node('Roof')])`,
      2: "node('StudioCamera').activate()",
    });
    const busy = await review(args);
    expect([busy.verified, bytesOf(busy)]).toEqual([true, bytesOf(calm)]);
    expect((await vred.state()).active_camera).toBe("StudioCamera");
  });

  test("after a crash, the old car's images are taken again, from the view that was current", async () => {
    const args = { variant_groups: ["Paint"], viewpoints: ["current"], ...SMALL };
    const doomed = await connect({ env: { ...vred.env, ...proxy.env } });
    let pictures = 0;
    proxy.intercept(async (forward) => (++pictures === 3 ? void (await doomed.kill()) : forward()), 3);
    await expect(doomed.raw("stage_variant_review", args)).rejects.toThrow();
    await vred.py(HIDE_DOOR);
    const expected = bytesOf(await review({ ...args, title: "Another review" }));
    await vred.py(LOOK_AWAY);
    const { flows } = await agent.call("get_status");
    const { flow_id } = flows.find(({ current_step }: any) => current_step === "interrupted");
    const resumed = await agent.call("stage_variant_review", { flow_id });
    expect([resumed.verified, bytesOf(resumed)]).toEqual([true, expected]);
  });

  test("a large scene is not walked for each image, and no edit escapes", async () => {
    await open(writeLargeScene(join(tempFolder(), "large.gltf"), { nodes: 1200, variantSets: 4 }));
    const args = { variant_groups: ["Group_0"], viewpoints: ["Overview"] };
    // Each walk lists the scene's nodes and each camera's, so a third walk would fail.
    await vred.py('sim.fail("getChildrenRecursive", after=4)');
    const calm = await review(args);
    expect([calm.verified, calm.not_checked]).toEqual([true, saying("not read again for 4 pictures")]);
    await vred.py("sim.heal()");
    const show = (on: string) => `node('Part_3').setVisibilityFlag(${on})`;
    const silence = "sim.set_quirks('edits-unsignalled')";
    artist({ 1: `${silence}\n${show("False")}`, 2: show("True") });
    expect(unverified(await review(args))).toEqual([false, true, false, false]);

    // Another agent gives no input in VRED.
    const other = await connect({ env: vred.env });
    let index = 0;
    proxy.intercept(async (forward) => {
      if (++index > 1)
        await other.call(index > 2 ? "show_nodes" : "hide_nodes", { unique_paths: ["Part_3"] });
      return forward();
    }, 3);
    expect(unverified(await review(args))).toEqual([false, true, false, false]);

    // Nor does a script, here one that runs during the second picture.
    await vred.py(`
draw, drawn = vrMovieExport.createSnapshotFast, []
def draw_and_hide(path):
    drawn.append(draw(path))
    if len(drawn) == 2:
        vrMovieExport.createSnapshotFast = draw
        ${show("False")}
vrMovieExport.createSnapshotFast = draw_and_hide`);
    expect(unverified(await review(args))).toEqual([true, true, true, true]);
  });

  test("so does a comparison", async () => {
    artist({ 1: HIDE_DOOR });
    const reply = await agent.call("compare_variants", { variant_sets: PAIR.variant_sets, ...SMALL });
    expect([reply.verified, reply.warnings[0]]).toEqual([false, saying("edited during the comparison")]);
  });
});

test("a picture without the model in it is unverified, in every tool", async () => {
  const away = saying("No part of the model is in view");
  const { path } = await agent.call("render_image", SMALL);
  await vred.py(LOOK_AWAY);
  await agent.call("create_viewpoint", { name: "Away" });
  const reply = await review({ variant_sets: [], viewpoints: ["Away", "Hero"] });
  expect([unverified(reply), reply.warnings]).toEqual([[true, false], [away]]);
  for (const [tool, args] of Object.entries({
    render_image: SMALL,
    compare_variants: { variant_sets: ["Lagoon Blue", "Glacier White"], viewpoint: "Away", ...SMALL },
    match_reference: { path },
    capture_screenshot: { path: "away.png" },
  })) {
    const { verified, warnings } = await agent.call(tool, args);
    expect([verified, warnings[0]], tool).toEqual([false, away]);
  }
  const { picture } = await agent.call("scene_view_diagnostics", { viewpoint: "Away", picture: true });
  expect(picture.warnings).toEqual([away]);

  const current = await review({ variant_sets: [], viewpoints: ["current"] });
  // So close that no part is wholly in view.
  await vred.py(moveCamera("0, -1300, 600", "0, 0, 600"));
  expect([current.verified, (await again(current)).verified]).toEqual([false, true]);
  // Inside the body's box, above the hood.
  await vred.py(moveCamera("-2100, 0, 850", "-5000, 0, 2500"));
  expect((await agent.call("render_image", SMALL)).verified).toBe(false);
  await vred.py(moveCamera("0, -9000, 600", "0, 0, 600"));
  for (const [cut_away, side] of [
    ["+y", "y > -5000"],
    ["-y", "y < -5000"],
  ]) {
    const plane = { position: [0, -5000, 0], cut_away };
    expect((await agent.call("set_clipping_plane", plane)).cut_away).toBe(side);
    const { verified } = await agent.call("render_image", { viewpoint: "Hero", ...SMALL });
    expect(verified).toBe(cut_away === "-y");
  }
  await agent.call("set_clipping_plane", { cut_away: "+y", enabled: false });
  const undirected = [{ tool: "set_clipping_plane", arguments: { position: [0, 0, 0] } }];
  expect((await agent.fail("run_plan", { steps: undirected })).message).toContain("Give cut_away");
  expect((await agent.fail("render_image", { ...SMALL, setup: undirected })).message).toContain(
    "Give cut_away",
  );
  expect(await agent.call("set_clipping_plane")).toMatchObject({
    cut_away: "y > -5000",
    warnings: [expect.stringContaining("no direction was given")],
  });
});

test("a close-up of a part that it does not show is unverified", async () => {
  const shots = [
    { viewpoint: "left", frame: ["Door_L"] },
    { viewpoint: "front", frame: ["Exhaust"] },
    { viewpoint: "left", frame: ["Hood"], isolate: ["Door_L"] },
    { viewpoint: "left", frame: ["Window_L"], isolate: ["Door_L"] },
  ];
  const { images } = await review({ shots });
  expect(images[3]).toMatchObject({ framed: "Window_L", isolated: "Door_L" });
  expect(images.map(({ verified, warnings }: any) => verified === false && warnings.join())).toEqual([
    false,
    saying("Exhaust, which other parts cover"),
    saying("Hood, which is hidden"),
    false,
  ]);
});

test.runIf(HAS_VARIANT_SERVICE)(
  "a set that is empty, or of which all is skipped, is not taken for applied",
  async () => {
    await vred.py(
      "vrVariantSets.createVariantSet('Bare'); vrVariantSets.createVariantSet('Coded').addScript('pass')",
    );
    const reply = await review({ variant_sets: ["Bare", "Coded"], viewpoints: ["left"] });
    expect([unverified(reply), reply.warnings[0]]).toEqual([[true, true], saying("'Bare' switches nothing")]);
    expect(await agent.call("activate_variant", { name: "Coded" })).toMatchObject({
      verified: false,
      unchanged: saying("all that it holds is skipped"),
    });
  },
);

test("a set, a viewpoint or a pin that VRED passes over is not taken for applied", async () => {
  const paint = { variant_sets: ["Lagoon Blue"], ...SMALL };
  const before = await vred.state();
  for (const [call, tool, args] of [
    ["activate", "render_image", { viewpoint: "Hero", ...SMALL }],
    ["setSceneNode", "add_annotation", { text: "Dent", unique_path: "Hood" }],
    ["execute", "activate_variant", { name: "Lagoon Blue" }],
    ["execute", "render_image", paint],
  ] as const) {
    if (call === "execute" && !HAS_VARIANT_SERVICE) continue;
    await vred.py(`sim.heal(); sim.ignore("${call}", times=9)`);
    expect((await agent.fail(tool, args)).message, call).toContain("VRED did not");
  }
  await vred.py("sim.heal()");
  expect(await vred.state()).toEqual(before);
  const setup = [{ tool: "assign_materials", arguments: { replace: "Paint", material: "Clay" } }];
  expect((await agent.call("render_image", { ...paint, setup })).verified).toBe(false);
});

test("the parts of a request that match nothing are named", async () => {
  const renamed = await agent.call("rename_nodes", {
    unique_paths: ["Roof", "Door_R"],
    find: "Door",
    replace: "Tür",
  });
  expect(renamed.warnings).toEqual([saying("not in the name of Roof")]);
  const tagged = await agent.call("set_node_metadata", {
    unique_paths: ["Hood"],
    add_tags: ["a"],
    remove_tags: ["Painted"],
  });
  expect(tagged.notes).toEqual([saying("None of the nodes has Painted")]);
});

test("sets that change nothing visible are flagged, and the audit reports them and a clipping plane", async () => {
  const audit = async () => {
    const findings = ["ineffective_variant_sets", "active_clipping_plane"];
    return (await agent.call("audit_scene", { findings })).findings.map((each: any) => [
      each.finding,
      each.total,
    ]);
  };
  expect(await audit()).toEqual([]);
  // The paint that the car already wears is no idle set, and one that is merely left out is no fault.
  expect(await review({ variant_sets: ["Carmine Candy"], viewpoints: ["left"] })).not.toHaveProperty(
    "warnings",
  );
  const alone = await agent.call("render_image", {
    variant_sets: ["Aero Wheels"],
    isolate: ["Hood"],
    ...SMALL,
  });
  expect([alone.verified, alone.warnings]).toEqual([true, [saying("Nothing that 'Aero Wheels' switches")]]);

  await agent.call("assign_materials", { replace: "Paint", material: "Clay" });
  const idle = saying("'Lagoon Blue' changes nothing visible");
  const args = { variant_sets: ["Lagoon Blue", "Aero Wheels"], viewpoints: ["left"] };
  expect((await review({ ...args, dry_run: true })).warnings).toEqual([idle]);
  const reply = await review(args);
  expect([reply.verified, unverified(reply), reply.warnings]).toEqual([false, [true, false], [idle]]);
  expect((await agent.call("activate_variant", { name: "Lagoon Blue" })).warnings).toEqual([idle]);
  await vred.py("node('Trim').setVisibilityFlag(False); enableClippingPlane(True)");
  expect(await audit()).toEqual([
    ["ineffective_variant_sets", 6],
    ["active_clipping_plane", 1],
  ]);
});

test("forward comes from the shape and the names, and a guess is said to be one", async () => {
  const wheel = (name: string, x: number) =>
    ({ name, box: [200, 600, 600], translation: [x, -1400, 0] }) as const;
  const body = { name: "Body", box: [1800, 4400, 1200] } as const;
  const front = { viewpoint: "front", ...SMALL };
  await open(sceneFile({ nodes: [body, wheel("Wheel_FL", 900), wheel("Wheel_FR", -900)] }));
  const known = await agent.call("render_image", front);
  expect([known.forward, known.warnings]).toEqual(["-y", undefined]);
  await open(sceneFile({ nodes: [body] }));
  for (const [tool, args] of Object.entries({
    render_image: front,
    stage_variant_review: { viewpoints: ["front"], ...SMALL },
    scene_view_diagnostics: { viewpoint: "front" },
    create_standard_views: {},
    frame_nodes: { view: "front" },
  })) {
    expect((await agent.call(tool, args)).warnings, tool).toEqual([saying("faces -y is a guess")]);
    expect(JSON.stringify(await agent.call(tool, { ...args, forward: "+y" })), tool).not.toContain("guess");
  }
});

test("a user's file name is kept, with its format, or the reply says why not", async () => {
  const long = `${"ü".repeat(125)}.png`;
  const given = [
    "side.jpg",
    "side.png",
    "MY27 v1.2 (final).JPEG",
    "=a.tif",
    "b.webp",
    "v1.2",
    long,
    "a:b?.png",
    "con.jpg",
  ];
  const reply = await review({ shots: given.map((file) => ({ file, viewpoint: "left" })) });
  expect(namesOf(reply)).toEqual([...given.slice(0, 5), "v1.2.png", long, "a_b_.png", "_con.jpg"]);
  const formats = reply.images
    .slice(0, 6)
    .map(async ({ path }: any) => (await sharp(path).metadata()).format);
  expect(await Promise.all(formats)).toEqual(["jpeg", "png", "jpeg", "tiff", "webp", "png"]);
  expect(reply.warnings.filter((line: string) => line.includes("file system"))).toEqual([
    saying("'a:b?.png'"),
    saying("'con.jpg'"),
  ]);
  expect(namesOf(await review({ table_path: reply.csv }))).toEqual(namesOf(reply));
  const shots = ["a.bmp", "b", "B.PNG", "contact_sheet.jpg"].map((file) => ({ file, viewpoint: "left" }));
  expect((await agent.fail("stage_variant_review", { shots })).details.rows).toEqual([1, 3, 4]);
});

test("images.csv replays whatever the sets and views are called", async () => {
  const names = [
    "A",
    "B",
    "A + B",
    "x,y",
    "p;q",
    "C++",
    "=1+1",
    "'=1+1",
    "-",
    "none",
    " pad ",
    "a\nb",
    "front",
    "Twin",
    HAS_VARIANT_SERVICE ? "Twin" : "Other",
  ];
  const view = { from: [0, -900, 0], at: [0, 0, 0] } as const;
  await open(
    sceneFile({
      materials: [
        ...names.map((_, at) => ({ name: `M${at}`, color: [at / 15, 1 - at / 15, 0] as const })),
        { name: "Paint", choices: names.map((_, at) => at) },
      ],
      nodes: [{ name: "Box", box: [90, 90, 90], material: "Paint" }],
      variantSets: names.map((name, at) => ({
        name,
        group: "All",
        states: [{ type: "Material", target: "Paint", state: `M${at}` }],
      })),
      viewpoints: [
        { name: "rear", ...view },
        { name: "-5 deg", ...view, fov: 12 },
      ],
    }),
  );
  const listed = ({ images }: any) => images.map((image: any) => [image.variant_sets, image.viewpoint]);
  for (const args of [
    { variant_groups: ["All"], viewpoints: ["top"] },
    { base_sets: ["A"], variant_sets: ["B", "x,y", "=1+1"], viewpoints: ["rear", "back", "-5 deg"] },
  ]) {
    const made = await review(args);
    const replayed = await review({ table_path: made.csv });
    expect([listed(replayed), namesOf(replayed), bytesOf(replayed)]).toEqual([
      listed(made),
      namesOf(made),
      bytesOf(made),
    ]);
  }
});

test("where references cannot be listed, their scripts run only after a confirmation, and on record", async () => {
  const scene: SceneSpec = {
    nodes: ["Hood", "Wing", "Body"].map((name, at) => ({
      name,
      box: [90, 90, 90],
      translation: [100 * at, 0, 0],
    })),
    variantSets: [
      { name: "Outer", states: [{ target: "Wing", state: "!Toggle" }], references: ["Inner"] },
      { name: "Plain", states: [{ type: "Sceneplate", target: "Logo", state: "!Disable" }] },
      { name: "Inner", script: "vrScenegraphService.deleteNodes([vrNodeService.findNode('Hood')])" },
    ],
  };
  const old = await studio({ scene, version: "2027.0" });
  // With this quirk no script can be held back, which gives the refusal below from the start.
  await old.vred.py('sim.set_quirks("add-script-appends", False)');
  const before = await old.vred.state();
  const args = { variant_sets: ["Outer"], viewpoints: ["left"], forward: "-x", ...SMALL };
  const reply = await old.agent.call("stage_variant_review", args);
  expect([reply.verified, reply.warnings]).toEqual([true, [saying("held back")]]);
  await old.agent.call("activate_variant", { name: "Outer" });
  await old.agent.call("activate_variant", { name: "Outer" });
  expect(await old.vred.state()).toEqual(before);

  // Nor can a set's sceneplate states be listed.
  await old.agent.call("render_image", { variant_sets: ["Plain"], ...SMALL });
  expect(await old.vred.state()).toEqual(before);
  const { change_id, changes } = await old.agent.call("activate_variant", { name: "Plain" });
  expect(changes).toEqual([{ sceneplate: "Logo", property: "visible", before: true, after: false }]);
  await old.agent.call("undo_change", { change_id });
  expect(await old.vred.state()).toEqual(before);

  await old.vred.py('sim.ignore("addScript", times=99)');
  expect((await old.agent.fail("render_image", { variant_sets: ["Outer"] })).message).toContain(
    "run_scripts",
  );
  await old.vred.py('sim.heal(); sim.fail("addScript", after=1)');
  await old.agent.call("render_image", { variant_sets: ["Outer"], ...SMALL });
  expect(await old.vred.state()).toEqual(before);

  await confirmed(old.agent, "stage_variant_review", { ...args, run_scripts: true });
  expect(await old.vred.value("node('Hood').isValid()")).toBe(false);
  expect((await old.agent.call("list_changes")).changes[0].confirmed).toEqual([saying("script of 'Inner'")]);

  await old.vred.py('_ = createVariantSet("Plain")');
  expect((await old.agent.fail("render_image", { variant_sets: ["Plain"] })).message).toBe(
    "2 variant sets are called 'Plain', and this VRED cannot tell them apart. Rename one in VRED.",
  );
});
