import { printable } from "../lib/markup.ts";

export interface Finding {
  name: string;
  status: "passed" | "failed" | "warning" | "noted" | "not_run";
  detail?: string | null;
  remedy?: string;
}

const LABELS = { passed: "ok", failed: "FAILED", warning: "warning", noted: "noted", not_run: "not run" };

export function findingLine({ name, status, detail }: Finding): string {
  const answer = detail ? `${name.endsWith("?") ? "" : ":"} ${detail}` : "";
  return printable(`${LABELS[status].padEnd(8)} ${name}${answer}`);
}

export function hasFailed({ status }: Finding): boolean {
  return status === "failed";
}
