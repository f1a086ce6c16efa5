import type { Tool } from "../tool/tool.ts";
import { cameraTools } from "./cameras.ts";
import { checkpointTools } from "./checkpoints.ts";
import { connectionTools } from "./connection.ts";
import { fileTools } from "./files.ts";
import { hierarchyTools } from "./hierarchy.ts";
import { historyTools } from "./history.ts";
import { lightTools } from "./lights.ts";
import { materialTools } from "./materials.ts";
import { nodeTools } from "./nodes.ts";
import { reviewAidTools } from "./review-aids.ts";
import { sceneTools } from "./scene.ts";
import { selectionTools } from "./selection.ts";
import { snapshotTools } from "./snapshots.ts";
import { spaceTools } from "./space.ts";
import { transformTools } from "./transforms.ts";
import { variantTools } from "./variants.ts";
import { visibilityTools } from "./visibility.ts";

/** The atomic tools by topic, in the order of the manual list and the reference. */
export const TOPICS: Record<string, Tool[]> = {
  Connection: connectionTools,
  Scene: [...sceneTools, ...snapshotTools],
  Nodes: [...nodeTools, ...visibilityTools, ...transformTools, ...hierarchyTools],
  Space: spaceTools,
  Selection: selectionTools,
  Variants: variantTools,
  Materials: materialTools,
  Cameras: cameraTools,
  Light: lightTools,
  Review: reviewAidTools,
  Files: fileTools,
  History: [...historyTools, ...checkpointTools],
};
