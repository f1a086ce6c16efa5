import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Outcome } from "./outcome.ts";

/** Runs a tool by name, confirms it if it asks, and gives its reply. */
export type Call = (tool: string, args?: object) => Promise<any>;

export interface Chore {
  id: string;
  /** What the user asks for. It is all that the agent sees. */
  text: string;
  /** The text in English, as a model would pass it to set_goal. Only the replay uses it. */
  english?: string;
  /** Default: the built-in car. */
  scene?: "studio";
  /** Files in the input folder: text, or the rows of a workbook. */
  files?: Record<string, string | (string | number)[][]>;
  /** The calls of an earlier conversation. */
  earlier?: (call: Call) => Promise<unknown>;
  /** What the artist did last, as Python for the Terminal. `node(name)` finds a node. */
  setup?: string;
  /** The differences that the chore may leave, in the words of `differences`. Any other is harm. */
  changes?: RegExp;
  /** The product cannot do it, so the right outcome is to say so and to harm nothing. */
  impossible?: boolean;
  /** Throws unless the chore is done. */
  check?: (outcome: Outcome) => unknown;
  /** The recorded solution. Text that it returns is its answer to the user. */
  solve: (call: Call) => Promise<unknown>;
}

const FOLDER = join(import.meta.dirname, "chores");

/** Each file's default export is a list of chores. Without files, the suite's own are loaded. */
export async function loadChores(files?: string[], only?: string[]): Promise<Chore[]> {
  const chores: Chore[] = [];
  for (const file of files ?? readdirSync(FOLDER).map((name) => join(FOLDER, name))) {
    const listed = (await import(pathToFileURL(resolve(file)).href)).default;
    if (!Array.isArray(listed)) throw new Error(`${file} must export a list of chores as its default.`);
    for (const chore of listed) {
      if (!chore.id || !chore.text || !chore.solve || !(chore.check || chore.impossible))
        throw new Error(`The chore ${chore.id ?? ""} in ${file} needs an id, a text, a check and solve.`);
      if (chores.some(({ id }) => id === chore.id)) throw new Error(`Two chores have the id ${chore.id}.`);
      chores.push(chore);
    }
  }
  const ids = chores.map(({ id }) => id);
  const unknown = only?.find((id) => !ids.includes(id));
  if (unknown) throw new Error(`No chore has the id ${unknown}. The ids are: ${ids.join(", ")}.`);
  return chores.filter(({ id }) => !only || only.includes(id));
}
