import { readFileSync, writeFileSync } from "node:fs";
import { packageFile } from "../src/config/package.ts";
import { listPrompts, renderPrompt } from "../src/router/prompts.ts";

export const SKILL_FILE = packageFile("plugin", "skills", "vred", "SKILL.md");

/** The plug-in's skill: the habits, then each prompt from its first step on. */
export async function skill(): Promise<string> {
  const sections = (await listPrompts()).map(async ({ name, title, arguments: declared }) => {
    const needed = declared.filter(({ required }) => required).map((each) => [each.name, each.description]);
    const { description, text } = await renderPrompt(name, Object.fromEntries(needed));
    return `\n## ${title}\n\n${description}\n\n${text.slice(Math.max(0, text.search(/^1\. /m)))}\n`;
  });
  return [
    readFileSync(packageFile("prompts", "skill", "habits.md"), "utf8"),
    ...(await Promise.all(sections)),
  ].join("");
}

if (process.argv[1] === import.meta.filename) writeFileSync(SKILL_FILE, await skill());
