import type { Box3 } from "three";
import { creation } from "../changes/plan.ts";
import { ToolError } from "../lib/errors.ts";
import { union } from "../lib/geometry/boxes.ts";
import { matching } from "../lib/names.ts";
import type { CreateEdit } from "../vred/edits.ts";
import type { Camera, Row, Target } from "../vred/protocol.ts";
import { labelsOf } from "./nodes.ts";

/** The box around the parts' shown geometry, which must exist. */
export function boxToFrame(parts: Row<"shown_box">[]): Box3 {
  const box = union(parts.map((part) => part.shown_box));
  if (box.isEmpty())
    throw new ToolError(
      "NOT_FOUND",
      `There is no visible geometry to frame in ${labelsOf(parts) || "the scene"}.`,
    );
  return box;
}

export function planViewpoint(name: string, camera: Camera, existing: Target[]): CreateEdit {
  if (matching(existing, name).length > 0) {
    throw new ToolError("CONFLICT", `A viewpoint called '${name}' already exists. Choose another name.`);
  }
  return creation("viewpoint", { name, camera });
}
