import type { Desk } from "../artist.ts";
import type { Expectation } from "../expectation.ts";
import type { Edit, History } from "../history.ts";
import type { Id, Scene } from "../model.ts";
import type { Table } from "../random.ts";

/** A call, and what it asks for. Its nodes are fixed when it is drawn, so `expect` names them by their marks. */
export interface Request {
  tool: string;
  args: Record<string, unknown>;
  expect(expected: Expectation): void;
  /** It opens a flow of its own, and can be previewed by `set_goal`. */
  isMacro?: boolean;
  /** It runs outside any flow. */
  isGoalFree?: boolean;
  /** The steps and checks of a recipe or a plan: several edits, of which a fault may leave the first. */
  plan?: object;
  /** No undo takes it back. */
  isPermanent?: boolean;
  /** It loads a scene. */
  reloads?: boolean;
  undoes?: Edit[];
  /** What else may happen between the preview and the run. Gives its line in the story. */
  afterPreview?(): string;
  /** What the artist does about a refusal, before the call is tried again. */
  remedy?: Table<Desk, string>;
  onReply?(reply: any): void;
}

export interface Situation {
  scene: Scene;
  history: History;
  /** One of these nodes, and most often one at or beside what was worked on last. */
  pick(nodes: Id[]): Id;
  /** The server's home folder. */
  home: string;
}

export type Calls = Table<Situation, Request>;
