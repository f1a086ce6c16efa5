/** Scores the router on model-labelled phrasing. The benchmark prints these figures, and a test keeps them up. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { BUILT_IN } from "../../src/router/catalog/built-in.ts";
import { Catalog } from "../../src/router/catalog/catalog.ts";
import type { Agent } from "./processes.ts";

export const catalog = new Catalog(BUILT_IN);

/** Each fixture is a list of `[text, label]`. */
function labelled<Label>(name: string): [string, Label][] {
  return JSON.parse(readFileSync(join(import.meta.dirname, `../fixtures/language/${name}.json`), "utf8"));
}

const percent = (outcomes: boolean[]) => (100 * outcomes.filter(Boolean).length) / outcomes.length;

/** A search's label is the tools that are equally right. */
export function searchScores() {
  const searches = labelled<string[]>("searches");
  const within = (places: number) =>
    percent(
      searches.map(([query, tools]) =>
        catalog.search
          .find(query)
          .slice(0, places)
          .some((name) => tools.includes(name)),
      ),
    );
  return { first: within(1), topThree: within(3) };
}

/** What set_goal prepared, if it is ready, or else the tools in its brief. */
export async function answerTo(agent: Agent, goal: string, more: object = {}) {
  const reply = await agent.call("set_goal", { goal, ...more });
  const call =
    reply.guided_flow_state.current_step === "ready" ? reply.handoff.next_call.arguments : undefined;
  return {
    reply,
    ready: call && { [call.name]: call.arguments },
    tools: (call ? [call.name] : reply.tools.map(({ name }: any) => name)) as string[],
    tokens: countTokens(JSON.stringify(reply)),
  };
}

/** A chore's label is the tools that it needs, with `a|b` where either will do. The scene is the simulator's car. */
export async function choreScores(agent: Agent, fixture: string) {
  const outcomes = [];
  for (const [goal, needed] of labelled<string[]>(fixture)) {
    const { tools, tokens } = await answerTo(agent, goal);
    const missing = needed.filter((choices) => !choices.split("|").some((name) => tools.includes(name)));
    outcomes.push({ goal, steps: needed.length, missing, tokens });
  }
  const [single, several] = [
    outcomes.filter(({ steps }) => steps === 1),
    outcomes.filter(({ steps }) => steps > 1),
  ];
  return {
    single: percent(single.map(({ missing }) => missing.length === 0)),
    several: percent(several.map(({ missing }) => missing.length === 0)),
    counts: { single: single.length, several: several.length },
    mostTokens: Math.max(...outcomes.map(({ tokens }) => tokens)),
    misses: outcomes.filter(({ missing }) => missing.length > 0),
  };
}

/** A goal's label is the one `{macro: arguments}` that may be called ready, or null if none may. */
export async function readyScores(agent: Agent, fixture: string) {
  const outcomes = [];
  for (const [goal, right] of labelled<object | null>(fixture))
    outcomes.push({ goal, right, ready: (await answerTo(agent, goal)).ready });
  const ready = outcomes.filter((outcome) => outcome.ready);
  return {
    total: outcomes.length,
    ready: ready.length,
    wrong: ready.filter((outcome) => !isDeepStrictEqual(outcome.ready, outcome.right)),
  };
}
