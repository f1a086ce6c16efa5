import fc from "fast-check";
import { expect, test } from "vitest";
import { clausesOf } from "../src/router/catalog/clauses.ts";
import { studio, tempFolder } from "./support/studio.ts";

const namesOf = (reply: any) => reply.tools?.map(({ name }: any) => name);

test("a macro reads only its own part of a goal, and the rest is not called done", async () => {
  const env = { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: tempFolder() };
  const { vred, agent } = await studio({ profile: "llm-guided", env });
  const ready = await agent.call("set_goal", {
    goal: "Set up a six-step turntable around the car, switch to the night environment, and save the scene as turntable_night.",
  });
  expect(namesOf(ready)).toEqual(["set_environment", "save_scene_as"]);
  const { flow_id } = ready.guided_flow_state;
  const use = (name: string, args: object) => agent.call("call_tool", { name, arguments: args, flow_id });

  const turntable = await agent.run(ready.handoff.next_call);
  expect(turntable.viewpoints).toHaveLength(6);
  expect(turntable.handoff.direct_tools).toEqual(["set_environment", "save_scene_as"]);
  expect(turntable.handoff.message).toContain('"switch to the night environment"');

  const night = await use("set_environment", { name: "Night" });
  expect(night.changes).toMatchObject([{ before: "Studio", after: "Night" }]);
  expect(night.handoff.direct_tools).toEqual(["save_scene_as"]);
  const saved = await use("save_scene_as", { path: "turntable_night" });
  expect(saved.handoff.direct_tools).toBeUndefined();
  expect(await vred.value("vrFileIOService.getFileName()")).toMatch(/turntable_night\.vpb$/);
});

test("a chore before the macro is named first, and the macro can be taken up after it", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  const start = await vred.state();
  const ready = await agent.call("set_goal", {
    goal: "Swing the left door open about 50 degrees, make the right one match, show me, then put both back.",
  });
  expect(ready.handoff.direct_tools).toEqual(["set_node_rotation"]);
  const { flow_id } = ready.guided_flow_state;
  const middleY = async (name: string) => vred.value(`node("${name}").getWorldBoundingBox().getCenter().y()`);

  const shut = await middleY("Door_L");
  const swing = { name: "set_node_rotation", arguments: { unique_path: "Door_L", value: [0, 0, -50] } };
  const swung = await agent.call("call_tool", { ...swing, flow_id });
  expect(swung.center_offset[1]).toBeLessThan(-400);
  expect((await middleY("Door_L")) - shut).toBeLessThan(-400);
  expect(swung.handoff.direct_tools).toEqual(["mirror_pair", "restore_transform"]);

  await agent.run((await agent.call("set_goal", { flow_id, macro: "mirror_pair" })).handoff.next_call);
  expect(await middleY("Door_R")).toBeCloseTo(-(await middleY("Door_L")), 1);
  expect(await middleY("Door_R")).toBeGreaterThan(400 - shut);

  const back = await agent.call("set_goal", { flow_id, goal: "OK, put the doors back" });
  await agent.run(back.handoff.next_call);
  expect(await vred.state()).toEqual(start);
});

test("a goal that only spells out what its macro does is one chore", async () => {
  const { agent } = await studio({ profile: "llm-guided" });
  for (const goal of [
    "Isolate the left door and zoom in on it",
    "Take the left door and blow it apart",
    "review Carmine Candy from the rear and make a contact sheet",
    "This goes to the agency tonight. Check it over and tell me what needs fixing.",
  ]) {
    const { handoff } = await agent.run((await agent.call("set_goal", { goal })).handoff.next_call);
    expect(handoff.message, goal).toMatch(/^\w+ is done\.$/);
  }
});

test("without a macro each chore gets its tool, and inputs are never dropped in silence", async () => {
  const { agent } = await studio({ profile: "llm-guided" });
  const reply = await agent.call("set_goal", {
    goal: "How much ground clearance has the body got? Pin a note with the answer on it.",
  });
  expect(namesOf(reply)).toEqual(["measure_nodes", "add_annotation"]);
  const { flow_id } = reply.guided_flow_state;
  const again = await agent.call("set_goal", { flow_id, inputs: { unique_path: "Body" } });
  expect(again.notes[0]).toContain("not used");

  const use = (name: string, args: object) => agent.call("call_tool", { name, arguments: args, flow_id });
  expect((await use("measure_nodes", { unique_paths: ["Body"] })).nodes[0].lowest_z).toBe(140);
  const note = await use("add_annotation", {
    unique_path: "Body",
    text: "Ground clearance 140 mm (Touring trim)",
  });
  expect(note.handoff.next_call.arguments.name).toBe("finish_flow");
  expect(note.summary).toBe('Pin the note "Ground clearance 140 mm" to Body');
});

test("'bring it back' after an edit that moved nothing names that edit", async () => {
  const { agent } = await studio({ profile: "llm-guided" });
  const { change_id } = await agent.run(
    (await agent.call("set_goal", { goal: "solo the seats" })).handoff.next_call,
  );
  const { handoff } = await agent.call("set_goal", { goal: "OK, bring everything back as it was." });
  expect(handoff.questions[0].prompt).toContain(change_id);
});

test("cutting a goal into clauses loses no name", () => {
  const word = fc.constantFrom(
    ..."and then hide show, it. so, Door_L Hood ドア左 before you + ; ?".split(" "),
  );
  const names = (text: string) => text.match(/Door_L|Hood|ドア左/g) ?? [];
  fc.assert(
    fc.property(fc.array(word, { maxLength: 30 }), (words) => {
      const clauses = clausesOf(words.join(" "));
      fc.pre(clauses.length > 0);
      expect(clauses.flatMap((clause) => names(clause.words))).toEqual(names(words.join(" ")));
    }),
    { seed: 7 },
  );
});
