import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { type Interceptor, startProxy } from "./support/proxy.ts";
import { writeLargeScene } from "./support/scenes.ts";
import { connect, ROOT, type Simulator, startVred, studio, tempFolder } from "./support/studio.ts";

const materialsOf = (vred: Simulator, name: string) =>
  vred.value(
    `[each.getMaterial().getName() for each in node("Root").getChildrenRecursive() if each.getName() == ${JSON.stringify(name)}]`,
  );
const rowsOf = (...rows: [string, string][]) => rows.map(([pattern, material]) => ({ pattern, material }));

test("a replacement keeps to its parts and to one of two namesakes, and says what stands in its way", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const assign = (args: object) => agent.call("assign_materials", args);
  const refusal = (args: object) => agent.fail("assign_materials", { material: "Clay", ...args });

  expect((await assign({ replace: "chrome", material: "Clay", dry_run: true })).changed).toBe(5);
  const { code, details } = await refusal({ replace: "Black Plastic" });
  expect(code).toBe("AMBIGUOUS_NAME");
  expect((await refusal({ replace: "Crome" })).details.near).toContain("Chrome");
  expect((await refusal({ replace: "Lagoon Blue" })).message).toContain("a choice of Paint");
  expect((await refusal({ replace: "Tan Leather", unique_paths: ["Seat_L"] })).message).toContain(
    "material group",
  );
  const where = { name: "Rim", except: ["Sport/Wheel_FL"] };
  const spared = await agent.fail("apply_material_to_nodes", { material: "Clay", where });
  expect(spared.message).toContain("Rim would change in spite of except");
  const sky = await agent.fail("edit_switch_material", { name: "Paint", add: ["Sunset"] });
  for (const { message } of [sky, await refusal({ replace: "Chrome", material: "Sunset" })])
    expect(message).toContain("is an environment");
  const rows = rowsOf(["Hood", "Clay"], ["Roof", "of:Bonnet"]);
  expect((await agent.fail("assign_materials", { rows })).details.rows).toEqual([2]);
  expect(await vred.state()).toEqual(before);

  const table = { table_text: "Part,Material\nHod,Clay", only_rows: { Material: "Clay" } };
  const blank = await agent.fail("assign_materials", { ...table, only_rows: { Material: null } });
  expect(blank.message).toContain("only_rows.Material");
  const { flow_id } = (await agent.raw("assign_materials", table)).data.guided_flow_state;
  const retyped = await assign({ rows: rowsOf(["Door_*", "Clay"], ["Hood", "Clay"]), flow_id });
  const [listed] = (await agent.call("list_changes", { flow_id })).changes;
  expect(listed.changes.length + listed.changes_not_listed).toBe(retyped.changed);
  await agent.run(retyped.handoff.undo_call);

  const door = await assign({ replace: "Chrome", material: "Clay", unique_paths: ["Door_L"] });
  expect(await materialsOf(vred, "Handle")).toEqual(["Clay", "Chrome"]);
  const cabin = await assign({ replace: details.candidates[1], material: "Clay" });
  expect([...(await materialsOf(vred, "Dashboard")), ...(await materialsOf(vred, "Chassis"))]).toEqual([
    "Clay",
    "Black Plastic",
  ]);
  expect(cabin.notes.join()).toMatch(/not displayed on Seat.*Clones share/);
  const paint = await assign({ replace: "Paint", material: "Carbon" });
  expect(paint.notes.join()).toContain("switch material Paint is taken off 5 parts");
  for (const { handoff } of [paint, cabin, door]) await agent.run(handoff.undo_call);
  expect(await vred.state()).toEqual(before);

  await vred.py('sim.ignore("applyMaterial", after=1, times=100)');
  expect((await refusal({ replace: "Chrome" })).code).toBe("VRED_ERROR");
});

test("bad rows are reported by the user's numbers before anything changes, and the example applies", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const [left, right] = await vred.value(
    '[node("Sport").getChild(index).getUniquePath() for index in (0, 1)]',
  );
  const table_text = `Trim list

Part;Material
Hood;Clay
Rof;Clay
Roof;Gold
Body;Black Plastic
Ho*;Chrome
${left};Clay
${right};Chrome
Lights;Clay
Intakes;
Chassis;Carbon`;
  const { details } = await agent.fail("assign_materials", { table_text });
  expect(details.rows).toEqual([5, 6, 7, 8, 10, 11, 12]);
  const [mistyped, , namesakes, dispute, clone] = details.problems;
  expect([mistyped.near[0], namesakes.candidates.length, dispute.other_row]).toEqual(["Roof", 2, 4]);
  expect(clone.problem).toContain("its clone");
  expect(await vred.state()).toEqual(before);

  const skipping = await agent.call("assign_materials", { table_text, skip_bad_rows: true });
  expect([skipping.changed, skipping.skipped.rows]).toEqual([1, details.rows]);
  expect(await materialsOf(vred, "Chassis")).toEqual(["Carbon"]);
  await agent.call("assign_materials", {
    rows: rowsOf(["Ho*", "Chrome"], ["hood", "Clay"]),
    later_rows_win: true,
  });
  expect(await materialsOf(vred, "Hood")).toEqual(["Clay"]);

  cpSync(`${ROOT}/examples/materials.csv`, `${vred.home}/input/materials.csv`);
  await agent.call("assign_materials", { table_path: "materials.csv" });
  expect(await materialsOf(vred, "Rim")).toEqual(Array(8).fill("Chrome"));
  expect(await materialsOf(vred, "Tire")).toEqual(Array(8).fill("Rubber"));

  const dome = await materialsOf(vred, "Dome");
  await agent.call("assign_materials", { rows: rowsOf(["*", "Clay"]) });
  expect([await materialsOf(vred, "Dome"), await materialsOf(vred, "Seats")]).toEqual([dome, ["Clay"]]);
});

test("a table of 500 rows takes two round trips", async () => {
  const vred = await startVred({
    scene: writeLargeScene(`${tempFolder()}/large.gltf`, { nodes: 600, shape: "flat" }),
  });
  const proxy = await startProxy(vred.port);
  const agent = await connect({ env: { ...vred.env, ...proxy.env } });
  const requests: string[] = [];
  const note: Interceptor = (forward, { op }) => {
    requests.push(op);
    return forward();
  };
  proxy.intercept(note, 1000, /./);
  const rows = Array.from({ length: 500 }, (_, n) => ({
    pattern: `Part_${n}`,
    material: `Material_${n % 20}`,
  }));
  await agent.call("assign_materials", { rows });
  expect(requests).toEqual(["read", "apply"]);
  const truth = await vred.value('[node(f"Part_{n}").getMaterial().getName() for n in range(500)]');
  expect(truth).toEqual(rows.map(({ material }) => material));
});
