import * as z from "zod";
import { type Json, ToolError } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";

const MAX_REPAIRS = 5;
const LARGE_BOUND = 1000;

/** A schema as every client accepts it, less the guards against abuse, which would only cost tokens. */
export function jsonSchemaOf(schema: z.ZodType): Json {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io: "input",
    override: ({ jsonSchema }) => {
      for (const key of ["additionalProperties", "propertyNames", "minLength", "maxLength", "pattern"]) {
        if (key !== "additionalProperties" || !isRecord(jsonSchema[key]) || !jsonSchema[key].type)
          delete jsonSchema[key];
      }
      for (const key of ["minimum", "maximum", "maxItems"] as const) {
        if (Math.abs(jsonSchema[key] ?? 0) > 10 * LARGE_BOUND) delete jsonSchema[key];
      }
      if (jsonSchema.minItems === 1) delete jsonSchema.minItems;
    },
  });
  return json;
}

export function fromJsonText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** What a client most likely meant. Some send JSON as text, and null for an argument left out. */
function repaired(value: unknown, expected: string): unknown {
  if (value === null) return undefined;
  if (expected === "string") return typeof value === "number" ? String(value) : value;
  if (typeof value !== "string") return value;
  const parsed = fromJsonText(value);
  if (expected === "array" && !Array.isArray(parsed)) return value.startsWith("[") ? value : [value];
  return parsed;
}

function repair(args: Json, issue: z.core.$ZodIssue): boolean {
  const path = issue.path as string[];
  const holder = path.slice(0, -1).reduce((value, key) => value[key] as Json, args);
  const key = path.at(-1);
  if (key === undefined) return false;
  const value = repaired(holder[key], issue.code === "invalid_type" ? issue.expected : "string");
  if (value === holder[key]) return false;
  if (value === undefined) delete holder[key];
  else holder[key] = value;
  return true;
}

/** Validates arguments, mending in place those that only arrived in the wrong form. */
export function parseArguments<Schema extends z.ZodType>(schema: Schema, args: Json): z.output<Schema> {
  for (let round = 0; ; round++) {
    const parsed = schema.safeParse(args);
    if (parsed.success) return parsed.data;
    const { issues } = parsed.error;
    // One issue a path: after a repair, the others on it describe a value that is gone.
    const distinct = [...new Map(issues.toReversed().map((issue) => [issue.path.join("."), issue])).values()];
    if (round < MAX_REPAIRS && distinct.filter((issue) => repair(args, issue)).length > 0) continue;
    const faults = issues.slice(0, 5).map(({ path, message }) => {
      const fault = message.replace(/^Invalid input: (expected .*), received undefined$/, "missing, $1");
      return path.length > 0 ? `${path.join(".")}: ${fault}` : fault;
    });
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
