import { removeFile } from "../../../lib/storage/disk.ts";
import { inSubprocess } from "../../subprocess.ts";
import type { Deck } from "./layout.ts";

export const DECK_FORMATS = ["pptx", "pdf"] as const;
export type DeckFormat = (typeof DECK_FORMATS)[number];

/** Refuses text that a format could not show. Call it before the first picture. */
export async function checkWording(formats: readonly string[], texts: string[]): Promise<void> {
  if (formats.includes("pdf")) await inSubprocess("fonts", texts);
}

export function writeDeck(format: DeckFormat, file: string, { figures, ...deck }: Deck): Promise<void> {
  // A caller's figures may carry much else.
  const plain = figures.map(({ copies, aspect, title, shortTitle, caption, body, warning, speakerNotes }) => {
    return { copies, aspect, title, shortTitle, caption, body, warning, speakerNotes };
  });
  return inSubprocess(format, file, { ...deck, figures: plain }).catch((error) => {
    removeFile(file);
    throw error;
  });
}
