import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { likenessOf } from "../src/lib/images/likeness.ts";
import { studio } from "./support/studio.ts";

const WHITE = '<rect width="100%" height="100%" fill="#fff"/>';
const drawing = (shapes: string, width = 640) =>
  sharp(Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="320">${shapes}</svg>`))
    .png()
    .toBuffer();
const block = (x: number, fill = "#000") =>
  `<rect x="${x}" y="100" width="200" height="100" fill="${fill}"/>`;

test("the figures agree with geometry and with CIELAB", async () => {
  const reference = await drawing(WHITE + block(100));
  const shifted = await likenessOf(reference, await drawing(WHITE + block(200)));
  expect(shifted).toMatchObject({
    outline_overlap: 0.333,
    colour_difference: 0,
    framing: { size: 1, right: 0.16, down: 0 },
    warnings: [],
  });
  // The sRGB grey 119 has a lightness of 50.
  expect(await likenessOf(reference, await drawing(WHITE + block(100, "#777")))).toMatchObject({
    outline_overlap: 1,
    colour_difference: 50,
  });

  const window =
    '<rect x="150" y="120" width="50" height="50" fill="#fff"/><rect x="600" y="290" width="20" height="9"/>';
  const alike = [
    await drawing(block(100, "#fff")),
    await drawing(WHITE + block(100) + window),
    await drawing(WHITE + block(20), 480),
    await sharp(reference).greyscale().toColourspace("b-w").jpeg().toBuffer(),
  ];
  for (const other of alike)
    expect((await likenessOf(other, reference)).outline_overlap).toBeGreaterThan(0.97);
  const street = await drawing(`${WHITE}<rect width="90" height="320" fill="#383"/>${block(100)}`);
  expect((await likenessOf(street, reference)).warnings[0]).toContain("plain backdrop");
});

test("a repeat says better or worse through edits, and no record or log holds the image", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided", env: { LOG_LEVEL: "debug" } });
  const call = (name: string, args: object, flow_id?: string) =>
    agent.call("call_tool", { name, arguments: args, flow_id });
  const { path } = await call("render_image", {
    viewpoint: "Hero",
    variant_sets: ["Lagoon Blue"],
    width: 320,
    height: 180,
  });
  const image_base64 = readFileSync(path, "base64");
  const ready = await agent.call("set_goal", {
    goal: "compare the Hero view with this",
    inputs: { image_base64 },
  });
  const { flow_id } = ready.guided_flow_state;
  const first = await agent.run(ready.handoff.next_call);
  expect([first.viewpoint, first.trend, first.outline_overlap > 0.97]).toEqual(["Hero", undefined, true]);

  const after = async (name: string, args: object) => {
    await call(name, args, flow_id);
    return call("match_reference", {}, flow_id);
  };
  expect(await after("activate_variant", { name: "Lagoon Blue" })).toMatchObject({
    trend: "better",
    outline_overlap: 1,
    colour_difference: 0,
    previous: { colour_difference: first.colour_difference },
  });
  expect((await call("match_reference", {}, flow_id)).trend).toBe("same");
  expect((await after("set_node_translation", { unique_path: "Car", value: [600, 0, 0] })).trend).toBe(
    "worse",
  );
  const other = (await drawing(WHITE + block(100))).toString("base64");
  expect((await call("match_reference", { image_base64: other }, flow_id)).trend).toBeUndefined();

  const records = readdirSync(vred.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  expect(records.join()).toContain(flow_id);
  expect([...records, ...agent.log, JSON.stringify(ready)].join()).not.toContain(image_base64.slice(0, 16));
});

test("the current view needs no permission to edit, and a bad image is refused with its cause", async () => {
  const { vred, agent } = await studio({ env: { VRED_ALLOW_MUTATIONS: "false" } });
  const { path } = await agent.call("capture_screenshot", { path: "now.jpg" });
  const { data, images } = await agent.raw("match_reference", { path });
  expect([data.outline_overlap > 0.97, data.colour_difference < 3, images.length]).toEqual([true, true, 1]);
  expect((await agent.fail("match_reference", { path, viewpoint: "Hero" })).code).toBe("MUTATIONS_DISABLED");
  expect((await agent.call("match_reference")).handoff.questions[0].input).toBe("path");

  const refusal = async (bytes: Buffer) => {
    mkdirSync(`${vred.home}/input`, { recursive: true });
    writeFileSync(`${vred.home}/input/bad.png`, bytes);
    return (await agent.fail("match_reference", { path: "bad.png" })).message;
  };
  const huge = sharp({ create: { width: 8000, height: 7000, channels: 3, background: "#fff" } });
  expect(await refusal(await huge.jpeg({ optimiseCoding: false }).toBuffer())).toContain("50 megapixels");
  expect(await refusal(Buffer.from("<svg/>"))).toContain("not a PNG");
  expect(await refusal((await drawing(WHITE + block(9))).subarray(0, 200))).toContain("damaged");
  expect(await refusal(await drawing(WHITE))).toContain("one flat colour");
  expect((await agent.fail("match_reference", { path: "../bad.png" })).code).toBe("PATH_NOT_ALLOWED");
});

test("a try that is better than the last, but not the best, says which was", async () => {
  const { agent } = await studio();
  const { path } = await agent.call("render_image", {
    variant_sets: ["Lagoon Blue"],
    width: 320,
    height: 180,
  });
  const blue = await agent.call("match_reference", { path, variant_sets: ["Lagoon Blue"] });
  const { flow_id } = blue.guided_flow_state;
  const tried = (paint: string) => agent.call("match_reference", { flow_id, variant_sets: [paint] });
  expect(blue.best_so_far).toBeUndefined();
  await tried("Carmine Candy");
  expect(await tried("Torched Graphite")).toMatchObject({
    trend: "better",
    best_so_far: { variant_sets: ["Lagoon Blue"], colour_difference: blue.colour_difference },
  });
});
