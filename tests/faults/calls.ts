/** The random calls of the fault test, on the built-in car. */
import { MathUtils } from "three";

export type Call = [tool: string, args: Record<string, unknown>];

export const seed = (value: number) => void MathUtils.seededRandom(value);
export const below = (limit: number) => Math.floor(MathUtils.seededRandom() * limit) % limit;
export const oneOf = <T>(items: readonly T[]) => items[below(items.length)]!;

const PARTS = ["Hood", "Roof", "Body", "Door_L", "Door_R", "Seat_L", "Lamps", "Dashboard", "RearWing"];
const parts = () => [...new Set([oneOf(PARTS), oneOf(PARTS), oneOf(PARTS)])];
const vector = () => [1 + below(40), below(40), below(40)];
const relative = () => ({ unique_path: oneOf(PARTS), value: vector(), relative: true });
const fresh = (stem: string) => `${stem} ${below(1e9)}`;

const EDITS: (() => Call)[] = [
  () => ["set_node_translation", relative()],
  () => ["set_node_translation", relative()],
  () => ["set_node_rotation", relative()],
  () => ["set_node_scale", { ...relative(), value: [oneOf([0.5, 2]), 1, 1] }],
  () => ["hide_nodes", { unique_paths: parts() }],
  () => ["show_nodes", { unique_paths: parts() }],
  () => ["select_nodes", { unique_paths: parts() }],
  () => ["set_switch_choice", { unique_path: oneOf(["Wheels", "Trim", "Exhaust"]), choice: below(2) }],
  () => ["activate_variant", { name: oneOf(["Lagoon Blue", "Glacier White", "Aero Wheels", "Track Trim"]) }],
  () => ["apply_material_to_nodes", { material: oneOf(["Clay", "Chrome"]), unique_paths: parts() }],
  () => ["set_material_properties", { material: "Clay", roughness: below(100) / 100 }],
  () => ["set_light", { unique_path: "KeyLight", intensity: below(100) / 10 }],
  () => ["frame_nodes", { unique_paths: parts() }],
  () => ["create_material", { name: fresh("Gold") }],
  () => ["create_viewpoint", { name: fresh("View") }],
  () => ["add_annotation", { text: fresh("Note"), unique_path: oneOf(PARTS) }],
];

export const MACRO_CALLS: (() => Call)[] = [
  () => ["restore_transform", { unique_paths: parts() }],
  () => ["isolate_parts", { unique_paths: parts() }],
  () => [
    "explode_assembly",
    { unique_paths: [oneOf(["Exterior", "Door_L", "Lamps"])], distance: 50 + below(50) },
  ],
  () => ["align_parts", { unique_paths: [oneOf(["Hood", "Roof"])], mode: "ground", gap: below(100) }],
  () => ["mirror_pair", { unique_path: "Door_L", target: "Door_R", position: 1 + below(100) }],
  () => ["assign_materials", { rows: parts().map((pattern) => ({ pattern, material: "Clay" })) }],
  () => ["build_variant_sets", { switches: ["Exhaust"], prefix: fresh("Set") }],
  () => [
    "create_standard_views",
    { unique_paths: ["Door_R"], views: ["front", "top"], prefix: fresh("Door") },
  ],
];

export function randomCall(): Call {
  // Drawing is slow, so reviews are rare.
  if (below(100) === 0) {
    const args = {
      variant_sets: ["Lagoon Blue", "Aero Wheels"],
      viewpoints: ["Hero"],
      width: 64,
      height: 64,
    };
    return ["stage_variant_review", args];
  }
  return oneOf(below(4) === 0 ? MACRO_CALLS : EDITS)();
}
