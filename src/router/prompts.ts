import { readFileSync } from "node:fs";
import * as z from "zod";
import { packageFile } from "../config/package.ts";
import { invalid } from "../lib/errors.ts";
import { notFound } from "../lib/names.ts";
import { namesIn } from "../lib/storage/disk.ts";
import { name } from "../tool/inputs.ts";
import { tool } from "../tool/tool.ts";

/** A prompt is a Markdown file in prompts/: YAML front matter, then text with {{argument}} slots. */

const MAX_LETTERS = 4000;
const SLOT = /\{\{(\w+)\}\}/g;

const frontMatter = z.strictObject({
  title: z.string(),
  description: z.string(),
  arguments: z.array(
    z.strictObject({ name: z.string(), description: z.string(), required: z.boolean().optional() }),
  ),
});

type Listing = z.output<typeof frontMatter> & { name: string };
type Prompt = { listing: Listing; template: string };

let loaded: Promise<Prompt[]> | undefined;

function prompts(): Promise<Prompt[]> {
  loaded ??= import("yaml").then(({ default: yaml }) =>
    namesIn(packageFile("prompts"))
      .filter((file) => file.endsWith(".md"))
      .sort()
      .map((file) => {
        const text = readFileSync(packageFile("prompts", file), "utf8").replaceAll("\r\n", "\n");
        const [, head = "", ...body] = text.split(/^---\n/m);
        const listing = { name: file.replace(/\.md$/, ""), ...frontMatter.parse(yaml.parse(head)) };
        return { listing, template: body.join("---\n") };
      }),
  );
  return loaded;
}

export async function listPrompts(): Promise<Listing[]> {
  return (await prompts()).map(({ listing }) => listing);
}

/** A line whose argument is not given is left out. */
export async function renderPrompt(
  promptName: string,
  given: Record<string, string> = {},
): Promise<{ description: string; text: string }> {
  const all = await prompts();
  const prompt = all.find(({ listing }) => listing.name === promptName);
  if (!prompt) {
    const names = all.map(({ listing }) => listing.name);
    throw notFound("prompt", promptName.slice(0, 200), names);
  }
  const { description, arguments: declared } = prompt.listing;
  for (const [key, value] of Object.entries(given)) {
    if (!declared.some((argument) => argument.name === key))
      throw invalid(`${promptName} has no argument '${key.slice(0, 200)}'.`);
    if (value.length > MAX_LETTERS) throw invalid(`${key} has at most ${MAX_LETTERS} characters.`);
  }
  const valueFor = (key = "") => given[key]?.trim() ?? "";
  const missing = declared.find((argument) => argument.required && !valueFor(argument.name));
  if (missing) throw invalid(`${promptName} needs the argument '${missing.name}'.`);
  const text = prompt.template
    .split("\n")
    .filter((line) => [...line.matchAll(SLOT)].every(([, key]) => valueFor(key)))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(SLOT, (_, key) => valueFor(key));
  return { description, text: text.trim() };
}

/** For clients that have only tools, under VRED_MCP_PROMPTS_AS_TOOLS. No profile lists them. */
export const promptTools = [
  tool({
    name: "list_prompts",
    description: "Lists the server's prompts with their arguments. Use it before get_prompt.",
    phrases: ["which prompts are there", "available playbooks"],
    input: {},
    run: async () => ({ prompts: await listPrompts() }),
  }),

  tool({
    name: "get_prompt",
    description: "Gives the text of one prompt. Use it for step-by-step instructions.",
    phrases: ["show the prompt", "read the playbook"],
    input: { name, arguments: z.record(z.string(), z.string()).optional() },
    run: (args) => renderPrompt(args.name, args.arguments),
  }),
];
