import * as z from "zod";
import { someOf } from "../../lib/lists.ts";
import { nameTokens, proseTokens } from "../../lib/tokens.ts";
import { nodeSelection } from "../../tool/inputs.ts";
import { type Signatures, signaturesOf } from "../../tool/signature.ts";
import type { AnyTool, Catalog } from "../catalog/catalog.ts";

/** The tools as a brief lists them, within its room. */

const MAX_TOOLS = 12;
/** These come with their arguments' notes. The others get them if there is room left. */
const ANNOTATED = 2;
const STUDIO_TOOLS_TOKENS = 80;

/** Many tools take this filter, which a brief spells out once. */
const WHERE = signaturesOf({ input: z.object({ where: nodeSelection.where }) }).bare;
const WHERE_AGAIN = "where?:{as above}";

export interface ToolEntry {
  name: string;
  description: string;
  signature: string;
}

/** A bare entry has only the main clause of the description. */
function entryOf(tool: AnyTool, form: keyof Signatures): ToolEntry {
  const [description = ""] = tool.description.split(
    form === "bare" ? /(?<!\([^)]*)(?:[.:;] |, and )/ : /(?<=\.) (?=\p{Lu})/u,
  );
  return { name: tool.name, description, signature: signaturesOf(tool)[form] };
}

export function otherTools(catalog: Catalog, shown: string[]): Record<string, string> {
  const topics = [...catalog.hiddenByTopic()].flatMap(([topic, tools]) => {
    const names = tools.map(({ name }) => name).filter((name) => !shown.includes(name));
    if (names.length === 0) return [];
    if (tools.every(({ name }) => catalog.isBuiltIn(name))) return [[topic, names.join(" ")]];
    // A studio can have any number of its own.
    let spent = 0;
    const fitting = names.filter((name) => {
      spent += nameTokens(name);
      return spent <= STUDIO_TOOLS_TOKENS;
    });
    return [[topic, someOf(names, fitting.length)]];
  });
  return Object.fromEntries(topics);
}

export function costOf(tool: AnyTool, form: keyof Signatures, catalog: Catalog): number {
  if (!catalog.isBuiltIn(tool.name)) return nameTokens(entryOf(tool, form));
  // It leaves other_tools.
  return proseTokens(entryOf(tool, form)) - proseTokens(tool.name);
}

function repeatsWhere(tool: AnyTool, earlier: AnyTool[]): boolean {
  const hasWhere = (each: AnyTool) => signaturesOf(each).bare.includes(WHERE);
  return hasWhere(tool) && earlier.some(hasWhere);
}

/** As many of the tools as fit, in their order. The first `sure` get their notes before any other is added. */
export function chooseTools(
  candidates: AnyTool[],
  sure: number,
  catalog: Catalog,
  maxTokens: number,
): ToolEntry[] {
  const chosen = new Map<AnyTool, keyof Signatures>();
  let left = maxTokens;
  const tryAdd = (tool: AnyTool, form: keyof Signatures, most = left) => {
    const saved = repeatsWhere(tool, [...chosen.keys()]) ? proseTokens(WHERE) - proseTokens(WHERE_AGAIN) : 0;
    const cost = costOf(tool, form, catalog) - (chosen.has(tool) ? costOf(tool, "bare", catalog) : saved);
    if (cost > most || chosen.get(tool) === "annotated") return;
    chosen.set(tool, form);
    left -= cost;
  };
  candidates.forEach((tool, rank) => {
    if (chosen.size < MAX_TOOLS) tryAdd(tool, "bare");
    // One large macro's notes must not crowd out the goal's other steps.
    if (sure === 0 && rank < ANNOTATED && chosen.has(tool)) tryAdd(tool, "annotated", left / (3 + 6 * rank));
    if (rank === sure - 1) for (const each of chosen.keys()) tryAdd(each, "annotated");
  });
  for (const tool of chosen.keys()) tryAdd(tool, "annotated");
  return [...chosen].map(([tool, form], at) => {
    const entry = entryOf(tool, form);
    const isRepeat = repeatsWhere(tool, [...chosen.keys()].slice(0, at));
    return isRepeat ? { ...entry, signature: entry.signature.replace(WHERE, WHERE_AGAIN) } : entry;
  });
}
