import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUILT_IN } from "../src/router/catalog/built-in.ts";
import { EDITS, MACRO_CALLS } from "./support/edits.ts";
import { saveFeedback } from "./support/feedback.ts";
import {
  BRIDGE_TOKEN,
  confirmed,
  connect,
  MCP_TOKEN,
  startVred,
  studio,
  tempFolder,
} from "./support/studio.ts";

const ALWAYS = { VRED_CONFIRM: "always" };
const MOVE = { unique_path: "Hood", value: [0, 0, 100], relative: true };
const HEIGHT = 'node("Hood").getTranslation().z()';
const SMALL = { width: 64, height: 64 };

test.each([
  ["stdio", "2025"],
  ["stdio", "2026"],
  ["http", "2025"],
  ["http", "2026"],
] as const)("over %s a %s client asks its user, whose answer alone decides", async (transport, era) => {
  const questions: string[] = [];
  let agrees = false;
  const elicit = (question: string) => questions.push(question) > 0 && agrees;
  const { vred, agent } = await studio({ profile: "llm-guided", transport, era, elicit, env: ALWAYS });
  const withoutElicitation = await connect({ env: vred.env });
  const goal = async (text: string) =>
    (await agent.call("set_goal", { goal: text, macro: "manual" })).guided_flow_state.flow_id;
  const calls = [
    ["set_node_translation", MOVE, 0, 100],
    ["restore_transform", { unique_paths: ["Hood"] }, 100, 0],
  ] as const;
  for (const [name, args, before, after] of calls) {
    agrees = false;
    const { confirm_token } = (await withoutElicitation.fail(name, args)).details;
    const call = { name, arguments: args, flow_id: await goal("first") };
    for (const _ of ["the question", "its repeat"]) {
      const declined = await agent.fail("call_tool", { ...call, confirm_token });
      expect([declined.code, await vred.value(HEIGHT)]).toEqual(["CONFIRMATION_INVALID", before]);
      expect(JSON.stringify(declined)).not.toContain("confirm_token");
    }
    agrees = true;
    await agent.call("call_tool", { ...call, flow_id: await goal("after all") });
    expect(await vred.value(HEIGHT)).toBe(after);
  }
  expect(questions).toEqual(Array(4).fill(expect.stringContaining("Hood")));
  const { changes } = await withoutElicitation.call("list_changes");
  expect(changes.map(({ status }: any) => status)).toEqual(["applied", "refused", "applied", "refused"]);
});

test("a token serves once, for ten minutes, for its own call and scene", async () => {
  const { vred, agent } = await studio({ env: ALWAYS });
  const ask = async (tool = "set_node_translation", args: object = MOVE) => {
    const { details, next_call } = await agent.fail(tool, args);
    expect(next_call).toBeUndefined();
    return details.confirm_token;
  };
  const refusal = async (confirm_token: string, args: object = MOVE, tool = "set_node_translation") => {
    const before = await vred.state();
    const { code, message } = await agent.fail(tool, { ...args, confirm_token });
    expect([code, await vred.state()]).toEqual(["CONFIRMATION_INVALID", before]);
    return message;
  };

  const token = await ask();
  expect(await refusal(`${token}x`)).toContain("unknown");
  expect(await refusal(token, { ...MOVE, value: [0, 0, 999] })).toContain("another call");
  expect(await refusal(token, MOVE, "set_node_rotation")).toContain("another call");
  const other = await connect({ env: vred.env });
  const race = await Promise.all(
    [agent, other].map((each) => each.raw("set_node_translation", { ...MOVE, confirm_token: token })),
  );
  expect([race.filter(({ isError }) => !isError).length, await vred.value(HEIGHT)]).toEqual([1, 100]);
  expect(await refusal(token)).toContain("has been used");

  const old = await ask();
  const folder = join(vred.home, "confirmations");
  const file = join(folder, readdirSync(folder)[0]!);
  const record = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify({ ...record, expires: record.expires - 10 * 60_000 }));
  expect(await refusal(old)).toContain("expired");

  const doors = { where: { name: "Door_?" } };
  const forTwo = await ask("hide_nodes", doors);
  await vred.py('node("Roof").setName("Door_X")');
  expect(await refusal(forTwo, doors, "hide_nodes")).toContain("another call");

  const forOldScene = await ask();
  await vred.py("sim.open()");
  expect(await refusal(forOldScene)).toContain("another scene");
});

test("VRED_CONFIRM=always covers every edit in the catalogue", async () => {
  const folder = tempFolder();
  const vred = await startVred({ env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder } });
  const [free, agent] = await Promise.all([
    connect({ env: vred.env }),
    connect({ env: { ...vred.env, ...ALWAYS } }),
  ]);
  const { checkpoint_id } = await free.call("create_checkpoint");
  const { change_id } = await free.call("set_node_translation", MOVE);
  await free.call("export_nodes", { unique_paths: ["Hood"], path: "hood.osb" });
  await free.call("save_scene_as", { path: "car.vpb" });
  await confirmed(agent, "add_annotation", { text: "Gap", unique_path: "Roof" });
  const { report } = await confirmed(agent, "stage_variant_review", {
    variant_sets: [],
    viewpoints: ["Hero"],
    ...SMALL,
  });
  const feedback = saveFeedback(report, "design");
  await vred.py('vrScenegraphService.setSelection([node("Roof")])');
  const before = await vred.state();
  const calls = new Map<string, object>([
    ...EDITS.map(([tool, args]) => [tool, args] as const),
    ...MACRO_CALLS,
    ["restore_transform", { unique_paths: ["Hood"] }],
    ["undo_change", { change_id }],
    ["restore_checkpoint", { checkpoint_id }],
    ["render_image", { variant_sets: ["Aero Wheels"], ...SMALL }],
    ["stage_variant_review", { variant_sets: ["Aero Wheels"], viewpoints: ["Hero"], ...SMALL }],
    ["compare_variants", { variant_sets: ["Aero Wheels", "Sport Wheels"], ...SMALL }],
    ["render_film", { frames: 2, ...SMALL }],
    ["set_backplate", { clear: true }],
    ["run_plan", { steps: [{ tool: "set_node_translation", arguments: MOVE }] }],
    ["optimize_scene", {}],
    ["edit_annotation", { name: "Gap", text: "Closed" }],
    ["export_annotations", {}],
    ["check_gap_and_flush", { unique_paths: ["Hood", "Roof"] }],
    ["collect_feedback", { paths: [feedback], annotate: true }],
    ["save_scene", {}],
    ["save_scene_as", { path: "copy.vpb" }],
    ["export_nodes", { unique_paths: ["Roof"], path: "roof.osb" }],
    ["import_files", { paths: ["hood.osb"] }],
    ["update_cad_revision", { unique_path: "Hood", path: "hood.osb" }],
    ["load_scene", { path: "car.vpb" }],
    ["new_scene", {}],
  ]);
  const edits = Object.values(BUILT_IN)
    .flat()
    .filter(({ name, effect }) => (effect === "edit" || effect === "irreversible") && name !== "call_tool");
  expect(edits.map(({ name }) => name).filter((name) => !calls.has(name))).toEqual([]);

  for (const [tool, args] of calls)
    expect((await agent.fail(tool, args)).code, tool).toBe("CONFIRMATION_REQUIRED");
  expect([await vred.state(), readdirSync(folder).sort()]).toEqual([before, ["car.vpb", "hood.osb"]]);
  for (const call of MACRO_CALLS) {
    const { change_id } = await confirmed(agent, ...call);
    await confirmed(agent, "undo_change", { change_id });
  }
  expect(await vred.state()).toEqual(before);
});

test("the journal says who changed what, when and why, and what was refused; the log tells no secret", async () => {
  const start = Date.now();
  const { agent } = await studio({
    profile: "llm-guided",
    transport: "http",
    env: { ...ALWAYS, LOG_LEVEL: "trace" },
  });
  const { flow_id } = (await agent.call("set_goal", { goal: "lift the hood", macro: "manual" }))
    .guided_flow_state;
  const tokens: string[] = [];
  const call = async (name: string, args: object) => {
    const { confirm_token } = (await agent.fail("call_tool", { name, arguments: args, flow_id })).details;
    tokens.push(confirm_token);
    return agent.call("call_tool", { name, arguments: { ...args, confirm_token }, flow_id });
  };
  const { change_id } = await call("set_node_translation", MOVE);
  await agent.fail("call_tool", { name: "hide_nodes", arguments: { unique_paths: ["Bonnet"] }, flow_id });
  const undo = await call("undo_change", {});
  const { images } = await agent.raw("call_tool", { name: "capture_screenshot" });

  const { changes } = await agent.call("call_tool", { name: "list_changes" });
  expect(changes).toMatchObject([
    { change_id: undo.change_id, undoes: [change_id], verified: true },
    { tool: "hide_nodes", status: "refused", verified: false, flow_id, error: { code: "NODE_NOT_FOUND" } },
    {
      change_id,
      client: "test client",
      tool: "set_node_translation",
      goal: "lift the hood",
      verified: true,
      undone: true,
      undone_by: undo.change_id,
      changes: [
        {
          unique_path: expect.stringContaining("Hood"),
          before: { translation: [0, 0, 0] },
          after: { translation: [0, 0, 100] },
        },
      ],
    },
  ]);
  expect(Date.parse(changes[2].time)).toBeGreaterThanOrEqual(start);

  await expect.poll(() => agent.log.join(), { timeout: 30_000 }).toContain("list_changes");
  for (const secret of [BRIDGE_TOKEN, MCP_TOKEN, ...tokens, images[0]!.toString("base64").slice(0, 24)])
    expect(agent.log.join()).not.toContain(secret);
});
