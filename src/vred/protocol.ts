import type * as z from "zod";
import type { Matrix, Vec3 } from "../lib/geometry/types.ts";
import type { targetSchema } from "./target.ts";

/** What crosses the wire to the bridge. `vred_bridge/vred_mcp_bridge` is the other side. */

export type { Field, Fields } from "./fields.ts";
export type { Identity, SceneStamp } from "./instance.ts";
export type { Extent } from "./topics/nodes.ts";
export type { Query, Resolved, Row, Table, TableOf, ValuesQuery, Where } from "./topics/reading.ts";
export type { VariantState } from "./topics/variants.ts";

/** Raised in each release that changes an operation. The bridge's must be the same. */
export const PROTOCOL = 2;

export interface Target extends z.output<typeof targetSchema> {}
export type Kind = Target["kind"];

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

/** Variant sets to execute in turn. `confirmed` lists the hazards that the caller has accepted. */
export interface Execution {
  sets: Target[];
  scripts?: boolean;
  defaults?: boolean;
  confirmed: string[];
}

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
