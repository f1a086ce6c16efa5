/** The simulator's objects, as its Terminal gives them. Nothing here passes through the bridge. */
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { Simulator } from "../tests/support/processes.ts";

/** The values of `sim.objects()`, with defaults filled in and other objects in place of their marks. */
export type SceneObject = Record<string, any>;

const LINKS = ["parent", "material", "link", "children", "members"];
/** These follow from other values, or are only where the artist looks. */
const IGNORED = /\.(box|nodes)$|^scene\.(materials|selection)$|^Perspective\.(lens|transform)$/;

export type Scene = Awaited<ReturnType<typeof readScene>>;

export async function readScene(vred: Simulator) {
  const { defaults, ...values } = JSON.parse(await vred.py("print(sim.objects())"));
  values.scene.name = "scene";
  const objects: Record<string, SceneObject> = {};
  for (const mark in values) objects[mark] = { ...defaults, ...values[mark], mark };
  for (const object of Object.values(objects)) {
    for (const key of LINKS) {
      const marks = object[key];
      object[key] = Array.isArray(marks) ? marks.map((mark) => objects[mark]) : objects[marks];
    }
  }
  const all = (name: string | RegExp, kind?: string) =>
    Object.values(objects).filter(
      (each) =>
        (kind ? each.kind === kind : each.kind !== "state" && !each.in_editor) &&
        (typeof name === "string" ? each.name === name : name.test(each.name)),
    );
  return {
    values: values as Record<string, SceneObject>,
    /** Nodes and materials by name. A kind finds the others: set, set_group, viewpoint or annotation. */
    all,
    one(name: string | RegExp, kind?: string) {
      const found = all(name, kind);
      assert.equal(found.length, 1, `${found.length} objects are named ${name}`);
      return found[0]!;
    },
  };
}

/** Each is `Name.property`, `+kind Name` for a new object, or `-kind Name` for one that is gone. */
export function differences({ values: before }: Scene, { values: after }: Scene): string[] {
  // A child that came or went is reported itself, so only the order of the others counts.
  const stayed = (mark: string) => before[mark]?.parent === after[mark]?.parent;
  const read = (object: SceneObject, key: string) =>
    key === "children" ? object.children?.filter(stayed) : object[key];
  const found = Object.keys({ ...before, ...after }).flatMap((mark) => {
    const [old, now] = [before[mark], after[mark]];
    if (!old) return `+${now!.kind} ${now!.name ?? ""}`;
    if (!now) return `-${old.kind} ${old.name ?? ""}`;
    return Object.keys({ ...old, ...now })
      .filter((key) => !isDeepStrictEqual(read(old, key), read(now, key)))
      .map((key) => `${old.name}.${key}`);
  });
  return [...new Set(found)].filter((each) => !IGNORED.test(each));
}
