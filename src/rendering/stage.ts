import { condense, type Plan } from "../changes/plan.ts";
import { isRecord } from "../lib/json.ts";
import { mapValues } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { ResultOf } from "../vred/operations.ts";
import type { Execution } from "../vred/protocol.ts";
import { isTarget } from "../vred/target.ts";
import type { SetupEdits } from "../vred/topics/pictures.ts";

/** The bridge gives the nodes inside a new node the references that follow its own. */
const REFERENCES_A_CREATION = 2 ** 32;

function renumbered(value: unknown, ids: Map<number, number>): unknown {
  if (Array.isArray(value)) return value.map((item) => renumbered(item, ids));
  if (isTarget(value)) return { ...value, id: ids.get(value.id) ?? value.id };
  return isRecord(value) ? mapValues(value, (item) => renumbered(item, ids)) : value;
}

/**
 * The scene as a picture will find it. For each read VRED applies the variant sets and the edits so far,
 * and puts them back within that frame. That is an edit, so a preview reads the scene as it is.
 */
export class Stage {
  readonly edits: SetupEdits[] = [];
  readonly vred: Vred;
  private readonly answers = new Map<string, Promise<ResultOf<"read">>>();
  private creations = 0;

  constructor(
    vred: Vred,
    readonly isPreview: boolean,
    execute?: Execution,
  ) {
    this.vred = vred.readingThrough((queries) => {
      const key = JSON.stringify(queries);
      const answer =
        this.answers.get(key) ??
        (isPreview || (!execute && this.edits.length === 0)
          ? vred.call("read", queries)
          : vred.call("staged_read", { execute, setup: this.edits, queries }));
      this.answers.set(key, answer);
      return answer;
    });
  }

  /** Gives the notes on what else the edits change. */
  add({ changes: planned, execute }: Pick<Plan, "changes" | "execute">): string[] {
    const { changes, notes } = condense(planned);
    if (changes.length === 0 && !execute) return notes;
    // The same setup must get the same references, or a resumed job would take its images again.
    const created = changes.filter(({ op }) => op === "create");
    const ids = new Map(created.map(({ target }) => [target.id, -++this.creations * REFERENCES_A_CREATION]));
    const edits = { changes, execute };
    this.edits.push(ids.size > 0 ? (renumbered(edits, ids) as SetupEdits) : edits);
    this.forgetAnswers();
    return notes;
  }

  forgetAnswers(): void {
    this.answers.clear();
  }
}
