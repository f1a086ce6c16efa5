import { proseTokens } from "../lib/tokens.ts";
import { nodeSelection, uniquePath, uniquePaths } from "./inputs.ts";
import { jsonSchemaOf } from "./schema.ts";
import type { Tool } from "./tool.ts";

/**
 * A tool's arguments in a line, as in `unique_paths:[], gap:num=0 (Millimetres), axis?:x|y|z`.
 * An argument with no type is text, and `[]` is a list of texts.
 */

interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  minimum?: number;
  maximum?: number;
  minItems?: number;
  maxItems?: number;
}

/** Notes are added while the signature stays under this share of the JSON Schema's cost. */
const SHARE_OF_SCHEMA = 0.42;
/** A list of choices is cut only if it would take a signature past that share by itself. */
const [MIN_CHOICES, MAX_CHOICES] = [5, 40];
/** A range tells the unit, as 0..1 does, only if it is narrow. */
const WIDEST_RANGE = 360;
const SHORT_TYPES: Record<string, string> = { string: "", number: "num", integer: "int", boolean: "bool" };
/** These add nothing to the server's instructions and the argument's shape. */
const KNOWN_NOTES = [uniquePath.description, uniquePaths.description, nodeSelection.where.description];

/** How much a signature says. */
interface Detail {
  /** The arguments whose descriptions it gives. */
  noted: Set<Schema>;
  maxChoices: number;
}

function typeOf(schema: Schema, detail: Detail): string {
  const { type = "any", items, minimum, maximum, minItems, maxItems } = schema;
  if (schema.enum)
    return (
      schema.enum.slice(0, detail.maxChoices).join("|") + (schema.enum.length > detail.maxChoices ? "|…" : "")
    );
  if (schema.anyOf) return schema.anyOf.map((each) => typeOf(each, detail) || "text").join(" or ");
  if (type === "object") return schema.properties ? `{${fieldsOf(schema, detail)}}` : "{KEY:VALUE}";
  if (items) return `[${typeOf(items, detail)}${minItems && minItems === maxItems ? `×${minItems}` : ""}]`;
  const isNarrow = minimum !== undefined && maximum !== undefined && maximum - minimum <= WIDEST_RANGE;
  return isNarrow && type === "number" ? `${minimum}..${maximum}` : (SHORT_TYPES[type] ?? type);
}

function fieldsOf({ properties = {}, required = [] }: Schema, detail: Detail): string {
  // A reply that has more pages tells of its cursor.
  const fields = Object.entries(properties)
    .filter(([key]) => key !== "cursor")
    .map(([key, field]) => {
      const type = typeOf(field, detail);
      const fallback = typeof field.default === "string" ? field.default : JSON.stringify(field.default);
      return [
        key,
        required.includes(key) || fallback !== undefined ? "" : "?",
        type && `:${type}`,
        fallback === undefined ? "" : `=${fallback}`,
        detail.noted.has(field) ? ` (${field.description})` : "",
      ].join("");
    });
  return fields.join(", ");
}

/** The arguments that have a note, the most needed first: numbers need their unit, and then the short ones. */
function notable({ properties = {}, required = [] }: Schema): Schema[] {
  const need = ([key, field]: [string, Schema]) =>
    ((field.items ?? field).type === "number" ? 200 : 0) +
    (required.includes(key) ? 100 : 0) -
    (field.description?.length ?? 0);
  return Object.entries(properties)
    .filter(([, { description }]) => description && !KNOWN_NOTES.includes(description))
    .sort((a, b) => need(b) - need(a))
    .map(([, field]) => field);
}

export interface Signatures {
  /** Names, types, choices and defaults. */
  bare: string;
  /** With as many of the arguments' descriptions as there is room for. */
  annotated: string;
}

const cache = new WeakMap<object, Signatures>();

export function signaturesOf({ input }: Pick<Tool, "input">): Signatures {
  const cached = cache.get(input);
  if (cached) return cached;
  const schema: Schema = JSON.parse(JSON.stringify(jsonSchemaOf(input)));
  const room = SHARE_OF_SCHEMA * proseTokens(schema);
  const noted = new Set<Schema>();
  const detail = { noted, maxChoices: MAX_CHOICES };
  while (detail.maxChoices > MIN_CHOICES && proseTokens(fieldsOf(schema, detail)) > room) detail.maxChoices--;
  const bare = fieldsOf(schema, detail);
  for (const field of notable(schema)) {
    noted.add(field);
    if (proseTokens(fieldsOf(schema, detail)) > room) noted.delete(field);
  }
  const signatures = { bare, annotated: fieldsOf(schema, detail) };
  cache.set(input, signatures);
  return signatures;
}
