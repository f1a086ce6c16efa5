/** One call of each atomic edit, on the built-in car with its roof selected. */

const camera = "vrCameraService.getActiveCamera()";
const selected = "[n.getName() for n in vrScenegraphService.getSelectedNodes()]";
const rounded = (vector: string) => `[round(x, 3) for x in ${vector}.toTuple()]`;

/** A call, then a Python expression and the value that it must have after the call. */
export const EDITS: [string, object, string, unknown][] = [
  [
    "hide_nodes",
    { where: { name: "Door_?" } },
    '[node(n).getVisibilityFlag() for n in ("Door_L", "Door_R", "Hood")]',
    [false, false, true],
  ],
  ["show_nodes", { unique_paths: ["licenseplate"] }, 'node("LicensePlate").getVisibilityFlag()', true],
  [
    "rename_nodes",
    { where: { name: "Door_" }, find: "Door", replace: "Tür", prefix: "$&" },
    'node("$&Tür_R").isValid()',
    true,
  ],
  ["set_switch_choice", { unique_path: "Wheels", choice: "aero" }, 'node("Wheels").getChoice()', 1],
  ["set_switch_choice", { unique_path: "Wheels", choice: -1 }, 'node("Wheels").getChoice()', -1],
  [
    "set_node_translation",
    { unique_path: "Hood", value: [1, 2, 3] },
    rounded('node("Hood").getTranslation()'),
    [1, 2, 3],
  ],
  [
    "set_node_rotation",
    { unique_path: "Door_L", value: [0, 0, -40] },
    rounded('node("Door_L").getRotationAsEuler()'),
    [0, 0, -40],
  ],
  [
    "set_node_scale",
    { unique_path: "Hood", value: [2, 1, 0.5], relative: true },
    rounded('node("Hood").getScale()'),
    [2, 1, 0.5],
  ],
  ["select_nodes", { unique_paths: ["Hood"], add: true }, selected, ["Roof", "Hood"]],
  [
    "create_node",
    { type: "group", name: "Top", parent: "Car", children: ["Roof", "Hood"] },
    'node("Hood").getParent().getName()',
    "Top",
  ],
  [
    "move_nodes",
    { unique_paths: ["Hood"], parent: "Door_L" },
    'node("Hood").getParent().getName()',
    "Door_L",
  ],
  [
    "duplicate_nodes",
    { unique_paths: ["Door_L"], mirror: "y", name: "Other" },
    'node("Other").getWorldBoundingBox().getCenter().y() * node("Door_L").getWorldBoundingBox().getCenter().y() < 0',
    true,
  ],
  ["discard_nodes", { unique_paths: ["Hood"] }, 'node("Hood").isVisible()', false],
  [
    "set_node_metadata",
    { unique_paths: ["Hood"], add_tags: ["new"], entries: { id: 7 } },
    'vrMetadataService.getMetadata(node("Hood")).getValue("id")',
    7,
  ],
  [
    "rotate_nodes",
    { unique_paths: ["Hood"], point: [5, 0, 0], axis: [0, 1, 0], degrees: 30 },
    rounded('node("Hood").getRotationAsEuler()'),
    [0, 30, 0],
  ],
  ["clear_selection", {}, selected, []],
  [
    "select_nodes_by_materials",
    { materials: ["Paint"] },
    `"Hood" in ${selected} and "Glass" not in ${selected}`,
    true,
  ],
  ["activate_variant", { name: "Aero Wheels" }, 'node("Wheels").getChoice()', 1],
  ["activate_variant", { name: "Track Trim", defaults: true }, 'node("Trim").getChoice()', 0],
  ["activate_variant", { node: "Wheels", state: "Aero" }, 'node("Wheels").getChoice()', 1],
  [
    "activate_variant",
    { material: "Paint", state: "Lagoon Blue" },
    'vrMaterialService.findMaterial("Paint").getChoice()',
    3,
  ],
  [
    "apply_material_to_nodes",
    { material: "Clay", unique_paths: ["Exterior"] },
    'node("Roof").getMaterial().getName()',
    "Clay",
  ],
  [
    "set_material_properties",
    { material: "Clay", color: [1, 0, 0.5] },
    rounded('vrMaterialService.findMaterial("Clay").getDiffuseColor()'),
    [1, 0, 0.5],
  ],
  [
    "create_material",
    { name: "Gold", type: "Chrome", roughness: 0.25 },
    'vrMaterialService.findMaterial("Gold").getRoughness()',
    0.25,
  ],
  [
    "edit_switch_material",
    { name: "Paint", add: ["Clay"], remove: ["Carmine Candy"] },
    'vrMaterialService.findMaterial("Paint").getStateNames()',
    ["Torched Graphite", "Glacier White", "Lagoon Blue", "Clay"],
  ],
  [
    "edit_variant_set",
    { name: "Launch Edition", create: true, include: ["Lagoon Blue", "Aero Wheels"] },
    '"Launch Edition" in getVariantSets()',
    true,
  ],
  ["activate_camera", { name: "StudioCamera" }, `${camera}.getName()`, "StudioCamera"],
  [
    "set_camera",
    { from: [0, 0, 9000], at: [0, 0, 0], fov: 30 },
    rounded(`${camera}.getFromAtUpWorld().getFrom()`),
    [0, 0, 9000],
  ],
  [
    "frame_nodes",
    { unique_paths: ["Door_R"], view: "right" },
    `${camera}.getFromAtUpWorld().getFrom().y() > 1500`,
    true,
  ],
  ["activate_viewpoint", { name: "Rear Detail" }, `${camera}.getFromAtUpWorld().getFrom().x() > 2000`, true],
  ["create_viewpoint", { name: "Mine", fov: 12 }, 'vrCameraService.getViewpoint("Mine").getFov()', 12],
  [
    "set_light",
    { unique_path: "KeyLight", intensity: 0.25, temperature: 3200 },
    '[node("KeyLight").getIntensity(), node("KeyLight").getUseLightTemperature()]',
    [0.25, true],
  ],
  [
    "set_environment",
    { name: "Night", exposure: 2 },
    'vrMaterialService.findMaterial("Night").getExposure()',
    2,
  ],
  [
    "set_environment",
    { rotation: 90 },
    'vrMaterialService.findMaterial("Studio").getTransformation().getRotate().z()',
    90,
  ],
  [
    "set_camera",
    { focal_length: 85, f_stop: 2 },
    `[round(${camera}.getFocalLength()), ${camera}.getFStop()]`,
    [85, 2],
  ],
  [
    "add_annotation",
    { text: "Gap too wide", unique_path: "Hood" },
    "vrAnnotationService.getAnnotations()[-1].getSceneNode().getName()",
    "Hood",
  ],
  [
    "set_clipping_plane",
    { position: [0, 5, 0], normal: [0, 3, 0] },
    "[getClippingPlaneState(), getClippingPlaneNormal().y()]",
    [true, 1],
  ],
];

/** One call of each macro that edits the built-in car without earlier edits. */
export const MACRO_CALLS: [tool: string, args: object][] = [
  ["isolate_parts", { unique_paths: ["Hood", "Door_L"] }],
  ["explode_assembly", { unique_paths: ["Exterior"], distance: 80 }],
  ["align_parts", { unique_paths: ["Roof"], mode: "ground", gap: 20 }],
  ["mirror_pair", { unique_path: "Door_L", target: "Door_R", position: 40 }],
  ["assign_materials", { rows: [{ pattern: "Hood", material: "Clay" }] }],
  ["build_variant_sets", { switches: ["Exhaust"], prefix: "Set" }],
  ["build_colorways", { switch_material: "Paint", rows: [{ name: "Signal", color: "#FF8000" }] }],
  ["create_standard_views", { unique_paths: ["Door_R"], views: ["front", "top"], prefix: "Door" }],
];
