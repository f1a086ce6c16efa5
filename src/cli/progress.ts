import { SingleBar } from "cli-progress";
import { printable } from "../lib/markup.ts";

/** A bar on standard error. It draws nothing unless that is a terminal. */
export function progressBar(): { update(done: number, total: number, message?: string): void; stop(): void } {
  const bar = new SingleBar({
    format: "{bar} {value}/{total} {message}",
    clearOnComplete: true,
    barsize: 24,
  });
  return {
    update(done, total, message = "") {
      const payload = { message: printable(message) };
      bar.setTotal(total);
      if (bar.isActive) bar.update(done, payload);
      else bar.start(total, done, payload);
    },
    stop: () => bar.stop(),
  };
}
