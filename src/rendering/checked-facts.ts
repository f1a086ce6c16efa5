import type { Json } from "../lib/errors.ts";
import type { Inspection } from "../lib/images/inspection.ts";
import type { Shot } from "./shots.ts";

/** What the checks of a call's pictures have shown, so that nobody needs to read it back. */

/** Scripts and clips can change what nothing reads back. */
function hasLastingEffects({ job }: Shot): boolean {
  const executions = [job.execute, ...(job.setup ?? []).map(({ execute }) => execute)];
  return job.animation !== undefined || executions.some((each) => each && each.confirmed.length > 0);
}

/** For shots that were all taken. The bridge reads the scene back after each, and fails it if anything differs. */
export function describePutBack(shots: Shot[]): Json {
  return { scene_and_view_put_back: !shots.some(hasLastingEffects) || undefined };
}

/** As read from the files, where they all agree. */
export function describeImages(images: Inspection[]): Json {
  const [one] = images;
  if (!one) return {};
  const isOneSize = images.every(({ width, height }) => width === one.width && height === one.height);
  return {
    ...(isOneSize && { width: one.width, height: one.height }),
    transparent: images.every(({ hasAlpha, isOpaque }) => hasAlpha && !isOpaque) || undefined,
  };
}
