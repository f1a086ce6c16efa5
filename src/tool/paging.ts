import * as z from "zod";
import type { Json } from "../lib/errors.ts";

const DEFAULT_ROWS = 50;
// Leaves room within 8 kB for the rest of a reply and for a flow's guidance.
const DEFAULT_BYTES = 6000;
const BYTES_WITH_LIMIT = 60_000;

export const paging = {
  limit: z.int().min(1).max(1000).optional(),
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, "must be a next_cursor from an earlier reply")
    .optional(),
};

export interface Paging {
  limit?: number;
  cursor?: string;
}

/** The rows to ask VRED for. */
export function windowOf({ limit, cursor }: Paging): { offset: number; limit: number } {
  return { offset: Number(cursor ?? 0), limit: limit ?? DEFAULT_ROWS };
}

/** A page from rows that begin at the cursor. It ends early where the reply would grow too large. */
export function page(key: string, rows: unknown[], total: number, args: Paging): Json {
  let room = args.limit === undefined ? DEFAULT_BYTES : BYTES_WITH_LIMIT;
  const fitting = rows.filter((row, index) => {
    room -= Buffer.byteLength(JSON.stringify(row)) + 1;
    return room >= 0 || index === 0;
  });
  const end = windowOf(args).offset + fitting.length;
  return { total, [key]: fitting, next_cursor: end < total && fitting.length > 0 ? String(end) : undefined };
}

/** A page from a whole list. */
export function pageOf<T>(
  key: string,
  all: T[],
  args: Paging,
  describe: (item: T) => unknown = (item) => item,
): Json {
  const { offset, limit } = windowOf(args);
  return page(key, all.slice(offset, offset + limit).map(describe), all.length, args);
}
