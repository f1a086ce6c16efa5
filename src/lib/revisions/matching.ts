import { Matrix4, Vector3 } from "three";
import { nearestAmong } from "../geometry/nearest.ts";
import { groupBy, unique } from "../lists.ts";
import { stemOf, withoutRevision } from "./names.ts";

/** Which part of an assembly's old revision is which of the new. The order of siblings is never a clue. */

/** Both revisions stand in one frame, in millimetres. */
export interface Part {
  name: string;
  number?: string;
  parent?: Part;
  world: Matrix4;
  centre: Vector3;
  /** The sides of a geometry's own box. A group has none. */
  size?: Vector3;
  triangles?: number;
}

export interface Matching<P> {
  /** From old to new. `by` names the evidence. */
  pairs: Map<P, { part: P; by: string }>;
  /** The old parts that may have a successor, with some candidates for it. */
  unmatched: Map<P, P[]>;
  /** The new parts that may be those successors. */
  unclaimed: P[];
  removed: P[];
  added: P[];
}

export const SAME_PLACE = 0.05;
/** A namesake is told by its place if every other is this many times as far. */
const MARGIN = 3;
/** Further than this many of its diagonals, a namesake may as well be a new one. */
const NAMESAKE_REACH = 3;
const MAX_CANDIDATES = 5;
/** Of a group's unpaired parts, this many are compared by their size alone. */
const MAX_SIBLINGS = 1000;

interface Keys {
  number?: string;
  name: string;
  base: string;
  stem: string;
  size?: string;
  shape?: string;
}

interface Clue {
  by: string;
  /** Parts are compared if they agree in all of these. */
  keys: (keyof Keys)[];
  /** How far a part may have moved, in its own diagonals. */
  reach?: number;
}

/** The strongest first. */
const IDENTITIES: Clue[] = [
  { by: "part number", keys: ["number", "name"] },
  { by: "part number", keys: ["number"] },
  { by: "name", keys: ["name", "shape"] },
  { by: "name", keys: ["name"] },
  { by: "name", keys: ["base"] },
];
const LIKENESSES: Clue[] = [
  { by: "place and shape", keys: ["shape"], reach: 0 },
  { by: "place and shape", keys: ["size"], reach: 0 },
  { by: "similar name and place", keys: ["stem"], reach: 0.1 },
  { by: "shape", keys: ["shape"], reach: 0.5 },
];

function keysOf({ name, number, size, triangles }: Part): Keys {
  // The odd offset keeps round measures away from the edges of the steps.
  const sides = size?.toArray().map((side) => Math.floor(side * 10 + 0.37));
  const box = sides?.sort((a, b) => a - b).join();
  const shape = box && `${box}:${triangles}`;
  return { number, name, base: withoutRevision(name), stem: stemOf(name), size: box, shape };
}

const centreOf = ({ centre }: Part) => centre;
const diagonalOf = ({ size }: Part) => size?.length() ?? 0;

/** Whether no side of one geometry is this many times that of the other. A millimetre never counts. */
function isSizedAlike(a: Part, b: Part, factor: number): boolean {
  const [one = [], other = []] = [a, b].map(({ size }) => size?.toArray().sort((x, y) => x - y));
  return one.every(
    (side, at) => Math.max(side, other[at] ?? 0) <= factor * Math.min(side, other[at] ?? 0) + 1,
  );
}

function meanOf(points: Vector3[]): Vector3 {
  return points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
}

/** The items of the group that holds more than half of them. */
function majority<T>(items: T[], keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].find(({ length }) => 2 * length > items.length) ?? [];
}

type Expected = (old: Part) => Vector3;

/** The pairs in which each is by far the other's nearest, with their distance. */
function byPlace(olds: Part[], news: Part[], expected: Expected): [Part, Part, number][] {
  const [nearestOld, nearestNew] = [nearestAmong(olds, expected), nearestAmong(news, centreOf)];
  return olds.flatMap((old) => {
    const { item, distance, runnerUp } = nearestNew(expected(old));
    const back = item && nearestOld(item.centre);
    const isClear = back?.item === old && Math.min(runnerUp, back.runnerUp) > MARGIN * distance + SAME_PLACE;
    return item && isClear ? [[old, item, distance]] : [];
  });
}

class Matcher {
  readonly pairs = new Map<Part, { part: Part; by: string }>();
  readonly predecessors = new Map<Part, Part>();
  private readonly doubted = new Set<Part>();
  /** By the old groups whose children have been searched. */
  private readonly motions = new Map<Part | undefined, Expected>();
  private readonly keys: Map<Part, Keys>;
  private readonly children: Map<Part | undefined, Part[]>;
  /** The parts in whose very place the other revision has their shape. */
  private readonly twins = new Map<Part, Part>();
  private readonly numberedInBoth: Set<Part>;
  /** The parts whose name and shape each revision has exactly once. */
  private readonly namedInBoth: Set<Part>;

  constructor(
    private readonly olds: Part[],
    private readonly news: Part[],
  ) {
    this.keys = new Map([...olds, ...news].map((part) => [part, keysOf(part)]));
    this.children = groupBy([...olds, ...news], ({ parent }) => parent);
    for (const [a, b] of this.alike(olds, news, ["shape"]))
      for (const [old, part, distance] of byPlace(a, b, centreOf))
        if (distance <= SAME_PLACE) this.twins.set(old, part).set(part, old);
    this.numberedInBoth = new Set(this.alike(olds, news, ["number"]).flat(2));
    const named = this.alike(olds, news, ["base", "shape"]);
    this.namedInBoth = new Set(named.filter(([a, b]) => a.length + b.length === 2).flat(2));
  }

  isFree = (part: Part) => !this.pairs.has(part) && !this.predecessors.has(part);

  expected: Expected = (old) => this.motions.get(old.parent)?.(old) ?? old.centre;

  pair(old: Part, part: Part, by: string): void {
    this.pairs.set(old, { part, by });
    this.predecessors.set(part, old);
  }

  run(): void {
    for (const clue of IDENTITIES)
      for (const [a, b] of this.alike(this.olds, this.news, clue.keys))
        if (a.length === 1 && b.length === 1) this.pairAlike(a, b, clue, Infinity);
    this.searchFamilies();
    // What is left may have been put into another group.
    this.pairAmong(this.olds, this.news);
    this.searchFamilies();
  }

  /** The parts of both revisions that agree in these keys. A group is never like a geometry. */
  alike(olds: Part[], news: Part[], keys: Clue["keys"]): [Part[], Part[]][] {
    const keyOf = (part: Part) => {
      const values = keys.map((key) => this.keys.get(part)?.[key]);
      return values.every(Boolean) ? `${!part.size}\n${values.join("\n")}` : undefined;
    };
    const others = groupBy(news, keyOf);
    return [...groupBy(olds, keyOf)].flatMap(([key, some]) => {
      const found = key && others.get(key);
      return found ? [[some, found]] : [];
    });
  }

  /** Whether other evidence speaks against a pair that this clue suggests. */
  private isContested(old: Part, part: Part, distance: number, { keys, reach }: Clue): boolean {
    const both = [old, part];
    if (old.number && part.number && old.number !== part.number) {
      const isNear = distance <= SAME_PLACE + (reach === undefined ? 0.1 * diagonalOf(old) : 0);
      if (both.some((each) => this.numberedInBoth.has(each)) || (old.size && !isNear)) return true;
    }
    if (reach !== undefined && both.some((each) => this.namedInBoth.has(each))) return true;
    if (keys.join() === "number" || distance <= SAME_PLACE) return false;
    // Names that a CAD system counts up pass to other parts when one is deleted.
    return both.some((each) => {
      const twin = this.twins.get(each);
      return twin && !both.includes(twin) && this.isFree(twin);
    });
  }

  private pairAlike(olds: Part[], news: Part[], clue: Clue, reach = clue.reach ?? NAMESAKE_REACH): void {
    const { expected } = this;
    if (!olds.some(this.isFree) || !news.some(this.isFree)) return;
    let found = byPlace(olds, news, expected);
    const shift = meanOf(news.map(centreOf)).sub(meanOf(olds.map(expected)));
    const isRow = clue.reach === undefined && olds.length === news.length && olds.length > 1;
    if (isRow && shift.length() > SAME_PLACE) {
      const isExact = ([, , distance]: [Part, Part, number]) => distance <= SAME_PLACE;
      const shifted = byPlace(olds, news, (old) => expected(old).clone().add(shift)).filter(isExact);
      if (shifted.length === olds.length) {
        // A row that has moved by its own pitch looks like one that lost its first and gained a last.
        if (found.some(isExact)) for (const old of olds) this.doubted.add(old);
        found = shifted;
      }
    }
    for (const [old, part, distance] of found) {
      const isInReach =
        (!old.size && clue.reach === undefined) ||
        reach === Infinity ||
        distance <= SAME_PLACE + reach * diagonalOf(old);
      const isOpen = this.isFree(old) && this.isFree(part) && !this.doubted.has(old);
      if (isOpen && isInReach && !this.isContested(old, part, distance, clue)) this.pair(old, part, clue.by);
    }
  }

  /** Paired parts stay in the lists, since being the last one left proves nothing. */
  private pairAmong(olds: Part[], news: Part[]): void {
    for (const clue of [...IDENTITIES, ...LIKENESSES]) {
      if (!olds.some(this.isFree) || !news.some(this.isFree)) return;
      for (const [a, b] of this.alike(olds, news, clue.keys)) this.pairAlike(a, b, clue);
    }
  }

  /** Where a group's children would be had they gone along with it, by its transform or in their vertices. */
  private expectedIn(old: Part, group: Part): Expected {
    const motion = new Matrix4();
    if (old.world.determinant() !== 0) motion.copy(old.world).invert().premultiply(group.world);
    const moved = (child: Part) => child.centre.clone().applyMatrix4(motion);
    const shifts = (this.children.get(old) ?? []).flatMap(
      (child) => (child.size && this.pairs.get(child)?.part.centre.clone().sub(moved(child))) ?? [],
    );
    const agreeing = majority(shifts, (shift) => shift.clone().round().toArray().join());
    const shift = agreeing.length > 1 ? meanOf(agreeing) : new Vector3();
    return (child) => moved(child).add(shift);
  }

  private searchFamilies(): void {
    do {
      for (const [old, { part }] of this.pairs) {
        const [olds, news] = [this.children.get(old), this.children.get(part)];
        if (!olds || !news || this.motions.has(old)) continue;
        this.motions.set(old, this.expectedIn(old, part));
        this.pairAmong(olds, news);
      }
    } while (this.pairByContents());
  }

  /** Pairs the groups that hold most of each other's paired children. Gives whether there were any. */
  private pairByContents(): boolean {
    const holderOf = (group: Part, partner: (child: Part) => Part | undefined) => {
      const partners = (this.children.get(group) ?? []).flatMap((child) => partner(child) ?? []);
      return majority(partners, ({ parent }) => parent)[0]?.parent;
    };
    const known = this.pairs.size;
    for (const old of this.olds.filter((each) => !each.size && this.isFree(each)).reverse()) {
      const group = holderOf(old, (child) => this.pairs.get(child)?.part);
      if (!group || group.size || !this.isFree(group)) continue;
      if (holderOf(group, (child) => this.predecessors.get(child)) === old) this.pair(old, group, "contents");
    }
    return this.pairs.size > known;
  }
}

/** For each unpaired old part, the unpaired new ones that have its number, its name, its shape or its place. */
function suspects(matcher: Matcher, olds: Part[], news: Part[]) {
  const candidates = new Map<Part, Part[]>();
  const unclaimed = new Set<Part>();
  const suspect = (old: Part, parts: Part[]) =>
    candidates.set(old, unique([...(candidates.get(old) ?? []), ...parts]).slice(0, MAX_CANDIDATES));
  const unnumbered = (parts: Part[]) => parts.filter(({ number }) => !number);
  for (const [a, b] of [
    ...matcher.alike(olds, news, ["number"]),
    ...matcher.alike(olds, news, ["base"]),
    ...matcher.alike(unnumbered(olds), news, ["shape"]),
    ...matcher.alike(olds, unnumbered(news), ["shape"]),
  ]) {
    const nearest = nearestAmong(b, centreOf);
    for (const old of a) suspect(old, [nearest(old.centre).item as Part, ...b.slice(0, MAX_CANDIDATES)]);
    for (const part of b) unclaimed.add(part);
  }
  // A part may have been renamed, reshaped and moved at once.
  const suspectIf = (isLikely: unknown, old?: Part, part?: Part) => {
    if (!isLikely || !old || !part) return;
    suspect(old, [part]);
    unclaimed.add(part);
  };
  const [solidOlds, solidNews] = [olds.filter(({ size }) => size), news.filter(({ size }) => size)];
  const [nearestOld, nearestNew] = [
    nearestAmong(solidOlds, matcher.expected),
    nearestAmong(solidNews, centreOf),
  ];
  const suspectNear = (distance: number, old?: Part, part?: Part) =>
    suspectIf(old && part && distance < diagonalOf(old) / 2 && isSizedAlike(old, part, 2), old, part);
  for (const old of solidOlds) {
    const { item, distance } = nearestNew(matcher.expected(old));
    suspectNear(distance, old, item);
  }
  for (const part of solidNews) {
    const { item, distance } = nearestOld(part.centre);
    suspectNear(distance, item, part);
  }
  const siblings = groupBy(solidNews, ({ parent }) => parent && matcher.predecessors.get(parent));
  for (const old of solidOlds)
    for (const part of siblings.get(old.parent)?.slice(0, MAX_SIBLINGS) ?? [])
      suspectIf(!(old.number && part.number) && isSizedAlike(old, part, 1.25), old, part);
  return { candidates, unclaimed };
}

/** Parents come before their children in both lists. `given` are the pairs that are known already. */
export function matchParts<P extends Part>(olds: P[], news: P[], given: [P, P][] = []): Matching<P> {
  const matcher = new Matcher(olds, news);
  for (const [old, part] of given) matcher.pair(old, part, "request");
  matcher.run();
  const [oldsLeft, newsLeft] = [olds.filter(matcher.isFree), news.filter(matcher.isFree)];
  const { candidates, unclaimed } = suspects(matcher, oldsLeft, newsLeft);
  return {
    pairs: matcher.pairs,
    unmatched: candidates,
    unclaimed: [...unclaimed],
    removed: oldsLeft.filter((old) => !candidates.has(old)),
    added: newsLeft.filter((part) => !unclaimed.has(part)),
  } as Matching<P>;
}
