import type * as z from "zod";
import type { Kind } from "../target.ts";

/** All that the server knows about a property. No column has a default, so none is left out by accident. */
export interface PropertyRow<V = unknown> {
  value: z.ZodType<V>;
  /** Its name in replies and messages. */
  label: string;
  /** `exact` is equality within 32-bit rounding, with lists in order. */
  compare: "exact" | { same(a: V, b: V): boolean }["same"];
  /** The kinds of object on which checkpoints and snapshots read it. */
  storedFor: readonly Kind[];
  /** Whether restoring a checkpoint writes it back. */
  checkpoint: boolean;
  /** What a difference between two snapshots is called, or false if they do not compare it. */
  snapshot: string | false;
  /** Undo refuses to overwrite later `work`. A `view` that the artist has changed stays, and the rest is undone. */
  undo: "work" | "view";
  sharedByClones: boolean;
}

/** For the artist's work that neither checkpoints nor snapshots hold. */
export const NOT_STORED = { storedFor: [], checkpoint: false, snapshot: false, undo: "work" } as const;

/** For a material's own values, which snapshots compare and checkpoints do not restore. */
export const OF_MATERIAL = {
  storedFor: ["material"],
  checkpoint: false,
  snapshot: "material",
  undo: "work",
  sharedByClones: false,
} as const;

export function property<V>(row: PropertyRow<V>): PropertyRow<V> {
  return row;
}

/** Something that the product can create, and remove again while it is untouched. */
export interface CreationRow {
  kind: Kind;
  spec: z.ZodType<{ name: string }>;
}
