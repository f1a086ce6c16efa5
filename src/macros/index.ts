import { alignParts } from "./align-parts.ts";
import { assignMaterials } from "./assign-materials.ts";
import { auditScene } from "./audit-scene.ts";
import { buildColorways } from "./build-colorways.ts";
import { buildVariantSets } from "./build-variant-sets.ts";
import { checkGapAndFlush } from "./check-gap-and-flush.ts";
import { collectFeedback } from "./collect-feedback.ts";
import { compareVariants } from "./compare-variants.ts";
import { createStandardViews } from "./create-standard-views.ts";
import { explodeAssembly } from "./explode-assembly.ts";
import { exportAnnotations } from "./export-annotations.ts";
import { isolateParts } from "./isolate-parts.ts";
import type { Macro } from "./macro.ts";
import { matchReference } from "./match-reference.ts";
import { mirrorPair } from "./mirror-pair.ts";
import { optimizeScene } from "./optimize-scene.ts";
import { renderFilm } from "./render-film.ts";
import { renderImage } from "./render-image.ts";
import { restoreTransform } from "./restore-transform.ts";
import { stageVariantReview } from "./stage-variant-review.ts";
import { updateCadRevision } from "./update-cad-revision.ts";

export const MACROS: Macro[] = [
  stageVariantReview,
  renderFilm,
  renderImage,
  restoreTransform,
  compareVariants,
  buildVariantSets,
  buildColorways,
  assignMaterials,
  auditScene,
  matchReference,
  isolateParts,
  explodeAssembly,
  alignParts,
  mirrorPair,
  createStandardViews,
  collectFeedback,
  exportAnnotations,
  optimizeScene,
  updateCadRevision,
  checkGapAndFlush,
];
