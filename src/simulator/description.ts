/** A scene as vred_bridge/simulator/described.py builds it. That file says what `extras` can hold. */
import type { PackedMesh } from "./mesh.ts";
import type { ColorMap } from "./picture.ts";

export type Extras = Record<string, unknown>;

export interface NodeDescription {
  name: string;
  /** The place of an earlier node in the list. */
  parent?: number;
  /** What `cloneOf` calls it. */
  key?: number;
  matrix?: number[];
  translation?: number[];
  /** A quaternion. */
  rotation?: number[];
  scale?: number[];
  mesh?: number;
  material?: number;
  extras?: Extras;
}

export type MeshDescription =
  | (PackedMesh & { box: number[] })
  /** A solid box; the bounds of a mesh that cannot be read; or those of lines or points. */
  | { shape: "box" | "unreadable" | "lines"; box?: number[] };

export interface MaterialDescription {
  name: string;
  /** A `vrMaterialTypes` name. */
  kind: string;
  color: number[];
  roughness: number;
  opacity?: number;
  color_map?: ColorMap;
  /** An embedded image has no path. */
  images?: { name: string; path: string }[];
  extras?: Extras;
}

export interface VariantSetDescription {
  name: string;
  group?: string;
  comment?: string;
  states?: { type: string; target: string; state: string }[];
  references?: string[];
}

export interface SceneDescription {
  nodes: NodeDescription[];
  meshes: MeshDescription[];
  materials: MaterialDescription[];
  variantSets: VariantSetDescription[];
  extras: Extras;
  /** For the Terminal. */
  warnings: string[];
}
