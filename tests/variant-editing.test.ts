import { expect, test } from "vitest";
import { studio, VERSIONS } from "./support/studio.ts";

const SHOWN = `[vrMaterialService.findMaterial("Paint").getChoice(), node("Wheels").getChoice(), node("Trim").getChoice(), node("Roof").getVisibilityFlag(), round(node("Door_L").getRotationAsEuler().z())]`;

test.each(VERSIONS)(
  "variant sets and colourways are built, work, and are undone exactly (%s)",
  async (version) => {
    const { vred, agent } = await studio({ version });
    const isOld = version === "2027.0";
    const start = await vred.state();
    const made: string[] = [];
    /** Each edit previews without a trace, is verified, and goes back exactly before it is made for good. */
    const edit = async (tool: string, args: object) => {
      const before = await vred.state();
      await agent.call(tool, { ...args, dry_run: true });
      expect(await vred.state()).toEqual(before);
      const trial = await agent.call(tool, args);
      expect(trial).toMatchObject({ verified: true });
      await agent.call("undo_change", { change_id: trial.change_id });
      expect(await vred.state()).toEqual(before);
      const reply = await agent.call(tool, args);
      made.push(reply.change_id);
      return reply;
    };
    const editSet = (args: object) => edit("edit_variant_set", args);
    const refusal = async (args: object) => (await agent.fail("edit_variant_set", args)).message;
    const outcomeOf = async (name: string) => {
      const { change_id } = await agent.call("activate_variant", { name });
      const shown = await vred.value(SHOWN);
      await agent.call("undo_change", { change_id });
      return shown;
    };

    await agent.call("set_node_rotation", { unique_path: "Door_L", value: [0, 0, -40] });
    await vred.py('node("Door_L").captureTransformVariant("Kept")');
    await vred.py('node("Door_L").setRotationAsEuler(QVector3D(0, 0, -50))');
    const shown = await vred.value(SHOWN);
    const launch = await editSet({
      name: "Launch",
      create: true,
      group: isOld ? "Editions" : "MY27/Editions",
      include: ["Lagoon Blue", "Aero Wheels", "Track Trim"],
      set: [
        { node: "Roof", visible: false },
        { node: "Door_L", pose: "current" },
        { view: "Hero" },
        { environment: "Night" },
      ],
    });
    expect(await vred.value(SHOWN)).toEqual(shown);
    expect(launch.warnings).toEqual(isOld ? [expect.stringContaining("is copied")] : undefined);
    await vred.py('node("Door_L").setRotationAsEuler(QVector3D(0, 0, 0))');
    expect(await outcomeOf("Launch")).toEqual([3, 1, 1, false, -50]);

    // The v1 API can put a set back only at the end of its group.
    expect(
      await editSet({ name: isOld ? "Aero Wheels" : "Sport Wheels", rename: "Alloys", group: "Rims" }),
    ).toMatchObject({ name: "Alloys", group: "Rims" });
    await editSet({ name: isOld ? "Track Trim" : "Touring Trim", group: "/" });
    const { variant_sets } = await agent.call("get_variant_sets");
    expect(variant_sets).toContainEqual({ name: "Alloys", group: "Rims" });
    expect(await refusal({ name: "alloys", create: true })).toContain("already exists");
    expect(await refusal({ name: "X", create: true, set: [{ node: "Roof" }] })).toContain("has no value");

    await vred.py('node("Hood").setName("Roof")');
    const { nodes } = await agent.call("find_nodes", { name: "Roof", match: "exact" });
    const pinned = { name: "Bare", create: true, set: [{ node: nodes[0].unique_path, visible: false }] };
    const restate = {
      name: "Launch",
      set: [{ node: "Door_L", pose: "Kept" }],
      remove: [{ include: "Aero Wheels" }, { node: nodes[1].unique_path }],
    };
    if (isOld) {
      expect(await refusal(pinned)).toContain("namesakes");
      expect(await refusal(restate)).toContain("no vrVariantService");
    } else {
      await editSet(pinned);
      expect((await agent.call("activate_variant", { name: "Bare", dry_run: true })).states).toHaveLength(1);
      expect(
        await vred.value(
          'len(vrVariantService.findVariantSet("Bare").getStates()[0].getVariant().resolveTargets())',
        ),
      ).toBe(1);
      await editSet(restate);
      expect(await refusal({ name: "Track Trim", include: ["Launch"] })).toContain("include itself");
      await vred.py('vrVariantService.findVariantSet("Aero Wheels").getStates()[0].setExclude(["old"])');
      const other = { name: "Aero Wheels", remove: [{ node: "Wheels", choice: "Sport" }] };
      expect((await agent.fail("edit_variant_set", other)).message).toContain("no such state");
      await editSet({
        name: "Aero Wheels",
        remove: [{ node: "Wheels", choice: "aero" }],
        set: [{ node: "Exhaust", choice: "Quad" }],
      });
    }
    await vred.py(
      `vrNodeService.findNodeWithUniquePath(${JSON.stringify(nodes[0].unique_path)}).setName("Hood")`,
    );
    if (!isOld) expect(await outcomeOf("Launch")).toEqual([3, 0, 1, true, -40]);

    const table_text = "Paints 2028\nName;R;G;B;Finish\nSignal;255;128;0;Satin\nMist;128;128;128;pearl\n";
    const built = await edit("build_colorways", { switch_material: "Paint", table_text });
    expect(built).toMatchObject({
      group: "Paint",
      paints: [{ color_srgb: "#FF8000" }, { color_srgb: "#808080" }],
    });
    expect((await outcomeOf("Mist"))[0]).toBe(5);
    const signal = 'vrMaterialService.findMaterial("Signal")';
    expect(
      await vred.value(
        `[round(${signal}.getBaseColor().y(), 3), round(${signal}.getClearcoat().getRoughness(), 3)]`,
      ),
    ).toEqual([0.216, 0.3]);
    await edit("build_colorways", {
      switch_material: "Roofs",
      create: true,
      rows: [{ name: "Ink", color: [0, 0, 0], finish: "metallic" }],
    });
    await edit("set_material_properties", {
      material: "Lagoon Blue",
      finish: "matte",
      flakes: { color: "#FFFFFF" },
    });
    const { materials } = await agent.call("get_materials", { name: "Lagoon" });
    expect(materials[0]).toMatchObject({ clearcoat: { roughness: 0.6 }, flakes: { color: [1, 1, 1] } });
    expect(
      (await edit("edit_switch_material", { name: "Paint", remove: ["Carmine Candy"] })).warnings[0],
    ).toContain("Carmine Candy");

    await agent.call("undo_change", { change_ids: made });
    await vred.py('node("Door_L").deleteTransformVariant(node("Door_L").findTransformVariant("Kept"))');
    expect(await vred.state()).toEqual(start);
    if (!isOld)
      expect(
        await vred.value('vrVariantService.findVariantSet("Aero Wheels").getStates()[0].getExclude()'),
      ).toEqual(["old"]);

    // The scene shows this choice already, so only a trial from another start finds that the set does nothing.
    await vred.py(`sim.ignore("${isOld ? "selectVariantSet" : "execute"}", times=2)`);
    const idle = await agent.call("edit_variant_set", {
      name: "Idle",
      create: true,
      set: [{ node: "Wheels", choice: "Sport" }],
    });
    expect(idle).toMatchObject({ verified: false, warnings: [expect.stringContaining("does not set")] });
    expect((await vred.state()).nodes).toEqual(start.nodes);
  },
);
