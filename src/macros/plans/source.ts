import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  stringify,
  visit,
} from "yaml";
import { messageOf } from "../../lib/errors.ts";
import { first } from "../../lib/lists.ts";
import { type Definition, type Place, RecipeError, recipeSchema } from "./format.ts";
import { restoreSpelling } from "./spelling.ts";

export const MAX_BYTES = 256 * 1024;
const MAX_ALIASES = 50;

/** A recipe's YAML text, which knows the line of each place in it. */
export class Source {
  private readonly lines = new LineCounter();
  private readonly document;

  constructor(private readonly text: string) {
    const options = {
      lineCounter: this.lines,
      prettyErrors: false,
      merge: true,
      stringKeys: true,
      logLevel: "error",
    } as const;
    this.document = parseDocument(text.replace(/\r\n?/g, "\n"), options);
  }

  private get syntaxError() {
    return this.document.errors[0] ?? this.document.warnings[0];
  }

  definition(): Definition {
    const hint = this.text.includes("\u00a0")
      ? ". The file has no-break spaces, which are no spaces in YAML"
      : "";
    if (this.syntaxError) throw new RecipeError([], this.syntaxError.message + hint);
    if (!isMap(this.document.contents))
      throw new RecipeError([], "a recipe needs version, description and steps");
    const value = this.plainValue(this.document);
    restoreSpelling(recipeSchema, value, this.typed());
    const parsed = recipeSchema.safeParse(value);
    if (parsed.success) return parsed.data;
    const { issues } = parsed.error;
    // Another version explains all other faults, and a mistyped key explains a missing one.
    const telling =
      issues.find(({ path }) => path[0] === "version") ??
      issues.find(({ code }) => code === "unrecognized_keys");
    throw RecipeError.from(telling ?? first(issues));
  }

  /** The file's content with every scalar as the text that was typed. */
  typed(): unknown {
    const copy = this.document.clone();
    visit(copy, {
      Scalar(key, scalar) {
        if (key !== "key" && typeof scalar.value !== "string" && scalar.source) scalar.value = scalar.source;
      },
    });
    return this.plainValue(copy);
  }

  /** The line of as much of the place as exists. */
  lineOf(place: Place): number {
    let node: unknown = this.document.contents;
    let offset = this.syntaxError?.pos[0] ?? 0;
    for (const key of place) {
      const pair = isMap(node)
        ? node.items.find((each) => isScalar(each.key) && each.key.value === key)
        : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      offset = (isNode(marker) && marker.range?.[0]) || offset;
    }
    return this.lines.linePos(offset).line;
  }

  private plainValue(document: Document): unknown {
    try {
      // JSON has no cycles, which an alias inside its own anchor would make. An empty key counts as left out.
      const json = JSON.stringify(document.toJS({ maxAliasCount: MAX_ALIASES }));
      return JSON.parse(json, function (_, value) {
        return value === null && !Array.isArray(this) ? undefined : value;
      });
    } catch (error) {
      throw new RecipeError(
        [],
        `its aliases cannot be expanded (at most ${MAX_ALIASES}): ${messageOf(error).split("\n")[0]}`,
      );
    }
  }
}

export function asYaml(recipe: object): string {
  return stringify(recipe, { aliasDuplicateObjects: false, lineWidth: 0 });
}
