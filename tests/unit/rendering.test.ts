import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DataTexture, FloatType, HalfFloatType, RGBAFormat } from "three";
import {
  EXRExporter,
  NO_COMPRESSION,
  ZIP_COMPRESSION,
  ZIPS_COMPRESSION,
} from "three/examples/jsm/exporters/EXRExporter.js";
import { expect, test } from "vitest";
import { loadSettings } from "../../src/config/settings.ts";
import { shrunkExr } from "../../src/lib/images/exr.ts";
import { inspect } from "../../src/lib/images/inspection.ts";
import { checkFiles } from "../../src/rendering/checks.ts";
import { deliverHere } from "../../src/rendering/engines/image-files.ts";
import { resolveQuality } from "../../src/rendering/quality.ts";
import { tempFolder } from "../support/cleanup.ts";

test.each([NO_COMPRESSION, ZIPS_COMPRESSION, ZIP_COMPRESSION])(
  "an EXR is read in bands (compression %i)",
  async (compression) => {
    const [width, height] = [10, 48];
    // Bottom line first: clear below, and half-covering red above.
    const pixels = Array.from({ length: width * height }, (_, at) =>
      at < width * 24 ? [0, 0, 0, 0] : [0.5, 0.108, 0, 0.5],
    );
    const texture = new DataTexture(Float32Array.from(pixels.flat()), width, height, RGBAFormat, FloatType);
    const file = join(tempFolder(), "image.png");
    writeFileSync(file, await new EXRExporter().parse(texture, { compression, type: HalfFloatType }));

    expect(await inspect(file)).toMatchObject({
      format: "exr",
      width,
      height,
      hasAlpha: true,
      isOpaque: false,
      blank: false,
    });
    const { data, info } = await shrunkExr(file, 16);
    expect(info).toMatchObject({ width: 4, height: 16 });
    const pixel = (x: number, y: number) => [...data.subarray(4 * (4 * y + x)).subarray(0, 4)];
    expect([pixel(0, 0), pixel(3, 7), pixel(0, 8)]).toEqual([
      [255, 128, 0, 128],
      [255, 128, 0, 128],
      [0, 0, 0, 0],
    ]);

    // A farm renders an image again after VRED_ERROR, and gives the whole job up after any other code.
    writeFileSync(file, readFileSync(file).subarray(0, -3));
    const folder = tempFolder();
    const job = { folder, workFolder: folder };
    await expect(
      deliverHere({ job, shot: { file: "cut.exr", job: {} }, drafts: { beauty: file } }),
    ).rejects.toMatchObject({ code: "VRED_ERROR", message: expect.stringContaining("cannot be read") });
  },
);

test("a file of another kind than was asked for is a fault", () => {
  const size = { width: 16, height: 16 };
  const shot = {
    file: "a.tif",
    job: { ...size, dpi: 300, render: { alpha: true, passes: ["depth", "materialID"] } },
  };
  const inspection = { ...size, format: "png", dpi: 72, hasAlpha: false };
  const { faults } = checkFiles({ shot, inspection, passes: { depth: { ...inspection, width: 8 } } } as any);
  expect(faults.join("\n")).toMatch(
    /png, not tiff.*72 dpi, not 300.*no alpha.*depth pass has 8 .*material_id pass is missing/s,
  );
});

test("an override replaces what it excludes, and a studio's qualities are checked at start", () => {
  const settings = (VRED_QUALITIES: string) => loadSettings({ VRED_MCP_HOME: tempFolder(), VRED_QUALITIES });
  const values = (quality: string, render: object) =>
    resolveQuality(settings('{"final": {"samples": 9}}'), { quality, render }).values;
  expect(values(" Final", {})).toEqual({ samples: 9 });
  expect(values("final", { time_limit_s: 5 })).toEqual({ time_limit_s: 5 });
  expect(values("preview", { renderer: "opengl" })).toEqual({ renderer: "opengl", samples: 32 });
  expect(() => settings("print")).toThrow(/VRED_QUALITIES must be a JSON object/);
  expect(() => settings('{"print": {"sample": 9}}')).toThrow(/VRED_QUALITIES.print.*sample/);
});
