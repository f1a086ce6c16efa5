import * as z from "zod";
import { type Json, ToolError } from "../lib/errors.ts";
import { fromJsonText, isRecord } from "../lib/json.ts";
import { first, groupBy } from "../lib/lists.ts";
import { truncate } from "../lib/text.ts";

export const MAX_REPAIRS = 5;
const LARGE_BOUND = 1000;

/** A schema as every client accepts it, less the guards against abuse, which would only cost tokens. */
export function jsonSchemaOf(schema: z.ZodType): Json {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io: "input",
    override: ({ jsonSchema }) => {
      for (const key of ["propertyNames", "minLength", "maxLength", "pattern"]) delete jsonSchema[key];
      const others = jsonSchema.additionalProperties;
      if (!others) delete jsonSchema.additionalProperties;
      // A client in strict mode empties an open object unless it is marked as one.
      else if (isRecord(others) && !others.type) jsonSchema.additionalProperties = true;
      for (const key of ["minimum", "maximum", "maxItems"] as const) {
        if (Math.abs(jsonSchema[key] ?? 0) > 10 * LARGE_BOUND) delete jsonSchema[key];
      }
      if (jsonSchema.minItems === 1) delete jsonSchema.minItems;
    },
  });
  return json;
}

type Issue = z.core.$ZodIssue;

/** What a client most likely meant. Some send JSON as text, and null for an argument left out. */
function repaired(value: unknown, issue: Issue): unknown {
  if (value === null) return undefined;
  const wantsText =
    issue.code === "invalid_type"
      ? issue.expected === "string"
      : issue.code === "invalid_value" && issue.values.includes(String(value));
  if (wantsText) return typeof value === "number" ? String(value) : value;
  if (issue.code !== "invalid_type" || typeof value !== "string") return value;
  const parsed = fromJsonText(value);
  if (issue.expected === "array")
    return Array.isArray(parsed) ? parsed : value.startsWith("[") ? value : [value];
  const fits = issue.expected === typeof parsed || (issue.expected === "record" && isRecord(parsed));
  return fits && parsed !== null ? parsed : value;
}

/** The object or list that holds the value at a path. */
export function locate(args: Json, path: PropertyKey[]): { holder: Json; key: string } | undefined {
  const keys = path.map(String);
  const key = keys.pop();
  const holder = keys.reduce<Json | undefined>((value, each) => value?.[each] as Json, args);
  // A path may lead into a value that the schema itself made of a text.
  return key === undefined || typeof holder !== "object" || holder === null ? undefined : { holder, key };
}

function isRecordSchema(schema?: z.core.$ZodType): boolean {
  if (schema instanceof z.ZodOptional) return isRecordSchema(schema.unwrap());
  return schema instanceof z.ZodPipe ? isRecordSchema(schema.in) : schema instanceof z.ZodRecord;
}

/** A key that the caller chose, such as a column in only_rows, was meant even if its value is empty. */
export function isOwnKey(schema: z.ZodType, path: PropertyKey[]): boolean {
  return path.length > 1 && schema instanceof z.ZodObject && isRecordSchema(schema.shape[String(path[0])]);
}

function repair(schema: z.ZodType, args: Json, issue: Issue): boolean {
  const place = locate(args, issue.path);
  if (!place) return false;
  const { holder, key } = place;
  const value = repaired(holder[key], issue);
  if (value === holder[key] || (value === undefined && isOwnKey(schema, issue.path))) return false;
  if (value === undefined) delete holder[key];
  else holder[key] = value;
  return true;
}

function quoted(value: unknown): string {
  const text = typeof value === "number" ? String(value) : JSON.stringify(value);
  return truncate(text, 60);
}

function describeBound(
  issue: z.core.$ZodRawIssue<z.core.$ZodIssueTooBig | z.core.$ZodIssueTooSmall>,
): string {
  const { input, exact, inclusive } = issue;
  const [bound, within, beyond] =
    issue.code === "too_big" ? [issue.maximum, "at most", "below"] : [issue.minimum, "at least", "above"];
  const limit = `${exact ? "exactly" : inclusive === false ? beyond : within} ${bound}`;
  if (typeof input !== "string" && !Array.isArray(input)) return `must be ${limit}, and is ${input}`;
  if (input.length === 0 && bound === 1)
    return Array.isArray(input) ? "is an empty list, so there is nothing to work on" : "is empty";
  return `must have ${limit} ${Array.isArray(input) ? "items" : "characters"}, and has ${input.length}`;
}

/** Names the limit and the value. A message in the schema itself comes before this one. */
function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "too_big":
    case "too_small":
      return describeBound(issue);
    case "invalid_type": {
      const expected = issue.expected === "int" ? "a whole number" : issue.expected;
      return issue.input === undefined
        ? `missing, expected ${expected}`
        : `expected ${expected}, received ${quoted(issue.input)}`;
    }
    case "invalid_value":
      return `${issue.input === undefined ? "missing" : `cannot be ${quoted(issue.input)}`}, expected one of ${issue.values.join(", ")}`;
    default:
      return undefined;
  }
}

/** One issue a path: the others on it follow from the first, or describe a value that its repair replaces. */
export function issuesOf(error?: z.ZodError): Issue[] {
  return [...groupBy(error?.issues ?? [], ({ path }) => path.join(".")).values()].map(first);
}

/** Validates arguments, mending in place those that only arrived in the wrong form. */
export function parseArguments<Schema extends z.ZodType>(schema: Schema, args: Json): z.output<Schema> {
  for (let round = 0; ; round++) {
    const parsed = schema.safeParse(args, { error: describeIssue });
    if (parsed.success) return parsed.data;
    const issues = issuesOf(parsed.error);
    if (round < MAX_REPAIRS && issues.filter((issue) => repair(schema, args, issue)).length > 0) continue;
    const faults = issues
      .slice(0, 5)
      .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
    throw new WrongArguments(faults.join("; ").slice(0, 1000));
  }
}

export class WrongArguments extends ToolError {
  constructor(faults: string) {
    super("INVALID_ARGUMENTS", `${faults}.`);
  }

  withSchema(input_schema: Json): ToolError {
    return new ToolError(this.code, this.message, { input_schema });
  }
}
