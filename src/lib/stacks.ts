import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { fileURLToPath } from "node:url";

/** Node's own source maps would hold 10 MiB from the start. These are read only when a trace is shown. */

const BUILT_POSITION = /(file:\S+\.js):(\d+):(\d+)/g;

function sourcePosition(position: string, url: string, line: string, column: string): string {
  try {
    const map = new SourceMap(JSON.parse(readFileSync(new URL(`${url}.map`), "utf8")));
    const entry = map.findEntry(Number(line) - 1, Number(column) - 1);
    if (!("originalSource" in entry)) return position;
    const file = fileURLToPath(new URL(entry.originalSource, url));
    return `${file}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  } catch {
    // A dependency may come without a map.
    return position;
  }
}

/** A stack trace with the source's files and lines in place of the build's. */
export function readableStack(stack = ""): string {
  return stack.replace(BUILT_POSITION, sourcePosition);
}

/** Node still prints an uncaught error and exits as it usually does. */
export function makeCrashesReadable(): void {
  process.on("uncaughtExceptionMonitor", (error) => {
    if (error instanceof Error) error.stack = readableStack(error.stack);
  });
}
