export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function byId<T extends { id: number }>(items: T[]): Map<number, T> {
  return new Map(items.map((item) => [item.id, item]));
}

export function uniqueById<T extends { id: number }>(items: T[]): T[] {
  return [...byId(items).values()];
}

export function idsOf(items: { id: number }[] = []): number[] {
  return items.map(({ id }) => id);
}

/** The starts and all that `next` leads to from them, breadth first. Cycles do no harm. */
export function reachable<T>(starts: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(starts);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}

/** For a list that cannot be empty, such as the rows of a query for one node. */
export function first<T>(items: readonly T[]): T {
  return itemAt(items, 0);
}

/** For an index that cannot be out of range, such as one into a parallel list. */
export function itemAt<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item === undefined) throw new Error(`no item at ${index}, where one was certain`);
  return item;
}

/** A reply leaves out an empty list. */
export function unlessEmpty<T>(items: T[] = []): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** The start of a list. One or two items more are kept, since they cost less than the call that would fetch them. */
export function abridged<T>(items: T[], limit: number): { shown: T[]; rest?: number } {
  const rest = items.length - limit;
  return rest > 2 ? { shown: items.slice(0, limit), rest } : { shown: items };
}

/** "a, b, c and 4 more" */
export function someOf(names: string[], limit = 3): string {
  const { shown, rest } = abridged(names, limit);
  return shown.join(", ") + (rest ? ` and ${rest} more` : "");
}

export function mapValues<Key extends string, A, B>(
  record: Record<Key, A>,
  map: (value: A, key: Key) => B,
): Record<Key, B> {
  const entries = Object.entries<A>(record).map(([key, value]) => [key, map(value, key as Key)]);
  return Object.fromEntries(entries);
}

/** The first of each list, then the second of each, and so on. */
export function interleave<T>(lists: T[][]): T[] {
  const placed = lists.flatMap((list) => list.map((item, index) => ({ item, index })));
  return placed.sort((a, b) => a.index - b.index).map(({ item }) => item);
}
