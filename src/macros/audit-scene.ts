import * as z from "zod";
import type { Call, Json } from "../lib/errors.ts";
import { stringsIn } from "../lib/json.ts";
import { count, groupBy } from "../lib/lists.ts";
import { fold, referencesFor } from "../lib/names.ts";
import { FINDINGS, type Finding, inspectScene } from "../scene/health.ts";
import { obstacleTo, SWITCH_QUERIES } from "../scene/switches.ts";
import { type MacroContext, macro } from "./macro.ts";

const ITEMS_SHOWN = 3;
const ITEMS_OF_CHOSEN = 15;

const ADVICE: Record<Finding, string> = {
  hidden_nodes: "May be hidden on purpose. Ask the artist before show_nodes.",
  discarded_nodes: "They are still in the file. The artist can delete their hidden group before a hand-over.",
  geometry_without_material: "Ask which material, then apply_material_to_nodes.",
  unused_materials: "Harmless. The artist can delete them in VRED.",
  duplicate_materials:
    "`same` says all that they are known to share. Without a fix_call, ask the artist which to keep.",
  missing_textures: "Relink the files in VRED.",
  missing_references: "Relink the files in VRED's Reference Editor.",
  broken_variant_sets: "Their targets are gone or renamed. Mend them in VRED.",
  empty_variant_sets: "They do nothing. Fill or delete them in VRED.",
  ineffective_variant_sets:
    "Nothing that is drawn depends on these targets: no visible part wears the material, or the node is hidden or empty. Ask the artist whether to put that back or delete the sets.",
  active_clipping_plane:
    "It cuts every picture. Ask the artist before set_clipping_plane with enabled: false.",
  uncovered_switches: "No variant set drives them. A fix adds one for each choice.",
  mirrored_transforms: "Often meant. Check their normals and lettering.",
  heaviest_parts: "For information.",
};

/** "Chrome", "Chrome1" and "Chrome_copy" are what repeated imports leave. */
function originalName(name: string): string {
  return fold(name).replace(/[\s_.-]?(copy|\(\d{1,3}\)|\d{1,3})$/, "");
}

/** A fix is safe if it can be undone, needs no choice by the artist, and should leave the picture as it is. */
async function fixers({
  vred,
  callTo,
  flow,
}: MacroContext): Promise<Partial<Record<Finding, (item: Json) => Call | undefined>>> {
  const { switchNodes, materials } = await vred.read({
    switchNodes: SWITCH_QUERIES.switchNodes,
    materials: { from: "materials", fields: ["node_count"] },
  });
  const call = (tool: string, args: Json) => callTo(tool, { ...args, flow_id: flow?.id });
  const reference = referencesFor(materials.rows);
  const byReference = new Map(materials.rows.map((material) => [reference(material), material]));
  const byPath = new Map(switchNodes.rows.map((node) => [node.path, node]));
  const byName = groupBy(switchNodes.rows, ({ name }) => name);
  return {
    uncovered_switches({ unique_path }) {
      const node = byPath.get(String(unique_path));
      if (!node || obstacleTo(node, byName.get(node.name) ?? [])) return undefined;
      return call("build_variant_sets", { switches: [node.path] });
    },
    duplicate_materials({ same, materials: references }) {
      if (same === "name") return undefined;
      const alike = stringsIn(references).flatMap((each) => byReference.get(each) ?? []);
      for (const [stem, family] of groupBy(alike, ({ name }) => originalName(name))) {
        // "Zone 1" and "Zone 2" are kept apart on purpose: a copy needs its plainly named original.
        const original = family.find(({ name }) => fold(name) === stem);
        const copy = family.find((each) => each !== original && each.node_count > 0);
        if (original && copy)
          return call("assign_materials", { replace: reference(copy), material: reference(original) });
      }
      return undefined;
    },
  };
}

export const auditScene = macro({
  name: "audit_scene",
  description:
    "Checks a scene for missing files and materials, broken variants, duplicates and hidden parts, with a fixing call for each finding that has a safe one. It changes nothing. Use it before a hand-over or a review.",
  phrases: [
    "check the scene before I hand it over",
    "is this file ready to send to the agency",
    "run a preflight on the model",
    "QA this scene and tell me what to fix",
    "sanity check before tomorrow's design review",
    "anything broken in here before we deliver",
    "audit the data for problems",
    "what needs cleaning up in this file",
    "give the supplier's scene a once-over",
    "quality check ahead of sign-off",
  ],
  wording: ["audit", "check scene", "preflight"],
  effect: "read",
  repeatable: true,
  input: {
    findings: z.array(z.enum(FINDINGS)).min(1).optional().describe("Only these, with more items of each"),
  },
  async run(args, context) {
    const kinds = FINDINGS.filter((kind) => args.findings?.includes(kind) ?? true);
    if (context.dryRun)
      return { dry_run: true, summary: `Run ${count(kinds.length, "check")}, which change nothing` };
    const shown = Math.max(ITEMS_SHOWN, Math.floor(ITEMS_OF_CHOSEN / kinds.length));
    const report = await inspectScene(context.vred, { offset: 0, limit: shown });
    const fixFor = await fixers(context);
    const findings = kinds
      .filter((kind) => report[kind].length > 0)
      .map((kind) => {
        const items = report[kind].map((item) => ({ ...item, fix_call: fixFor[kind]?.(item) }));
        items.sort((a, b) => Number(!a.fix_call) - Number(!b.fix_call));
        const hasMore = items.length > shown;
        return {
          finding: kind,
          total: items.length,
          advice: ADVICE[kind],
          items: items.slice(0, shown),
          list_call: hasMore ? context.callTo("get_scene_health_report", { finding: kind }) : undefined,
        };
      });
    const hasFix = findings.some(({ items }) => items.some(({ fix_call }) => fix_call));
    return {
      findings,
      clear: kinds.filter((kind) => report[kind].length === 0),
      notes: hasFix
        ? ["Nothing has been fixed. Each fix_call is safe to run, and can be undone."]
        : undefined,
    };
  },
});
