import type { NameKind } from "./scene-names.ts";

/** The kinds of work that a model can say its goal involves, and what a brief gives for each. */

/** What is read of the scene, beyond names. */
export type Detail =
  | "worn_materials"
  | "looks"
  | "lights"
  | "metadata"
  | "places"
  | "poses"
  | "lenses"
  | "includes"
  | "directions"
  | "hidden"
  | "earlier_work"
  | "file";

export interface Action {
  /** The most used come first. */
  tools: string[];
  kinds: NameKind[];
  details: Detail[];
}

function action(tools: string, kinds: NameKind[] = [], details: Detail[] = []): Action {
  return { tools: tools.split(" "), kinds, details };
}

export const ACTIONS = new Map(
  Object.entries({
    one_image: action("render_image capture_screenshot match_reference", ["variant_sets", "views"]),
    many_images: action("stage_variant_review compare_variants collect_feedback", [
      "variant_sets",
      "views",
      "environments",
    ]),
    film: action("render_film get_animations", ["clips", "views", "variant_sets"]),
    switch_variant: action("activate_variant set_switch_choice", ["variant_sets"]),
    edit_variant: action(
      "edit_variant_set build_variant_sets build_colorways edit_switch_material",
      ["variant_sets"],
      ["includes", "poses"],
    ),
    inspect_variant: action(
      "get_variant_set_details find_variant_sets compare_variants get_variant_sets",
      ["variant_sets"],
      ["includes"],
    ),
    assign_material: action(
      "apply_material_to_nodes assign_materials get_used_materials",
      ["nodes", "materials"],
      ["worn_materials"],
    ),
    edit_material: action(
      "set_material_properties edit_switch_material get_materials",
      ["materials"],
      ["looks", "worn_materials"],
    ),
    new_material: action(
      "create_material edit_switch_material build_colorways",
      ["materials"],
      ["looks", "worn_materials"],
    ),
    hide: action("hide_nodes isolate_parts", ["nodes"]),
    show: action("show_nodes", ["nodes"], ["hidden", "earlier_work"]),
    translate: action(
      "set_node_translation align_parts explode_assembly mirror_pair",
      ["nodes"],
      ["directions", "places"],
    ),
    rotate: action("rotate_nodes set_node_rotation", ["nodes"], ["directions", "places", "poses"]),
    scale: action("set_node_scale", ["nodes"], ["places"]),
    mirror: action("mirror_pair duplicate_nodes", ["nodes"], ["directions"]),
    duplicate: action("duplicate_nodes", ["nodes"]),
    hierarchy: action("create_node move_nodes duplicate_nodes discard_nodes optimize_scene get_scene_tree", [
      "nodes",
    ]),
    discard: action("discard_nodes", ["nodes"]),
    rename: action("rename_nodes", ["nodes"]),
    select: action("select_nodes select_nodes_by_materials clear_selection", ["nodes"]),
    metadata: action("set_node_metadata get_node_metadata find_nodes", ["nodes"], ["metadata"]),
    measure: action("measure_nodes check_gap_and_flush", ["nodes"], ["directions"]),
    find_parts: action("find_nodes get_used_materials get_node_info get_scene_summary", [
      "nodes",
      "materials",
    ]),
    light: action("set_light get_lights", ["lights"], ["lights"]),
    environment: action("set_environment set_backplate", ["environments"]),
    camera: action(
      "create_viewpoint set_camera activate_viewpoint frame_nodes create_standard_views activate_camera get_viewpoints get_cameras",
      ["views"],
      ["directions", "lenses"],
    ),
    section: action("set_clipping_plane", [], ["directions", "places", "lenses"]),
    annotation: action("add_annotation edit_annotation export_annotations collect_feedback get_annotations", [
      "annotations",
      "nodes",
    ]),
    import: action("import_files update_cad_revision", ["nodes"]),
    export: action("export_nodes export_annotations", ["nodes"]),
    save: action("save_scene_as save_scene", [], ["file"]),
    undo: action(
      "undo_change restore_checkpoint restore_transform list_changes create_checkpoint save_recipe",
      [],
      ["earlier_work"],
    ),
    audit: action("audit_scene optimize_scene get_scene_health_report get_references"),
  }),
);

export function actionsOf(tools: string[]): Action[] {
  return tools.flatMap((tool) => [...ACTIONS.values()].find((each) => each.tools.includes(tool)) ?? []);
}
