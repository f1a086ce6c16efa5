import { basename } from "node:path";
import { SCENE_FILES } from "../artist.ts";
import { oneIn, oneOf } from "../random.ts";
import type { Calls, Request, Situation } from "./request.ts";

/** Files to import, which each round's folder holds. */
export const IMPORTS = { "good.obj": "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n", "bad.obj": "not a mesh\n" };

export function save({ scene }: Situation): Request {
  const open = scene.get("scene", "file");
  const name = oneIn(2) ? oneOf(SCENE_FILES) : undefined;
  const file = name ?? basename(open);
  return {
    tool: name ? "save_scene_as" : "save_scene",
    args: name ? { path: open.replace(basename(open), name) } : {},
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
  import: [
    1,
    ({ scene }) => {
      const open = scene.get("scene", "file");
      const names = oneIn(2) ? ["good.obj"] : Object.keys(IMPORTS);
      return {
        tool: "import_files",
        args: { paths: names.map((name) => open.replace(basename(open), name)) },
        isPermanent: true,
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
