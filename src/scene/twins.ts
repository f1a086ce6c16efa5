import { byId, first } from "../lib/lists.ts";
import { nameWords, wordsOf } from "../lib/words.ts";
import type { Vred } from "../vred/client.ts";
import type { Target } from "../vred/protocol.ts";
import { Kinship } from "./kinship.ts";

const MAX_CANDIDATES = 2000;
const MAX_ANCESTORS = 20_000;

const otherSide = (word: string) => (word === "left" ? "right" : word === "right" ? "left" : word);

/** The one node that is named like this one, ancestors included, but for left and right. */
export async function oppositeTwin(vred: Vred, reference: string): Promise<Target | undefined> {
  const part = first(await vred.rows({ from: "nodes", refs: [reference] }));
  const shared = wordsOf(part.name).find((word) => nameWords(word).every((each) => otherSide(each) === each));
  const where = { names: shared ? [shared] : ["l", "r"] };
  const search = { from: "nodes", refs: [reference], where } as const;
  const { candidates, above } = await vred.read({
    candidates: { ...search, max_rows: MAX_CANDIDATES, kinship: true },
    above: { ...search, expand: "ancestors", max_rows: MAX_ANCESTORS },
  });
  if (above.rows.length < above.total) return undefined;
  const [kinship, ancestors] = [new Kinship(candidates), byId(above.rows)];
  const wordsAlong = (node: Target) =>
    [
      node,
      ...kinship
        .ancestors(node)
        .slice(0, -1)
        .flatMap((id) => ancestors.get(id) ?? []),
    ].flatMap(({ name }) => nameWords(name));
  const wanted = wordsAlong(part).map(otherSide).join();
  const twins = candidates.rows.filter((node) => node.id !== part.id && wordsAlong(node).join() === wanted);
  return twins.length === 1 ? twins[0] : undefined;
}
