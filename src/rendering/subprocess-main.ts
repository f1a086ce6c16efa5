import { once } from "node:events";
import { asToolError } from "../lib/errors.ts";
import { makeCrashesReadable } from "../lib/stacks.ts";
import type { Delivery } from "./engines/image-files.ts";
import type { Deck } from "./reports/deck/layout.ts";

/** The program that `subprocess.ts` starts for one task. */

const TASKS = {
  image: async (delivery: Delivery) => (await import("./engines/image-files.ts")).deliverHere(delivery),
  async fonts(texts: string[]) {
    await (await import("./reports/deck/fonts.ts")).fontsFor(texts);
  },
  pdf: async (file: string, deck: Deck) => (await import("./reports/deck/pdf.ts")).writePdf(file, deck),
  pptx: async (file: string, deck: Deck) => (await import("./reports/deck/pptx.ts")).writePptx(file, deck),
};
export type Tasks = typeof TASKS;

makeCrashesReadable();
const [{ name, args }] = await once(process, "message");
try {
  process.send?.({ result: await Reflect.get(TASKS, name)(...args) });
} catch (thrown) {
  const { code, message } = asToolError(thrown);
  process.send?.({ error: { code, message } });
}
