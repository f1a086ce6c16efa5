import { first } from "../lib/lists.ts";
import { nameWords, wordsOf } from "../lib/words.ts";
import type { Vred } from "../vred/client.ts";
import type { Target } from "../vred/protocol.ts";
import { namesAlong } from "./kinship.ts";

const MAX_CANDIDATES = 2000;

const otherSide = (word: string) => (word === "left" ? "right" : word === "right" ? "left" : word);

/** The one node that is named like this one, ancestors included, but for left and right. */
export async function oppositeTwin(vred: Vred, reference: string): Promise<Target | undefined> {
  const part = first(await vred.rows({ from: "nodes", refs: [reference] }));
  const wordsAlong = (node: Target) => namesAlong(node).flatMap(nameWords);
  const wanted = wordsAlong(part).map(otherSide).join();
  const shared = wordsOf(part.name).find((word) => nameWords(word).every((each) => otherSide(each) === each));
  const where = { names: shared ? [shared] : ["l", "r"] };
  const candidates = await vred.rows({ from: "nodes", where, max_rows: MAX_CANDIDATES });
  const twins = candidates.filter((node) => node.id !== part.id && wordsAlong(node).join() === wanted);
  return twins.length === 1 ? twins[0] : undefined;
}
