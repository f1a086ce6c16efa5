import * as z from "zod";
import { first } from "../lib/lists.ts";
import { FINDINGS, inspectScene } from "../scene/health.ts";
import { describeWorn, WORN } from "../scene/materials.ts";
import { describeExtents, notesOnEstimates } from "../scene/parts.ts";
import { sceneName } from "../scene/scene-name.ts";
import { uniquePath } from "../tool/inputs.ts";
import { page, pageOf, paging, windowOf } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

const EXAMPLES = 3;

export const sceneTools = [
  tool({
    name: "get_scene_summary",
    description:
      "Counts the scene's nodes, triangles, materials, variant sets and views, and gives the model's size. Use it for a first look.",
    phrases: [
      "overview of the scene",
      "what is loaded",
      "is the scene empty",
      "how many polygons in total",
      "scene statistics",
      "how many nodes and materials does the file have",
      "how big is this project",
      "quick rundown of the model",
    ],
    input: {},
    async run(_, { vred }) {
      const { root, scene, discarded, ...lists } = await vred.read({
        root: { from: "nodes", fields: ["totals", "extent"] },
        scene: { from: "scene", fields: ["vred", "active_camera"] },
        discarded: { from: "discarded", fields: ["totals"] },
        materials: { from: "materials", limit: 0 },
        variant_sets: { from: "variant_sets", limit: 0 },
        viewpoints: { from: "viewpoints", limit: 0 },
        cameras: { from: "cameras", limit: 0 },
        lights: { from: "lights", limit: 0 },
        annotations: { from: "annotations", limit: 0 },
        references: { from: "references", limit: 0 },
        selected: { from: "selection", limit: 0 },
      });
      const { totals, extent } = first(root.rows);
      const { active_camera, vred: about } = first(scene.rows);
      return {
        name: sceneName(vred.scene.file),
        path: vred.scene.file || null,
        ...totals,
        of_which_discarded: discarded.rows[0]?.totals,
        ...Object.fromEntries(Object.entries(lists).map(([key, table]) => [key, table.total])),
        active_camera: active_camera.name,
        ...describeExtents(extent),
        unit_scale: about.unit_scale,
        notes: notesOnEstimates([extent]),
      };
    },
  }),

  tool({
    name: "get_current_scene_path",
    description: "Gives the open scene's full file path. Use it to learn where the scene is stored.",
    phrases: [
      "where is this file saved",
      "which folder is the project in",
      "location on disk",
      "full path of the open scene",
      "directory of the current vpb",
    ],
    input: {},
    async run(_, { vred }) {
      await vred.read({});
      return { path: vred.scene.file || null };
    },
  }),

  tool({
    name: "get_current_scene_name",
    description: "Gives the open scene's file name. Use it to learn which project is open.",
    phrases: [
      "what is this scene called",
      "which file is open",
      "project title",
      "name of the current scene",
      "filename of the open project",
      "just the file name",
    ],
    input: {},
    async run(_, { vred }) {
      await vred.read({});
      return { name: sceneName(vred.scene.file) };
    },
  }),

  tool({
    name: "get_scene_tree",
    description:
      "Lists the scene graph down to a depth, each node before its children, with the material that each part shows. Use it to browse the hierarchy.",
    phrases: [
      "show the scenegraph",
      "outline of the structure",
      "children of this group",
      "list the objects",
      "node hierarchy two levels deep",
      "top level nodes",
      "browse the outliner",
      "dump the tree",
    ],
    input: {
      unique_path: uniquePath.optional().describe("Where to start; default the root"),
      depth: z.int().min(0).max(1000).default(2),
      ...paging,
    },
    async run(args, { vred }) {
      const refs = args.unique_path === undefined ? undefined : [args.unique_path];
      const fields = ["children", "visible", "choice", "choices", ...WORN] as const;
      const { tree } = await vred.read({
        tree: { from: "nodes", refs, expand: "subtree", depth: args.depth, fields, ...windowOf(args) },
      });
      const nodes = tree.rows.map((row) => ({
        unique_path: row.path,
        name: row.name,
        type: row.type,
        children: row.children || undefined,
        hidden: row.visible ? undefined : true,
        choice: row.choices?.[row.choice ?? -1] ?? row.choice,
        ...describeWorn(row),
      }));
      return page("nodes", nodes, tree.total, args);
    },
  }),

  tool({
    name: "get_references",
    description:
      "Lists the source and smart references, with whether each file is current, outdated or missing. Use it to check linked CAD data.",
    phrases: [
      "linked files",
      "is there a newer CAD revision",
      "which external sources are outdated",
      "list the file references",
      "smart and source references and their state",
      "are any references unloaded or missing",
      "what external files does the scene depend on",
      "referenced CAD and its status",
    ],
    input: paging,
    async run(args, { vred }) {
      const rows = await vred.rows({ from: "references", fields: ["reference"] });
      return pageOf("references", rows, args, (row) => ({
        unique_path: row.path,
        name: row.name,
        ...row.reference,
      }));
    },
  }),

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
