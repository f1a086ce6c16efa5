import { fold } from "./names.ts";

/** Names that every file system accepts, and tells apart. */

const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?$/i;
const FORBIDDEN = /[*?<>|":\\\p{Cc}]|[. ]$/u;
export const MAX_NAME_BYTES = 255;

export function isPortableName(name: string): boolean {
  return !FORBIDDEN.test(name) && !DEVICE.test(name);
}

/** Equal for names that some file system takes for one. */
export function fileKey(name: string): string {
  return fold(name).toUpperCase();
}

/** Any text as a file name that every system accepts. It keeps letters of all scripts. */
export function fileStem(text: string): string {
  const plain = text.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}_+-]+/gu, "_");
  let stem = [...plain.replace(/^[_-]+|_+$/g, "")].slice(0, 100).join("");
  while (Buffer.byteLength(stem) > 150) stem = [...stem].slice(0, -1).join("");
  return stem === "" ? "unnamed" : DEVICE.test(stem) ? `${stem}_` : stem;
}

/** A file name with no more changed than some file system forbids, since such files get passed on. */
export function plainFileName(stem: string, extension: string): string {
  const letters = [...stem.replace(/[*?<>|":\\/\p{Cc}]/gu, "_")].slice(0, MAX_NAME_BYTES);
  while (Buffer.byteLength(letters.join("") + extension) > MAX_NAME_BYTES) letters.pop();
  const name = letters.join("") + extension;
  return DEVICE.test(name) ? `_${name}` : name;
}

/** Hands out stems that differ from each other and from those reserved, in any letter case. */
export function distinctStems(reserved: string[] = []): (text: string) => string {
  const taken = new Set(reserved.map(fileKey));
  const repeats = new Map<string, number>();
  return (text) => {
    const stem = fileStem(text);
    let name = stem;
    while (taken.has(fileKey(name))) {
      repeats.set(stem, (repeats.get(stem) ?? 1) + 1);
      name = `${stem}-${repeats.get(stem)}`;
    }
    taken.add(fileKey(name));
    return name;
  };
}
