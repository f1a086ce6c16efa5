import { destination, type Logger, pino } from "pino";
import type { Settings } from "./settings.ts";

export type { Logger };

/** Standard output belongs to the protocol. Callers log names and codes, never arguments or replies. */
export function createLogger(settings: Settings): Logger {
  return pino({ level: settings.LOG_LEVEL, base: undefined }, destination({ fd: 2, sync: true }));
}
