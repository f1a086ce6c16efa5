import { extname, parse } from "node:path";
import { invalid } from "../lib/errors.ts";
import { fold, referencesFor } from "../lib/names.ts";
import { sceneName } from "../scene/scene-name.ts";
import { groupPaths, matchingGroups, setsInGroup } from "../scene/variant-groups.ts";
import type { Vred } from "../vred/client.ts";
import { hasFormat } from "./file-names.ts";
import { shotLabel } from "./labels.ts";
import type { Shot } from "./shots.ts";

const PLACEHOLDER = /\{([^{}]*)\}/g;

type Value = (shot: Shot, index: number) => string;

export interface Template {
  text: string;
  date: string;
  /** For a template without an ending of its own. */
  extension: string;
}

/** As YYYY-MM-DD, in the server's time zone. */
export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Names the shots that have no name of their own. Only the template itself makes folders and formats. */
export async function nameByTemplate(
  vred: Vred,
  { text, date, extension }: Template,
): Promise<(shots: Shot[]) => Shot[]> {
  if (/[{}]/.test(text.replace(PLACEHOLDER, "")))
    throw invalid(`file_name '${text}' has a brace without its partner.`);
  const sets = await vred.rows({ from: "variant_sets", fields: ["group"] });
  const reference = referencesFor(sets);
  const ofGroup = (group: string): Value => {
    const members = new Set(setsInGroup(sets, group).map(reference));
    return (shot) => {
      const set = shot.variant_sets.findLast((each) => members.has(each));
      if (set === undefined)
        throw invalid(
          `file_name has {${group}}, but the shot '${shotLabel(shot)}' has no set of that group.`,
        );
      return set;
    };
  };
  return (shots) => {
    const builtIn = new Map<string, Value>([
      ["scene", () => parse(sceneName(vred.scene.file)).name],
      ["variants", (shot) => shot.variant_sets.join("+") || "scene"],
      ["view", (shot) => shot.viewpoint],
      ["environment", (shot) => shot.environment ?? "default"],
      ["index", (_, index) => `${index + 1}`.padStart(Math.max(2, `${shots.length}`.length), "0")],
      ["date", () => date],
    ]);
    // A group may be called View. Its exact name comes first, as a saved view's does.
    const valueFor = (key: string): Value => {
      const own = builtIn.get(groupPaths(sets).includes(key) ? key : fold(key));
      if (own || matchingGroups(sets, key).length > 0) return own ?? ofGroup(key);
      const options = [...builtIn.keys(), ...groupPaths(sets)].slice(0, 40).map((each) => `{${each}}`);
      throw invalid(`file_name has {${key}}, which is no variant group and no other placeholder.`, {
        options,
      });
    };
    const values = new Map([...text.matchAll(PLACEHOLDER)].map(([, key = ""]) => [key, valueFor(key)]));
    const whole = hasFormat(extname(text.replace(PLACEHOLDER, "_"))) ? text : text + extension;
    return shots.map((shot, index) => {
      const fill = (_: string, key: string) => values.get(key)?.(shot, index).replaceAll("/", "_") ?? "";
      return { ...shot, file: shot.file ?? whole.replace(PLACEHOLDER, fill) };
    });
  };
}
