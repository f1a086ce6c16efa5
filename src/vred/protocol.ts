/** What crosses the wire to the bridge. `vred_bridge/vred_mcp_bridge` is the other side. */

export type { Camera } from "./editable/cameras.ts";
export type { Light } from "./editable/lights.ts";
export type { Look } from "./editable/materials.ts";
export type { Components, Transform } from "./editable/nodes.ts";
export type { Field, Fields } from "./fields.ts";
export type { Health, Identity, SceneStamp } from "./instance.ts";
export { type Kind, SCENE, type Target, targetOf } from "./target.ts";
export type { AnnouncedExtension } from "./topics/extensions.ts";
export type { Extent } from "./topics/nodes.ts";
export type { Query, Resolved, Row, Table, TableOf, ValuesQuery, Where } from "./topics/reading.ts";
export type { Execution, VariantState } from "./topics/variants.ts";

/** Raised in each release that changes an operation. The bridge's must be the same. */
export const PROTOCOL = 2;

/** A switch node's choices other than its children. */
export const SHOW_NONE = -1;
export const SHOW_ALL = -2;
