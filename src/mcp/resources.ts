import { type ReadResourceResult, ResourceNotFoundError } from "@modelcontextprotocol/server";
import type { Caller } from "../changes/session.ts";
import { asToolError, type Json } from "../lib/errors.ts";
import { listingOf } from "../router/catalog/catalog.ts";
import { isVisible } from "../router/flows/store.ts";
import { jsonSchemas } from "../router/payloads.ts";
import type { Router } from "../router/router.ts";

const mimeType = "application/json";
const ABSENT = ["UNKNOWN_TOOL", "FLOW_NOT_FOUND"];

export const TOOL_TEMPLATE = "vred://tools/{name}";
export const FLOW_TEMPLATE = "vred://flows/{flow_id}";

interface Resource {
  uri: string;
  name: string;
  description: string;
  read(router: Router, caller: Caller): Promise<Json>;
}

async function replyOf(router: Router, tool: string, caller: Caller): Promise<Json> {
  const { data, isError } = await router.call(tool, {}, caller);
  if (isError) throw new Error((data.error as Error).message);
  return data;
}

const RESOURCES: Resource[] = [
  {
    uri: "vred://status",
    name: "status",
    description: "The connection to VRED, the permissions and the recent flows",
    read: (router, caller) => replyOf(router, "get_status", caller),
  },
  {
    uri: "vred://changes/recent",
    name: "recent_changes",
    description: "The newest edits and refusals in the journal",
    read: (router, caller) => replyOf(router, "list_changes", caller),
  },
  ...Object.entries(jsonSchemas()).map(([name, schema]) => ({
    uri: `vred://schemas/${name}`,
    name: `${name}_schema`,
    description: `JSON Schema of the ${name} payload`,
    read: async () => schema,
  })),
];

export const resources = RESOURCES.map(({ read: _, ...listing }) => ({ ...listing, mimeType }));

export const resourceTemplates = [
  { uriTemplate: TOOL_TEMPLATE, name: "tool", description: "A tool's description and schema", mimeType },
  { uriTemplate: FLOW_TEMPLATE, name: "flow", description: "A flow's state and next step", mimeType },
];

async function dataAt(uri: string, router: Router, caller: Caller): Promise<Json> {
  const fixed = RESOURCES.find((resource) => resource.uri === uri);
  if (fixed) return fixed.read(router, caller);
  const [, kind, key = ""] = /^vred:\/\/(tools|flows)\/([\w-]{1,200})$/.exec(uri) ?? [];
  if (kind === "tools") return listingOf(await router.toolCalled(key));
  const flow = kind === "flows" && (await router.flows.get(key));
  if (flow && isVisible(flow, caller)) return router.guidanceFor(flow);
  throw new ResourceNotFoundError(uri.slice(0, 300));
}

export async function readResource(uri: string, router: Router, caller: Caller): Promise<ReadResourceResult> {
  const data = await dataAt(uri, router, caller).catch((thrown) => {
    const { code, message } = asToolError(thrown);
    throw ABSENT.includes(code) ? new ResourceNotFoundError(uri, message) : thrown;
  });
  return { contents: [{ uri, mimeType, text: JSON.stringify(data) }] };
}
