import { beforeAll, describe, expect, test } from "vitest";
import type { SceneSpec } from "./support/scenes.ts";
import { studio } from "./support/studio.ts";

const box = [100, 100, 100] as const;
const paint = (target: string, state: string) => ({ type: "Material", target, state }) as const;

const scene: SceneSpec = {
  materials: [
    ...["Red", "Blue", "Matte", "Chrome", "Cloth", "Leather", "Clay"].map((name) => ({ name })),
    { name: "Solids", choices: ["Red", "Blue"] },
    { name: "Paint", choices: ["Solids", "Matte"] },
  ],
  nodes: [
    { name: "Hood", box, material: "Paint" },
    { name: "Lamp", light: {} },
    { name: "Caliper", box, material: "Red" },
    {
      name: "Covers",
      type: "material",
      material: "Solids",
      children: [{ name: "Cover", box, material: "Cloth" }],
    },
    {
      name: "Seats",
      type: "material",
      material: "Leather",
      children: [{ name: "Seat", box, material: "Paint" }],
    },
    {
      name: "Kit",
      type: "switch",
      children: [
        { name: "Plain", box, material: "Cloth" },
        { name: "Bright", children: [{ name: "Badge", box, material: "Chrome" }] },
      ],
    },
  ],
  variantSets: [
    { name: "Blue", group: "Colour", states: [paint("Solids", "Blue")] },
    { name: "Gloss", group: "Colour", states: [paint("Paint", "Solids")] },
    { name: "Flat", group: "Colour", states: [paint("Paint", "Matte")] },
    { name: "Plain Kit", group: "EXT/Trim", states: [{ target: "Kit", state: "Plain" }] },
    { name: "Bright Kit", group: "EXT/Trim", states: [{ target: "Kit", state: "Bright" }] },
    { name: "Seats Off", group: "INT/Trim", states: [{ target: "Seats", state: "!Disable" }] },
    { name: "Dark", states: [{ type: "Light", target: "Lamp", state: "!Disable" }] },
    { name: "Luxury", group: "INT/Packs", references: ["Bright Kit"] },
    { name: "Launch", references: ["Luxury"], script: "print(1)" },
  ],
};
const namesOf = (rows: { name: string }[]) => rows.map(({ name }) => name).sort();

describe("with the variant service", () => {
  let shared: Awaited<ReturnType<typeof studio>>;
  beforeAll(async () => {
    shared = await studio({ scene });
  });
  const call = (tool: string, args: object = {}) => shared.agent.call(tool, args);
  const found = async (args: object) => namesOf((await call("find_nodes", args)).nodes);
  const sets = async (args: object) => namesOf((await call("find_variant_sets", args)).variant_sets);

  test("a material is found through nested switches and material groups", async () => {
    expect(await found({ material: "Red" })).toEqual(["Caliper", "Cover", "Covers", "Hood"]);
    expect(await found({ material: "Leather", type: "Geometry" })).toEqual(["Seat"]);
    expect(await found({ material: "Red", subtree: "Cover" })).toEqual(["Cover"]);
    expect(await call("find_nodes", { material: "Blue" })).toMatchObject({
      total: 0,
      notes: [expect.stringContaining("choice of the switch material Solids")],
    });
    const { nodes } = await call("get_scene_tree");
    expect(nodes.find(({ name }: any) => name === "Hood")).toMatchObject({
      material: "Red",
      through: ["Paint", "Solids"],
    });
    expect(nodes.find(({ name }: any) => name === "Seat")).toMatchObject({
      material: "Leather",
      material_group: expect.stringContaining("Seats"),
    });
    const shownOn = async (part: string) =>
      namesOf(
        (await call("get_used_materials", { unique_paths: [part] })).materials.filter(
          ({ shown }: any) => shown,
        ),
      );
    expect(await shownOn("Hood")).toEqual(["Paint", "Red", "Solids"]);
    expect([await shownOn("Seat"), await shownOn("Seats")]).toEqual([["Leather"], ["Leather"]]);

    await shared.vred.py('node("Seats").setEnabled(False)');
    expect(await found({ material: "Red", subtree: "Seats" })).toEqual(["Seat"]);
    await shared.vred.py('node("Seats").setEnabled(True)');
  });

  test("a replacement reaches all that wears the material, and nothing when it has no parts", async () => {
    const { vred, agent } = shared;
    const before = await vred.state();
    const swap = { replace: "Red", material: "Clay" };
    expect((await agent.fail("assign_materials", { ...swap, unique_paths: [] })).message).toContain(
      "empty list",
    );
    expect((await agent.fail("hide_nodes", { where: { match: "exact" } })).code).toBe("INVALID_ARGUMENTS");
    expect(await vred.state()).toEqual(before);

    const partly = await call("assign_materials", {
      ...swap,
      unique_paths: ["Cover", "Caliper"],
      dry_run: true,
    });
    expect([partly.changed, partly.not_verified[0]]).toEqual([
      1,
      expect.stringContaining("Covers, which is outside"),
    ]);
    const reupholstered = await call("apply_material_to_nodes", {
      material: "Clay",
      where: { material: "Leather" },
      dry_run: true,
    });
    expect(reupholstered.changed).toBe(1);
    const { notes, handoff } = await call("assign_materials", swap);
    expect(notes.join()).toMatch(/switch materials .*Paint.* are taken off 2 parts/);
    expect(
      await vred.value(
        '[node(n).getMaterial().getName() for n in ("Hood", "Caliper", "Covers", "Cover", "Seat")]',
      ),
    ).toEqual(["Clay", "Clay", "Clay", "Cloth", "Paint"]);
    await agent.run(handoff.undo_call);
    expect(await vred.state()).toEqual(before);
  });

  test("sets are found by material, part and text, through switches and references", async () => {
    expect(await sets({ material: "Chrome" })).toEqual(["Bright Kit", "Launch", "Luxury"]);
    expect(await sets({ material: "blue" })).toEqual(["Blue", "Gloss"]);
    expect(await sets({ material: "Clay" })).toEqual([]);
    expect(await sets({ unique_path: "Hood" })).toEqual(["Blue", "Flat", "Gloss"]);
    expect(await sets({ unique_path: "Seat" })).toEqual(["Seats Off"]);
    expect(await sets({ unique_path: "Lamp" })).toEqual(["Dark"]);
    expect(await sets({ text: "matte" })).toEqual(["Flat"]);
    expect(await sets({ text: "packs", material: "Chrome" })).toEqual(["Luxury"]);
    const { variant_sets, notes } = await call("find_variant_sets", { unique_path: "Badge" });
    expect(
      variant_sets.map(({ name, matches: [{ how, through_set }] }: any) => [name, how, through_set]),
    ).toEqual([
      ["Plain Kit", "hides it", undefined],
      ["Bright Kit", "shows it", undefined],
      ["Luxury", "shows it", "Bright Kit"],
      ["Launch", "shows it", "Bright Kit"],
    ]);
    expect(notes).toEqual([expect.stringMatching(/scripts.*Launch/)]);
    expect((await shared.agent.fail("find_variant_sets", { material: "Crome" })).details.near).toContain(
      "Chrome",
    );
  });

  test("variant groups go by their paths, and by a name that only one has", async () => {
    const { vred, agent } = shared;
    const inGroup = async (group: string) =>
      namesOf((await call("get_variant_sets", { group })).variant_sets);
    expect(await inGroup("ext/trim")).toEqual(["Bright Kit", "Plain Kit"]);
    expect(await inGroup("Packs")).toEqual(["Luxury"]);
    expect(await inGroup("INT")).toEqual(["Luxury", "Seats Off"]);
    const details = { candidates: ["EXT/Trim", "INT/Trim"] };
    expect(await agent.fail("get_variant_sets", { group: "Trim" })).toMatchObject({ details });

    const before = await vred.state();
    for (const [group, parent] of [
      ["INT/Trim", "INT"],
      ["EXT/New", "EXT"],
      ["Packs", "INT"],
    ]) {
      const { handoff } = await call("build_variant_sets", { materials: ["Solids"], group });
      expect(
        await vred.value(
          'vrVariantService.findVariantSet("Red").getParentGroup().getParentGroup().getName()',
        ),
      ).toBe(parent);
      await agent.run(handoff.undo_call);
    }
    expect(await vred.state()).toEqual(before);
  });
});

test("without the variant service, a search says what it cannot see", async () => {
  const { agent } = await studio({ scene, version: "2027.0" });
  const { variant_sets, notes } = await agent.call("find_variant_sets", { material: "Chrome" });
  expect(namesOf(variant_sets)).toEqual(["Bright Kit", "Plain Kit"]);
  expect(variant_sets[0].matches[0].how).toBe("may show parts that have it");
  expect(notes[0]).toContain("does not tell which choice");
  expect((await agent.call("get_variant_sets")).notes[0]).toContain("how variant groups nest");
});
