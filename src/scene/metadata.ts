import { change, type Plan } from "../changes/plan.ts";
import { invalid, type Json } from "../lib/errors.ts";
import { abridged, first, groupBy, someOf, unique, unlessEmpty } from "../lib/lists.ts";
import type { Entry } from "../vred/editable/metadata.ts";
import { type Edit, setsOf } from "../vred/edits.ts";
import type { Row } from "../vred/protocol.ts";
import { labelOf, labelsOf } from "./nodes.ts";
import { type Breakage, reportBreakage, type SetRow } from "./set-breakage.ts";

const NODES_SHOWN = 4;
const ENTRIES_SHOWN = 8;

export const LABELLED = ["own_tags", "own_entries", "tags", "metadata", "clones"] as const;
type Labelled = Row<(typeof LABELLED)[number]>;

export interface MetadataEdit {
  add_tags?: string[];
  remove_tags?: string[];
  entries?: Record<string, unknown>;
  remove_entries?: string[];
}

function editedEntries(node: Labelled, written: Entry[], removed: string[]): Entry[] {
  const touched = new Set([...written.map(({ key }) => key), ...removed]);
  const foreign = node.own_entries.find(({ key, stored_as }) => touched.has(key) && stored_as === "other");
  if (foreign)
    throw invalid(
      `'${foreign.key}' of ${labelOf(node)} is of a type that undo could not write back. Edit it in VRED.`,
    );
  return [...node.own_entries.filter(({ key }) => !touched.has(key)), ...written];
}

/** What a node has only through a shared metadata set. */
function sharedNames({ tags, metadata, own_tags, own_entries }: Labelled) {
  return {
    tags: tags.filter((tag) => !own_tags.includes(tag)),
    keys: metadata.map(({ key }) => key).filter((key) => !own_entries.some((own) => own.key === key)),
  };
}

/** What the first nodes hold now, since the listed changes leave out what stayed. */
function describeLabels(applied: Edit[]): Json {
  const edits = [...setsOf(applied, "own_tags"), ...setsOf(applied, "own_entries")];
  const { shown } = abridged([...groupBy(edits, ({ target }) => target.id).values()], NODES_SHOWN);
  const now = shown.map((own) => {
    const entries = setsOf(own, "own_entries")[0]?.after?.slice(-ENTRIES_SHOWN);
    return {
      name: labelOf(first(own).target),
      tags: setsOf(own, "own_tags")[0]?.after?.slice(-ENTRIES_SHOWN),
      entries: entries && Object.fromEntries(entries.map(({ key, value }) => [key, value])),
    };
  });
  return { now: unlessEmpty(now) };
}

export function planMetadata(nodes: Labelled[], edit: MetadataEdit, sets: SetRow[] = []): Plan {
  const { add_tags = [], remove_tags = [], entries = {}, remove_entries = [] } = edit;
  const written = Object.entries(entries).map(([key, value]) => ({ key, value }));
  const [hasTags, hasEntries] = [
    add_tags.length + remove_tags.length > 0,
    written.length + remove_entries.length > 0,
  ];
  if (!hasTags && !hasEntries) throw invalid("Give add_tags, remove_tags, entries or remove_entries.");
  const both = [
    ...add_tags.filter((tag) => remove_tags.includes(tag)),
    ...remove_entries.filter((key) => Object.hasOwn(entries, key)),
  ];
  if (both.length > 0) throw invalid(`'${both[0]}' is both added and removed. Give it once.`);

  const tagsOf = ({ own_tags }: Labelled) =>
    unique([...own_tags, ...add_tags]).filter((tag) => !remove_tags.includes(tag));
  const shared = nodes
    .map(sharedNames)
    .flatMap(({ tags, keys }) => [
      ...tags.filter((tag) => remove_tags.includes(tag)),
      ...keys.filter((key) => remove_entries.includes(key) || Object.hasOwn(entries, key)),
    ]);
  const absent = [
    ...remove_tags.filter((tag) => !nodes.some(({ tags }) => tags.includes(tag))),
    ...remove_entries.filter(
      (key) => !nodes.some(({ metadata }) => metadata.some((each) => each.key === key)),
    ),
  ];
  const losesTag: Breakage = ({ target, ids }) => {
    const node =
      remove_tags.includes(target) && nodes.find(({ id, name }) => ids.includes(id) && name !== target);
    return node ? `It finds ${labelOf(node)} by the tag '${target}'.` : undefined;
  };
  return {
    summary: `Set the ${[hasTags && "tags", hasEntries && "metadata"].filter(Boolean).join(" and ")} of ${labelsOf(nodes)}`,
    changes: nodes.flatMap((node) => [
      ...(hasTags ? [change(node, "own_tags", tagsOf(node))] : []),
      ...(hasEntries ? [change(node, "own_entries", editedEntries(node, written, remove_entries))] : []),
    ]),
    replyFrom: describeLabels,
    whyUnchanged: "The tags and entries are already as asked.",
    skipped:
      shared.length > 0
        ? [`A metadata set that other objects share still holds ${someOf(unique(shared))}. Edit it in VRED.`]
        : [],
    notes: absent.length > 0 ? [`None of the nodes has ${someOf(absent)}, so that is not removed.`] : [],
    ...reportBreakage(sets, [losesTag]),
  };
}
