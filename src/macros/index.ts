import { assignMaterials } from "./assign-materials.ts";
import { auditScene } from "./audit-scene.ts";
import { buildVariantSets } from "./build-variant-sets.ts";
import { compareVariants } from "./compare-variants.ts";
import type { Macro } from "./macro.ts";
import { matchReference } from "./match-reference.ts";
import { restoreTransform } from "./restore-transform.ts";
import { stageVariantReview } from "./stage-variant-review.ts";

export const MACROS: Macro[] = [
  stageVariantReview,
  restoreTransform,
  compareVariants,
  buildVariantSets,
  assignMaterials,
  auditScene,
  matchReference,
];
