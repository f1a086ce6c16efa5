import type { Json } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";
import { mapValues, someOf, unique } from "../lib/lists.ts";
import type { Chosen } from "../vred/editable/nodes.ts";
import type { PropertyRow } from "../vred/editable/rows.ts";
import { PROPERTIES, type Property } from "../vred/properties.ts";
import { SHOW_ALL } from "../vred/protocol.ts";
import { isTarget } from "../vred/target.ts";

/** Equality within the rounding of VRED's 32-bit floats. Targets are the same when their ids are. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a === "number" && typeof b === "number") {
    return Math.abs(a - b) <= Math.max(1e-6, 5e-7 * Math.max(Math.abs(a), Math.abs(b)));
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => same(item, b[index]));
  }
  if (isTarget(a) && isTarget(b)) return a.id === b.id && same(a.surfaces, b.surfaces);
  if (!isRecord(a) || !isRecord(b)) return (a ?? null) === (b ?? null);
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

/** Equality as the property's row defines it. */
export function sameValue(property: Property, a: unknown, b: unknown): boolean {
  const { compare }: PropertyRow = PROPERTIES[property];
  return compare === "exact" || !a || !b ? same(a, b) : compare(a, b);
}

/** Drops the digits that a 32-bit float does not really hold, and that would only cost tokens. */
export function round(value: number): number {
  return Math.abs(value) < 5e-7 ? 0 : Number(value.toPrecision(6));
}

/** A value as an agent reads it: numbers rounded, targets by their path. */
export function readable(value: unknown): unknown {
  if (typeof value === "number") return Number.isInteger(value) ? value : round(value);
  if (Array.isArray(value)) return value.map(readable);
  if (isTarget(value)) {
    const others = unique(value.surfaces?.map(({ material }) => material?.path ?? "no material") ?? []);
    return others.length > 0 ? `${value.path}, with ${someOf(others)} on some surfaces` : value.path;
  }
  return isRecord(value) ? readableFields(value) : value;
}

export function readableFields(record: Json): Json {
  return mapValues(record, readable);
}

export function choiceName(choices: string[], index: unknown): string {
  return choices[Number(index)] ?? (index === SHOW_ALL ? "all" : "none");
}

/** The child that an index meant: by its name alone where that is certain, since indexes shift. */
export function choiceFromIndex(index: number, names: string[] = []): Chosen {
  if (index < 0) return index === SHOW_ALL ? "all" : "none";
  const name = names[index];
  return name !== undefined && names.indexOf(name) === names.lastIndexOf(name) ? { name } : { name, index };
}

/** Two values, without the keys on which they agree. */
export function difference(before: unknown, after: unknown): { before: unknown; after: unknown } {
  if (!isRecord(before) || !isRecord(after) || isTarget(before)) {
    return { before: readable(before), after: readable(after) };
  }
  const keys = Object.keys({ ...before, ...after }).filter((key) => !same(before[key], after[key]));
  const part = (value: Record<string, unknown>) =>
    readable(Object.fromEntries(keys.map((key) => [key, value[key] ?? null])));
  return { before: part(before), after: part(after) };
}
