import { once } from "node:events";
import { asToolError } from "../../../lib/errors.ts";
import { removeFile } from "../../../lib/storage/disk.ts";
import type { Failure, Task } from "./formats.ts";

/** The process that `formats.ts` starts for one task. */

async function run(task: Task): Promise<unknown> {
  if ("texts" in task) return (await import("./fonts.ts")).fontsFor(task.texts);
  const { format, file, deck } = task;
  const write =
    format === "pdf" ? (await import("./pdf.ts")).writePdf : (await import("./pptx.ts")).writePptx;
  return write(file, deck);
}

const [task] = (await once(process, "message")) as [Task];
try {
  await run(task);
} catch (thrown) {
  if ("file" in task) removeFile(task.file);
  const { code, message } = asToolError(thrown);
  process.send?.({ code, message } satisfies Failure);
}
