import type { Macro } from "./macro.ts";
import { restoreTransform } from "./restore-transform.ts";
import { stageVariantReview } from "./stage-variant-review.ts";

export const MACROS: Macro[] = [stageVariantReview, restoreTransform];
