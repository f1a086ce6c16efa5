import { invalid, type Json, ToolError } from "../../lib/errors.ts";
import { isRecord } from "../../lib/json.ts";
import { type Place, RecipeError } from "./format.ts";

/** `$inputs.NAME` and `$steps.ID.KEY`, which stand for whole values. `$$` starts a text with one `$`. */

const REFERENCE = /^\$(inputs|steps)\.([\w-]+)((?:\.\w+|\[\d+\])*)$/;
const IN_TEXT = /\$\W*(inputs|steps)\./;

export interface Scope {
  inputs: Json;
  steps: Record<string, Json>;
}

/** A copy of the value, with each text in it replaced. */
export function mapTexts(
  value: unknown,
  map: (text: string, place: Place) => unknown,
  place: Place = [],
): unknown {
  if (typeof value === "string") return map(value, place);
  if (Array.isArray(value)) {
    return value
      .map((item, index) => mapTexts(item, map, [...place, index]))
      .filter((item) => item !== undefined);
  }
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, mapTexts(item, map, [...place, key])]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

function parse(text: string) {
  const [, source, name = "", keys = ""] = REFERENCE.exec(text) ?? [];
  return source ? { source: source as keyof Scope, name, keys: keys.match(/\w+/g) ?? [] } : undefined;
}

export function referencesIn(value: unknown) {
  const found: NonNullable<ReturnType<typeof parse>>[] = [];
  mapTexts(value, (text) => {
    const reference = parse(text);
    if (reference) found.push(reference);
  });
  return found;
}

/** The first reference to a step that has no result yet. */
export function awaitedStep(value: unknown, scope: Scope) {
  return referencesIn(value).find(({ source, name }) => source === "steps" && !scope.steps[name]);
}

export function checkReferences(value: unknown, known: Record<keyof Scope, string[]>, base: Place): void {
  const check = (text: string, place: Place) => {
    const reference = parse(text);
    if (reference && !known[reference.source].includes(reference.name)) {
      const what = reference.source === "inputs" ? "input" : "earlier step with the id";
      throw new RecipeError(place, `there is no ${what} '${reference.name}'`);
    }
    if (!reference && !text.startsWith("$$") && (text.startsWith("$") || IN_TEXT.test(text))) {
      const remedy = text.startsWith("$")
        ? "Write $$ for a text that starts with $"
        : "It cannot stand inside a text";
      throw new RecipeError(
        place,
        `a reference is $inputs.NAME or $steps.ID.KEY, as the whole value. ${remedy}`,
      );
    }
  };
  mapTexts(value, check, base);
}

export function escaped(value: unknown): unknown {
  return mapTexts(value, (text) => (text.startsWith("$") ? `$${text}` : text));
}

/** In a plan every text is literal, "$5" too, unless it begins as a reference or an escaped one does. */
export function withLiteralsEscaped<T>(value: T): T {
  return mapTexts(value, (text) => (/^\$\$?(inputs|steps)\./.test(text) ? text : escaped(text))) as T;
}

/** Follows the renaming of steps whose ids were given a suffix. */
export function withStepSuffix<T>(value: T, suffix: string): T {
  return mapTexts(value, (text) => text.replace(/^\$steps\.[\w-]+/, (start) => start + suffix)) as T;
}

/** A number picks from a list; any other key is taken from each of its items. */
function follow(value: unknown, key: string, reference: string): unknown {
  if (Array.isArray(value) && !/^\d+$/.test(key)) return value.map((item) => follow(item, key, reference));
  const holder = typeof value === "object" && value !== null ? (value as Json) : {};
  if (Object.hasOwn(holder, key) && holder[key] !== undefined) return holder[key];
  if (Array.isArray(value) && value.length === 0) return value;
  throw invalid(`${reference} names nothing: there is no '${key}'.`, {
    options: Object.keys(holder)
      .filter((each) => holder[each] !== undefined)
      .slice(0, 30),
  });
}

export function resolve(value: Json, scope: Scope): Json {
  return mapTexts(value, (text) => {
    const reference = parse(text);
    if (!reference) return text.replace(/^\$\$/, "$");
    const root = scope[reference.source][reference.name];
    if (root === undefined) return undefined;
    const found = reference.keys.reduce<unknown>((holder, key) => follow(holder, key, text), root);
    if (Array.isArray(found) && isRecord(root) && root.next_cursor) {
      const message = `${text} is only the first page of ${root.total}. Give that step a larger limit, or use where.`;
      throw new ToolError("LIMIT_EXCEEDED", message);
    }
    // To some tools null or an empty list would mean "no filter", and so the whole scene.
    if (reference.source === "steps" && (found === null || (Array.isArray(found) && found.length === 0)))
      throw new ToolError("NOT_FOUND", `${text} is empty: the step '${reference.name}' found nothing.`);
    return structuredClone(found);
  }) as Json;
}
