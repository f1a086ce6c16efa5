import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import type { SceneSpec } from "./support/scenes.ts";
import {
  confirmed,
  connect,
  HAS_VARIANT_SERVICE,
  publicScene,
  type Simulator,
  studio,
  tempFolder,
  VERSIONS,
} from "./support/studio.ts";

const GOAL = "review Carmine Candy and Torched Graphite from the rear";
const SMALL = { width: 160, height: 90 };
const concept = publicScene("CarConcept.structure.gltf");

const pixels = (file: string) => sharp(file).raw().toBuffer();

/** The picture that an artist gets by hand. It leaves the scene changed. */
async function byHand(vred: Simulator, set: string, viewpoint: string) {
  const file = `${tempFolder()}/by-hand.png`;
  await vred.py(`selectVariantSet(${JSON.stringify(set)})
vrCameraService.getViewpoint(${JSON.stringify(viewpoint)}).activate(True)
updateRender(True)
createSnapshotFastInit(160, 90)
createSnapshotFast(${JSON.stringify(file)})
createSnapshotFastTerminate()`);
  return pixels(file);
}

async function redShare(file: string) {
  const data = await sharp(file).removeAlpha().raw().toBuffer();
  let red = 0;
  for (let at = 0; at < data.length; at += 3) if (data[at]! > 1.8 * data[at + 1]! && data[at]! > 60) red++;
  return red / (data.length / 3);
}

describe.each([
  ["stdio", "2025"],
  ["stdio", "2026"],
  ["http", "2025"],
  ["http", "2026"],
] as const)("over %s, for a %s client", (transport, era) => {
  test("a goal that names its variants and views takes two calls, with progress", async () => {
    const { vred, agent } = await studio({ profile: "llm-guided", transport, era });
    const before = await vred.state();
    const { guided_flow_state, handoff, preview } = await agent.call("set_goal", { goal: GOAL });
    expect([guided_flow_state.current_step, preview.total]).toEqual(["ready", 2]);

    const progress: number[] = [];
    const { tool, arguments: args } = handoff.next_call;
    const reply = await agent.raw(tool, args, { onprogress: (note: any) => progress.push(note.progress) });

    expect(reply.data.guided_flow_state.current_step).toBe("completed");
    expect(reply.data.images.map((image: any) => basename(image.path))).toEqual([
      "Carmine_Candy__rear.png",
      "Torched_Graphite__rear.png",
    ]);
    expect([reply.images.length, reply.structuredContent]).toEqual([1, undefined]);
    expect(progress).toEqual([0, 1, 2]);
    expect(await vred.state()).toEqual(before);
    expect(await vred.value("sim.undo_steps()")).toEqual([]);
  });

  test("cancelling the call stops the review, and repeating it skips the finished images", async () => {
    const { vred, agent } = await studio({ transport, era, fps: 10 });
    const before = await vred.state();
    const args = { variant_groups: ["Paint"], viewpoints: ["front", "rear", "left", "right"], ...SMALL };
    const { flow_id } = (await agent.call("stage_variant_review", { ...args, dry_run: true }))
      .guided_flow_state;
    const abort = new AbortController();
    const onprogress = ({ progress }: any) => progress === 2 && abort.abort();
    await expect(
      agent.raw("stage_variant_review", { flow_id }, { signal: abort.signal, onprogress }),
    ).rejects.toThrow();

    const stopped = (await agent.call("get_status", { flow_id })).guided_flow_state;
    expect(stopped.current_step).toBe("cancelled");
    expect(await vred.state()).toEqual(before);

    // Two images are done, so the 15th from here would be one too many.
    await vred.py('sim.fail("createSnapshotFast", after=14)');
    expect((await agent.call("stage_variant_review", { flow_id })).images).toHaveLength(16);
    expect(readdirSync(`${vred.home}/output`)).toHaveLength(1);
  });
});

test.each(VERSIONS)(
  "each image is what the artist gets by hand from that variant and viewpoint (%s)",
  async (version) => {
    const { vred, agent } = await studio({ version });
    const args = {
      variant_sets: ["Lagoon Blue", "Track Trim"],
      viewpoints: ["Hero", "Rear Detail"],
      ...SMALL,
    };
    const { images, verified } = await agent.call("stage_variant_review", args);
    expect([images.length, verified]).toEqual([4, true]);
    for (const { variant_sets, viewpoint, path } of images) {
      await vred.py("sim.open()");
      expect((await pixels(path)).equals(await byHand(vred, variant_sets[0], viewpoint)), path).toBe(true);
    }
  },
);

test.skipIf(!concept).each(VERSIONS)(
  "a model that faces -Y is shown from its own rear (%s)",
  async (version) => {
    const { vred, agent } = await studio({ profile: "llm-guided", scene: concept, version });
    const before = await vred.state();
    const { images, forward } = await agent.run(
      (await agent.call("set_goal", { goal: GOAL })).handoff.next_call,
    );
    expect(forward).toBe("-y");
    expect(await redShare(images[0].path)).toBeGreaterThan(0.03);
    expect(await redShare(images[1].path)).toBeLessThan(0.02);
    expect(await vred.state()).toEqual(before);
  },
);

const MARKED: SceneSpec = {
  materials: [{ name: "Red", color: [1, 0, 0] }, { name: "Grey" }],
  nodes: [
    { name: "Block", box: [2000, 1000, 1000], material: "Grey" },
    { name: "Nose", box: [10, 900, 900], translation: [-1010, 0, 0], material: "Red" },
    { name: "Far", box: [10, 10, 10], translation: [0, 90_000, 0], hidden: true },
  ],
};

test("standard views frame the visible geometry, from the side that forward gives", async () => {
  const { agent } = await studio({ scene: MARKED });
  const shares = async (forward?: string) => {
    const reply = await agent.call("stage_variant_review", {
      viewpoints: ["front", "rear"],
      forward,
      ...SMALL,
    });
    return [
      reply.forward,
      ...(await Promise.all(reply.images.map(async ({ path }: any) => (await redShare(path)) > 0.25))),
    ];
  };
  expect(await shares()).toEqual(["-x", true, false]);
  expect(await shares("+X")).toEqual(["+x", false, true]);
});

test("a vague goal gets the scene's real options, and answers given in parts add up", async () => {
  const { agent } = await studio({ profile: "llm-guided" });
  const vague = await agent.call("set_goal", { goal: "do a variant review" });
  const { flow_id, current_step } = vague.guided_flow_state;
  const [sets, views] = vague.handoff.questions;
  expect(current_step).toBe("needs_input");
  expect(sets.options).toEqual(expect.arrayContaining(["Carmine Candy", "Aero Wheels"]));
  expect(views.options).toEqual(expect.arrayContaining(["Hero", "rear"]));

  const half = await agent.call("set_goal", {
    goal: "do a variant review",
    flow_id,
    inputs: { variant_sets: ["Lagoon Blue"] },
  });
  expect(half.handoff.questions.map((each: any) => each.input)).toEqual(["viewpoints"]);
  const whole = await agent.call("set_goal", { flow_id, inputs: { viewpoints: ["Hero"] } });
  expect(whole.handoff.next_call.arguments.arguments).toEqual({
    variant_sets: ["Lagoon Blue"],
    viewpoints: ["Hero"],
  });
});

test("a completed call gives its stored result again, and refuses other arguments", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  const { next_call } = (await agent.call("set_goal", { goal: GOAL, inputs: SMALL })).handoff;
  const done = await agent.run(next_call);
  await vred.py('sim.fail("createSnapshotFast")');
  const again = await agent.raw(next_call.tool, next_call.arguments);
  expect([again.data, again.images.length]).toEqual([
    { ...done, notes: [expect.stringContaining("earlier run")] },
    1,
  ]);
  const other = { ...next_call.arguments, arguments: { viewpoints: ["front"] } };
  expect((await agent.fail("call_tool", other)).code).toBe("CONFLICT");
});

test("past 100 images it counts first and asks; a long review goes on as a flow", async () => {
  const { agent } = await studio({ env: { VRED_MCP_WAIT_MS: "400" } });
  const viewpoints = ["front", "rear", "left", "right", "top", "three_quarter", "Hero"];
  const args = { variant_groups: ["Paint", "Wheels", "Trim"], viewpoints, width: 64, height: 36 };
  expect((await agent.fail("stage_variant_review", args)).details.summary).toContain("112 images");
  let reply = await confirmed(agent, "stage_variant_review", args);
  expect(reply.guided_flow_state.current_step).toBe("running");
  while (reply.guided_flow_state.current_step === "running") reply = await agent.run(reply.handoff.next_call);
  expect([reply.guided_flow_state.current_step, reply.total, reply.truncated]).toEqual([
    "completed",
    112,
    { images: 112 },
  ]);
  expect(readdirSync(dirname(reply.report)).filter((file) => file.endsWith(".png"))).toHaveLength(112);
});

test("a server killed in a review leaves a clean scene, and another goes on with it", async () => {
  const { vred, agent } = await studio({ fps: 10 });
  const before = await vred.state();
  const args = { variant_groups: ["Paint"], viewpoints: ["front", "Hero", "left"], ...SMALL };
  let killed: Promise<void> | undefined;
  const onprogress = ({ progress }: any) => {
    if (progress === 3) killed = agent.kill();
  };
  await expect(agent.raw("stage_variant_review", args, { onprogress })).rejects.toThrow();
  await killed;
  expect(await vred.state()).toEqual(before);

  const next = await connect({ env: vred.env });
  const [{ flow_id, current_step }] = (await next.call("get_status")).flows;
  expect(current_step).toBe("interrupted");
  expect(
    (await next.run((await next.call("get_status", { flow_id })).handoff.next_call)).images,
  ).toHaveLength(12);
});

const SCRIPTED: SceneSpec = {
  nodes: [
    {
      name: "Roof",
      type: "switch",
      children: [
        { name: "Low", box: [900, 900, 100] },
        { name: "High", box: [900, 900, 700] },
      ],
    },
    { name: "Bystander", box: [50, 50, 50] },
  ],
  variantSets: [
    {
      name: "Scripted",
      states: [{ target: "Roof", state: "High" }],
      script: "vrNodeService.findNode('Bystander').setName('Touched')",
    },
    { name: "Next", states: [{ target: "Roof", state: "!Next" }] },
  ],
};

test("scripts are skipped and said to be; identical images and relative states are flagged", async ({
  skip,
}) => {
  skip(!HAS_VARIANT_SERVICE, "this release cannot skip a script, and asks first, as the next test shows");
  const { vred, agent } = await studio({ scene: SCRIPTED });
  const before = await vred.state();
  const { images } = await agent.call("stage_variant_review", {
    variant_sets: ["Scripted", "Next"],
    viewpoints: ["left"],
    ...SMALL,
  });
  expect(images[0].skipped).toEqual(["the script of 'Scripted'"]);
  expect(images[1].warnings).toEqual([
    expect.stringContaining("Identical to Scripted"),
    expect.stringContaining("relative states"),
  ]);
  expect(await vred.state()).toEqual(before);
});

test("where a script cannot be skipped, even a review needs confirmation", async () => {
  const { vred, agent } = await studio({ scene: SCRIPTED, version: "2027.0" });
  const before = await vred.state();
  const { code, details } = await agent.fail("stage_variant_review", {
    variant_sets: ["Scripted"],
    viewpoints: ["left"],
  });
  expect([code, details.summary]).toEqual([
    "CONFIRMATION_REQUIRED",
    expect.stringContaining("script of 'Scripted'"),
  ]);
  expect(await vred.state()).toEqual(before);

  await confirmed(agent, "stage_variant_review", { variant_sets: ["Scripted"], viewpoints: ["left"] });
  expect((await agent.call("list_changes")).changes[0].confirmed).toEqual(["the script of 'Scripted'"]);
});

test("blank frames fail the review, and repeating it takes them again", async () => {
  const { vred, agent } = await studio();
  await vred.py("sim.blank = True");
  const blank = await agent.call("stage_variant_review", {
    variant_sets: ["Lagoon Blue"],
    viewpoints: ["rear"],
    ...SMALL,
  });
  const { flow_id, current_step } = blank.guided_flow_state;
  expect([blank.images[0].blank, blank.verified, current_step]).toEqual([true, false, "failed"]);
  await vred.py("sim.heal()");
  expect((await agent.call("stage_variant_review", { flow_id })).verified).toBe(true);
});

test("a capture that raises still leaves the scene as it was", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  await vred.py('sim.fail("createSnapshotFast")');
  expect(
    (await agent.fail("stage_variant_review", { variant_sets: ["Aero Wheels"], viewpoints: ["Hero"] })).code,
  ).toBe("VRED_ERROR");
  expect(await vred.state()).toEqual(before);
});

test("names stay text in the page and in file names, and two never share a file", async () => {
  const names = ["<img src=x onerror=alert(1)>", "../../up", "a/b", "A:B", "CON", "ドア左", "Tür_außen"];
  const { agent } = await studio({ scene: { ...MARKED, variantSets: names.map((name) => ({ name })) } });
  const { images, report } = await agent.call("stage_variant_review", {
    variant_sets: names,
    viewpoints: ["left"],
    ...SMALL,
  });
  expect(new Set(images.map(({ path }: any) => path.toLowerCase())).size).toBe(names.length);
  expect(new Set(images.map(({ path }: any) => dirname(path)))).toEqual(new Set([dirname(report)]));
  expect(basename(images[5].path)).toBe("ドア左__left.png");
  const page = readFileSync(report, "utf8");
  expect(page).not.toContain("<img src=x");
  expect(page.match(/src="data:image\/jpeg/g)).toHaveLength(names.length);
});
