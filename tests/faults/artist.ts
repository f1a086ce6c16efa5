/** What the artist does, as Python for VRED's Terminal. The model takes over whatever the scene then holds. */
import type { Id, Scene } from "./model.ts";
import { below, fresh, oneIn, oneOf, type Table } from "./random.ts";
import { PLAIN_MATERIALS } from "./start.ts";

export interface Desk {
  scene: Scene;
  /** One of these nodes, and most often one at or beside what the agent works on. */
  pick(nodes: Id[]): Id;
  /** The full path of a scene file. */
  pathOf(name: string): string;
}

export const SCENE_FILES = ["start.vpb", "second.vpb", "third.vpb"];

export const node = (id: Id) => `sim.find("${id}")`;
const spot = () => `QVector3D(${below(2000)}.5, ${below(800)}.5, ${below(1000)}.5)`;

/** These leave each unique path with the node that it named. */
export const VALUE_EDITS: Table<Desk, string> = {
  moves: [4, ({ scene, pick }) => `${node(pick(scene.movableParts()))}.setTranslation(${spot()})`],
  "hides or shows": [
    3,
    ({ scene, pick }) => `n = ${node(pick(scene.parts()))}; n.setVisibilityFlag(not n.getVisibilityFlag())`,
  ],
  paints: [
    2,
    ({ scene, pick }) =>
      `${node(pick(scene.parts("geometry")))}.applyMaterial(${node(scene.material(oneOf(PLAIN_MATERIALS)))})`,
  ],
  chooses: [
    2,
    ({ scene, pick }) => {
      const id = pick(scene.parts("switch"));
      return `${node(id)}.setChoice(${below(scene.children(id).length + 1) - 1})`;
    },
  ],
  relabels: [1, ({ scene, pick }) => `${node(pick(scene.parts()))}.setName("${fresh("Part")}")`],
};

const small = (scene: Scene) => scene.parts().filter((id) => scene.subtree(id).length <= 3);

export const EDITS: Table<Desk, string> = {
  ...VALUE_EDITS,
  deletes: [3, ({ scene, pick }) => `vrScenegraphService.deleteNodes([${node(pick(small(scene)))}])`],
  reorders: [3, ({ scene, pick }) => `n = ${node(pick(scene.parts()))}; n.getParent().children.append(n)`],
  "renames to a namesake": [
    1,
    ({ scene, pick }) => `${node(pick(scene.parts()))}.setName("${scene.get(pick(scene.parts()), "name")}")`,
  ],
  reparents: [
    2,
    ({ scene, pick }) => {
      const id = pick(scene.parts());
      const groups = [scene.model, ...scene.parts("transform"), ...scene.parts("switch")];
      const parent = oneOf(groups.filter((group) => !scene.subtree(id).includes(group)));
      return `${node(parent)}.children.append(${node(id)})`;
    },
  ],
  duplicates: [
    2,
    ({ scene, pick }) => {
      const id = pick(small(scene).filter((each) => scene.get(each, "kind") !== "switch"));
      const copy = `[n] = vrScenegraphService.duplicateNodes([${node(id)}])`;
      return oneIn(2) ? copy : `${copy}; n.setTranslation(${spot()})`;
    },
  ],
};

const open = (path: string) => `sim.open(${JSON.stringify(path)})`;
const save = (path: string) => `vrFileIOService.saveFile(${JSON.stringify(path)})`;

/** Each of these loads a scene. */
export const RELOADS: Table<Desk, string> = {
  "saves and reopens": [
    4,
    ({ scene }) => [save, open].map((step) => step(scene.get("scene", "file"))).join("; "),
  ],
  "saves under another name and reopens": [
    1,
    ({ pathOf }) => {
      const path = pathOf(oneOf(SCENE_FILES));
      return `${save(path)}; ${open(path)}`;
    },
  ],
  "opens a file without saving": [1, ({ scene, pathOf }) => open(pathOf(oneOf(Object.keys(scene.files))))],
};
