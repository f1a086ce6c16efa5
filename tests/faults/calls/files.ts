import { basename, dirname, join } from "node:path";
import { SCENE_FILES } from "../artist.ts";
import type { Scene } from "../model.ts";
import { oneIn, oneOf } from "../random.ts";
import type { Calls, Request, Situation } from "./request.ts";

/** Files to import, which each round's folder holds. */
export const IMPORTS = { "good.obj": "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n", "bad.obj": "not a mesh\n" };

const beside = (scene: Scene, name: string) => join(dirname(scene.get("scene", "file")), name);

export function save({ scene }: Situation): Request {
  const name = oneIn(2) ? oneOf(SCENE_FILES) : undefined;
  const file = name ?? basename(scene.get("scene", "file"));
  return {
    tool: name ? "save_scene_as" : "save_scene",
    args: name ? { path: beside(scene, name) } : {},
    isPermanent: true,
    expect(expected) {
      expected.allow("files", file);
      expected.allow("scene", "file");
      expected.require(`${file} holds the scene`, (after) => after.isSavedIn(file));
    },
  };
}

export const FILE_CALLS: Calls = {
  save: [4, save],
  load: [
    1,
    ({ scene }) => {
      const name = oneOf(Object.keys(scene.files));
      return {
        tool: "load_scene",
        args: { path: beside(scene, name) },
        isPermanent: true,
        reloads: true,
        expect(expected) {
          expected.replacesScene = true;
          expected.require(`the scene is what ${name} holds`, (after) => after.isSavedIn(name));
        },
      };
    },
  ],
  import: [
    1,
    ({ scene }) => {
      const names = oneIn(2) ? ["good.obj"] : Object.keys(IMPORTS);
      return {
        tool: "import_files",
        args: { paths: names.map((name) => beside(scene, name)) },
        expect(expected) {
          expected.allowNew(/^transform$/);
          expected.create(/^geometry$/, "good");
          if (names.length === 1) return;
          expected.impossible = "bad.obj cannot be imported";
          expected.mayBePartial = true;
        },
      };
    },
  ],
};
