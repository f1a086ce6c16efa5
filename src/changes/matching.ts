import { isRecord } from "../lib/json.ts";
import { groupBy } from "../lib/lists.ts";
import type { Mark } from "../vred/topics/marks.ts";
import { targetKey } from "./slots.ts";
import { readable } from "./values.ts";

/** Which object of one load of a scene is which of another. A position among siblings is never a clue. */

export interface Matching<T> {
  /** By the key of the earlier object. */
  pairs: Map<string, T>;
  /** The keys of the earlier and of the later objects that may have a counterpart, but no certain one. */
  uncertain: { earlier: Set<string>; later: Set<string> };
}

/** All that is recorded of an object and of what lies below it, as a text that is equal for equal ones. */
export type Fingerprint<T> = (object: T, children: (parent: T) => T[]) => string;

function childrenIn<T extends Mark>(marks: T[]): (parent?: T) => T[] {
  const nodes = new Set(marks.flatMap(({ kind, id }) => (kind === "node" ? id : [])));
  const families = groupBy(marks, ({ parent }) =>
    parent !== undefined && nodes.has(parent) ? parent : undefined,
  );
  return (parent) => (parent && parent.kind !== "node" ? [] : (families.get(parent?.id) ?? []));
}

const nameOf = ({ kind, type, name }: Mark) => `${kind}:${type}:${name}`;

/** Equal for equal values, whatever the order of their keys and their last digits. */
export function valueText(value: unknown): string {
  return JSON.stringify(readable(value), (_, each) => (isRecord(each) ? Object.entries(each).sort() : each));
}

function poseOf({ transform, look }: Mark): string | undefined {
  return (transform ?? look) ? valueText(transform ?? look) : undefined;
}

type Clue<T> = {
  of: (mark: T, side: "earlier" | "later") => string | undefined;
  /** Objects that agree in this are interchangeable, so equal numbers of them pair up. */
  isComplete?: boolean;
};

/** The pairs of which one half, by another clue, rather resembles a namesake that is left over. */
function contested<T extends Mark>(earlier: T[], later: T[], pairs: Map<T, T>, clues: Clue<T>[]): T[] {
  const taken = new Set(pairs.values());
  return clues.flatMap(({ of }) => {
    const lost = new Set(earlier.flatMap((mark) => (pairs.has(mark) ? [] : (of(mark, "earlier") ?? []))));
    const spare = new Set(later.flatMap((mark) => (taken.has(mark) ? [] : (of(mark, "later") ?? []))));
    return [...(lost.size > 0 ? pairs : [])].flatMap(([old, now]) => {
      const [was = "", is = ""] = [of(old, "earlier"), of(now, "later")];
      return was !== is && (lost.has(is) || spare.has(was)) ? [old] : [];
    });
  });
}

/** Pairs siblings of one name, type and shape. Being the last one left proves nothing. */
function pairNamesakes<T extends Mark>(earlier: T[], later: T[], clues: Clue<T>[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const pair = (olds: T[], news: T[]) => {
    for (const [index, old] of olds.entries()) pairs.set(old, news[index] as T);
  };
  // Where namesakes have been added, a copy may resemble the record more than its original now does.
  if (earlier.some(({ crowded }) => crowded) || later.length > earlier.length) return pairs;
  if (earlier.length === 1 && later.length === 1) pair(earlier, later);
  if (pairs.size > 0 || later.length === 0) return pairs;
  for (const { of, isComplete } of clues) {
    const taken = new Set(pairs.values());
    const candidates = groupBy(
      later.filter((mark) => !taken.has(mark)),
      (mark) => of(mark, "later"),
    );
    for (const [clue, olds] of groupBy(
      earlier.filter((mark) => !pairs.has(mark)),
      (mark) => of(mark, "earlier"),
    )) {
      const news = clue === undefined ? [] : (candidates.get(clue) ?? []);
      if (olds.length === news.length && (olds.length === 1 || isComplete)) pair(olds, news);
    }
  }
  for (const old of contested(earlier, later, pairs, clues)) pairs.delete(old);
  return pairs;
}

/**
 * Matches from the root down, by name, type, parent and shape. Namesakes of one shape are told apart
 * by what they contain, by their transform or colour, and last by `fingerprint`.
 */
export function matchMarks<T extends Mark>(
  earlier: T[],
  later: T[],
  fingerprint?: Fingerprint<T>,
): Matching<T> {
  const children = { earlier: childrenIn(earlier), later: childrenIn(later) };
  const clues: Clue<T>[] = [
    { of: ({ contents }) => contents },
    { of: poseOf },
    // A material has more to it, such as textures, than any record holds.
    {
      of: (mark, side) => (mark.kind === "node" ? fingerprint?.(mark, children[side]) : undefined),
      isComplete: true,
    },
  ];
  const matching: Matching<T> = { pairs: new Map(), uncertain: { earlier: new Set(), later: new Set() } };
  const doubt = (side: "earlier" | "later", marks: T[]) => {
    const all = new Set(marks);
    for (const mark of all) {
      matching.uncertain[side].add(targetKey(mark));
      for (const child of children[side](mark)) all.add(child);
    }
  };

  const parents: [T?, T?][] = [[]];
  for (const [oldParent, newParent] of parents) {
    const byName = groupBy(children.later(newParent), nameOf);
    for (const [name, olds] of groupBy(children.earlier(oldParent), nameOf)) {
      const news = byName.get(name) ?? [];
      // Records of version 1 hold no shapes.
      const hasShapes = [olds, news].every((marks) => marks.some(({ shape }) => shape));
      const shapeOf = ({ shape }: Mark) => hasShapes && shape;
      const byShape = groupBy(news, shapeOf);
      const unpaired = new Set(news);
      for (const [shape, alike] of groupBy(olds, shapeOf)) {
        for (const [old, now] of pairNamesakes(alike, byShape.get(shape) ?? [], clues)) {
          matching.pairs.set(targetKey(old), now);
          unpaired.delete(now);
          parents.push([old, now]);
        }
      }
      const missing = olds.filter((old) => !matching.pairs.has(targetKey(old)));
      if (missing.length > 0 && unpaired.size > 0) {
        doubt("earlier", missing);
        doubt("later", [...unpaired]);
      }
    }
  }
  return matching;
}

/** For a record that holds only a path: the keys of the objects with no namesake on their way from the root. */
export function withoutNamesakes(marks: Mark[]): Set<string> {
  const children = childrenIn(marks);
  const sole = (parent?: Mark) =>
    [...groupBy(children(parent), nameOf).values()].filter(({ length }) => length === 1).flat();
  const found = new Set(sole());
  for (const mark of found) for (const child of sole(mark)) found.add(child);
  return new Set([...found].map(targetKey));
}
