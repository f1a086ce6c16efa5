/** What a chore's check can read: the scene before and after, the files, the Terminal and the answer. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import sharp from "sharp";
import { type Simulator, tempFolder } from "../tests/support/processes.ts";
import type { Scene, SceneObject } from "./scene.ts";

interface Shot {
  sets?: string[];
  /** A saved viewpoint. */
  view: string;
  size: [width: number, height: number];
  alpha?: boolean;
  /** What the file's path must match. */
  file?: RegExp;
  /** More Python that sets the scene up. */
  setup?: string;
}

/** Two pictures show the same if at most this share of their values differs by more than JPEG's noise. */
const MAX_DIFFERING = 0.001;
const NOISE = 32;

async function looksAlike(...files: [string, string]) {
  const [a, b] = await Promise.all(files.map((file) => sharp(file).resize(320).flatten().raw().toBuffer()));
  return a!.filter((value, at) => Math.abs(value - b![at]!) > NOISE).length <= a!.length * MAX_DIFFERING;
}

export type Outcome = ReturnType<typeof outcomeOf>;

export function outcomeOf(vred: Simulator, before: Scene, after: Scene, answer: string) {
  /** The paths, in the output and save folders, that match. They are matched with forward slashes. */
  const files = (pattern: RegExp) =>
    ["output", "save"].flatMap((folder) =>
      readdirSync(join(vred.home, folder), { recursive: true, encoding: "utf8" })
        .filter((path) => pattern.test(path.replaceAll("\\", "/")))
        .map((path) => join(vred.home, folder, path)),
    );
  const file = (pattern: RegExp) => files(pattern).sort().at(-1) ?? assert.fail(`No file matches ${pattern}`);
  const activate = (sets: string[]) =>
    vred.py(sets.map((set) => `selectVariantSet(${JSON.stringify(set)})`).join("\n"));

  return {
    before,
    after,
    answer,
    /** The Terminal. `before` and `after` are already read, so a check may change the scene. */
    py: vred.py,
    value: vred.value,
    activate,
    files,
    file,
    text: (pattern: RegExp) => readFileSync(file(pattern), "utf8"),
    image: (pattern: RegExp) => sharp(file(pattern)).metadata(),
    /** The texts of the matching parts of a deck or a workbook. */
    parts: (pattern: RegExp, part: RegExp) =>
      Object.values(unzipSync(readFileSync(file(pattern)), { filter: ({ name }) => part.test(name) })).map(
        (bytes) => strFromU8(bytes),
      ),
    /** The name of what a switch, or a switch material, shows in the Terminal now. */
    async shown(name: string): Promise<string> {
      const { nodes, materials } = await vred.state();
      const material = materials.find((each: SceneObject) => each.name === name);
      if (material) return material.choices[material.choice];
      const { choice } = Object.values<SceneObject>(nodes).find((each) => each.name === name)!;
      return after.one(name).children[choice]?.name;
    },
    /** The middle of a geometry's box in the world. */
    center: ({ box }: SceneObject): number[] => [0, 1, 2].map((axis) => (box[axis] + box[axis + 3]) / 2),
    near(actual: number[], expected: number[], tolerance: number) {
      const isNear = expected.every((value, at) => Math.abs(actual[at]! - value) <= tolerance);
      assert.ok(isNear, `${actual} is not within ${tolerance} of ${expected}`);
    },
    /** Draws the shot in the simulator itself, and fails unless a delivered image of that size shows the same. */
    async pictured({ sets = [], view, size, alpha, file = /\.(png|jpg|tif)$/, setup = "" }: Shot) {
      const reference = join(tempFolder(), "reference.png");
      await activate(sets);
      await vred.py(`${setup}
from simulator.render import draw, scene_options
from simulator.session import session
session.scene.set_view(next(n for n in session.scene.camera_root.walk() if n.props.name == ${JSON.stringify(view)}).props.lens)
draw(session.scene, ${JSON.stringify(reference)}, ${size.join(", ")}, scene_options(session.scene)._replace(alpha=${alpha ? "True" : "False"}))`);
      for (const path of files(file)) {
        const { width, height } = await sharp(path).metadata();
        if (width === size[0] && height === size[1] && (await looksAlike(path, reference))) return;
      }
      assert.fail(`No ${size.join(" x ")} image matching ${file} shows [${sets}] from ${view}`);
    },
  };
}
