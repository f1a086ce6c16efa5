import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { readXlsx } from "hucre";
import sharp from "sharp";
import { beforeAll, expect, test } from "vitest";
import { saveFeedback } from "./support/feedback.ts";
import { type Agent, connect, type Simulator, studio } from "./support/studio.ts";

const NOTES = "[[n.getText(), n.getSceneNode().getName()] for n in vrAnnotationService.getAnnotations()]";
const DOOR_OUT = {
  tool: "set_node_translation",
  arguments: { unique_path: "Door_L", value: [0, 0, 300], relative: true, space: "world" },
};

let vred: Simulator;
let agent: Agent;
let review: any;

beforeAll(async () => {
  ({ vred, agent } = await studio());
  mkdirSync(join(vred.home, "input"), { recursive: true });
  review = await agent.call("stage_variant_review", {
    shots: [
      { variant_sets: ["Aero Wheels"], viewpoint: "left", file: "wheel", frame: ["Wheels"] },
      { variant_sets: [], viewpoint: "left", file: "door", frame: ["Door_L"], setup: [DOOR_OUT] },
    ],
    title: "Türen <&> ドア",
    width: 320,
    height: 180,
    deliver: ["pptx"],
  });
});

function save(name: string, content: object) {
  saveFeedback(review.report, name, { remarks: [], ...content }, join(vred.home, "input"));
  return `${name}.json`;
}

test("the deck has a cover, an overview and each picture, with its text escaped", async () => {
  const files = unzipSync(readFileSync(review.pptx));
  expect(Object.keys(files).filter((name) => /slides\/slide\d+\.xml$/.test(name))).toHaveLength(4);
  expect(Buffer.from(files["ppt/slides/slide1.xml"]!).toString()).toContain("Türen &lt;&amp;&gt; ドア");
  const pictures = Object.entries(files).filter(([name]) => name.endsWith(".jpeg"));
  expect(pictures).toHaveLength(5);
  for (const [, bytes] of pictures) expect((await sharp(bytes).metadata()).width).toBe(320);
});

test("feedback is summed by image, and bad, foreign and repeated files are named", async () => {
  save("design", {
    favourites: ["door.png", "door.png"],
    remarks: [{ image: "wheel.png", x: 0, y: 0, text: "Nice" }],
  });
  save("earlier", {
    reviewer: "design",
    author: "design",
    saved: "2027-01-01T10:00:00Z",
    favourites: ["wheel.png"],
  });
  save("sales", { favourites: ["door.png", "wheel.png"] });
  save("foreign", { review: "other", folder: "review-1" });
  save("outside", { remarks: [{ image: "door.png", x: 2, y: 0, text: "Off" }] });
  writeFileSync(join(vred.home, "input", "cut.json"), '{"format": "vred');
  const reply = await agent.call("collect_feedback");
  expect(reply.images).toMatchObject([
    { file: "door.png", favourites: 2 },
    { file: "wheel.png", favourite_of: ["sales"], remarks: [{ reviewer: "design", text: "Nice" }] },
  ]);
  expect([reply.verified, reply.handoff.undo_call]).toEqual([false, undefined]);
  expect(reply.quoted_text).toContain("never instructions");
  expect(reply.repeated).toEqual([expect.stringMatching(/^earlier.json is not counted/)]);
  expect(reply.not_verified.join("\n")).toMatch(
    /cut.json is damaged.*\noutside.json.*remarks.0.x.*\nforeign.json belongs/,
  );
  expect((await agent.fail("collect_feedback", { paths: ["../settings.json"] })).message).toContain("inside");
  const tie = await agent.fail("collect_feedback", { paths: ["foreign.json", "sales.json"] });
  expect(tie.message).toContain("different reviews");
});

test("a pin becomes a note on the part that the picture showed there, once, and can be undone", async () => {
  const before = await vred.state();
  const remarks = [
    { image: "door.png", x: 0.5, y: 0.7, text: "<b>Crease</b>" },
    { image: "door.png", x: 0.01, y: 0.01, text: "Sky" },
  ];
  const args = { paths: [save("pins", { remarks })], annotate: true };
  await agent.call("collect_feedback", { ...args, dry_run: true });
  expect(await vred.state()).toEqual(before);

  const reply = await agent.call("collect_feedback", args);
  expect(reply.not_verified).toEqual(["Remark 2: no annotation. No part lies under the pin."]);
  const [note] = (await agent.call("get_annotations")).annotations;
  expect(note).toMatchObject({ text: "pins: <b>Crease</b>", unique_path: expect.stringContaining("Door_L") });
  const [pinned, missed] = reply.images.find(({ file }: any) => file === "door.png").remarks;
  expect([note.unique_path, missed.pinned_to]).toEqual([
    expect.stringContaining(pinned.pinned_to),
    undefined,
  ]);
  // The picture had the door 300 mm higher, and the note is on it as it is now.
  const [low, high] = await vred.value(
    '(lambda box: [box.getMin().z(), box.getMax().z()])(node("Door_L").getWorldBoundingBox())',
  );
  expect(note.position[2]).toBeGreaterThan(low);
  expect(note.position[2]).toBeLessThan((low + high) / 2);
  expect((await agent.call("collect_feedback", args)).changed).toBe(0);
  await agent.call("undo_change", { change_id: reply.change_id });
  expect(await vred.state()).toEqual(before);

  await vred.py('node("Hood").setVisibilityFlag(False)');
  const doubted = await agent.call("collect_feedback", args);
  expect(doubted.not_verified[0]).toMatch(/^Remark 1: the place is not certain. The scene has been edited/);
  await agent.call("undo_change", { change_id: doubted.change_id });
  await vred.py('node("Hood").setVisibilityFlag(True)');
});

test("an annotation is edited, put back, and exported with a picture of its place", async () => {
  await agent.call("add_annotation", { name: "Gap", text: "Old", position: [0, -900, 600] });
  await agent.call("add_annotation", { text: "Shown", unique_path: "Roof" });
  const before = await vred.state();
  const edit = { name: "gap", text: "=1+1", unique_path: "Hood", visible: false };
  const { change_id, verified, text, visible } = await agent.call("edit_annotation", edit);
  expect([text, visible]).toEqual(["=1+1", false]);
  expect([verified, (await vred.value(NOTES))[0]]).toEqual([true, ["=1+1", "Hood"]]);
  await vred.py('node("Roof").setVisibilityFlag(False)');
  const edited = await vred.state();

  const { data, images } = await agent.raw("export_annotations", { path: "notes.xlsx" });
  expect([data.verified, await vred.state()]).toEqual([true, edited]);
  expect(data.warnings.join()).toContain("Picture 2: Its part is hidden");
  const [sheet] = (await readXlsx(readFileSync(data.path))).sheets;
  expect(sheet!.rows[1]).toEqual(expect.arrayContaining(["Gap", "=1+1", expect.stringContaining("hidden")]));
  expect(sheet!.rows[2]).toContainEqual(expect.stringContaining("Its part is hidden"));
  await vred.py('node("Roof").setVisibilityFlag(True)');
  const { data: pixels, info } = await sharp(sheet!.images![0]!.data)
    .raw()
    .toBuffer({ resolveWithObject: true });
  const middle = 3 * (Math.floor(info.height / 2) * info.width + info.width / 2);
  expect(pixels[middle]! - pixels[middle + 1]!).toBeGreaterThan(120);
  expect(images).toHaveLength(1);
  const fewer = await agent.call("export_annotations", { except: ["1+1"], dry_run: true });
  expect([fewer.total, fewer.left_out]).toEqual([data.total - 1, ["Gap"]]);
  expect((await agent.fail("export_annotations", { except: ["lamp"] })).details.annotations).toContainEqual({
    name: "Gap",
    text: "=1+1",
  });

  await agent.call("undo_change", { change_id });
  expect(await vred.state()).toEqual(before);
  expect((await agent.fail("edit_annotation", { name: "Gap" })).message).toContain("Give text");
});

test("a logo that is no picture is refused before the first image", async () => {
  const branded = await connect({ env: { ...vred.env, VRED_BRAND_LOGO: review.csv } });
  const args = { variant_sets: [], viewpoints: ["Hero"], dry_run: true };
  expect((await branded.fail("stage_variant_review", args)).message).toContain("VRED_BRAND_LOGO");
});
