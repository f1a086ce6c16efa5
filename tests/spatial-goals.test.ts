import { expect, test } from "vitest";
import { lengthsIn } from "../src/macros/goal/lengths.ts";
import { writeLargeScene } from "./support/scenes.ts";
import { type Agent, publicScene, studio, tempFolder } from "./support/studio.ts";

const concept = publicScene("CarConcept.structure.gltf");

/** The inputs that a goal settles, with paths cut to their last name; or the inputs that it asks for. */
async function reading(agent: Agent, macro: string, goal: string) {
  const { data } = await agent.raw("set_goal", { goal, macro });
  if (data.error) return data.error.message;
  const { questions, next_call } = data.handoff;
  if (questions) return `asks ${questions.map((each: { input: string }) => each.input).join(", ")}`;
  return Object.entries(next_call.arguments.arguments)
    .map(([key, value]) => `${key}=${[value].flat().map((each) => `${each}`.replace(/^.*\d:/, ""))}`)
    .sort()
    .join(" ")
    .replace(/unique_paths?=/, "");
}

async function expectReadings(agent: Agent, macro: string, expected: Record<string, string>) {
  const found: Record<string, string> = {};
  for (const goal of Object.keys(expected)) found[goal] = await reading(agent, macro, goal);
  expect.soft(found).toEqual(expected);
}

test("lengths are read in their unit", () => {
  const text =
    "5mm, 2.5 cm, 0,125 m, 1,200 millimetres, half a metre, a 3-inch gap, -4 mm, Part_7 m, I am, 9 more";
  expect(lengthsIn(text)).toEqual([5, 25, 125, 1200, 500, 76.2, -4]);
});

test("goals name parts in the studio's words, and doubt is a question", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  await expectReadings(agent, "isolate_parts", {
    "isolate the left door": "Door_L",
    "let me inspect the exhaust in isolation": "Exhaust",
    "isolate Door_R": "Door_R",
    "show only the bonnet and the windscreen": "Hood,Windshield",
    "hide everything except the tyres": "Tire,Tire,Tire,Tire",
    "solo the left and right headlights": "Headlamp_L,Headlamp_R",
    "I want to see the handle of the right door on its own": "Handle",
    "just the left wing mirror please": "Mirror",
    "isolate the front left wheel so I can check the brakes": "Wheel_FL",
    "isolate the back wheels": "Wheel_RL,Wheel_RR",
    "single out the wheels and frame them": "Wheels",
    "isolate both doors for tomorrow's review": "Door_L,Door_R",
    "isolate the door": "asks unique_paths",
    "isolate the wheel": "asks unique_paths",
    "isolate the passenger door": "asks unique_paths",
    "isolate the hood and the sunroof": "asks unique_paths",
    "I want the gearbox and the hood": "asks unique_paths",
    "isolate the hood hinge": "asks unique_paths",
    "isolate everything except the roof": "asks unique_paths",
    "isolate the car without the wheels": "asks unique_paths",
    "isolate this": "asks unique_paths",
  });
  const ask = async (goal: string) =>
    (await agent.call("set_goal", { goal, macro: "isolate_parts" })).handoff.questions[0];
  expect((await ask("isolate the door")).options).toEqual(["2:Car/1:Door_L", "2:Car/2:Door_R"]);
  expect((await ask("isolate the sunroof")).prompt).toContain("'sunroof'");

  await vred.py('vrScenegraphService.setSelection([node("Window_R")])');
  await expectReadings(agent, "isolate_parts", {
    "isolate this": "Window_R",
    "isolate the selected parts": "Window_R",
    "isolate this door": "Door_R",
    "isolate this sunroof": "asks unique_paths",
    "isolate the roof and frame it": "Roof",
  });
});

test("goals settle distances, directions, twins and views", async () => {
  const { agent } = await studio({ profile: "llm-guided" });
  await expectReadings(agent, "explode_assembly", {
    "blow the wheels apart by 200 mm": "distance=200 Wheels",
    "exploded view of the left door, 30 cm sideways": "axis=y distance=300 Door_L",
    "explode the car along z": "axis=z Car",
    "blow it apart": "Car",
    "explode the wheels by 200": "asks distance",
    "explode the gearbox": "asks unique_paths",
  });
  await expectReadings(agent, "align_parts", {
    "put the hood 5 mm above the body": "gap=5 mode=above target=Body Hood",
    "drop the car onto the ground": "mode=ground Car",
    "rest the roof on top of the chassis with a 2 cm gap": "gap=20 mode=above target=Chassis Roof",
    "leave a 4 mm gap between the left door and the right door": "gap=4 mode=against target=Door_R Door_L",
    "place the dashboard 0.1 m in front of the left seat": "gap=100 mode=in_front target=Seat_L Dashboard",
    "align the top of the hood with the top of the roof": "axis=z mode=max target=Roof Hood",
    "centre the hood on the roof along x": "axis=x mode=center target=Roof Hood",
    "centre the hood on the roof": "asks axis",
    "align the hood with the roof": "asks mode",
    "put the hood above the door": "asks target",
  });
  await expectReadings(agent, "mirror_pair", {
    "mirror the left door onto the right": "target=Door_R Door_L",
    "mirror the right headlight to the other side": "target=Headlamp_L Headlamp_R",
    "make the right door match the left": "target=Door_R Door_L",
    "match the right door to the left one": "target=Door_R Door_L",
    "make Door_L the mirror image of Door_R": "target=Door_L Door_R",
    "mirror the front left wheel": "target=Wheel_FR Wheel_FL",
    "mirror the left mirror onto the right": "target=Mirror Mirror",
    "make the doors symmetrical": "asks unique_path, target",
    "mirror the front left wheel onto the rear": "target=Wheel_RL Wheel_FL",
    "I opened the left door, mirror it about y = 10 cm": "axis=y position=100 target=Door_R Door_L",
    "mirror the left door onto the left": "asks target",
    "mirror the hood": "asks target",
  });
  await expectReadings(agent, "create_standard_views", {
    "12-step turntable of the car": "turntable=12 Car",
    "make 24 turntable viewpoints at 20 degrees elevation": "elevation=20 turntable=24",
    "a turntable in 16": "asks turntable",
    "set up the standard views": "",
    "standard views for the left door": "Door_L",
    "set up views for the client presentation": "",
    "save front, side and top views of the right seat": "Seat_R views=front,left,top",
    "add a viewpoint every 30 degrees around the hood": "turntable=12 Hood",
    "eight cameras around the front left wheel": "turntable=8 Wheel_FL",
    "a viewpoint every 50 degrees": "asks turntable",
    "save front and bottom views": "asks views",
    "turntable of the gearbox": "asks unique_paths",
  });
});

test("an exploded assembly is put back by its own name", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  const before = await vred.state();
  await agent.call("call_tool", { name: "explode_assembly", arguments: { unique_paths: ["Door_L"] } });
  expect(await reading(agent, "restore_transform", "put the hood back")).toBe("asks unique_paths");
  const { handoff } = await agent.call("set_goal", {
    goal: "put the left door back together",
    macro: "restore_transform",
  });
  await agent.run(handoff.next_call);
  expect(await vred.state()).toEqual(before);
});

test.skipIf(!concept)("goals find parts by a real model's names", async () => {
  const { agent } = await studio({ profile: "llm-guided", scene: concept });
  await expectReadings(agent, "isolate_parts", {
    "isolate the left door": "BodyDoorLColor1",
    "isolate the wheels": "WheelFrontL,WheelFrontR,WheelRearL,WheelRearR",
    "isolate the bonnet": "BodyHood",
    "isolate the number plate": "License Plate",
    "isolate the pedal": "asks unique_paths",
  });
  await expectReadings(agent, "mirror_pair", {
    "mirror the left door": "target=BodyDoorRColor1 BodyDoorLColor1",
  });
  await expectReadings(agent, "explode_assembly", { "explode the car": expect.not.stringContaining("asks") });
});

test("among more matches than it reads, only a whole name settles a part", async () => {
  const scene = writeLargeScene(`${tempFolder()}/large.gltf`, { nodes: 3000 });
  const { agent } = await studio({ profile: "llm-guided", scene });
  await expectReadings(agent, "isolate_parts", {
    "isolate Part_1500": "Part_1500",
    "isolate part 1": "Part_1",
    "isolate the parts": "asks unique_paths",
    "isolate Part_99999": "asks unique_paths",
  });
});
