import type { Target } from "./target.ts";

/** What crosses the wire to the bridge. `vred_bridge/vred_mcp_bridge` is the other side. */

export type { Camera } from "./editable/cameras.ts";
export type { Light } from "./editable/lights.ts";
export type { Look } from "./editable/materials.ts";
export type { Components, Transform } from "./editable/nodes.ts";
export type { Clipping } from "./editable/review-aids.ts";
export type { Field, Fields } from "./fields.ts";
export type { Identity, SceneStamp } from "./instance.ts";
export { type Kind, SCENE, type Target, targetOf } from "./target.ts";
export type { Extent } from "./topics/nodes.ts";
export type { Query, Resolved, Row, Table, TableOf, ValuesQuery, Where } from "./topics/reading.ts";
export type { VariantState } from "./topics/variants.ts";

/** Raised in each release that changes an operation. The bridge's must be the same. */
export const PROTOCOL = 2;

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

/** A switch node's choices other than its children. */
export const SHOW_NONE = -1;
export const SHOW_ALL = -2;

/** Variant sets to execute in turn. `confirmed` lists the hazards that the caller has accepted. */
export interface Execution {
  sets: Target[];
  scripts?: boolean;
  defaults?: boolean;
  confirmed: string[];
}
