import type { Deck } from "./layout.ts";

/** The libraries behind these are large, so each loads only when its format is asked for. */

export const DECK_FORMATS = ["pptx", "pdf"] as const;
export type DeckFormat = (typeof DECK_FORMATS)[number];

/** Refuses text that a format could not show. Call it before the first picture. */
export async function checkWording(formats: readonly string[], texts: string[]): Promise<void> {
  if (formats.includes("pdf")) await (await import("./fonts.ts")).fontsFor(texts);
}

export async function writeDeck(format: DeckFormat, file: string, deck: Deck): Promise<void> {
  const write =
    format === "pdf" ? (await import("./pdf.ts")).writePdf : (await import("./pptx.ts")).writePptx;
  await write(file, deck);
}
