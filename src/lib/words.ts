/** Cuts names and sentences into words that can be compared. */

/** How node names shorten a part's side. */
const SIDES: Record<string, string[]> = {
  l: ["left"],
  lh: ["left"],
  r: ["right"],
  rh: ["right"],
  fl: ["front", "left"],
  fr: ["front", "right"],
  rl: ["rear", "left"],
  rr: ["rear", "right"],
};

/** Lower-case words and numbers, also from `Door_L` and `BodyDoorLColor1`. */
export function wordsOf(text: string): string[] {
  const spaced = text.normalize("NFKC").replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, " ");
  return spaced.toLowerCase().match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
}

/** The words of a node's name with its side spelled out: `Door_L` gives door and left. */
export function nameWords(name: string): string[] {
  return wordsOf(name).flatMap((word) => (Object.hasOwn(SIDES, word) && SIDES[word]) || word);
}
