import { type Edit, type MoveEdit, placeIn, slotOf } from "../vred/edits.ts";
import type { ChangeRecord } from "./record.ts";
import { findRecorded } from "./recorded.ts";
import type { Session } from "./session.ts";
import { slotKey } from "./slots.ts";

const movesIn = (edits: Edit[]) => edits.filter((edit): edit is MoveEdit => edit.op === "move");

/**
 * The place slots of the moved nodes that someone else has since taken past a neighbour. An index would
 * not tell, since it shifts whenever a sibling comes or goes.
 */
export async function reorderedByHand(
  { vred, journal }: Pick<Session, "vred" | "journal">,
  records: ChangeRecord[],
  edits: Edit[],
): Promise<Set<string>> {
  const [oldest] = records;
  const moves = movesIn(edits);
  if (!oldest || moves.length === 0) return new Set();
  const others = [...journal.after(oldest.id)].filter(
    ({ id, status }) => status === "applied" && !records.some((record) => record.id === id),
  );
  const all = [...moves, ...movesIn(others.flatMap(({ changes }) => changes))];
  const lastMove = new Map(all.map(({ target }, order) => [target.id, order]));
  const pairs = moves.flatMap((move, order) =>
    [[move.to.follows, -1] as const, [move.to.precedes, 1] as const].flatMap(([neighbour, side]) => {
      // The order of two nodes says nothing about the artist once the product has moved either again.
      const isSettled =
        neighbour && [move.target, neighbour].every(({ id }) => (lastMove.get(id) ?? 0) <= order);
      return isSettled ? [{ move, neighbour, side }] : [];
    }),
  );
  const slots = pairs.flatMap(({ move, neighbour }) => [
    slotOf(move),
    slotOf({ ...move, target: neighbour }),
  ]);
  const { current } = await findRecorded(vred, records, slots, []);
  const crossed = pairs.filter(({ side }, index) => {
    const [own, other] = [0, 1].map((offset) => placeIn(current[2 * index + offset]?.value));
    if (own?.index === undefined || other?.index === undefined) return false;
    return own.parent.id === other.parent.id && Math.sign(other.index - own.index) !== side;
  });
  return new Set(crossed.map(({ move }) => slotKey(move)));
}
