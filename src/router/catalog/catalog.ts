import type * as z from "zod";
import type { Settings } from "../../config/settings.ts";
import { type Json, ToolError } from "../../lib/errors.ts";
import { groupBy, unique } from "../../lib/lists.ts";
import { nearest } from "../../lib/names.ts";
import type { Macro } from "../../macros/macro.ts";
import type { Fault } from "../../tool/naming.ts";
import { jsonSchemaOf } from "../../tool/schema.ts";
import { signaturesOf } from "../../tool/signature.ts";
import type { Tool } from "../../tool/tool.ts";
import { ToolSearch } from "./search.ts";

/** A tool, whatever context its handler needs. */
export type AnyTool = Tool<z.ZodObject, never>;
type Profile = Settings["MCP_SURFACE_PROFILE"];

const GUIDED_TOOLS = [
  "set_goal",
  "get_status",
  "search_tools",
  "call_tool",
  "read_tool",
  "scene_scope_graph",
  "scene_relation_graph",
  "scene_view_diagnostics",
];
/** A list of all tools has no need of these. */
const GUIDED_ONLY = ["set_goal", "search_tools", "call_tool", "read_tool"];
/** A setting adds these, and no list may grow by it. */
const UNLISTED = ["list_prompts", "get_prompt"];
/** With these, a list that toolsets have narrowed still reaches every tool. */
const ALWAYS_IN_TOOLSETS = ["get_status", "search_tools", "call_tool"];
/** Claude Code otherwise hides a tool behind its own search. That suits only the long list. */
const ALWAYS_LOAD = { "anthropic/alwaysLoad": true };
const STUDIO_TOPIC = "Studio";

export function isMacro(tool: AnyTool): tool is Macro {
  return "isMacro" in tool;
}

const partials = new WeakMap<AnyTool, z.ZodObject>();

/** What a call's arguments must fit. A macro asks for what it lacks, so it requires nothing. */
export function lenientInputOf(tool: AnyTool): z.ZodObject {
  if (!isMacro(tool)) return tool.input;
  const partial = partials.get(tool) ?? tool.input.partial();
  partials.set(tool, partial);
  return partial;
}

/** The arguments that the router takes off a call before the tool sees it. */
export function callOptions(tool: AnyTool): Record<string, Json> {
  const acts = tool.effect !== "read" && !GUIDED_ONLY.includes(tool.name);
  const all = {
    dry_run: tool.previews && { type: "boolean", description: "Only show what would happen" },
    confirm_token: acts && { type: "string" },
    flow_id: (acts || isMacro(tool)) && !("flow_id" in tool.input.shape) && { type: "string" },
  };
  return Object.fromEntries(
    Object.entries(all).filter((entry): entry is [string, Json & { type: string }] => Boolean(entry[1])),
  );
}

const schemas = new WeakMap<AnyTool, Json>();

export function inputSchemaOf(tool: AnyTool): Json {
  let schema = schemas.get(tool);
  if (!schema) {
    const { properties, required, ...rest } = jsonSchemaOf(tool.input);
    schema = {
      ...rest,
      properties: { ...(properties as Json), ...callOptions(tool) },
      required: isMacro(tool) ? undefined : required,
    };
    schemas.set(tool, schema);
  }
  return schema;
}

export function listingOf(tool: AnyTool) {
  const { name, description, effect } = tool;
  const annotations =
    effect === "read"
      ? { readOnlyHint: true }
      : { readOnlyHint: false, destructiveHint: effect === "irreversible" };
  const inputSchema = inputSchemaOf(tool) as { type: "object" };
  const _meta = GUIDED_TOOLS.includes(name) ? ALWAYS_LOAD : undefined;
  return { name, description, inputSchema, annotations, _meta };
}

export function describeFault({ file, line, message }: Fault): string {
  return `${file}${line ? `, line ${line}` : ""}: ${message}`;
}

/** Every tool that can be called, whether a profile lists it or not. */
export class Catalog {
  tools: AnyTool[] = [];
  /** The recipes and extensions that could not be loaded. */
  faults: Fault[] = [];
  private byName = new Map<string, AnyTool>();
  private readonly builtInNames: Set<string>;
  readonly builtIn: AnyTool[];
  private index?: ToolSearch;

  constructor(private readonly topics: Record<string, AnyTool[]>) {
    this.builtIn = Object.values(topics).flat();
    this.builtInNames = new Set(this.builtIn.map(({ name }) => name));
    this.extend([], []);
  }

  /** Replaces the studio's own tools. */
  extend(added: AnyTool[], faults: Fault[]): void {
    this.tools = [...this.builtIn, ...added];
    this.faults = faults;
    this.byName = new Map(this.tools.map((tool) => [tool.name, tool]));
    this.index = undefined;
  }

  isBuiltIn(name: string): boolean {
    return this.builtInNames.has(name);
  }

  find(name: string): AnyTool | undefined {
    return this.byName.get(name);
  }

  get search(): ToolSearch {
    this.index ??= new ToolSearch(
      this.tools.filter(({ name }) => !GUIDED_ONLY.includes(name)),
      this.tools.filter(({ name }) => !this.isBuiltIn(name)),
    );
    return this.index;
  }

  topicOf(name: string): string {
    const [topic = STUDIO_TOPIC] =
      Object.entries(this.topics).find(([, tools]) => tools.some((tool) => tool.name === name)) ?? [];
    return topic;
  }

  /** The tools that a guided client can learn of only from a brief or a search. */
  hiddenByTopic(): Map<string, AnyTool[]> {
    const hidden = this.tools.filter(({ name }) => !GUIDED_TOOLS.includes(name) && !UNLISTED.includes(name));
    return groupBy(hidden, ({ name }) => this.topicOf(name));
  }

  get(name: string): AnyTool {
    const tool = this.byName.get(name);
    if (tool) return tool;
    this.refuseFaulty(name);
    const near = nearest(name, [...this.byName.keys()], String, 3);
    const query = name.replaceAll("_", " ").slice(0, 200) || "tools";
    const likely = unique([...this.search.find(query).slice(0, 2), ...near.slice(0, 1)]);
    const signatures = Object.fromEntries(likely.map((each) => [each, signaturesOf(this.get(each)).bare]));
    const next = { tool: "search_tools", arguments: { query } };
    const message = `There is no tool called '${name.slice(0, 200)}'.`;
    throw new ToolError("UNKNOWN_TOOL", message, { near, signatures }, next);
  }

  macro(name: string): Macro {
    const tool = this.byName.get(name);
    if (tool && isMacro(tool)) return tool;
    if (!tool) this.refuseFaulty(name);
    const options = [...this.tools.filter(isMacro).map((each) => each.name), "manual"];
    throw new ToolError("UNKNOWN_TOOL", `There is no macro called '${name}'.`, {
      near: nearest(name, options, String, 3),
      options,
    });
  }

  isListed(name: string, profile: Profile, toolsets?: string[]): boolean {
    if (profile === "llm-guided") return GUIDED_TOOLS.includes(name);
    if (toolsets && ALWAYS_IN_TOOLSETS.includes(name)) return true;
    if (UNLISTED.includes(name) || GUIDED_ONLY.includes(name)) return false;
    return toolsets?.includes(this.topicOf(name).toLowerCase()) ?? true;
  }

  listed(profile: Profile, toolsets?: string[]): AnyTool[] {
    return this.tools.filter(({ name }) => this.isListed(name, profile, toolsets));
  }

  private refuseFaulty(name: string): void {
    const fault = this.faults.find((each) => each.name === name);
    if (!fault) return;
    const { file, line } = fault;
    throw new ToolError("UNKNOWN_TOOL", `${name} cannot be loaded. ${describeFault(fault)}`, { file, line });
  }
}
