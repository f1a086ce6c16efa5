import * as z from "zod";
import { ToolError } from "../lib/errors.ts";
import { someOf } from "../lib/lists.ts";
import { fold } from "../lib/names.ts";
import type { Query, Resolved, Table, Target } from "./protocol.ts";

/** Pins make a previewed call run on the objects that were previewed. */

const matches = z.array(z.tuple([z.number(), z.string()]));
type Matches = z.output<typeof matches>;

export const pinsSchema = z.object({
  epoch: z.string(),
  /** The node that each path or name led to. It is used by id, wherever it is by then. */
  nodes: z.record(z.string(), z.object({ id: z.number(), type: z.string() })),
  /** The ids and names that each search found, keyed by its query as JSON. It must find the same again. */
  searches: z.record(z.string(), matches),
});
export type Pins = z.output<typeof pinsSchema>;

/** The collections whose members are chosen by name, on this side of the bridge. */
const NAMED: Query["from"][] = ["materials", "variant_sets", "viewpoints", "cameras", "annotations"];

const referencesIn = ({ refs = [], where }: Query) =>
  where?.under === undefined ? refs : [...refs, where.under];

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

/** Collects what the reads of a preview resolve. */
export class PinRecorder {
  private readonly nodes = new Map<string, Pins["nodes"][string]>();
  private readonly searches = new Map<string, Matches>();
  private readonly members = new Map<string, Map<number, string>>();

  note({ from, where, targets }: Query, rows: Target[], resolved?: Resolved): void {
    for (const [reference, node] of Object.entries(resolved?.nodes ?? {})) this.nodes.set(reference, node);
    if (resolved?.matches && (where || from === "selection")) {
      this.searches.set(JSON.stringify({ from, where }), resolved.matches);
    }
    if (NAMED.includes(from) && !targets) {
      const known = this.members.get(from) ?? new Map<number, string>();
      this.members.set(from, known);
      for (const { id, name } of rows) known.set(id, name);
    }
  }

  /** Materials, sets and views are pinned if a string in `mentions` is their name. */
  pins(epoch: string, mentions: unknown): Pins {
    const mentioned = new Set(stringsIn(mentions).map(fold));
    const searches = new Map(this.searches);
    for (const [from, known] of this.members) {
      const found = [...known].filter(([, name]) => mentioned.has(fold(name)));
      if (found.length > 0)
        searches.set(JSON.stringify({ from, named: found.map(([, name]) => name) }), found);
    }
    return { epoch, nodes: Object.fromEntries(this.nodes), searches: Object.fromEntries(searches) };
  }
}

/** The query, with the pinned node for each of its references. */
export function withPins(query: Query, { nodes }: Pins): Query {
  const known = referencesIn(query).filter((reference) => Object.hasOwn(nodes, reference));
  return { ...query, pinned: Object.fromEntries(known.map((reference) => [reference, nodes[reference]])) };
}

/** Queries that show whether the pins still hold. A pinned node that is gone makes the bridge refuse them. */
export function pinChecks({ nodes, searches }: Pins): Record<string, Query> {
  return {
    "pinned nodes": { from: "nodes", refs: Object.keys(nodes), limit: 0 },
    ...Object.fromEntries(
      Object.keys(searches).map((key) => [key, { ...JSON.parse(key), limit: 0, trace: true }]),
    ),
  };
}

export function assertSameMatches({ searches }: Pins, tables: Record<string, Table<unknown>>): void {
  const namesOnlyIn = (these: Matches, those: Matches) => {
    const ids = new Set(those.map(([id]) => id));
    return these.filter(([id]) => !ids.has(id)).map(([, name]) => name);
  };
  for (const [key, before] of Object.entries(searches)) {
    const now = tables[key]?.resolved?.matches ?? [];
    const [gone, added] = [namesOnlyIn(before, now), namesOnlyIn(now, before)];
    const differences = [
      ...(gone.length > 0 ? [`It would no longer find ${someOf(gone)}.`] : []),
      ...(added.length > 0 ? [`It would now find ${someOf(added)}, which the preview did not show.`] : []),
    ];
    if (differences.length > 0) {
      throw changedSincePreview(differences.join(" "), {
        gone: gone.slice(0, 20),
        added: added.slice(0, 20),
      });
    }
  }
}

export function changedSincePreview(cause: string, details?: ToolError["details"]): ToolError {
  const message = `The scene has changed since this call was previewed. ${cause} Preview the call again.`;
  return new ToolError("CONFLICT", message, details);
}
