/** What vred_bridge/simulator/render.py asks to have drawn. Millimetres, Z up, linear colours. */
import type { Vec3 } from "../lib/geometry/types.ts";

export interface Lens {
  eye: Vec3;
  at: Vec3;
  up: Vec3;
  fov: number;
  fov_mode: string;
  projection: string;
  /** Of an orthographic view. */
  height: number;
  near: number;
  far: number;
}

/** A base colour texture, placed as by KHR_texture_transform. */
export interface ColorMap {
  /** Base64. */
  jpeg: string;
  offset: number[];
  scale: number[];
  rotation: number;
}

export interface Material {
  name: string;
  /** A `vrMaterialTypes` name. */
  kind: string;
  color: Vec3;
  roughness: number;
  opacity?: number;
  color_map?: ColorMap | null;
}

export type Pass =
  | "beauty"
  | "depth"
  | "normal"
  | "position"
  | "material_id"
  | "object_id"
  | "mask"
  | "diffuse"
  | "specular"
  | "occlusion";

export interface Options {
  /** A clear background, in formats that can hold one. */
  alpha: boolean;
  /** 0 writes none. */
  dpi: number;
  render_pass: Pass;
  antialias: boolean;
  /** Imitated by deeper shadows, and by grain that `samples` lessen and `denoise` removes. */
  raytraced: boolean;
  samples: number;
  denoise: boolean;
  /** An image file that fills the background. */
  backplate: string;
  /** Degrees about Z, which turn the light and the reflections. */
  environment_rotation: number;
  /** A factor on the whole picture. */
  exposure: number;
  /** Depth of field is on when this is above 0. */
  focus_distance: number;
  f_stop: number;
  annotations: boolean;
  /** All black, as a covered window gives. */
  blank: boolean;
}

export interface Picture {
  path: string;
  width: number;
  height: number;
  options: Options;
  lens: Lens;
  clipping: { enabled: boolean; position: Vec3; normal: Vec3; flipped: boolean };
  sky: Vec3;
  /** The mean intensity of the scene's lights. */
  light: number;
  /** Base64 of 14 doubles a part: its mesh's number, its material's index and its world matrix, row by row. */
  parts: string;
  materials: Material[];
  annotations: { text: string; position: Vec3 }[];
}
