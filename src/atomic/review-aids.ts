import * as z from "zod";
import { mm3, vector } from "../lib/geometry/boxes.ts";
import { takeScreenshot } from "../rendering/capture.ts";
import { checkedPath, presentPicture, SCREENSHOT_EXTENSIONS, screenshotPath } from "../rendering/pictures.ts";
import { planNote, planNoteEdit, QUOTED_TEXT } from "../scene/annotations.ts";
import { clippingInputs, planClipping } from "../scene/clipping.ts";
import { name, text, uniquePath, vec3 } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";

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
      const rows = await vred.rows({ from: "annotations", fields: ["note", "visible"] });
      return {
        quoted_text: rows.length > 0 ? QUOTED_TEXT : undefined,
        ...pageOf("annotations", rows, args, ({ note, visible }) => ({
          name: note.name,
          text: note.text,
          position: mm3(vector(note.position)),
          unique_path: note.node?.path,
          visible: visible ? undefined : false,
        })),
      };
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
      "stick the open points and remarks on their parts",
      "tag a part with a feedback note",
      "write a remark on the model",
    ],
    input: {
      text: text.min(1),
      unique_path: uniquePath.optional(),
      position: vec3.optional().describe("World millimetres; default the part's centre"),
      name: name.optional(),
    },
    plan: (args, { vred }) => planNote(vred, args),
  }),

  editTool({
    name: "edit_annotation",
    description:
      "Changes a note's text or place, or hides it. Use it to correct a note, or to put a settled one away.",
    phrases: [
      "reword the note",
      "change the text of an annotation",
      "move the callout to another part",
      "hide the resolved comment",
      "show that sticky note again",
    ],
    input: {
      name,
      text: text.min(1).optional(),
      unique_path: uniquePath.optional().describe("Pins it to this part"),
      position: vec3.optional().describe("World millimetres; default the new part's centre"),
      visible: z.boolean().optional(),
    },
    plan: (args, { vred }) => planNoteEdit(vred, args),
  }),

  editTool({
    name: "set_clipping_plane",
    description:
      "Cuts the view open at position, removing the side given as cut_away, or turns that off. Use it to look inside; no geometry changes.",
    phrases: [
      "cross section through the middle",
      "cutaway",
      "slice the car in half",
      "remove the section cut",
      "section at Y zero",
      "enable or disable clipping",
      "cut through the door to see inside",
    ],
    input: clippingInputs,
    plan: (args, context) => planClipping(context, args),
  }),

  tool({
    name: "capture_screenshot",
    description:
      "Shows you VRED's view as it is now, and saves it if given a path. Use it to look; it changes nothing in the scene.",
    phrases: [
      "grab the viewport",
      "what does it look like right now",
      "screen capture",
      "quick picture of the window",
      "take a screenshot",
      "picture of the current view as it is",
      "show me what is on screen",
      "photo of the render window as it is",
      "let me see the current screen",
      "snap what is on screen now",
    ],
    input: { path: screenshotPath },
    writes: ({ path }) => path !== undefined,
    async run(args, context) {
      const path = checkedPath(context, args.path, SCREENSHOT_EXTENSIONS);
      return presentPicture(context, await takeScreenshot(context.vred), context.dryRun ? undefined : path);
    },
  }),
];
