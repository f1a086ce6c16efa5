import { join } from "node:path";
import { saveFeedback } from "../tests/support/feedback.ts";
import { type Agent, tempFolder } from "../tests/support/processes.ts";
import { type LargeSceneSpec, type NodeSpec, writeLargeScene } from "../tests/support/scenes.ts";

/** The same few named things in every scene, so that one table of calls serves all. */
const RIG: NodeSpec[] = [
  { name: "Door_L", box: [900, 50, 600], translation: [0, -900, 0], rotation: [0, 0, 20], material: 0 },
  { name: "Door_R", box: [900, 50, 600], translation: [0, 900, 0], material: 0 },
  { name: "Plate", box: [10, 500, 110], hidden: true, metadata: { PartNumber: "807" } },
  {
    name: "Spoiler",
    type: "switch",
    children: [
      { name: "Low", box: [200, 900, 20] },
      { name: "High", box: [200, 900, 200] },
    ],
  },
  { name: "Panel_L", box: [600, 400, 20], translation: [0, -202, 1500], material: 0 },
  { name: "Panel_R", box: [600, 400, 20], translation: [0, 202, 1500], material: 0 },
  { name: "Lamp", light: {} },
  { name: "Second", camera: { from: [5000, 0, 900], at: [0, 0, 0] } },
];

export function benchScene(nodes: number, shape: LargeSceneSpec["shape"]) {
  const sizes = nodes < 1000 ? { materials: 20, variantSets: 4 } : { materials: 300, variantSets: 200 };
  return writeLargeScene(join(tempFolder(), "scene.gltf"), {
    nodes,
    shape,
    ...sizes,
    seed: 2027,
    beside: RIG,
  });
}

const DOOR = { unique_path: "Door_L" };
const DOORS = { unique_paths: ["Door_L", "Door_R"] };
const PICTURE = { width: 320, height: 180 };
const LIFT = { ...DOOR, value: [0, 0, 1], relative: true };

let made = 0;
const fresh = (stem: string) => `${stem}_${made++}`;

async function flowWithEdit(helper: Agent) {
  const { flow_id } = (await helper.call("set_goal", { goal: "lift it", macro: "manual" })).guided_flow_state;
  await helper.call("set_node_translation", { ...LIFT, flow_id });
  return { flow_id };
}

/** Each tool's arguments, or untimed work that prepares them. Tools that replace the scene come last. */
export const CASES: Record<string, object | ((helper: Agent) => Promise<object>)> = {
  set_goal: { goal: "review Variant 0 and Variant 1 from the front" },
  get_status: {},
  search_tools: { query: "make the roof invisible" },
  read_tool: { name: "get_node_info", arguments: DOOR },
  call_tool: { name: "get_node_info", arguments: DOOR },
  scene_scope_graph: {},
  scene_relation_graph: DOORS,
  scene_view_diagnostics: DOORS,

  vred_ping: {},
  get_vred_version: {},
  vred_diagnose: {},
  get_scene_summary: {},
  get_current_scene_path: {},
  get_current_scene_name: {},
  get_scene_tree: {},
  get_references: {},
  get_scene_health_report: {},
  list_instances: {},
  capture_scene_snapshot: {},
  compare_scene_snapshots: async (helper) => ({
    before: (await helper.call("capture_scene_snapshot")).snapshot_id,
  }),
  find_nodes: { name: "Part_1" },
  get_node_info: DOOR,
  get_node_metadata: { unique_path: "Plate" },
  measure_nodes: DOORS,
  show_nodes: { unique_paths: ["Plate"] },
  hide_nodes: { where: { name: "Part_*77", type: "Geometry" }, ...DOORS },
  rename_nodes: { ...DOORS, prefix: "Old_" },
  set_switch_choice: { unique_path: "Spoiler", choice: "High" },
  create_node: { type: "group", name: "Doors", children: DOORS.unique_paths },
  move_nodes: { unique_paths: ["Plate"], parent: "Door_L" },
  duplicate_nodes: { unique_paths: ["Door_L"], mirror: "y" },
  discard_nodes: { unique_paths: ["Plate"] },
  set_node_metadata: { ...DOORS, add_tags: ["closure"] },
  rotate_nodes: { ...DOORS, point: [0, 0, 0], axis: [0, 0, 1], degrees: 40 },
  set_node_translation: LIFT,
  set_node_rotation: LIFT,
  set_node_scale: { ...DOOR, value: [2, 2, 2] },
  get_selected_nodes: {},
  select_nodes: DOORS,
  select_nodes_by_materials: { materials: ["Material_0"] },
  clear_selection: (helper) => helper.call("select_nodes", DOORS).then(() => ({})),
  get_variant_sets: {},
  find_variant_sets: { material: "Material_0" },
  get_variant_set_details: { name: "Variant_1" },
  activate_variant: { name: "Variant_1" },
  edit_variant_set: { name: "Edition", create: true, include: ["Variant_1"] },
  get_materials: {},
  get_selected_materials: {},
  get_used_materials: {},
  apply_material_to_nodes: { material: "Material_1", ...DOORS },
  set_material_properties: { material: "Material_1", color: [1, 0, 0] },
  create_material: { name: "Gold" },
  edit_switch_material: { name: "Options", create: true, add: ["Material_0", "Material_1"] },
  get_cameras: {},
  get_active_camera: {},
  activate_camera: { name: "Second" },
  set_camera: { fov: 20 },
  frame_nodes: { view: "front" },
  get_viewpoints: {},
  activate_viewpoint: { name: "Overview" },
  create_viewpoint: { name: "Mine" },
  get_lights: {},
  set_light: { unique_path: "Lamp", intensity: 0.5 },
  get_animations: {},
  set_backplate: { clear: true },
  render_film: { ...PICTURE, frames: 4 },
  set_environment: { name: "Night" },
  get_annotations: {},
  add_annotation: { text: "Gap", ...DOOR },
  async edit_annotation(helper) {
    const { name } = await helper.call("add_annotation", { text: fresh("Gap"), ...DOOR });
    return { name, text: "Closed" };
  },
  set_clipping_plane: { normal: [0, 1, 0] },
  capture_screenshot: {},
  render_image: { viewpoint: "Overview", ...PICTURE },
  list_changes: {},
  undo_change: flowWithEdit,
  create_checkpoint: {},
  async restore_checkpoint(helper) {
    const { checkpoint_id } = await helper.call("create_checkpoint");
    await helper.call("set_node_translation", LIFT);
    return { checkpoint_id };
  },
  finish_flow: flowWithEdit,
  cancel_flow: flowWithEdit,
  save_recipe: async (helper) => ({
    ...(await flowWithEdit(helper)),
    name: fresh("lift"),
    description: "Lifts the door.",
  }),

  stage_variant_review: { variant_sets: ["Variant_0", "Variant_1"], viewpoints: ["front"], ...PICTURE },
  restore_transform: (helper) => flowWithEdit(helper).then(() => ({ unique_paths: ["Door_L"] })),
  compare_variants: { variant_sets: ["Variant_0", "Variant_1"], ...PICTURE },
  build_colorways: { switch_material: "Colours", create: true, rows: [{ name: "Signal", color: "#FF8000" }] },
  build_variant_sets: { switches: ["Spoiler"] },
  create_standard_views: {},
  isolate_parts: DOORS,
  explode_assembly: DOORS,
  align_parts: { unique_paths: ["Door_L"], mode: "ground" },
  mirror_pair: { ...DOOR, target: "Door_R" },
  assign_materials: { replace: "Material_0", material: "Material_1" },
  audit_scene: {},
  check_gap_and_flush: { unique_paths: ["Panel_L", "Panel_R"] },
  async collect_feedback(helper) {
    const { report } = await helper.call("stage_variant_review", {
      variant_sets: [],
      frame: ["Door_L"],
      viewpoints: ["front"],
      ...PICTURE,
    });
    return { paths: [saveFeedback(report, "design")], annotate: true };
  },
  async export_annotations(helper) {
    return { names: [(await helper.call("add_annotation", { text: fresh("Gap"), ...DOOR })).name] };
  },
  run_plan: { steps: ["hide_nodes", "show_nodes"].map((tool) => ({ tool, arguments: DOORS })) },
  match_reference: async (helper) => ({
    path: (await helper.call("capture_screenshot", { path: "reference.png" })).path,
  }),

  read_table: { table_text: "Part,Material\nRoof,Chrome" },
  launch_vred: { dry_run: true },
  export_nodes: async () => ({ ...DOORS, path: `${fresh("doors")}.obj` }),
  async import_files(helper) {
    return {
      paths: [
        (await helper.call("export_nodes", { unique_paths: ["Plate"], path: `${fresh("plate")}.obj` })).path,
      ],
    };
  },
  async update_cad_revision(helper) {
    const { path } = await helper.call("export_nodes", {
      unique_paths: ["Spoiler"],
      path: `${fresh("spoiler")}.osb`,
    });
    return { unique_path: "Spoiler", path };
  },
  optimize_scene: {},
  save_scene_as: async () => ({ path: `${fresh("scene")}.vpb` }),
  save_scene: {},
  load_scene: (helper) => helper.call("get_current_scene_path"),
  new_scene: {},
};
