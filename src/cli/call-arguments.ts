import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { invalid, type Json, messageOf } from "../lib/errors.ts";
import { fromJsonText, isRecord } from "../lib/json.ts";
import { groupBy } from "../lib/lists.ts";
import { type AnyTool, type Catalog, inputSchemaOf } from "../router/catalog/catalog.ts";
import { dropCallFillers } from "../router/fillers.ts";
import { locate } from "../tool/schema.ts";

/** The arguments of `vred-mcp call`, in forms that survive the quoting of every shell. */

interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
}

const PAIR = /^(\w[^={]*)=(.*)$/s;

function parseObject(text: string, source: string): Json {
  const value = fromJsonText(text);
  if (isRecord(value)) return value;
  throw invalid(
    `${source} must be one JSON object. Where the shell removes quotes, write name=Door, or give a file as @FILE.`,
  );
}

async function readObject(word: string): Promise<Json> {
  const source = word === "-" ? "Standard input" : word.slice(1);
  const bytes = await (word === "-" ? buffer(process.stdin) : readFile(source)).catch((error) => {
    throw invalid(`The arguments cannot be read: ${messageOf(error)}`);
  });
  // Windows PowerShell writes UTF-16 with a byte order mark, which this follows.
  const text = legacyHookDecode(bytes, "utf-8");
  if (text.includes("\ufffd"))
    throw invalid(`${source} is not Unicode text. Save it as UTF-8; in PowerShell, add -Encoding utf8.`);
  return parseObject(text, source);
}

/** A list is JSON, or items with commas, in brackets or not. Validation converts each item to its type. */
function listFrom(text: string): unknown {
  const value = fromJsonText(text);
  if (Array.isArray(value) || text.includes("{")) return value;
  const items = /^\[(.*)\]$/s.exec(text)?.[1] ?? text;
  return items.trim() === "" ? [] : items.split(",").map((item) => item.trim());
}

function put(args: Json, path: string[], value: unknown): void {
  const [key = "", ...rest] = path;
  if (key in args && (rest.length === 0 || !Object.hasOwn(args, key) || !isRecord(args[key])))
    throw invalid(`${key} is given twice, or cannot be an argument.`);
  if (rest.length === 0) args[key] = value;
  else {
    args[key] ??= {};
    put(args[key] as Json, rest, value);
  }
}

function addPairs(args: Json, words: string[], tool: AnyTool, catalog: Catalog): void {
  const pairs = words.map((word) => {
    const [, key, text = ""] = PAIR.exec(word) ?? [];
    if (!key) throw invalid(`'${word.slice(0, 200)}' is not key=value. Put a value with spaces in quotes.`);
    return { key, text };
  });
  for (const [key, group] of groupBy(pairs, (pair) => pair.key)) {
    const path = key.split(".");
    const schema = path.reduce<Schema | undefined>((at, part) => at?.properties?.[part], inputSchemaOf(tool));
    const texts = group.map(({ text }) => text);
    const [text = ""] = texts;
    put(args, path, texts.length > 1 ? texts : schema?.type === "array" ? listFrom(text) : text);
  }
  // `subtree=$PART` with an unset variable is a mistake, and must not pass for a model's filler.
  const cleaned = structuredClone(args);
  dropCallFillers(tool, cleaned, catalog);
  for (const { key, text } of pairs) {
    const place = locate(cleaned, key.split("."));
    if (text === "" && place?.holder[place.key] === undefined) throw invalid(`${key} is empty.`);
  }
}

/** JSON text, `@FILE` or `-` for standard input may come first; `key=value` pairs add to it. */
export async function readArguments(words: string[], tool: AnyTool, catalog: Catalog): Promise<Json> {
  const [head = "{}", ...rest] = words;
  const isPair = PAIR.test(head);
  const isFile = head === "-" || head.startsWith("@");
  const args = isPair ? {} : isFile ? await readObject(head) : parseObject(head, "The arguments");
  addPairs(args, isPair ? words : rest, tool, catalog);
  return args;
}
