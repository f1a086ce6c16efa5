import type { Tool } from "../tool/tool.ts";
import { getAnimations } from "./animations.ts";
import { setBackplate } from "./backplates.ts";
import { cameraTools } from "./cameras.ts";
import { checkpointTools } from "./checkpoints.ts";
import { connectionTools } from "./connection.ts";
import { editVariantSet } from "./edit-variant-set.ts";
import { findVariantSets } from "./find-variant-sets.ts";
import { healthTools } from "./health.ts";
import { hierarchyTools } from "./hierarchy.ts";
import { historyTools } from "./history.ts";
import { launchVred } from "./launch.ts";
import { lightTools } from "./lights.ts";
import { materialTools } from "./materials.ts";
import { measureNodes } from "./measure.ts";
import { nodeTools } from "./nodes.ts";
import { pictureTools } from "./pictures.ts";
import { relationGraph } from "./relation-graph.ts";
import { reviewAidTools } from "./review-aids.ts";
import { sceneTools } from "./scene.ts";
import { fileTools } from "./scene-files.ts";
import { scopeGraph } from "./scope-graph.ts";
import { selectionTools } from "./selection.ts";
import { snapshotTools } from "./snapshots.ts";
import { readTableTool } from "./tables.ts";
import { transformTools } from "./transforms.ts";
import { variantTools } from "./variants.ts";
import { viewDiagnostics } from "./view-diagnostics.ts";
import { visibilityTools } from "./visibility.ts";

/** The atomic tools by topic, in the order of the manual list and the reference. */
export const TOPICS: Record<string, Tool[]> = {
  Connection: [...connectionTools, launchVred],
  Scene: [...sceneTools, ...healthTools, ...snapshotTools],
  Nodes: [...nodeTools, ...visibilityTools, ...transformTools, ...hierarchyTools],
  Space: [measureNodes, scopeGraph, relationGraph, viewDiagnostics],
  Selection: selectionTools,
  Variants: [...variantTools, findVariantSets, editVariantSet],
  Materials: materialTools,
  Cameras: [...cameraTools, getAnimations],
  Light: [...lightTools, setBackplate],
  Review: [...reviewAidTools, ...pictureTools],
  Files: [...fileTools, readTableTool],
  History: [...historyTools, ...checkpointTools],
};
