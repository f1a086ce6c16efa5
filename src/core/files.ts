import { readdirSync, readFileSync } from "node:fs";
import { systemCode } from "./errors.ts";

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

export function readTextIfThere(file: string): string | undefined {
  return unlessMissing(() => new TextDecoder().decode(readFileSync(file)));
}

export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}
