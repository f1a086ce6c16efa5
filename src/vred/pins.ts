import * as z from "zod";
import { ToolError } from "../lib/errors.ts";
import { stringsIn } from "../lib/json.ts";
import { someOf } from "../lib/lists.ts";
import { fold } from "../lib/names.ts";
import { type Edit, isSet } from "./edits.ts";
import type { ArgsOf, ResultOf } from "./operations.ts";
import type { Query, Resolved, Table, Target } from "./protocol.ts";
import { isTarget } from "./target.ts";

/** Pins make a previewed call run on the objects that were previewed. */

const matches = z.array(z.tuple([z.number(), z.string()]));
type Matches = z.output<typeof matches>;

export const pinsSchema = z.object({
  epoch: z.string(),
  /** The node that each path or name led to. It is used by id, wherever it is by then. */
  nodes: z.record(z.string(), z.object({ id: z.number(), type: z.string() })),
  /** The ids and names that each search found, keyed by its query as JSON. It must find the same again. */
  searches: z.record(z.string(), matches),
  /** The choices of switch materials and of the environment, by id. An index needs them to keep their order. */
  choices: z.record(z.string(), z.array(z.string())).optional(),
});
export type Pins = z.output<typeof pinsSchema>;

/** The collections whose members are chosen by name, on this side of the bridge. */
const NAMED: Query["from"][] = ["materials", "variant_sets", "viewpoints", "cameras", "annotations"];

const referencesIn = ({ refs = [], where }: Query) => [
  ...refs,
  ...(where?.outside ?? []),
  ...(where?.under === undefined ? [] : [where.under]),
];

/** An index means a switch's child only while its choices stay in their order. */
const choicesSearch = ({ from, refs }: Query) => JSON.stringify({ from, refs, fields: ["choices"] });
const isChoicesSearch = (key: string) => "refs" in JSON.parse(key);

function keepSearches(pins: Pins, isKept: (key: string) => boolean): Pins {
  return {
    ...pins,
    searches: Object.fromEntries(Object.entries(pins.searches).filter(([key]) => isKept(key))),
  };
}

/** What still holds for a run with edits of its own, which may change what its filters find. */
export function pinsAfter(pins: Pins, records: { changes: Edit[] }[]): Pins {
  const keepsChoices = (edit: Edit) =>
    isSet(edit) && (edit.target.kind !== "material" || !["members", "name"].includes(edit.property));
  return records.every(({ changes }) => changes.every(keepsChoices))
    ? keepSearches(pins, isChoicesSearch)
    : { ...pins, searches: {}, choices: {} };
}

type Switchable = Target & { choices?: string[] };
type Send = (queries: ArgsOf<"read">) => Promise<{ tables: ResultOf<"read">; epoch: string }>;

/** One call's pins: those that it is recording, and those that it must keep to. */
export class Pinning {
  private recorder?: PinRecorder;
  private pins?: Pins;
  needsCheck = false;

  startRecording(): PinRecorder {
    this.recorder = new PinRecorder();
    return this.recorder;
  }

  stopRecording(): void {
    this.recorder = undefined;
  }

  use(pins: Pins | undefined): void {
    this.pins = pins;
    this.needsCheck = pins !== undefined;
  }

  noteEdits(changes: Edit[]): void {
    this.pins &&= pinsAfter(this.pins, [{ changes }]);
  }

  release(names: string[], ids?: Set<number>): void {
    if (!this.pins) return;
    const released = new Set(names.map(fold));
    const kept = Object.entries(this.pins.nodes).filter(
      ([reference, { id }]) => !released.has(fold(reference)) && !ids?.has(id),
    );
    this.pins = { ...this.pins, nodes: Object.fromEntries(kept) };
  }

  /**
   * Sends the queries with their pins. In the same round trip, the first read checks all pins, and a
   * later one the order of the choices that it asks for.
   */
  async read(queries: ArgsOf<"read">, epoch: string | undefined, send: Send): Promise<ResultOf<"read">> {
    const { recorder } = this;
    const unchecked = this.needsCheck ? this.pins : undefined;
    // Ids mean nothing in a scene that the call itself has loaded since.
    const pins = unchecked ?? (this.pins?.epoch === epoch ? this.pins : undefined);
    if (!recorder && !pins) return (await send(queries)).tables;

    const checked = unchecked ?? (pins && choicesAskedFor(pins, Object.values(queries)));
    const sent = Object.entries({ ...(checked && pinChecks(checked)), ...queries }).map(([name, query]) => [
      name,
      "from" in query
        ? { ...(pins ? withPins(query, pins) : query), ...(recorder && { trace: true }) }
        : query,
    ]);
    const answer = await send(Object.fromEntries(sent)).catch((error) => {
      throw unchecked && error.code === "CONFLICT" ? changedSincePreview(error.message) : error;
    });
    if (unchecked && unchecked.epoch !== answer.epoch)
      throw changedSincePreview("A scene has been opened since.");
    if (checked) assertSameMatches(checked, answer.tables);
    if (unchecked) this.needsCheck = false;
    const asked = Object.entries(queries).map(([name, query]) => {
      const { resolved, ...table } = answer.tables[name] ?? { total: 0, rows: [] };
      if (!("from" in query)) return [name, table];
      const rows = table.rows.filter(isTarget);
      if (pins?.choices) assertSameChoices(pins.choices, rows);
      recorder?.note(query, rows, resolved);
      return [name, table];
    });
    return Object.fromEntries(asked);
  }
}

/** Collects what the reads of a preview resolve. */
class PinRecorder {
  private readonly nodes = new Map<string, Pins["nodes"][string]>();
  private readonly searches = new Map<string, Matches>();
  private readonly members = new Map<string, Map<number, string>>();
  private readonly switches = new Map<number, { choices: string[]; name?: string }>();

  note(query: Query, rows: Switchable[], resolved?: Resolved): void {
    const { from, where, named, refs, targets } = query;
    for (const { id, name, choices } of from === "materials" || from === "environment" ? rows : [])
      if (choices) this.switches.set(id, { choices, name: from === "materials" ? name : undefined });
    for (const [reference, node] of Object.entries(resolved?.nodes ?? {})) this.nodes.set(reference, node);
    if (resolved?.matches && !NAMED.includes(from)) {
      const key = refs && !where ? choicesSearch(query) : JSON.stringify({ from, where, named });
      this.searches.set(key, resolved.matches);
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
    const choices = [...this.switches]
      .filter(([, { name }]) => name === undefined || mentioned.has(fold(name)))
      .map(([id, { choices }]) => [id, choices]);
    return {
      epoch,
      nodes: Object.fromEntries(this.nodes),
      searches: Object.fromEntries(searches),
      choices: Object.fromEntries(choices),
    };
  }
}

function choicesAskedFor(pins: Pins, queries: ArgsOf<"read">[string][]): Pins | undefined {
  const keys = queries.flatMap((query) =>
    "from" in query && query.fields?.includes("choices") ? choicesSearch(query) : [],
  );
  return keys.length > 0 ? keepSearches({ ...pins, nodes: {} }, (key) => keys.includes(key)) : undefined;
}

/** The query, with the pinned node for each of its references. */
function withPins(query: Query, { nodes }: Pins): Query {
  const known = referencesIn(query).flatMap((reference) =>
    Object.hasOwn(nodes, reference) ? [[reference, nodes[reference]]] : [],
  );
  return { ...query, pinned: Object.fromEntries(known) };
}

/** Queries that show whether the pins still hold. A pinned node that is gone makes the bridge refuse them. */
function pinChecks({ nodes, searches }: Pins): Record<string, Query> {
  return {
    "pinned nodes": { from: "nodes", refs: Object.keys(nodes), discarded_too: true, limit: 0 },
    ...Object.fromEntries(
      Object.keys(searches).map((key) => [key, { ...JSON.parse(key), limit: 0, trace: true }]),
    ),
  };
}

function assertSameMatches({ searches }: Pins, tables: Record<string, Table<unknown>>): void {
  const namesOnlyIn = (these: Matches, those: Matches) => {
    const ids = new Set(those.map(([id]) => id));
    return these.filter(([id]) => !ids.has(id)).map(([, name]) => name);
  };
  for (const [key, before] of Object.entries(searches)) {
    const now = tables[key]?.resolved?.matches ?? [];
    const [gone, added] = [namesOnlyIn(before, now), namesOnlyIn(now, before)];
    const isReordered = isChoicesSearch(key) && before.some(([id], index) => id !== now[index]?.[0]);
    const differences = [
      ...(isReordered ? ["The choices of a switch are not those, or not in the order, that it saw."] : []),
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

/** A choice that was added at the end shifts no index. */
function assertSameChoices(pinned: NonNullable<Pins["choices"]>, rows: Switchable[]): void {
  for (const { id, name, choices } of rows) {
    if (choices && pinned[id]?.some((choice, index) => choice !== choices[index]))
      throw changedSincePreview(`The choices of ${name} are not those, or not in the order, that it saw.`);
  }
}

/** The call would no longer do what its preview showed. */
export class PreviewOutdated extends ToolError {}

function changedSincePreview(cause: string, details?: ToolError["details"]): ToolError {
  const message = `The scene has changed since this call was previewed. ${cause} Preview the call again.`;
  return new PreviewOutdated("CONFLICT", message, details);
}
