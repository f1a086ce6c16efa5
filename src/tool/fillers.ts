import type * as z from "zod";
import type { Json } from "../lib/errors.ts";
import { fromJsonText, isRecord } from "../lib/json.ts";
import { filter } from "./inputs.ts";
import { isOwnKey, issuesOf, locate, MAX_REPAIRS } from "./schema.ts";

/**
 * A model in strict mode must give every argument, and fills those that it does not need with "" or null.
 * Only what a model wrote passes here. An empty value that a recipe computed is a mistake, and stays refused.
 */

const CONDITIONS = Object.keys(filter).filter((key) => key !== "match");

export function isFiller(value: unknown): boolean {
  return value === "" || value === null;
}

export function withoutFillers(options: Json): Json {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => !isFiller(value)));
}

function hasCondition(where: unknown): boolean {
  if (!isRecord(where)) return !isFiller(where);
  const seeksNameless = where.name === "" && where.match === "exact";
  return seeksNameless || CONDITIONS.some((key) => where[key] !== undefined && !isFiller(where[key]));
}

/** The schema allows an empty name, for nameless nodes. Only other fillers beside it show it to be one too. */
function dropFillerName(where: Json): void {
  const isFilledIn = Object.values(where).filter(isFiller).length > 1;
  if (where.name === "" && where.match !== "exact" && isFilledIn) delete where.name;
}

/** Cleans the filter of a call. Returns a test for the fillers without which it would match the whole scene. */
function cleanFilter(schema: z.ZodObject, args: Json): (holder: Json, key: string) => boolean {
  const isOwnFilter = schema.shape.name === filter.name;
  if (!isOwnFilter && (!schema.shape.where || !schema.shape.unique_paths || args.where === undefined))
    return () => false;
  if (!isOwnFilter && typeof args.where === "string") args.where = fromJsonText(args.where);
  const where = isOwnFilter ? args : args.where;
  if (hasCondition(where)) {
    if (isRecord(where)) dropFillerName(where);
    return () => false;
  }
  const isMisspelt = isRecord(where) && Object.keys(where).some((key) => !(key in filter));
  if (!isOwnFilter && args.unique_paths && !isMisspelt) delete args.where;
  return (holder, key) => (holder === where ? CONDITIONS.includes(key) : holder === args && key === "where");
}

/** Removes, in place, each filler that the schema refuses for an optional argument. */
export function dropFillers(schema: z.ZodObject, args: Json): void {
  const mustStay = cleanFilter(schema, args);
  const dropped = new Map<string, () => void>();
  const drop = (path: PropertyKey[]) => {
    const { holder, key } = locate(args, path) ?? {};
    if (!isRecord(holder) || key === undefined || mustStay(holder, key) || isOwnKey(schema, path)) return;
    const value = holder[key];
    delete holder[key];
    dropped.set(path.join("."), () => Object.assign(holder, { [key]: value }));
    if (Object.keys(holder).length === 0) drop(path.slice(0, -1));
  };
  const mend = (issue: z.core.$ZodIssue): boolean => {
    const place = locate(args, issue.path);
    if (!place) return false;
    const value = place.holder[place.key];
    const expected = issue.code === "invalid_type" ? issue.expected : undefined;
    // In place of a list, "" is an empty list, which means nothing and not "left out".
    if (value === null || (value === "" && expected !== "array")) drop(issue.path);
    else if (typeof value === "string" && ["object", "array"].includes(expected ?? "")) {
      const parsed = fromJsonText(value);
      if (expected === "array" ? Array.isArray(parsed) : isRecord(parsed)) place.holder[place.key] = parsed;
    }
    return place.holder[place.key] !== value;
  };
  let issues = issuesOf(schema.safeParse(args).error);
  for (let round = 0; round < MAX_REPAIRS && issues.filter(mend).length > 0; round++)
    issues = issuesOf(schema.safeParse(args).error);
  // What is missing now was required, and is better refused as empty.
  for (const { path } of issues) dropped.get(path.join("."))?.();
}
