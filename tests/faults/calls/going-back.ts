/** Undo, checkpoints and `restore_transform`. */
import type { Expectation } from "../expectation.ts";
import type { Edit, History, Moment } from "../history.ts";
import { EVERY_CHILD, type Id, NO_CHILD, same } from "../model.ts";
import { oneIn, oneOf, someOf } from "../random.ts";
import { allowCamera } from "./nodes.ts";
import type { Calls, Request, Situation } from "./request.ts";

export function undo(history: History, edits: Edit[], args: object, force: boolean): Request {
  const undoes = edits.toSorted((a, b) => a.time - b.time);
  return {
    tool: "undo_change",
    args: { ...args, force },
    isGoalFree: true,
    undoes,
    expect: (expected) => history.expectUndo(expected, undoes, force),
  };
}

export const singleEdits = (history: History) =>
  history.applied().filter(({ changeIds }) => changeIds.length === 1);

function restoreTransform(
  { scene, history }: Situation,
  id: Id,
  args: object,
  then: Moment,
  isExact = true,
): Request {
  const force = oneIn(5);
  return {
    tool: "restore_transform",
    args: { unique_paths: [scene.reference(id)], ...args, force },
    isMacro: true,
    expect(expected) {
      expected.mayRefuse = true;
      if (!force && history.isArtists(expected.scene, id, "transform", then))
        expected.protect(id, "transform");
      if (isExact) return expected.set(id, "transform", then.scene.get(id, "transform"));
      for (const value of history.held(id, "transform")) expected.allow(id, "transform", value);
    },
  };
}

function aMove({ scene, history }: Situation): [Edit, Id] {
  const moves = singleEdits(history).flatMap((edit) =>
    edit.changes
      .filter(({ id, property }) => property === "transform" && scene.movableParts().includes(id))
      .map(({ id }): [Edit, Id] => [edit, id]),
  );
  return oneOf(moves);
}

function expectCheckpoint(expected: Expectation, history: History, then: Moment) {
  const { scene } = expected;
  const isReloaded = then.load !== history.load;
  const held = then.scene.content().flatMap((id) => {
    const kind = then.scene.get(id, "kind");
    const own =
      kind === "switch" ? ["choice"] : kind === "geometry" ? ["transform", "material"] : ["transform"];
    return ["visible", ...own].map((property) => ({ id, property, before: then.scene.get(id, property) }));
  });
  for (const { id, property, before } of held.filter((each) => scene.has(each.id))) {
    // After a reload, a node with another name or parent cannot be told from a new one.
    const isLost = isReloaded && scene.place(id) !== then.scene.place(id);
    const isChoiceGone =
      property === "choice" && ![NO_CHILD, EVERY_CHILD, ...scene.children(id)].includes(before);
    const isChoiceLost =
      property === "choice" && isReloaded && scene.place(before) !== then.scene.place(before);
    if (isLost || isChoiceGone || isChoiceLost) expected.allow(id, property, before);
    else expected.set(id, property, before);
  }
  for (const id of scene.all("Point")) expected.set(id, "intensity", then.scene.get(id, "intensity"));
  expected.set(scene.material("Paint"), "choice", then.scene.get(scene.material("Paint"), "choice"));
  allowCamera(expected);
  history.allowStandIns(expected, then, held);
  expected.mayBePartial = true;
  expected.mayRefuse =
    isReloaded || !same(scene.parts().map(scene.path), then.scene.parts().map(then.scene.path));
}

export const GOING_BACK: Calls = {
  "undo the last change": [
    4,
    ({ history }) => {
      const edit = oneOf(singleEdits(history).slice(-1));
      return undo(history, [edit], { change_id: edit.changeIds[0] }, oneIn(6));
    },
  ],
  "undo any change": [
    6,
    ({ history }) => {
      const edit = oneOf(singleEdits(history).slice(-8));
      return undo(history, [edit], { change_id: edit.changeIds[0] }, oneIn(4));
    },
  ],
  "undo several changes": [
    3,
    ({ history }) => {
      const edits = someOf(
        singleEdits(history)
          .filter(({ undoes }) => undoes.length === 0)
          .slice(-6),
      );
      return undo(history, edits, { change_ids: edits.flatMap(({ changeIds }) => changeIds) }, oneIn(4));
    },
  ],
  "undo a flow": [
    3,
    ({ history }) => {
      const edits = history
        .applied()
        .filter(({ flowId, undoes }) => undoes.length === 0 && !history.unclearFlows.has(flowId));
      const { flowId } = oneOf(edits.slice(-6));
      return undo(
        history,
        edits.filter((edit) => edit.flowId === flowId),
        { flow_id: flowId },
        oneIn(4),
      );
    },
  ],
  "create a checkpoint": [
    2,
    ({ scene, history }) => ({
      tool: "create_checkpoint",
      args: {},
      expect() {},
      onReply: ({ checkpoint_id }) =>
        checkpoint_id && history.checkpoints.push({ id: checkpoint_id, ...history.now(scene) }),
    }),
  ],
  "restore a checkpoint": [
    4,
    ({ history }) => {
      const checkpoint = oneOf(history.checkpoints);
      return {
        tool: "restore_checkpoint",
        args: { checkpoint_id: checkpoint.id, force: oneIn(4) },
        expect: (expected) => expectCheckpoint(expected, history, checkpoint),
      };
    },
  ],
  "restore a transform to before a change": [
    2,
    (situation) => {
      const [edit, id] = aMove(situation);
      return restoreTransform(situation, id, { change_id: edit.changeIds[0] }, edit);
    },
  ],
  "restore a transform to a checkpoint": [
    1,
    (situation) => {
      const { scene, history, pick } = situation;
      const checkpoint = oneOf(history.checkpoints);
      const id = pick(scene.movableParts().filter((each) => checkpoint.scene.has(each)));
      return restoreTransform(situation, id, { checkpoint_id: checkpoint.id }, checkpoint);
    },
  ],
  "restore an original transform": [
    1,
    (situation) => {
      const [, id] = aMove(situation);
      const last = situation.history.edits.findLast(({ changes }) =>
        changes.some((change) => change.id === id),
      )!;
      return restoreTransform(situation, id, {}, last, false);
    },
  ],
};
