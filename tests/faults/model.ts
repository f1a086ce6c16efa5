/**
 * The fault test's own model of a scene. It shares no code with the product, and knows each object by
 * the simulator's mark, which outlasts renaming, reparenting, saving and reopening.
 */
import { oneIn, oneOf } from "./random.ts";

export type Id = string;
type Objects = Record<Id, Record<string, any>>;

/** One value of one object. The property `exists` stands for the object itself. */
export interface Change {
  id: Id;
  property: string;
  before: any;
  after: any;
}

export const keyOf = ({ id, property }: Pick<Change, "id" | "property">) => `${id} ${property}`;

/** VRED stores numbers in single precision. */
export function same(a: any, b: any): boolean {
  if (a === b) return true;
  if (typeof a === "number" && typeof b === "number")
    return Math.abs(a - b) <= 1e-5 * Math.max(10, Math.abs(a));
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

/** These follow from other values. `nodes` lists the clones of a node, itself included. */
const DERIVED = ["box", "nodes"];
/** These hold every object of some kind, so they change with each that comes or goes. */
const MEMBER_LISTS = ["children", "materials"];
export const NO_CHILD = "none";
export const EVERY_CHILD = "all";

export class Scene {
  private readonly objects: Objects;
  private readonly defaults: Objects[Id];

  /** `files` holds what the scene files hold, by name. The object `files` has the time when each was written. */
  constructor(
    { defaults, ...objects }: Objects,
    readonly files: Record<string, Scene> = {},
  ) {
    this.objects = objects;
    this.defaults = defaults!;
  }

  has(id: Id) {
    return id in this.objects;
  }

  /** A switch's `choice` is the child that it shows, not an index. */
  get(id: Id, property: string): any {
    const values = this.objects[id];
    if (property === "exists") return values !== undefined;
    const value = values && (values[property] ?? this.defaults[property]);
    if (property !== "choice" || !values) return value;
    return value === -2 ? EVERY_CHILD : ((values.children ?? values.members)?.[value] ?? NO_CHILD);
  }

  with(changes: Change[]): Scene {
    const objects: Objects = { ...this.objects, defaults: this.defaults };
    for (const { id, property, after } of changes.filter((change) => this.has(change.id))) {
      const options = this.get(id, "children") ?? this.get(id, "members");
      const index = () => (after === EVERY_CHILD ? -2 : options.indexOf(after));
      objects[id] = { ...objects[id], [property]: property === "choice" ? index() : after };
    }
    return new Scene(objects, this.files);
  }

  changesTo(later: Scene): Change[] {
    const changes: Change[] = [];
    const isInBoth = (id: Id) => this.has(id) && later.has(id);
    for (const id of Object.keys({ ...this.objects, ...later.objects })) {
      const stored = Object.keys({ ...this.objects[id], ...later.objects[id] });
      if (this.get(id, "kind") === "switch") stored.push("choice");
      for (const property of isInBoth(id) ? new Set(stored) : ["exists"]) {
        const [before, after] = [this, later].map((scene) => {
          const value = scene.get(id, property);
          return MEMBER_LISTS.includes(property) ? value.filter(isInBoth) : value;
        });
        if (!DERIVED.includes(property) && !same(before, after))
          changes.push({ id, property, before, after });
      }
    }
    return changes;
  }

  /** A box follows from other values and so is no change, but `with` cannot work it out. */
  boxChangesTo(later: Scene): Change[] {
    return this.all("geometry")
      .map((id) => ({ id, property: "box", before: this.get(id, "box"), after: later.get(id, "box") }))
      .filter(({ before, after }) => !same(before, after));
  }

  /** Whether the file of this name holds the scene as it is. */
  isSavedIn(name: string) {
    return this.files[name]?.changesTo(this).every(isAboutFiles) ?? false;
  }

  all(kind: string | RegExp, name?: string): Id[] {
    return Object.keys(this.objects).filter((id) => {
      const own = this.get(id, "kind") ?? "";
      const isOfKind = typeof kind === "string" ? own === kind : kind.test(own);
      return isOfKind && (name === undefined || this.get(id, "name") === name);
    });
  }

  material = (name: string) => oneOf(this.all(/^[A-Z]/, name));
  children = (id: Id): Id[] => this.get(id, "children") ?? [];
  subtree = (id: Id): Id[] => (this.has(id) ? [id, ...this.children(id).flatMap(this.subtree)] : []);
  ancestors = (id: Id): Id[] =>
    this.get(id, "parent") ? [this.get(id, "parent")].flatMap((up) => [up, ...this.ancestors(up)]) : [];
  geometryIn = (ids: Id[]) => ids.flatMap(this.subtree).filter((id) => this.get(id, "kind") === "geometry");

  get model(): Id {
    return this.all("transform", "Model")[0]!;
  }

  /** The nodes that calls and the artist work on. */
  parts(kind?: string): Id[] {
    return this.subtree(this.model)
      .slice(1)
      .filter((id) => !kind || this.get(id, "kind") === kind);
  }

  /** The parts, with the model's own node and with what was imported beside it. */
  content = () =>
    this.subtree(this.get("scene", "root")).filter((id) =>
      /transform|switch|geometry/.test(this.get(id, "kind")),
    );

  movableParts = () => this.parts().filter((id) => this.get(id, "kind") !== "switch");

  /** The objects that share this one's values: its clones, or the editor's node of a camera or light. */
  sharers(id: Id, property: string): Id[] {
    const isOwn = ["visible", "parent", "children", "exists"].includes(property);
    return isOwn || !this.get(id, "nodes")?.length ? [id] : this.get(id, "nodes");
  }

  isShown(id: Id): boolean {
    const parent = this.get(id, "parent");
    if (!parent) return this.has(id);
    const isChosen =
      this.get(parent, "kind") !== "switch" || [id, EVERY_CHILD].includes(this.get(parent, "choice"));
    return this.get(id, "visible") && isChosen && this.isShown(parent);
  }

  /** Looking around is no work: the camera and the selection. */
  isView = ({ id, property }: Change) => property === "selection" || this.get(id, "kind") === "camera";

  private line = (id: Id) => [id, ...this.ancestors(id)].slice(0, -1).reverse();

  path = (id: Id) => {
    const levels = this.line(id).map((each) => ({
      index: this.children(this.get(each, "parent")).indexOf(each),
      name: this.get(each, "name"),
    }));
    return this.get("scene", "has_other_paths")
      ? ["Root", ...levels.map(({ index, name }) => `${name}[${index + 1}]`)].join("|")
      : levels.map(({ index, name }) => `${index}:${name}`).join("/");
  };

  /** The path without its indexes. */
  place = (id: Id) =>
    this.line(id)
      .map((each) => this.get(each, "name"))
      .join("/");

  /** How an agent names a node: by its unique path, or at times by a name that only it has. */
  reference = (id: Id): string => {
    const name = this.get(id, "name");
    return oneIn(3) && this.all(/./, name).length === 1 ? name : this.path(id);
  };

  label = (id: Id) => (this.has(id) ? `${id} (${this.path(id) || (this.get(id, "name") ?? id)})` : id);
}

export const isAboutFiles = ({ id, property }: Change) => id === "files" || property === "file";
export const isStructural = ({ property }: Change) => ["exists", "parent", "children"].includes(property);
