/** Who changed what in this round, and so what an undo or a restore has to bring back. */
import type { Expectation } from "./expectation.ts";
import { type Change, type Id, isAboutFiles, isStructural, keyOf, type Scene, same } from "./model.ts";
import { describeAll, Violation } from "./oracle.ts";

/** The scene at some point of the round. */
export interface Moment {
  scene: Scene;
  time: number;
  /** Counts the loads of a scene and of the bridge, after each of which object ids mean nothing. */
  load: number;
}

/** One call's edit, with the scene before it. */
export interface Edit extends Moment {
  changeIds: string[];
  flowId?: string;
  changes: Change[];
  asked: Expectation;
  /** The edits that this one took back. */
  undoes: Edit[];
  /** The keys of values whose earlier edit was undone by force from under this one. They need not go back to it. */
  undercut: string[];
  isUndone: boolean;
  /** Someone else has worked on its objects since. */
  isDisturbed: boolean;
}

export class History {
  load = 0;
  readonly edits: Edit[] = [];
  readonly checkpoints: (Moment & { id: string })[] = [];
  /** Flows that hold an edit which the model could not tie to a record. */
  readonly unclearFlows = new Set<string | undefined>();
  private time = 0;
  private readonly byHand = new Map<string, { time: number; value: unknown }>();
  private readonly pastValues = new Map<string, unknown[]>();
  /** For each value, the product's edits since anyone else last set it. */
  private readonly runs = new Map<string, { start: unknown; edits: Edit[] }>();

  now = (scene: Scene): Moment => ({ scene, time: ++this.time, load: this.load });
  applied = () => this.edits.filter(({ isUndone }) => !isUndone);
  held = (id: Id, property: string) => this.pastValues.get(keyOf({ id, property })) ?? [];

  /** Whether a value is one that the artist has set since then. */
  isArtists(scene: Scene, id: Id, property: string, since: Moment) {
    const last = this.byHand.get(keyOf({ id, property }));
    return last !== undefined && last.time > since.time && same(last.value, scene.get(id, property));
  }

  addByHand(changes: Change[]) {
    for (const change of changes) this.byHand.set(keyOf(change), { time: ++this.time, value: change.after });
    this.addForeign(changes);
  }

  addReload(changes: Change[]) {
    this.load++;
    this.addForeign(changes);
  }

  /** Changes that no undo of this round will take back. */
  addForeign(changes: Change[]) {
    this.remember(changes);
    for (const change of changes) this.runs.delete(keyOf(change));
    const namesObjects = ({ property }: Change) => ["choice", "selection"].includes(property);
    for (const edit of this.edits) {
      edit.isDisturbed ||= overlap(edit.changes, changes);
      edit.isDisturbed ||=
        changes.some(isStructural) && edit.changes.some((each) => namesObjects(each) || isStructural(each));
    }
  }

  /** A call that was done in part stands on the values that it asked for, even those that were so already. */
  noteAsked(asked: Expectation) {
    for (const edit of this.edits) edit.isDisturbed ||= edit.changes.some(asked.concerns);
  }

  addEdit(made: Moment & Pick<Edit, "changeIds" | "flowId" | "changes" | "asked" | "undoes">) {
    const changes = made.changes.filter((change) => !isAboutFiles(change));
    const edit = { ...made, changes, undercut: [], isUndone: false, isDisturbed: false };
    this.edits.push(edit);
    this.remember(changes);
    for (const change of edit.undoes.length > 0 ? [] : changes) {
      const run = this.runs.get(keyOf(change)) ?? { start: change.before, edits: [] };
      this.runs.set(keyOf(change), { ...run, edits: [...run.edits, edit] });
    }
  }

  /** Notes an undo. Once all edits of a value are undone, in whatever order, it must be as before the first. */
  addUndo(undone: Edit[], after: Scene, isForced: boolean) {
    for (const edit of undone) markUndone(edit, true);
    for (const edit of isForced ? undone : []) {
      for (const later of this.applied().filter(({ time }) => time > edit.time))
        later.undercut.push(...edit.changes.map(keyOf));
    }
    const astray: Change[] = [];
    for (const edit of undone) {
      for (const change of edit.changes) {
        const run = this.runs.get(keyOf(change));
        const isJudged = !isForced && !after.isView(change) && after.has(change.id);
        if (run?.edits.includes(edit) && isJudged) {
          if (!run.edits.every(({ isUndone }) => isUndone)) continue;
          const found = after.get(change.id, change.property);
          if (!isStructural(change) && !same(found, run.start))
            astray.push({ ...change, before: found, after: run.start });
        }
        this.runs.delete(keyOf(change));
      }
    }
    if (astray.length > 0)
      throw new Violation("All edits are undone, but a value is not back", describeAll(after, astray));
    if (isForced && undone.length > 0) for (const edit of this.edits) edit.isDisturbed = true;
  }

  /** What taking these edits back asks for. They are given oldest first. */
  expectUndo(expected: Expectation, edits: Edit[], isForced: boolean) {
    const { scene } = expected;
    const all = edits.flatMap((edit) => edit.changes);
    // The view is left to the artist, unless it is all that the edits changed.
    const isViewWanted = all.every(scene.isView) && edits.every(({ load }) => load === this.load);
    // All discarded nodes share one bin, which goes with the last of them.
    const bins = scene.all("transform", "Discarded by vred-mcp");
    for (const bin of bins) expected.allow(bin, "exists", false);
    const created = all.flatMap(({ id, property, after }) => (property === "exists" && after ? id : []));
    for (const key of new Set(all.filter(({ id }) => !bins.includes(id)).map(keyOf))) {
      const steps = all.filter((change) => keyOf(change) === key);
      // What the undo removes has no earlier values to go back to.
      if (!isStructural(steps[0]!) && created.includes(steps[0]!.id)) continue;
      const isUndercut = edits.some(({ undercut }) => undercut.includes(key));
      expectReversal(expected, steps, isForced, !isUndercut && (isViewWanted || !scene.isView(steps[0]!)));
    }
    if (all.every(({ id, property }) => property !== "exists" && !scene.has(id)))
      expected.impossible = "none of the edit's objects is left";
    expected.mayBePartial = true;
    expected.mayRefuse ||= edits.some((edit) => {
      const later = this.applied().filter((each) => each.time > edit.time && !edits.includes(each));
      const isBuiltOn = later.some(
        ({ changes, asked }) =>
          overlap(changes, edit.changes) ||
          edit.changes.some(asked.concerns) ||
          edit.changes.some(isStructural),
      );
      return edit.isDisturbed || edit.load !== this.load || isBuiltOn || edit.undoes.length > 0;
    });
  }

  /**
   * After a reload nothing but its mark tells a node from one that has since taken its very name,
   * place and shape. The product cannot see marks, so such a node may be taken for the other.
   */
  allowStandIns(expected: Expectation, then: Moment, values: Pick<Change, "id" | "property" | "before">[]) {
    if (then.load === this.load) return;
    const look = (scene: Scene, id: Id) =>
      scene.has(id)
        ? JSON.stringify([scene.place(id), scene.get(id, "kind"), scene.get(id, "mesh")])
        : undefined;
    const { scene } = expected;
    const newcomers = scene.content().filter((id) => look(scene, id) !== look(then.scene, id));
    const standIns = (id: Id) =>
      look(scene, id) === look(then.scene, id)
        ? []
        : newcomers.filter((each) => look(scene, each) === look(then.scene, id));
    for (const { id, property, before } of values) {
      for (const other of standIns(id)) {
        expected.allow(other, property);
        expected.impossible = undefined;
      }
      for (const child of property === "choice" ? standIns(before) : []) expected.allow(id, property, child);
    }
  }

  private remember(changes: Change[]) {
    for (const { id, property, before } of changes)
      this.pastValues.set(keyOf({ id, property }), [...this.held(id, property), before]);
  }
}

/** Takes one value back through these changes, given oldest first. */
function expectReversal(expected: Expectation, steps: Change[], isForced: boolean, isRequired: boolean) {
  const { scene } = expected;
  const first = steps[0]!;
  const { id, property } = first;
  const existing = (value: any) =>
    property === "selection" ? value.filter((each: Id) => scene.has(each)) : value;
  const [wanted, present] = [existing(first.before), scene.get(id, property)];
  // Someone else has set the value after this step, so only the later steps can go back without force.
  const lastBreak = steps.findLastIndex(
    ({ after }, index) => !same(existing(after), existing(steps[index + 1]?.before ?? present)),
  );
  for (const { before } of steps) expected.allow(id, property, existing(before));

  if (property === "children") {
    expected.allow(id, property);
    if (lastBreak < 0)
      expected.require("the children are in their old order", (after) =>
        same(
          after.children(id).filter((child) => wanted.includes(child)),
          wanted.filter((child: Id) => after.has(child)),
        ),
      );
    return;
  }
  if (isRequired && (scene.has(id) || property === "exists")) expected.set(id, property, wanted);
  if (lastBreak >= 0 && !isForced)
    expected.protect(
      id,
      property,
      steps.slice(lastBreak + 1).map(({ before }) => existing(before)),
    );
}

const overlap = (some: Change[], others: Change[]) =>
  some.some(({ id }) => others.some((other) => other.id === id));

/** Undoing an undo brings its edits back. */
function markUndone(edit: Edit, isUndone: boolean) {
  edit.isUndone = isUndone;
  for (const earlier of edit.undoes) markUndone(earlier, !isUndone);
}
