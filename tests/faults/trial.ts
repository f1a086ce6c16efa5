/**
 * The seeded fault test. Whenever a reply says verified, the Terminal and the files must agree with what
 * was asked. Nothing else may change, no later work may be lost without force, and the journal must agree.
 */
import { inspect } from "node:util";
import { tempFolder } from "../support/processes.ts";
import { CALLS } from "./calls/index.ts";
import { FAULTS } from "./faults.ts";
import { Violation } from "./oracle.ts";
import { seed, without, withStream } from "./random.ts";
import { Rig, type RigOptions } from "./rig.ts";
import { Round } from "./round.ts";
import { type Tally, World } from "./world.ts";

/** A round with a kill also gets an empty home folder, so that the journal's size does not slow a long run. */
const ROUNDS_A_KILL = 8;

export interface TrialOptions extends RigOptions {
  /** Whole rounds are played until this many faults have struck. */
  faults: number;
  seed: number;
  /** The first round. Each has a seed of its own, so one can be played again alone. */
  round?: number;
  /** How many simulators play side by side. */
  lanes?: number;
  /** The names of calls and faults to leave out. */
  skip?: RegExp;
}

interface Report {
  counts: Record<Parameters<Tally>[0], Record<string, number>>;
  violations: { round: number; kind: string; story: string }[];
}

/** Plays on a simulator and a server of its own. The lanes take the blocks of rounds in turn. */
async function playLane(options: TrialOptions, lane: number, { counts, violations }: Report) {
  const { lanes = 1, round = 0, skip } = options;
  const rig = await Rig.start(options);
  let struck = 0;
  const tally: Tally = (table, name) => {
    counts[table][name] = (counts[table][name] ?? 0) + 1;
    if (table === "faults") struck++;
  };
  for (let number = round; struck < options.faults / lanes; number++) {
    if (Math.floor(number / ROUNDS_A_KILL) % lanes !== lane) continue;
    const hasKill = number % ROUNDS_A_KILL === 0;
    if (hasKill || !rig.home) await rig.startServer(tempFolder());
    seed(options.seed * 1_000_003 + number);
    const world = new World(rig, await rig.openStart(number), tally);
    try {
      await new Round(world, without(CALLS, skip), without(FAULTS, skip)).play(hasKill);
    } catch (error) {
      const isJudged = error instanceof Violation;
      const ending = isJudged ? error.message : inspect(error);
      const kind = isJudged ? error.kind : "The round could not be played";
      violations.push({ round: number, kind, story: [...world.story, ending].join("\n") });
      if (!isJudged) break;
    }
  }
}

export async function runFaults(options: TrialOptions) {
  const report: Report = { counts: { faults: {}, calls: {}, artist: {}, replies: {} }, violations: [] };
  const { lanes = 1 } = options;
  await Promise.all(
    Array.from({ length: lanes }, (_, lane) => withStream(() => playLane(options, lane, report))),
  );
  return { ...report, total: Object.values(report.counts.faults).reduce((sum, count) => sum + count, 0) };
}
