import { convertLrgbToRgb, convertRgbToLrgb, parseHex, serializeHex } from "culori/fn";
import type { Vec3 } from "./geometry/types.ts";

/** VRED's colours are linear. Hex codes and numbers from 0 to 255 are sRGB. */

/** Each from 0 to 1. */
export function linearFromSrgb([r, g, b]: Vec3): Vec3 {
  const linear = convertRgbToLrgb({ r, g, b });
  return [linear.r, linear.g, linear.b];
}

/** Of six digits, with or without #. Fewer could be a code whose leading zeros a spreadsheet dropped. */
export function linearFromHex(hex: string): Vec3 | undefined {
  const color = /^#?[0-9a-f]{6}$/i.test(hex) ? parseHex(hex) : undefined;
  return color && linearFromSrgb([color.r, color.g, color.b]);
}

export function hexFromLinear([r, g, b]: Vec3): string {
  return serializeHex(convertLrgbToRgb({ r, g, b })).toUpperCase();
}

/** For a reply, beside the linear numbers. */
export function describeColor(linear: Vec3 | undefined) {
  return { color_srgb: linear && hexFromLinear(linear) };
}
