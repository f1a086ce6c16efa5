import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./processes.ts";

/** Puts a file into a folder of a home folder, as its user would. */
export function drop(home: string, folder: string, name: string, content: string | Buffer) {
  mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, folder, name), content);
  return join(home, folder, name);
}

/** The first code block in that language on the manual's page. */
export function documented(language: string) {
  return readFileSync(join(ROOT, "_docs/recipes.md"), "utf8")
    .split(`\`\`\`${language}\n`)[1]!
    .split("```")[0]!;
}

export function extension(name: string, effect: string, body: string, properties: object = {}) {
  const operation = { name, description: `Runs ${name}.`, effect, parameters: { properties } };
  return `OPERATION = ${JSON.stringify(operation)}\ndef run(**args):\n    ${body}\n`;
}
