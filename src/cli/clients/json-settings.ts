import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  modify,
  type ParseError,
  parse,
  parseTree,
} from "jsonc-parser";
import { StartError } from "../../lib/errors.ts";
import { isRecord } from "../../lib/json.ts";
import { readTextIfThere, writeWhole } from "../../lib/storage/disk.ts";

/** Another program's settings in JSON with comments. An edit leaves the rest of the text as it is. */

type Path = [section: string, key: string];

const SYNTAX = { allowTrailingComma: true, allowEmptyContent: true };

function textOf(file: string): string {
  try {
    return readTextIfThere(file, true) ?? "";
  } catch (error) {
    throw error instanceof TypeError
      ? new StartError(`${file} is not UTF-8 text, so it was left alone.`)
      : error;
  }
}

/** The file may hold secrets, and may be a link into a folder of dotfiles. */
function save(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  if (existsSync(file)) writeWhole(realpathSync(file), text, { mode: statSync(file).mode, flush: true });
  else writeWhole(file, text, { mode: 0o600, flush: true });
}

export function readSetting(file: string, [section, key]: Path): unknown {
  const [text, errors] = [textOf(file), [] as ParseError[]];
  const settings: unknown = parse(text, errors, SYNTAX) ?? {};
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new StartError(`${file} has a syntax error in line ${line}, so it was left alone.`);
  }
  const { [section]: entries = {} } = isRecord(settings) ? settings : { [section]: null };
  if (!isRecord(entries)) throw new StartError(`${section} in ${file} is no object, so it was left alone.`);
  return entries[key];
}

export function writeSetting(file: string, path: (string | number)[], value: unknown): void {
  const given = textOf(file);
  const text = parseTree(given, [], SYNTAX) ? given : `${given && `${given}\n`}{}\n`;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  save(file, applyEdits(text, modify(text, path, value, { formattingOptions })));
}

/** Cuts out the property and one comma. The library's own removal takes the comments beside them too. */
export function removeSetting(file: string, path: Path): void {
  const text = textOf(file);
  const root = parseTree(text, [], SYNTAX);
  const property = root && findNodeAtLocation(root, path)?.parent;
  if (!property) return;
  const siblings = property.parent?.children ?? [];
  const scanner = createScanner(text, true);
  const commas = [property, siblings[siblings.indexOf(property) - 1]].flatMap((node) => {
    if (!node) return [];
    scanner.setPosition(node.offset + node.length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === "," ? [{ offset: scanner.getTokenOffset(), length: 1 }] : [];
  });
  const end = property.offset + property.length;
  // Its line goes with it, unless what follows would then join a comment on the line before.
  const endsLine = /^,?[ \t]*\r?\n/.test(text.slice(end));
  const offset = endsLine ? text.slice(0, property.offset).trimEnd().length : property.offset;
  const cuts = [{ offset, length: end - offset }, ...commas.slice(0, 1)];
  save(
    file,
    applyEdits(
      text,
      cuts.map((cut) => ({ ...cut, content: "" })),
    ),
  );
}
