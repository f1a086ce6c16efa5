import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { unzipSync } from "fflate";
import { Box2, Vector2 } from "three";
import { expect, test } from "vitest";
import { labelPlacer } from "../../src/rendering/marks.ts";
import { layOut, SLIDE } from "../../src/rendering/reports/deck/layout.ts";
import { writePptx } from "../../src/rendering/reports/deck/pptx.ts";
import { shortLabels, textWidth, titlesWithin } from "../../src/rendering/reports/short-labels.ts";
import { tempFolder } from "../support/cleanup.ts";

test("shortened labels fit, and keep what tells them apart", () => {
  const parts = fc.uniqueArray(fc.integer({ min: 1, max: 99 }), { minLength: 2, maxLength: 6 });
  const stems = fc.constantFrom("G_EXT_Wheels_Forged_", "GExtWheelsForgedAlloy", "エクステリアホイール鍛造");
  fc.assert(
    fc.property(parts, parts, stems, (paints, wheels, stem) => {
      const labels = paints.flatMap((paint) =>
        wheels.map((wheel) => `M_EXT_Paint_${paint} + ${stem}${wheel}_MY27`),
      );
      const short = shortLabels(labels, 13);
      expect(new Set(short).size).toBe(labels.length);
      expect(Math.max(...short.map(textWidth))).toBeLessThanOrEqual(13);
    }),
    { seed: 1, numRuns: 30 },
  );
  expect(shortLabels(["Lagoon Blue"], 13)).toEqual(["Lagoon Blue"]);
  const coded = (code: string) => ({ title: `Tornadorot (M_EXT_Paint_${code})`, shortTitle: "Tornadorot" });
  expect(titlesWithin([coded("03")], 30)).toEqual([coded("03").title]);
  expect(titlesWithin([coded("03")], 13)).toEqual(["Tornadorot"]);
  expect(new Set(titlesWithin([coded("03"), coded("04")], 13)).size).toBe(2);
});

test("a deck shows each picture once alone and once in an overview, undistorted and on its slide", () => {
  const brand = { background: "", accent: "", text: "", muted: "", warning: "" };
  fc.assert(
    fc.property(
      fc.integer({ min: 2, max: 70 }),
      fc.double({ min: 0.2, max: 5, noNaN: true }),
      (total, aspect) => {
        const figures = Array.from({ length: total }, (_, at) => ({
          copies: { large: `${at}`, small: `${at}` },
          aspect,
          title: `Paint ${at}`,
          caption: "Hero",
        }));
        const pictures = layOut({ title: "Review", facts: [], brand, figures })
          .slice(1)
          .flatMap((slide) => slide.pictures);
        expect(pictures.map(({ file }) => Number(file))).toEqual([...figures.keys(), ...figures.keys()]);
        for (const { x, y, w, h } of pictures) {
          expect(w / h).toBeCloseTo(aspect);
          expect(Math.min(x, y, SLIDE.w - x - w, SLIDE.h - y - h)).toBeGreaterThan(0);
        }
      },
    ),
    { seed: 1, numRuns: 20 },
  );
});

test("a name with characters that XML forbids does not spoil a deck", async () => {
  const [file, name] = [join(tempFolder(), "deck.pptx"), "Red\u0007\ud800\uffffpaint"];
  const color = "#000000";
  const brand = { background: color, accent: color, text: color, muted: color, warning: color };
  const copies = { large: import.meta.filename, small: "" };
  const figures = [{ copies, aspect: 1, title: name, caption: name, speakerNotes: name }];
  await writePptx(file, { title: name, facts: [], brand, figures });
  const parts = unzipSync(readFileSync(file), { filter: ({ name }) => name.endsWith(".xml") });
  const written = Buffer.concat(Object.values(parts))
    .toString()
    .match(/Red.*?paint/g);
  expect(new Set(written)).toEqual(new Set(["Red   paint"]));
});

test("the labels of marks at one place lie in the picture, and do not cover each other", () => {
  const picture = new Vector2(1280, 960);
  fc.assert(
    fc.property(fc.nat(1280), fc.nat(960), (x, y) => {
      const place = labelPlacer(picture);
      const boxes = [1, 2, 3].map(() => place(new Vector2(x, y), new Vector2(60, 54)));
      for (const box of boxes) {
        expect(new Box2(new Vector2(), picture).containsBox(box)).toBe(true);
        expect(boxes.filter((other) => other.intersectsBox(box))).toEqual([box]);
      }
    }),
  );
});
