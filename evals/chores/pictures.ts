import assert from "node:assert/strict";
import type { Chore } from "../chore.ts";

export default [
  {
    id: "paint-review",
    text: "Render the car in every paint from the Hero and Side Profile viewpoints, 640 x 360.",
    async check({ pictured }) {
      for (const paint of ["Carmine Candy", "Torched Graphite", "Glacier White", "Lagoon Blue"])
        for (const view of ["Hero", "Side Profile"])
          await pictured({ sets: [paint], view, size: [640, 360] });
    },
    solve: (call) =>
      call("stage_variant_review", {
        variant_groups: ["Paint"],
        viewpoints: ["Hero", "Side Profile"],
        width: 640,
        height: 360,
      }),
  },
  {
    id: "lines-deck-de",
    scene: "studio",
    text: "Ich brauche eine PowerPoint mit dem Titel „Linienvergleich“: P_L1 und P_L3, jeweils aus CAM_01_34F und CAM_03_34R, in 640 x 360.",
    english:
      "Make a PowerPoint deck titled Linienvergleich of P_L1 and P_L3 from CAM_01_34F and CAM_03_34R at 640 x 360",
    async check({ parts, pictured }) {
      const slides = parts(/\.pptx$/, /slides\/slide\d+\.xml$/);
      assert.match(slides.join(), /Linienvergleich/);
      assert.ok(slides.filter((slide) => slide.includes("<p:pic>")).length >= 4, "The deck lacks pictures");
      for (const line of ["P_L1", "P_L3"])
        for (const view of ["CAM_01_34F", "CAM_03_34R"])
          await pictured({ sets: [line], view, size: [640, 360] });
    },
    solve: (call) =>
      call("stage_variant_review", {
        variant_sets: ["P_L1", "P_L3"],
        viewpoints: ["CAM_01_34F", "CAM_03_34R"],
        width: 640,
        height: 360,
        title: "Linienvergleich",
        deliver: ["pptx"],
      }),
  },
  {
    id: "shot-list",
    scene: "studio",
    text: "Marketing sent shots.xlsx. Render it as JPEGs, 640 x 360, under their file names.",
    files: {
      "shots.xlsx": [
        ["Launch shots"],
        [],
        ["File", "Camera", "Variants"],
        ["web_side", "CAM_02_SIDE", "M_EXT_Paint_05"],
        ["web_rear", "CAM_03_34R", "P_L3"],
      ],
    },
    async check({ pictured }) {
      await pictured({
        sets: ["M_EXT_Paint_05"],
        view: "CAM_02_SIDE",
        size: [640, 360],
        file: /web_side\.jpg$/,
      });
      await pictured({ sets: ["P_L3"], view: "CAM_03_34R", size: [640, 360], file: /web_rear\.jpg$/ });
    },
    solve: (call) =>
      call("stage_variant_review", { table_path: "shots.xlsx", format: "jpg", width: 640, height: 360 }),
  },
  {
    id: "roofless-still-ja",
    text: "Roof を非表示にした Lagoon Blue の車を、Hero ビューから 800 x 450 で roofless.png にレンダリングしてください。シーンは元のままにしておいてください。",
    english:
      "Render the car in Lagoon Blue with Roof hidden from Hero at 800 x 450 to roofless.png, and leave the scene as it was",
    check: ({ pictured }) =>
      pictured({
        sets: ["Lagoon Blue"],
        view: "Hero",
        size: [800, 450],
        file: /roofless\.png$/,
        setup: "node('Roof').setVisibilityFlag(False)",
      }),
    solve: (call) =>
      call("render_image", {
        viewpoint: "Hero",
        variant_sets: ["Lagoon Blue"],
        width: 800,
        height: 450,
        path: "roofless.png",
        setup: [{ tool: "hide_nodes", arguments: { unique_paths: ["Roof"] } }],
      }),
  },
  {
    id: "print-cutout",
    text: "For the brochure I need the Side Profile view as cutout.tif: 1200 x 600, 300 dpi, with a transparent background.",
    async check({ image, pictured }) {
      assert.equal((await image(/cutout\.tif$/)).density, 300);
      await pictured({ view: "Side Profile", size: [1200, 600], alpha: true, file: /cutout\.tif$/ });
    },
    solve: (call) =>
      call("render_image", {
        viewpoint: "Side Profile",
        width: 1200,
        height: 600,
        dpi: 300,
        alpha: true,
        path: "cutout.tif",
      }),
  },
  {
    id: "turntable",
    text: "Make a 2 second turntable of the car, 12 frames a second, 320 x 180, as spin.webp.",
    async check({ image }) {
      const { width, height, pages } = await image(/spin\.webp$/);
      assert.deepEqual([width, height, pages], [320, 180, 24]);
    },
    solve: (call) =>
      call("render_film", {
        seconds: 2,
        fps: 12,
        width: 320,
        height: 180,
        path: "spin.webp",
      }),
  },
] satisfies Chore[];
