import { fork } from "node:child_process";
import { once } from "node:events";
import { packageFile } from "../../../config/package.ts";
import { ToolError } from "../../../lib/errors.ts";
import type { Deck } from "./layout.ts";

/**
 * Decks are written by a process that ends with the job. Their libraries and fonts take over 100 MiB, which
 * the server would keep, and a large deck would hold up its other calls.
 */

export const DECK_FORMATS = ["pptx", "pdf"] as const;
export type DeckFormat = (typeof DECK_FORMATS)[number];

export type Task = { texts: string[] } | { format: DeckFormat; file: string; deck: Deck };
export type Failure = Pick<ToolError, "code" | "message">;

async function inWriter(task: Task): Promise<void> {
  const writer = fork(packageFile("dist", "deck-writer.js"), {
    execArgv: ["--max-semi-space-size=1", "--optimize-for-size"],
    serialization: "advanced",
    // Standard output belongs to the protocol.
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  let failure: Failure | undefined;
  writer.on("message", (message: Failure) => {
    failure = message;
  });
  writer.send(task);
  const [status, signal] = await once(writer, "close");
  if (failure) throw new ToolError(failure.code, failure.message);
  if (status !== 0) throw new Error(`the deck's writer ended with ${signal ?? status}`);
}

/** Refuses text that a format could not show. Call it before the first picture. */
export async function checkWording(formats: readonly string[], texts: string[]): Promise<void> {
  if (formats.includes("pdf")) await inWriter({ texts });
}

export function writeDeck(format: DeckFormat, file: string, { figures, ...deck }: Deck): Promise<void> {
  // A caller's figures may carry much else.
  const plain = figures.map(({ copies, aspect, title, caption, body, warning, speakerNotes }) => {
    return { copies, aspect, title, caption, body, warning, speakerNotes };
  });
  return inWriter({ format, file, deck: { ...deck, figures: plain } });
}
