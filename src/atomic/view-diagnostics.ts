import { diagnoseView, diagnosisInputs } from "../rendering/diagnosis.ts";
import { tool } from "../tool/tool.ts";

export const viewDiagnostics = tool({
  name: "scene_view_diagnostics",
  description:
    "Tells if parts are in frame, partly, off frame, hidden or occluded, and by what. rect is left, top, right, bottom, 0 to 1. Use it to check a view.",
  phrases: [
    "can the camera see this part",
    "why can't I see it",
    "is anything cut off or out of frame",
    "what is blocking the view",
    "which parts are visible from this camera",
    "is the badge in shot or occluded",
    "which parts lie outside the picture",
    "is it covered by other parts",
    "why can't I see the part from here",
    "does the wheel fit inside the picture",
    "framing check",
  ],
  input: diagnosisInputs,
  run: diagnoseView,
});
