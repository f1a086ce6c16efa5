import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, studio } from "./support/studio.ts";

test("each example is reached by a goal, does its chore and is undone", async () => {
  const env = { VRED_RECIPES_DIR: join(ROOT, "examples/recipes") };
  const { vred, agent } = await studio({ profile: "llm-guided", env });
  expect((await agent.call("get_status")).not_loaded).toBeUndefined();
  const before = await vred.state();
  const pursue = async (goal: string, macro: string, judge: (reply: any) => Promise<void>) => {
    const { guided_flow_state, handoff } = await agent.call("set_goal", { goal });
    expect(guided_flow_state, JSON.stringify(handoff)).toMatchObject({ macro, current_step: "ready" });
    const reply = await agent.run(handoff.next_call);
    expect(reply).toMatchObject({ verified: true, guided_flow_state: { current_step: "completed" } });
    await judge(reply);
    await agent.run(reply.handoff.undo_call);
    expect(await vred.state()).toEqual(before);
  };

  const handle = 'node("Door_L").getChild(2).getWorldBoundingBox().getCenter().x()';
  const atRest = await vred.value(handle);
  await pursue("make a supplier sheet of the left door", "exploded_sheet", async ({ steps }) => {
    expect(steps[2].images.map(({ path }: any) => existsSync(path))).toEqual([true, true, true]);
    expect(await vred.value('node("Door_R").getVisibilityFlag()')).toBe(false);
    expect(await vred.value(handle)).not.toBe(atRest);
  });
  await pursue("clay study of the Carbon", "clay_study", async () => {
    expect(await vred.value('node("RearWing").getMaterial().getName()')).toBe("Study Clay");
  });
  await pursue(
    "get the scene ready for the client with Aero Wheels",
    "ready_for_client",
    async ({ steps }) => {
      expect(await vred.value('node("Wheels").getChoice()')).toBe(1);
      const views = await vred.value("[each.getName() for each in vrCameraService.getAllViewpoints()]");
      expect(views).toContain("Client three_quarter");
      expect(steps[4].findings.length).toBeGreaterThan(0);
    },
  );
});
