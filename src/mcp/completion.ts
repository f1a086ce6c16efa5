import type { CompleteRequestParams, CompleteResult } from "@modelcontextprotocol/server";
import type { Principal } from "../changes/session.ts";
import { fold } from "../lib/names.ts";
import { optionsFor } from "../macros/support/options.ts";
import { listPrompts } from "../router/prompts.ts";
import { Route } from "../router/route.ts";
import type { Router } from "../router/router.ts";
import { Vred } from "../vred/client.ts";
import { FLOW_TEMPLATE, TOOL_TEMPLATE } from "./resources.ts";

/** The protocol's limit. */
const MAX_VALUES = 100;
/** Someone is typing, so a busy VRED is not waited for. */
const TIMEOUT_MS = 3000;
const LISTS = ["variant_sets", "viewpoints"];

async function candidatesFor(
  { ref, argument }: CompleteRequestParams,
  router: Router,
  caller: Principal,
): Promise<string[]> {
  if (ref.type === "ref/resource") {
    if (ref.uri === FLOW_TEMPLATE) return (await router.flows.recent(MAX_VALUES, caller)).map(({ id }) => id);
    if (ref.uri !== TOOL_TEMPLATE) return [];
    await router.extensions.refreshIfStale();
    return router.catalog.tools.map(({ name }) => name);
  }
  const prompt = (await listPrompts()).find(({ name }) => name === ref.name);
  if (!prompt?.arguments.some(({ name }) => name === argument.name)) return [];
  const vred = new Vred(new Route(router.instances), Date.now() + TIMEOUT_MS);
  if (argument.name.startsWith("viewpoint")) return optionsFor(vred, { names: "view" });
  return argument.name === "variant_sets" ? optionsFor(vred, { names: "variant_set" }) : [];
}

/** Names that start with the typed text, then those that hold it. In a list, the last item is completed. */
export async function complete(
  request: CompleteRequestParams,
  router: Router,
  caller: Principal,
): Promise<CompleteResult> {
  const { name, value } = request.argument;
  const cut = LISTS.includes(name) ? value.lastIndexOf(",") + 1 : 0;
  const [before, typed] = [value.slice(0, cut), fold(value.slice(cut))];
  const chosen = new Set(before.split(",").map(fold));
  const options = await candidatesFor(request, router, caller).catch(() => []);
  const lateStart = (option: string) => Number(!fold(option).startsWith(typed));
  const found = options
    .filter((option) => fold(option).includes(typed) && !chosen.has(fold(option)))
    .sort((a, b) => lateStart(a) - lateStart(b));
  const values = found.slice(0, MAX_VALUES).map((option) => (before ? `${before} ${option}` : option));
  return { completion: { values, total: found.length, hasMore: found.length > values.length } };
}
