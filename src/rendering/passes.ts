import { extname } from "node:path";
import { invalid } from "../lib/errors.ts";
import { unique } from "../lib/lists.ts";

/** Render passes. Each is a file beside its image. */

export const IMAGE_PASS = "beauty";

const SAME_IN_VRED =
  `albedo background_color camera_normal depth diffuse_color diffuse_ibl diffuse_ibl_illumination
  diffuse_indirect diffuse_indirect_illumination diffuse_light diffuse_light_illumination fog glossy_color glossy_ibl
  glossy_ibl_illumination glossy_indirect glossy_indirect_illumination glossy_light glossy_light_illumination
  incandescence lens_flare mask normal occlusion position sheen sheen_color sheen_illumination specular_color
  specular_indirect_illumination specular_reflection translucency translucency_color translucency_ibl_illumination
  translucency_indirect_illumination translucency_light_illumination transparency_color volume_color`.split(
    /\s+/,
  );

/** The product's names, by those of VRED's setRenderPasses. */
const NAMES: Record<string, string> = {
  ...Object.fromEntries(SAME_IN_VRED.map((name) => [name, name])),
  materialID: "material_id",
  view: "view_vector",
  cryptoObjectMatte: "crypto_object",
  cryptoMaterialMatte: "crypto_material",
  frontplates: "frontplate",
  backplates: "backplate",
};

const lettersOf = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");

/** VRED's names for the passes, without the image itself. */
export function resolvePasses(given: string[]): string[] {
  const wanted = given.filter((name) => lettersOf(name) !== IMAGE_PASS);
  return unique(
    wanted.map((name) => {
      const found = Object.entries(NAMES).find((names) => names.map(lettersOf).includes(lettersOf(name)));
      if (!found) throw invalid(`There is no pass '${name}'. Use ${Object.values(NAMES).sort().join(", ")}.`);
      return found[0];
    }),
  );
}

export function passName(inVred: string): string {
  return NAMES[inVred] ?? inVred;
}

/** `hero.png` has its depth in `hero_depth.png`. */
export function passFile(image: string, pass: string): string {
  const extension = extname(image);
  return pass === IMAGE_PASS ? image : `${image.slice(0, -extension.length)}_${passName(pass)}${extension}`;
}
