import { Matrix3, type Vector2, type Vector3 } from "three";
import { openImage } from "../../lib/images/images.ts";
import { LINEAR } from "../../lib/images/srgb.ts";
import type { ColorMap } from "../picture.ts";

/** Multiplies a colour by the texture's at a place, which it overwrites. */
export type Texture = (place: Vector2, color: Vector3) => void;

export async function openTexture({ jpeg, offset, scale, rotation }: ColorMap): Promise<Texture> {
  const image = (await openImage(Buffer.from(jpeg, "base64"))).toColourspace("srgb");
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  const transform = new Matrix3().makeTranslation(offset[0]!, offset[1]!);
  transform
    .multiply(new Matrix3().makeRotation(-rotation))
    .multiply(new Matrix3().makeScale(scale[0]!, scale[1]!));
  const repeated = (value: number, size: number) =>
    Math.min((value - Math.floor(value)) * size, size - 1) | 0;
  return (place, color) => {
    const { x, y } = place.applyMatrix3(transform);
    const i = 3 * (repeated(y, info.height) * info.width + repeated(x, info.width));
    color.x *= LINEAR[data[i]!]!;
    color.y *= LINEAR[data[i + 1]!]!;
    color.z *= LINEAR[data[i + 2]!]!;
  };
}
