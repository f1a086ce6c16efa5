import type * as z from "zod";
import { editingOperations } from "./topics/editing.ts";
import { extensionOperations } from "./topics/extensions.ts";
import { optimizingOperations } from "./topics/optimizing.ts";
import { pictureOperations } from "./topics/pictures.ts";
import { questionOperations } from "./topics/questions.ts";
import { readingOperations } from "./topics/reading.ts";
import { fileOperations } from "./topics/scene-files.ts";
import { selftestOperations } from "./topics/selftest.ts";
import { variantOperations } from "./topics/variants.ts";

/**
 * All that the server can ask of the bridge. `npm run docs` generates the bridge's `wire.py` from it.
 * The server imports only its types, so it costs nothing at start-up and no answer is parsed twice.
 */
export const OPERATIONS = {
  ...editingOperations,
  ...extensionOperations,
  ...fileOperations,
  ...optimizingOperations,
  ...pictureOperations,
  ...questionOperations,
  ...readingOperations,
  ...selftestOperations,
  ...variantOperations,
};

export type OperationName = keyof typeof OPERATIONS;
export type ArgsOf<N extends OperationName> = z.input<(typeof OPERATIONS)[N]["args"]>;
export type ResultOf<N extends OperationName> = z.output<(typeof OPERATIONS)[N]["result"]>;

/** An operation with its own arguments, to be run later. */
export type OperationCall = { [N in OperationName]: { name: N; args: ArgsOf<N> } }[Exclude<
  OperationName,
  "read" | "staged_read"
>];
