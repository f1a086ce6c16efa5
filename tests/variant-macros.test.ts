import sharp from "sharp";
import { expect, test } from "vitest";
import type { NodeSpec } from "./support/scenes.ts";
import { studio, VERSIONS } from "./support/studio.ts";

const SMALL = { width: 160, height: 90 };
const box = (name: string, more: Partial<NodeSpec> = {}): NodeSpec => ({
  name,
  box: [100, 100, 100],
  ...more,
});
const options = (name: string, ...choices: string[]): NodeSpec => ({
  name,
  type: "switch",
  children: choices.map((choice) => box(choice)),
});

test.each(VERSIONS)(
  "compare_variants names what differs, shows it, and changes nothing (%s)",
  async (version) => {
    const { vred, agent } = await studio({ version });
    const before = await vred.state();
    const compare = (variant_sets: string[], more = {}) =>
      agent.raw("compare_variants", { variant_sets, ...SMALL, ...more });

    const { data, images } = await compare(["Lagoon Blue", "Track Trim"]);
    expect(data.differences).toEqual([
      { material: "Paint", property: "choice", first: "Lagoon Blue", second: "Carmine Candy" },
      {
        unique_path: "2:Car/6:Trim",
        property: "choice",
        first: "Touring",
        second: "Track",
        first_parts: "Badge",
        second_parts: "RearWing, Splitter",
      },
    ]);
    expect(data.changed_pixels_percent).toBeGreaterThan(5);
    expect((await sharp(data.picture).metadata()).width).toBe((await sharp(images[0]).metadata()).width);

    const alike = (await compare(["Sport Wheels", "Touring Trim"], { base_sets: ["Lagoon Blue"] })).data;
    expect([alike.total, alike.changed_pixels_percent]).toEqual([0, 0]);
    await agent.call("hide_nodes", { unique_paths: ["Wheels"] });
    const unseen = (await compare(["Sport Wheels", "Aero Wheels"])).data;
    expect([unseen.total, unseen.verified]).toEqual([1, false]);
    expect(unseen.warnings).toEqual([
      expect.stringContaining("'Sport Wheels' changes nothing visible"),
      expect.stringContaining("'Aero Wheels' changes nothing visible"),
      "The difference does not show from this view.",
    ]);
    await agent.call("show_nodes", { unique_paths: ["Wheels"] });
    expect(await vred.state()).toEqual(before);

    await vred.py("sim.blank = True");
    const blank = (await compare(["Sport Wheels", "Aero Wheels"])).data;
    expect([blank.verified, blank.guided_flow_state.current_step]).toEqual([false, "failed"]);
  },
);

test.each(VERSIONS)(
  "build_variant_sets makes sets that work, once, and undo removes them (%s)",
  async (version) => {
    const { vred, agent } = await studio({
      version,
      scene: {
        nodes: [
          options("Roof", "Standard", "Glass"),
          options("Seats", "Standard", "Bucket"),
          options("Doubled", "A", "A"),
          box("Left", { children: [options("Lamp", "LED", "Laser")] }),
          box("Right", { children: [options("Lamp", "LED", "Laser")] }),
          box("Body", { material: "Paint" }),
        ],
        materials: [{ name: "Red" }, { name: "Blue" }, { name: "Paint", choices: ["Red", "Blue"] }],
      },
    });
    const before = await vred.state();
    const args = { switches: ["Roof", "Seats"], materials: ["Paint"] };
    const names = ["Roof Standard", "Roof Glass", "Seats Standard", "Seats Bucket", "Red", "Blue"];
    expect((await agent.call("build_variant_sets", { ...args, dry_run: true })).variant_sets).toEqual(names);
    const refusal = async (node: string) =>
      (await agent.fail("build_variant_sets", { switches: ["Roof", node] })).message;
    const { nodes } = await agent.call("find_nodes", { name: "Lamp" });
    expect(await refusal("Doubled")).toContain("The choice 'A'");
    if (version === "2027.0") expect(await refusal(nodes[0].unique_path)).toContain("no name of its own");
    expect(await refusal("Body")).toContain("not a switch");
    expect(await vred.state()).toEqual(before);

    const built = await agent.call("build_variant_sets", args);
    expect(built.verified).toBe(true);
    const sets = (await vred.state()).variant_sets;
    expect(sets.map((set: any) => set.name)).toEqual(names);
    expect(sets[5]).toMatchObject({ group: "Paint", states: [["Material", "Paint", "Blue"]] });
    await vred.py('selectVariantSet("Seats Bucket")');
    expect(await vred.value('[node("Seats").getChoice(), node("Roof").getChoice()]')).toEqual([1, 0]);
    await vred.py('selectVariantSet("Seats Standard")');

    const again = await agent.call("build_variant_sets", args);
    expect([again.changed, again.already_there]).toEqual([0, names]);
    await agent.run(built.handoff.undo_call);
    expect(await vred.state()).toEqual(before);
  },
);

test.each(["manual", "llm-guided"] as const)(
  "audit_scene's fixes run as they stand, under its flow (%s)",
  async (profile) => {
    const { vred, agent } = await studio({
      profile,
      scene: {
        nodes: [
          options("Roof", "Steel", "Glass"),
          options("Doubled", "A", "A"),
          box("Grille", { material: "Chrome" }),
          box("Badge", { material: "Chrome1" }),
          box("Upper", { material: "Zone 1" }),
          box("Lower", { material: "Zone 2", hidden: true }),
        ],
        materials: [
          ...["Chrome", "Chrome1"].map((name) => ({ name, color: [0.9, 0.9, 0.9] as const })),
          ...["Zone 1", "Zone 2"].map((name) => ({ name, color: [0.1, 0.1, 0.1] as const })),
        ],
      },
    });
    const before = await vred.state();
    const audit = (flow_id?: string) =>
      profile === "manual"
        ? agent.call("audit_scene", { flow_id })
        : agent.call("call_tool", { name: "audit_scene", flow_id });
    const fixesOf = ({ findings }: any) =>
      findings.flatMap(({ items }: any) => items.flatMap((item: any) => item.fix_call ?? []));

    const report = await audit();
    expect(await vred.state()).toEqual(before);
    const totals = Object.fromEntries(report.findings.map(({ finding, total }: any) => [finding, total]));
    expect(totals).toMatchObject({ hidden_nodes: 1, duplicate_materials: 2, uncovered_switches: 2 });
    expect(fixesOf(report)).toHaveLength(2);
    for (const fix of fixesOf(report)) await agent.run(fix);
    await agent.run(report.findings.find(({ list_call }: any) => list_call).list_call);
    const truth =
      '[node("Badge").getMaterial().getName(), node("Lower").getVisibilityFlag(), getVariantSets()]';
    expect(await vred.value(truth)).toEqual(["Chrome", false, ["Steel", "Glass"]]);

    const after = await audit(report.guided_flow_state.flow_id);
    expect(fixesOf(after)).toEqual([]);
    await agent.run(after.handoff.undo_call);
    expect(await vred.state()).toEqual(before);
  },
);
