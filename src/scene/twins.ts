import { byId, first } from "../lib/lists.ts";
import { nameWords, wordsOf } from "../lib/words.ts";
import type { Vred } from "../vred/client.ts";
import type { Target } from "../vred/protocol.ts";
import { Kinship } from "./kinship.ts";

const MAX_CANDIDATES = 2000;
const MAX_SIMILAR = 8;
const MAX_ANCESTORS = 20_000;

const otherSide = (word: string) => (word === "left" ? "right" : word === "right" ? "left" : word);
const isSide = (word: string) => otherSide(word) !== word;
const withoutNumbers = (words: string[]) => words.filter((word) => !/^\p{N}/u.test(word));

/** Ever looser spellings of the names along a path, the node's own first. Twins often have part numbers of their own. */
const SPELLINGS: ((names: string[][]) => string[])[] = [
  (names) => names.flat(),
  ([own = [], ...above]) => [...withoutNumbers(own), ...above.flat()],
  (names) => withoutNumbers(names.flat()),
];

/**
 * `twin` is the one node that is named like this one, ancestors included, but for left and right and for
 * numbers. Failing that, `similar` has the nodes that it may be, the likeliest first.
 */
export async function findTwin(vred: Vred, reference: string): Promise<{ twin?: Target; similar: Target[] }> {
  const part = first(await vred.rows({ from: "nodes", refs: [reference] }));
  const [longest] = withoutNumbers(wordsOf(part.name))
    .filter((word) => !nameWords(word).some(isSide))
    .sort((a, b) => b.length - a.length);
  const where = { names: longest ? [longest] : ["l", "r"] };
  const search = { from: "nodes", refs: [reference], where } as const;
  const { candidates, above } = await vred.read({
    candidates: { ...search, max_rows: MAX_CANDIDATES, kinship: true },
    above: { ...search, expand: "ancestors", max_rows: MAX_ANCESTORS },
  });
  if ([candidates, above].some(({ rows, total }) => rows.length < total)) return { similar: [] };
  const [kinship, ancestors] = [new Kinship(candidates), byId(above.rows)];
  const namesAlong = (node: Target) =>
    [
      node,
      ...kinship
        .ancestors(node)
        .slice(0, -1)
        .flatMap((id) => ancestors.get(id) ?? []),
    ].map(({ name }) => nameWords(name));
  const own = namesAlong(part);
  const others = candidates.rows
    .filter((node) => kinship.outermost([part, node]).length === 2)
    .map((node) => ({ node, names: namesAlong(node) }));

  for (const [looseness, spell] of SPELLINGS.entries()) {
    const spelled = (words: string[]) => others.filter(({ names }) => spell(names).join() === words.join());
    // Where numbers are all that tells the part from another on its own side, they cannot be left out.
    if (looseness > 0 && (!spell(own).some(isSide) || spelled(spell(own)).length > 0)) break;
    const twins = spelled(spell(own).map(otherSide));
    if (twins.length === 1) return { twin: first(twins).node, similar: [] };
  }
  const wanted = own.map((words) => words.map(otherSide));
  const shared = (a: string[] = [], b: string[] = []) => a.filter((word) => b.includes(word)).length;
  const ranked = others
    .map(({ node, names }) => ({
      node,
      inName: shared(wanted[0], names[0]),
      inPath: shared(wanted.flat(), names.flat()),
    }))
    .sort((a, b) => b.inName - a.inName || b.inPath - a.inPath);
  return { similar: ranked.slice(0, MAX_SIMILAR).map(({ node }) => node) };
}
