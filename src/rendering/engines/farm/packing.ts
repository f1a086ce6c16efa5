/** A list of objects with each distinct value stored once. A film's frames share a setup that may be large. */
export interface Packed {
  values: unknown[];
  /** For each object, the index of each member's value. */
  rows: Record<string, number>[];
}

export function pack(objects: object[]): Packed {
  const values: unknown[] = [];
  const [byIdentity, byText] = [new Map<unknown, number>(), new Map<string, number>()];
  function indexOf(value: unknown): number {
    const known = byIdentity.get(value);
    if (known !== undefined) return known;
    const text = JSON.stringify(value);
    const index = byText.get(text) ?? values.push(value) - 1;
    byText.set(text, index);
    byIdentity.set(value, index);
    return index;
  }
  const rows = objects.map((object) => {
    const members = Object.entries(object).filter(([, value]) => value !== undefined);
    return Object.fromEntries(members.map(([key, value]) => [key, indexOf(value)]));
  });
  return { values, rows };
}

export function unpack<T>({ values, rows }: Packed): T[] {
  return rows.map(
    (row) => Object.fromEntries(Object.entries(row).map(([key, index]) => [key, values[index]])) as T,
  );
}
