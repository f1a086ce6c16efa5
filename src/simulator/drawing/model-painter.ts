import { Vector3 } from "three";
import type { Picture } from "../picture.ts";
import type { Camera } from "./camera.ts";
import { EMPTY, type Placed, Raster, SAMPLES } from "./raster.ts";
import { opacityOf, type Shader } from "./shading.ts";
import { Surface } from "./surface.ts";

/** Paints the model over a background: the opaque parts, then the nearest of those that let light through. */
export class ModelPainter {
  readonly #opaque: Raster;
  readonly #layers: Raster[];
  readonly #camera: Camera;
  readonly #shader: Shader;
  readonly #surface: Surface;
  readonly #samples: number;
  readonly #grain: number;
  readonly #color = new Vector3();
  #top = 0;

  constructor(
    { materials, options }: Picture,
    camera: Camera,
    parts: Placed[],
    shader: Shader,
    rows: number,
  ) {
    const isBeauty = options.render_pass === "beauty";
    const isClear = ({ material }: Placed) => isBeauty && opacityOf(materials[material]!) < 1;
    const clear = parts.filter(isClear);
    this.#opaque = new Raster(
      parts.filter((part) => !isClear(part)),
      camera,
      rows,
    );
    this.#layers = clear.length > 0 ? [this.#opaque, new Raster(clear, camera, rows)] : [this.#opaque];
    this.#camera = camera;
    this.#shader = shader;
    this.#surface = new Surface(camera);
    // A mean of two distances or ids would be one that is not in the scene.
    this.#samples = options.antialias && !/depth|position|_id/.test(options.render_pass) ? SAMPLES : 1;
    this.#grain =
      isBeauty && options.raytraced && !options.denoise ? 0.6 / Math.sqrt(options.samples || 1) : 0;
  }

  /** Finds what shows in these rows, which can then be painted. */
  prepare(top: number, bottom: number): void {
    this.#top = top;
    for (const layer of this.#layers) layer.draw(top, bottom);
  }

  /** How far away the opaque surface in a pixel is. */
  distanceAt(x: number, y: number): number {
    const nearness = this.#opaque.nearness[(y - this.#top) * SAMPLES * this.#camera.width + x]!;
    return nearness === EMPTY ? Infinity : this.#camera.distanceOf(nearness);
  }

  paint(row: Float32Array, y: number): void {
    for (const layer of this.#layers) this.#paintLayer(layer, row, y);
  }

  #paintLayer(layer: Raster, row: Float32Array, y: number): void {
    const { width } = this.#camera;
    const { nearness, part } = layer;
    const behind = layer === this.#opaque ? undefined : this.#opaque.nearness;
    const [color, samples, line] = [this.#color, this.#samples, y - this.#top];
    for (let x = layer.left[line]!, end = layer.right[line]!; x < end; x++) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let cover = 0;
      let opacity = 0;
      let shaded = -1;
      for (let sample = 0, i = line * SAMPLES * width + x; sample < samples; sample++, i += width) {
        if (nearness[i]! <= (behind ? behind[i]! : EMPTY)) continue;
        // The samples of a pixel that show one part share one colour.
        if (part[i] !== shaded) {
          shaded = part[i]!;
          this.#surface.moveTo(layer, i, x, y, sample);
          opacity = this.#shader(this.#surface, color);
        }
        red += color.x;
        green += color.y;
        blue += color.z;
        cover += opacity;
      }
      if (shaded < 0) continue;
      const share = (this.#grain ? 1 + this.#grain * noise(x, y) : 1) / samples;
      const through = 1 - cover / samples;
      row[4 * x] = red * share + row[4 * x]! * through;
      row[4 * x + 1] = green * share + row[4 * x + 1]! * through;
      row[4 * x + 2] = blue * share + row[4 * x + 2]! * through;
      row[4 * x + 3] = 1 - (1 - row[4 * x + 3]!) * through;
    }
  }
}

/** From -1 to 1, and always the same for a pixel. */
function noise(x: number, y: number): number {
  const mixed = Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) / 2 ** 31;
}
