/** Tables, since converting each pixel by a call would be slow. */

function toLinear(level: number): number {
  return level < 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
}

/** The linear light of each 8-bit level. */
export const LINEAR = new Float32Array(256).map((_, level) => toLinear(level / 255));

export const STEPS = 4095;

/** The 8-bit level for each step of linear light. */
export const LEVELS = new Uint8Array(STEPS + 1);
for (let level = 1; level < 256; level++)
  LEVELS.fill(level, Math.ceil(STEPS * toLinear((level - 0.5) / 255)));
