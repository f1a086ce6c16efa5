import type { Box, Matrix, Vec3 } from "../lib/geometry/types.ts";

/** What crosses the wire to the bridge. `vred_bridge/vred_mcp_bridge` is the other side. */

export const PROTOCOL = 1;

export type Kind = "node" | "material" | "camera" | "viewpoint" | "annotation" | "variant_set" | "scene";

/** `id` holds within one epoch. `path` is a node's unique path, and anything else's name. */
export interface Target {
  kind: Kind;
  id: number;
  path: string;
  name: string;
  type: string;
}

export interface SceneStamp {
  /** Renewed when the bridge starts and with every new or loaded scene. */
  epoch: string;
  /** Empty for a scene that was never saved. */
  file: string;
  port: number;
}

export interface Identity {
  version: string;
  protocol: number;
  port: number;
  run: string;
  mutations: boolean;
  save: boolean;
}

/** A file in the bridge's extensions folder: its `revision` and `declaration`, or its `fault`. */
export interface AnnouncedExtension {
  file: string;
  revision?: string;
  declaration?: Record<string, unknown>;
  fault?: string;
  line?: number | null;
}

export interface Health {
  operations: string[];
  extensions?: AnnouncedExtension[];
  vred_version: string;
  python_version: string;
  variant_api: "v1" | "v2";
  save_dir: string;
  frame_age_ms: number;
  open_jobs: number;
  in_job: boolean;
}

/** The optional components are left out while at rest. */
export interface Components {
  translation: Vec3;
  rotation: Vec3;
  scale: Vec3;
  order?: string;
  orientation?: Vec3;
  shear?: Vec3;
  rotate_pivot?: Vec3;
  rotate_pivot_translation?: Vec3;
  scale_pivot?: Vec3;
  scale_pivot_translation?: Vec3;
}
export type Transform = Components | { matrix: Matrix };

export interface Camera {
  from: Vec3;
  at: Vec3;
  up: Vec3;
  /** A vrCameraTypes name, such as ProjectionPerspective or ProjectionOrthographic. */
  projection: string;
  fov_mode: "Vertical" | "Horizontal";
  fov: number;
  ortho_size: number;
  near: number;
  far: number;
}

export interface Light {
  on: boolean;
  intensity: number;
  temperature: number;
  use_temperature: boolean;
  color: Vec3;
  glossy_color: Vec3;
}

/** Only the values that the material's class has. */
export interface Look {
  color?: Vec3;
  roughness?: number;
  use_roughness?: boolean;
  exposure?: number;
}

export interface Clipping {
  enabled: boolean;
  position: Vec3;
  normal: Vec3;
  flipped: boolean;
}

/** Everything that an edit can change. `exists` creates or removes its target. */
export interface Properties {
  name: string;
  visible: boolean;
  transform: Transform;
  choice: number;
  material: Target | null;
  light: Light;
  look: Look;
  camera: Camera;
  active_camera: Target;
  selection: Target[];
  clipping: Clipping;
  exists: object | null;
}
export type Property = keyof Properties;

/** A switch node's choices other than its children. */
export const SHOW_NONE = -1;
export const SHOW_ALL = -2;

export interface Slot {
  target: Target;
  property: Property;
}

/** `after` is absent while VRED has yet to decide it, as when a variant set is executed. */
export interface Change extends Slot {
  before: unknown;
  after?: unknown;
  /** On a creation: the variant group or camera track around it is new too, and goes with it if empty. */
  owns_group?: boolean;
  /** On a switch's choice: the names that its indexes stand for. */
  choices?: string[];
}

export interface VariantState {
  type: string;
  target: string;
  /** Null where VRED has no vrVariantService. */
  value: string | null;
  valid: boolean;
  ids: number[];
}

export interface Extent {
  box: Box;
  /** Otherwise the box may be too large. */
  exact: boolean;
}

/** What a query can ask of each row. An optional field is absent where it does not apply. */
export interface Fields {
  visible: boolean;
  transform?: Transform;
  choice?: number;
  choices?: string[];
  material?: Target;
  light?: Light;
  parent?: number;
  index?: number;
  children: number;
  world: Matrix;
  parent_world?: Matrix;
  /** Drawn: its own and its ancestors' flags are on, and every switch above chooses it. */
  shown: boolean;
  in_environment: boolean;
  /** Shown or not, but other than environments and lights. */
  holds_geometry: boolean;
  /** The group above whose material is displayed in place of the node's own. */
  material_group?: Target & { material: Target };
  /** On a geometry or material group: the material displayed on it, then those that show through that one. */
  wears?: { id: number; name: string }[];
  /** As `shown_box` and `own_box`, but from the vertices of turned parts while those are few. */
  extent?: Extent;
  own_extent?: Extent;
  /** World box of the geometry that is drawn when the node is, environments aside. */
  shown_box?: Box;
  /** World box of a geometry without its children. */
  own_box?: Box;
  object_box?: Box;
  triangles?: number;
  /** Base64 of 32-bit floats in object space, and of 32-bit indices. */
  mesh?: { positions: string; indices: string };
  totals: { nodes: number; triangles: number };
  /** Twins share a `group`, and all properties but visibility. */
  clones?: { group: number; count: number };
  tags: string[];
  metadata: { key: string; value: unknown; set: string }[];
  transform_variants?: ({ name: string } & Pick<Components, "translation" | "rotation" | "scale">)[];
  reference?: { kind: string; file: string; state: string; loaded: boolean };

  look: Look;
  members: Target[];
  textures: { path: string; missing: boolean }[];
  used: boolean;
  node_count: number;

  camera: Camera;
  note: { name: string; text: string; position: Vec3; node: Target | null };

  group?: string;
  states: VariantState[];
  references: string[];
  referenced_ids: number[];
  has_script: boolean;
  /** `code` runs only on request; `certain` can be neither avoided nor undone. */
  hazards: { code: string[]; certain: string[]; relative: string[] };
  /** All that executing the set can touch, with the present values. */
  effects: Change[];
  /** World box of the hidden geometry that the set may show. */
  adds_box?: Box;

  active_camera: Target;
  selection: Target[];
  clipping: Clipping;
  vred: { version: string; year: string; build_date: string; unit_scale: number };
  read_only: boolean;
  window: [width: number, height: number];
  root: Target;
}
export type Field = keyof Fields;

export interface Where {
  /** Any of these, in any letter case. */
  names?: string[];
  match?: "contains" | "exact" | "wildcard";
  under?: string;
  type?: string;
  material?: string;
  tag?: string;
}

export interface Query {
  /** `nodes` alone is the root. */
  from:
    | "scene"
    | "nodes"
    | "selection"
    | "mirrored"
    | "lights"
    | "references"
    | "materials"
    | "selected_materials"
    | "environment"
    | "cameras"
    | "active_camera"
    | "viewpoints"
    | "annotations"
    | "variant_sets";
  /** Unique paths or unshared names: one row each, in this order. */
  refs?: readonly string[];
  where?: Where;
  targets?: readonly Target[];
  /** Narrows a collection other than `nodes` to these names. */
  named?: readonly string[];
  /** A reference that names no single node gives an empty table with a `refusal`, and the read goes on. */
  optional?: boolean;
  /** Before `expand`, replaces the nodes by their children with geometry, from below single-child wrappers. */
  parts?: { offset?: number; limit?: number };
  /**
   * Replaces the nodes by their `subtree` (themselves included), the geometry `shown` in them, their
   * `ancestors`, their `surroundings` (ancestors and the children of those) or their `materials`, all or
   * the `worn_materials`; by the
   * `pieces` that each comes apart into, or the `carriers` whose transforms move it.
   */
  expand?:
    | "subtree"
    | "shown"
    | "ancestors"
    | "surroundings"
    | "materials"
    | "worn_materials"
    | "pieces"
    | "carriers";
  depth?: number;
  fields?: readonly Field[];
  /** Needed with `mesh`, which is left out of every row if the rows have more triangles. */
  max_triangles?: number;
  /** With more rows than this, only their total is given. */
  max_rows?: number;
  offset?: number;
  limit?: number;
  /** Nodes to use by id in place of these references. */
  pinned?: Partial<Resolved["nodes"]>;
  /** Asks for the table's `resolved`. */
  trace?: boolean;
}

export interface Resolved {
  nodes: Record<string, Pick<Target, "id" | "type">>;
  /** The id and name of all that `where`, `named` or the selection gave. */
  matches?: [number, string][];
}

/** Reads one property of each recorded target, by id or, for another load of the file, by path. */
export interface ValuesQuery {
  slots: readonly Slot[];
  by_path?: boolean;
}

export type Row<F extends Field = never> = Target & Pick<Fields, F>;

export interface Table<R> {
  total: number;
  rows: R[];
  refusal?: string;
  resolved?: Resolved;
}

export type TableOf<Q> = Q extends ValuesQuery
  ? Table<{ target: Target; value: unknown } | null>
  : Table<
      Row<Q extends { fields: readonly (infer F extends Field)[] } ? F : never> &
        (Q extends { expand: "shown" } ? { under: number } : unknown)
    >;

/** Variant sets to execute in turn. `confirmed` lists the hazards that the caller has accepted. */
export interface Execution {
  sets: Target[];
  scripts?: boolean;
  defaults?: boolean;
  confirmed: string[];
}

export type View = { viewpoint: Target } | { camera: Target } | { pose: Camera };

export interface Applied {
  /** In the order of the changes sent; a creation also gives its new target. */
  read_back: { target?: Target; after: unknown; owns_group?: boolean }[];
  /** What changed along with them, such as clones. */
  side_effects: Change[];
}

export const SCENE: Target = { kind: "scene", id: 0, path: "", name: "", type: "Scene" };

export function targetOf({ kind, id, path, name, type }: Target): Target {
  return { kind, id, path, name, type };
}
