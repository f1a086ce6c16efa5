import * as z from "zod";
import { FINDINGS, inspectScene } from "../scene/health.ts";
import { pageOf, paging, windowOf } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

const EXAMPLES = 3;

export const healthTools = [
  tool({
    name: "get_scene_health_report",
    description:
      "Counts hidden nodes, missing materials, textures and references, unused and duplicate materials, broken variant sets, mirrored and heavy parts. Use it to find what is wrong; name a finding for its whole list.",
    phrases: [
      "any missing textures",
      "unused or duplicate materials",
      "which parts are heaviest",
      "what is hidden",
      "scene health report",
      "broken variant sets and geometry without a material",
      "list the problems in the scene",
      "warnings about the scene's condition",
      "negative scales and polygon hogs",
    ],
    input: { finding: z.enum(FINDINGS).optional(), ...paging },
    async run(args, { vred }) {
      const report = await inspectScene(vred, args.finding ? windowOf(args) : { offset: 0, limit: EXAMPLES });
      if (args.finding) return pageOf(args.finding, report[args.finding], args);
      return Object.fromEntries(
        FINDINGS.map((kind) => [
          kind,
          { total: report[kind].length, examples: report[kind].slice(0, EXAMPLES) },
        ]),
      );
    },
  }),
];
