/** Judges one call by what was asked, never by what the reply says was done. */
import type { Request } from "./calls/request.ts";
import { Expectation } from "./expectation.ts";
import { type Change, isAboutFiles, keyOf, type Scene, same } from "./model.ts";

/** A broken promise. `kind` groups those of one sort in a report. */
export class Violation extends Error {
  constructor(
    readonly kind: string,
    detail = "",
  ) {
    super(`${kind}: ${detail}`);
  }
}

export type Claim = "verified" | "unverified" | "refused" | "lost";

export function claimOf(reply: any): Claim {
  if (!reply || reply.error?.details?.outcome === "unknown") return "lost";
  if (["INTERNAL_ERROR", "UNKNOWN_TOOL"].includes(reply.error?.code))
    throw new Violation("The server broke", reply.error.message);
  return reply.error ? "refused" : reply.verified ? "verified" : "unverified";
}

export interface Observation {
  /** The scenes on which the request may rightly have been understood. */
  readings: Scene[];
  /** The scene before the product's first write, and after its last. */
  before: Scene;
  after: Scene;
  /** What the artist did while the call was under way. */
  meanwhile: Change[];
  /** What an earlier try of the same call changed, which a plan that fails takes back. */
  done?: Change[];
  claim: Claim;
  /** No fault struck, and the artist kept still. */
  isUndisturbed: boolean;
}

function describe(scene: Scene, { id, property, before, after }: Change) {
  const differing = (value: any, other: any) =>
    value?.constructor === Object && other
      ? Object.fromEntries(Object.entries(value).filter(([key]) => !same(value[key], other[key])))
      : value;
  const [from, to] = [differing(before, after), differing(after, before)].map((each) => JSON.stringify(each));
  return `${property} of ${scene.label(id)}: ${from} -> ${to}`;
}

export const describeAll = (scene: Scene, changes: Change[]) =>
  changes.map((change) => describe(scene, change)).join("; ");

/** What was asked for and is not so. An artist who edits during a call counts as having come after it. */
function shortfall(expected: Expectation, { readings, before, after, meanwhile, claim }: Observation) {
  if (expected.impossible) return expected.impossible;
  const touched = new Set(
    meanwhile.flatMap((change) => (change.property === "exists" ? change.id : keyOf(change))),
  );
  const missing = [...expected.required.values()].filter((change) => {
    const wasSoAlready =
      same(change.before, change.after) && (touched.has(keyOf(change)) || touched.has(change.id));
    return !wasSoAlready && !same(after.get(change.id, change.property), change.after);
  });
  if (missing.length > 0) {
    const found = missing.map((change) => ({ ...change, before: after.get(change.id, change.property) }));
    return `found -> asked for: ${describeAll(after, found)}`;
  }
  // The artist may have spoilt the outcome of a whole edit, and the reply does not deny it.
  if (meanwhile.length > 0 && claim !== "verified") return undefined;
  const outcomes = meanwhile.length > 0 ? [after, readings[0]!.with(before.changesTo(after))] : [after];
  const broken = expected.conditions.find(([, holds]) => !outcomes.some(holds));
  return broken && `it is not so that ${broken[0]}`;
}

function violationOf(request: Request, reading: Scene, seen: Observation): Violation | undefined {
  const { before, after, meanwhile, claim } = seen;
  const expected = new Expectation(reading, request);
  const changes = before.changesTo(after);
  // A plan reads the scene anew for each step, so a later step is a later call. Two can add children to one node.
  const contested = new Set(
    request.plan ? [] : meanwhile.filter(({ property }) => property !== "children").map(keyOf),
  );
  const lost = changes.filter((change) => expected.protects(change) || contested.has(keyOf(change)));
  if (lost.length > 0)
    return new Violation("Later work was overwritten without force", describeAll(before, lost));
  for (const change of request.plan ? (seen.done ?? []) : [])
    expected.allow(change.id, change.property, change.before);
  const unasked = changes.filter((change) => !expected.permits(change, after));
  if (unasked.length > 0)
    return new Violation("Something changed that was not asked for", describeAll(before, unasked));

  const missing = shortfall(expected, seen);
  if (claim === "verified")
    return missing ? new Violation("The reply is verified, but wrong", missing) : undefined;
  const isRefusal = claim === "refused" || changes.length > 0;
  if (seen.isUndisturbed && isRefusal && !expected.mayRefuse && !expected.impossible)
    return new Violation("A sound call did not succeed", claim);
  if (changes.length === 0) return undefined;
  // A plan that a fault has stopped keeps what is done. One that fails takes back all but its files.
  if (request.plan && (!seen.isUndisturbed || changes.every(isAboutFiles))) return undefined;
  if (claim === "refused")
    return new Violation("A refused call changed the scene", describeAll(before, changes));
  return missing && !expected.mayBePartial ? new Violation("A call was applied in part", missing) : undefined;
}

export function judge(request: Request, seen: Observation) {
  const violations = [...new Set(seen.readings)].map((reading) => violationOf(request, reading, seen));
  if (violations.every(Boolean)) throw violations[0];
}

/** Holds the records that a call added to `list_changes` against the scene and the reply. Gives those of its edits. */
export function judgeJournal(
  request: Request,
  records: any[],
  reply: any,
  changes: Change[],
  mayBeUnknown: boolean,
) {
  const fail = (detail: string) => {
    throw new Violation("list_changes disagrees", `${detail}: ${JSON.stringify(records)}`);
  };
  const open = records.filter(({ status }) => status === "pending" || status === "unknown");
  if (open.some(({ status }) => status === "pending" || !mayBeUnknown)) fail("a record was never settled");
  const own = records.find(({ change_id }) => change_id === reply?.change_id);
  if (own && !request.plan && own.verified !== (reply.verified === true))
    fail("the reply's verified differs");

  const edits = records.filter(({ status, changed }) => status === "applied" && changed > 0);
  const isEdited = !request.isPermanent && !changes.every(isAboutFiles);
  if (open.length === 0 && isEdited && edits.length === 0) fail("an edit has no record");
  if (!request.plan && edits.length > Number(isEdited)) fail("a record has no edit");
  return edits;
}
