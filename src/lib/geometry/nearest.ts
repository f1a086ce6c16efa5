import { Vector3 } from "three";

/** Slanted, since parts tend to stand in rows along the axes. */
const SWEEP = new Vector3(0.74, 0.55, 0.39).normalize();

export interface Nearest<T> {
  item?: T;
  distance: number;
  /** The distance of the second nearest. */
  runnerUp: number;
}

/** Looks up the item that is nearest to a point. */
export function nearestAmong<T>(items: T[], placeOf: (item: T) => Vector3): (point: Vector3) => Nearest<T> {
  const sorted = items
    .map((item) => ({ item, place: placeOf(item), along: placeOf(item).dot(SWEEP) }))
    .sort((a, b) => a.along - b.along);
  return (point) => {
    const along = point.dot(SWEEP);
    let start = 0;
    for (let end = sorted.length; start < end; ) {
      const middle = (start + end) >> 1;
      if ((sorted[middle]?.along ?? 0) < along) start = middle + 1;
      else end = middle;
    }
    let found: Nearest<T> = { distance: Infinity, runnerUp: Infinity };
    const visit = (entry?: (typeof sorted)[number]) => {
      if (!entry || Math.abs(entry.along - along) >= found.runnerUp) return false;
      const distance = entry.place.distanceTo(point);
      if (distance < found.distance) found = { item: entry.item, distance, runnerUp: found.distance };
      else found.runnerUp = Math.min(found.runnerUp, distance);
      return true;
    };
    for (let step = 0, goesOn = true; goesOn; step++) {
      goesOn = visit(sorted[start + step]);
      goesOn = visit(sorted[start - 1 - step]) || goesOn;
    }
    return found;
  };
}
