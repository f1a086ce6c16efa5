import { writeFileSync } from "node:fs";
import { BUILT_IN } from "../src/router/catalog/built-in.ts";
import { type AnyTool, callOptions, inputSchemaOf, isMacro } from "../src/router/catalog/catalog.ts";

interface Schema {
  type: string;
  description?: string;
  enum?: unknown[];
  default?: unknown;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}

const HEADER = `# Tools

Generated from the declarations by \`npm run docs\`. The \`manual\` profile lists every tool but \`set_goal\`, \`search_tools\`, \`call_tool\` and \`read_tool\`; on \`llm-guided\`, \`call_tool\` runs any of them.

- Lengths are millimetres and angles degrees. Z is up. Arguments in **bold** are required; a macro asks for what it lacks.
- A node is given by its unique path, or by a name that only one node has. Where several materials, variant sets or viewpoints share a name, lists give \`name#id\`.
- \`where\` takes \`name\`, \`match\`, \`subtree\`, \`type\`, \`material\`, \`tag\`, \`metadata\` and \`except\`, as \`find_nodes\` does.
- A tool marked *pages* gives a \`total\`, and takes \`limit\` and the \`cursor\` from its \`next_cursor\`. Any other reply that would pass 8 kB has its longest lists cut, and names them under \`truncated\`.
- Any call takes a \`flow_id\`. One marked *dry run* takes \`dry_run\`, and one that needs [confirmation](safety.md) takes \`confirm_token\`.
`;

const EFFECTS = { read: "Reads", edit: "Edits", write_file: "Writes files", irreversible: "Irreversible" };

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(", ");
  if (schema.items)
    return schema.minItems === 3 && schema.maxItems === 3 ? "3 numbers" : `list of ${typeOf(schema.items)}`;
  const keys = Object.keys(schema.properties ?? {});
  return keys.length > 0 ? `\`{${keys.join(", ")}}\`` : schema.type;
}

function section(tool: AnyTool): string {
  const { properties = {}, required = [] } = inputSchemaOf(tool) as unknown as Schema;
  const pages = "cursor" in properties;
  const shared = [...Object.keys(callOptions(tool)), ...(pages ? ["limit", "cursor"] : [])];
  const rows = Object.entries(properties)
    .filter(([name]) => !shared.includes(name))
    .map(([name, schema]) => {
      const byDefault = schema.default === undefined ? "" : `Default \`${JSON.stringify(schema.default)}\``;
      const notes = [schema.description, byDefault].filter(Boolean).join(". ").replaceAll("|", "\\|");
      const label = required.includes(name) ? `**\`${name}\`**` : `\`${name}\``;
      return `| ${label} | ${name === "where" ? "filter" : typeOf(schema)} | ${notes} |`;
    });
  const effect = tool.name === "call_tool" ? "As the tool that it runs" : EFFECTS[tool.effect];
  const marks = [effect, isMacro(tool) && "macro", tool.previews && "dry run", pages && "pages"].filter(
    Boolean,
  );
  const table = rows.length > 0 ? `\n\n| Argument | Type | |\n|---|---|---|\n${rows.join("\n")}` : "";
  return `### \`${tool.name}\`\n\n${tool.description} *${marks.join(", ")}.*${table}`;
}

export function toolReference(): string {
  const topics = Object.entries(BUILT_IN).map(
    ([topic, tools]) => `## ${topic}\n\n${tools.map(section).join("\n\n")}`,
  );
  return `${HEADER}\n${topics.join("\n\n")}\n`;
}

if (process.argv[1] === import.meta.filename) writeFileSync("_docs/tools.md", toolReference());
