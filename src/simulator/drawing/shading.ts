/** The colour of a surface: lit as in a photo studio for the picture itself, or plain data for a pass. */
import { crc32 } from "node:zlib";
import { type Box3, MathUtils, Vector2, Vector3 } from "three";
import type { Material, Picture } from "../picture.ts";
import type { Camera } from "./camera.ts";
import type { Surface } from "./surface.ts";
import { openTexture } from "./texture.ts";

/** Writes a colour, multiplied by its opacity, and returns the opacity. */
export type Shader = (surface: Surface, color: Vector3) => number;

const GLASS_OPACITY = 0.8;
/** How much of a material's colour comes from what it mirrors. */
const METAL_SHARES: Record<string, number> = {
  Chrome: 0.75,
  BrushedMetal: 0.75,
  FlipflopCarpaint: 0.5,
  MetallicCarpaint: 0.3,
};
const { smoothstep, clamp } = MathUtils;

export function opacityOf({ kind, opacity = 1 }: Material): number {
  return kind === "Glass" ? Math.min(opacity, GLASS_OPACITY) : opacity;
}

function finishOf(material: Material) {
  const roughness = clamp(material.roughness, 0, 1);
  const isCoated = /Carpaint|Glass|Reflective|Carbon/.test(material.kind);
  return {
    color: new Vector3(...material.color),
    opacity: opacityOf(material),
    metal: METAL_SHARES[material.kind] ?? 0,
    gloss: isCoated ? 1 - 0.5 * roughness : 0.05 + 0.6 * (1 - roughness) ** 2,
    blur: 0.03 + (isCoated ? 0.12 : 0.7) * roughness,
  };
}

/** 1 in the open, and less near the ground and on faces that look down. */
function occlusion({ options }: Picture, camera: Camera, bounds: Box3): (surface: Surface) => number {
  const up = new Vector3(0, 0, 1).transformDirection(camera.toView);
  const eyeHeight = camera.toWorld.elements[14]! - bounds.min.z;
  const reach = 0.5 * (bounds.max.z - bounds.min.z) || 1;
  const strength = options.raytraced ? 0.6 : 0.35;
  return ({ point, normal }) =>
    1 - strength * (1 - smoothstep(eyeHeight + point.dot(up), 0, reach)) * (1 - Math.max(normal.dot(up), 0));
}

/** The shares are of the light that surfaces scatter, and of the light that they mirror. */
async function studioLight(
  picture: Picture,
  camera: Camera,
  bounds: Box3,
  diffuse: number,
  specular: number,
): Promise<Shader> {
  const textures = await Promise.all(
    picture.materials.map(({ color_map }) => color_map && openTexture(color_map)),
  );
  const { sky, light, options } = picture;
  const finishes = picture.materials.map(finishOf);
  const up = new Vector3(0, 0, 1).transformDirection(camera.toView);
  // The lamps follow the camera, so that every view is lit.
  const lamp = (x: number, y: number, z: number) =>
    new Vector3(x, y, z).normalize().applyAxisAngle(up, MathUtils.degToRad(options.environment_rotation));
  const [key, fill, rim] = [lamp(-0.4, 0.7, 0.6), lamp(0.8, 0.1, 0.5), lamp(0.25, 0.6, -0.75)];
  const power = 0.5 + 0.5 * light;
  const ambient = new Vector3(...sky).multiplyScalar(0.3).addScalar(0.08);
  const surroundings = new Vector3(...sky).multiplyScalar(0.85).addScalar(0.05);
  const openness = occlusion(picture, camera, bounds);
  const [mirror, seen, uv] = [new Vector3(), new Vector3(), new Vector2()];

  return (surface, color) => {
    const { normal, toEye } = surface;
    const { color: base, opacity, metal, gloss, blur } = finishes[surface.part.material]!;
    const facing = clamp(normal.dot(toEye), 0, 1);
    const open = openness(surface);
    const direct = 0.66 * Math.max(normal.dot(key), 0) + 0.16 * Math.max(normal.dot(fill), 0) + 0.08 * facing;
    color.copy(ambient).multiplyScalar(0.7 + 0.3 * normal.dot(up));
    color.addScalar(direct * power).multiplyScalar(1 - metal);

    // What a mirror would show: a dark floor, a bright horizon, and two soft boxes.
    mirror
      .copy(normal)
      .multiplyScalar(2 * facing)
      .sub(toEye);
    const height = mirror.dot(up);
    const dome = 0.15 + smoothstep(height, -blur - 0.15, blur - 0.15) * (1.45 - 1.3 * Math.abs(height));
    const boxes =
      3 * smoothstep(mirror.dot(key), 0.9 - blur, 0.97) +
      1.5 * smoothstep(mirror.dot(rim), 0.88 - blur, 0.97);
    seen
      .copy(surroundings)
      .multiplyScalar(dome)
      .addScalar(boxes * power * (1 - blur));
    color
      .addScaledVector(seen, metal)
      .multiply(base)
      .multiplyScalar(diffuse * opacity * open);
    if (surface.part.mesh.uvs.length > 0) textures[surface.part.material]?.(surface.getUv(uv), color);

    const grazing = (1 - facing) * (1 - facing);
    const reflected = gloss * (0.045 + 0.4 * grazing * grazing * (1 - facing));
    color.addScaledVector(seen, specular * reflected * open).multiplyScalar(options.exposure);
    return opacity + (1 - opacity) * reflected;
  };
}

function idColor(text: string, color: Vector3): Vector3 {
  const hash = crc32(text);
  return color
    .set(hash & 255, (hash >> 8) & 255, (hash >> 16) & 255)
    .divideScalar(320)
    .addScalar(0.2);
}

/** `isFloat` keeps distances in millimetres and normals signed; otherwise they are scaled to fit 0 to 1. */
export async function shaderFor(
  picture: Picture,
  camera: Camera,
  bounds: Box3,
  isFloat: boolean,
): Promise<Shader> {
  const pass = picture.options.render_pass;
  if (pass === "beauty" || pass === "diffuse" || pass === "specular")
    return studioLight(picture, camera, bounds, Number(pass !== "specular"), Number(pass !== "diffuse"));
  const opaque =
    (write: (surface: Surface, color: Vector3) => unknown): Shader =>
    (surface, color) => {
      write(surface, color);
      return 1;
    };
  const byPart = (nameOf: (part: Surface["part"]) => string) => {
    const colors = new Map<Surface["part"], Vector3>();
    return opaque(({ part }, color) => {
      if (!colors.has(part)) colors.set(part, idColor(nameOf(part), new Vector3()));
      color.copy(colors.get(part)!);
    });
  };
  const size = bounds.getSize(new Vector3()).addScalar(1e-6);
  const farthest = -bounds.clone().applyMatrix4(camera.toView).min.z;
  const openness = occlusion(picture, camera, bounds);
  const shaders = {
    occlusion: opaque((surface, color) => color.setScalar(openness(surface))),
    mask: opaque((_, color) => color.setScalar(1)),
    depth: opaque(({ point }, color) => color.setScalar(-point.z / (isFloat ? 1 : farthest))),
    normal: opaque(({ normal }, color) => {
      color.copy(normal).transformDirection(camera.toWorld);
      if (!isFloat) color.addScalar(1).divideScalar(2);
    }),
    position: opaque(({ point }, color) => {
      color.copy(point).applyMatrix4(camera.toWorld);
      if (!isFloat) color.sub(bounds.min).divide(size);
    }),
    material_id: byPart(({ material }) => picture.materials[material]!.name),
    object_id: byPart(({ mesh, world }) => `${mesh.box} ${world.elements}`),
  };
  if (!(pass in shaders)) throw new Error(`There is no pass called ${pass}.`);
  return shaders[pass];
}
