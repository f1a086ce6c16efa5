import * as z from "zod";
import { change, creation } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { centerOf, mm3, union, vector } from "../lib/geometry/boxes.ts";
import { first } from "../lib/lists.ts";
import { labelOf } from "../scene/nodes.ts";
import { name, text, uniquePath, vec3 } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";
import { targetOf } from "../vred/protocol.ts";

/** Up to 30 characters, ending at a word where there is one. */
function openingOf(text: string): string {
  return /^.{1,30}(?=\s|$)|^.{1,30}/u.exec(text.trim())?.[0] ?? "Note";
}

export const reviewAidTools = [
  tool({
    name: "get_annotations",
    description: "Lists the notes pinned in the scene. Use it to read a review's feedback.",
    phrases: [
      "what comments were left",
      "read the sticky notes",
      "review remarks and callouts",
      "list the annotations",
      "show the feedback from the last review",
    ],
    input: paging,
    async run(args, { vred }) {
      return pageOf(
        "annotations",
        await vred.rows({ from: "annotations", fields: ["note"] }),
        args,
        ({ note }) => ({
          name: note.name,
          text: note.text,
          position: mm3(vector(note.position)),
          unique_path: note.node?.path,
        }),
      );
    },
  }),

  editTool({
    name: "add_annotation",
    description: "Pins a note to a part or a point. Use it to record feedback in the scene.",
    phrases: [
      "leave a comment on the bumper",
      "flag this with a note",
      "add a callout",
      "mark the issue with a label",
      "create an annotation",
      "pin a note to the door",
      "attach text to a part",
      "tag a part with a feedback note",
      "write a remark on the model",
    ],
    input: {
      text: text.min(1),
      unique_path: uniquePath.optional(),
      position: vec3.optional().describe("World millimetres; default the part's centre"),
      name: name.optional(),
    },
    async plan({ text, unique_path, position, name }, { vred }) {
      if (unique_path === undefined && !position) throw invalid("Give unique_path or position.");
      const refs = unique_path === undefined ? [] : [unique_path];
      const [node] = await vred.rows({ from: "nodes", refs, fields: ["shown_box", "world"] });
      const center = node?.shown_box
        ? centerOf(union([node.shown_box]))
        : vector(node?.world.slice(12) ?? []);
      const note = {
        name: name ?? openingOf(text),
        text,
        position: position ?? center.toArray(),
        node: node && targetOf(node),
      };
      return {
        summary: `Pin the note "${note.name}"${node ? ` to ${labelOf(node)}` : ""}`,
        changes: [creation("annotation", note)],
        reply: { position: mm3(vector(note.position)) },
      };
    },
  }),

  editTool({
    name: "set_clipping_plane",
    description:
      "Cuts the view open with a section plane, or turns that off. Use it to look inside; no geometry changes.",
    phrases: [
      "cross section through the middle",
      "cutaway",
      "slice the car in half",
      "remove the section cut",
      "section at Y zero",
      "enable or disable clipping",
      "cut through the door to see inside",
    ],
    input: {
      enabled: z.boolean().default(true),
      position: vec3.optional().describe("A point on the plane, in world millimetres"),
      normal: vec3.optional(),
      flipped: z.boolean().optional().describe("Keep the other side. A picture shows which side is kept"),
    },
    async plan({ normal, ...given }, { vred }) {
      if (normal && vector(normal).length() === 0) throw invalid("normal must not be zero.");
      const scene = first(await vred.rows({ from: "scene", fields: ["clipping"] }));
      const clipping = {
        ...scene.clipping,
        ...given,
        normal: normal ? vector(normal).normalize().toArray() : scene.clipping.normal,
      };
      return {
        summary: `Turn the clipping plane ${given.enabled ? "on" : "off"}`,
        changes: [change(scene, "clipping", clipping)],
      };
    },
  }),
];
