import { destination, type Logger, pino } from "pino";
import { readableStack } from "../lib/stacks.ts";
import type { Settings } from "./settings.ts";

export type { Logger };

/** Standard output belongs to the protocol. Callers log names and codes, never arguments or replies. */
export function createLogger(settings: Settings): Logger {
  const options = { level: settings.LOG_LEVEL, base: undefined, serializers: { stack: readableStack } };
  return pino(options, destination({ fd: 2, sync: true }));
}
