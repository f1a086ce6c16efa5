import { change } from "../changes/plan.ts";
import { atLeastOne, labelsOf, refuseExceptedContents } from "../scene/nodes.ts";
import { stillHidden } from "../scene/visibility.ts";
import { nodeSelection, selecting } from "../tool/inputs.ts";
import { editTool } from "../tool/tool.ts";

export const visibilityTools = [
  editTool({
    name: "show_nodes",
    description:
      "Turns nodes' visibility on. Use it to bring hidden parts back; it says if a parent or a switch still hides them.",
    phrases: [
      "unhide the roof",
      "make it visible again",
      "reveal these parts",
      "turn the object on",
      "switch visibility on",
      "bring the hidden parts back",
      "display the nodes",
      "turn the hidden wheels back on",
      "unhide everything under a group",
    ],
    input: nodeSelection,
    async plan(args, { vred }) {
      const fields = ["visible", "parent", "index", "choice"] as const;
      const { found, above } = await vred.read({
        found: { ...selecting(args), fields },
        above: { ...selecting(args), expand: "ancestors", fields },
      });
      const nodes = atLeastOne(found.rows);
      const hidden = stillHidden(nodes, above.rows);
      return {
        summary: `Show ${labelsOf(nodes)}`,
        changes: nodes.map((node) => change(node, "visible", true)),
        notes: hidden.length > 0 ? [`A hidden parent or a switch still hides ${labelsOf(hidden)}.`] : [],
      };
    },
  }),

  editTool({
    name: "hide_nodes",
    description:
      "Turns nodes' visibility off, and with it their children's. Use it to get parts out of the way; nothing is deleted.",
    phrases: [
      "render it without the roof",
      "a picture with a part hidden",
      "I don't want to see this part",
      "make the roof invisible",
      "take the doors off",
      "get rid of it from the view",
      "turn the object off",
      "switch visibility off",
      "remove the glass from view",
      "conceal these nodes",
      "lose the mannequin from view",
      "turn parts off",
    ],
    input: nodeSelection,
    async plan(args, { vred }) {
      await refuseExceptedContents(vred, args);
      const nodes = atLeastOne(await vred.rows({ ...selecting(args), fields: ["visible"] }));
      return {
        summary: `Hide ${labelsOf(nodes)}`,
        changes: nodes.map((node) => change(node, "visible", false)),
      };
    },
  }),
];
