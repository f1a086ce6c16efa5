import { AsyncLocalStorage } from "node:async_hooks";
import { MathUtils } from "three";

const streams = new AsyncLocalStorage<{ state: number }>();
/** What three's generator adds to its state for each number. */
const STEP = 0x6d2b79f5;

/** Gives the work a random stream of its own, so that trials side by side stay replayable. */
export const withStream = <T>(work: () => T) => streams.run({ state: 0 }, work);

export function seed(value: number) {
  streams.getStore()!.state = value;
}

export function below(limit: number) {
  const stream = streams.getStore()!;
  stream.state = (stream.state + STEP) >>> 0;
  return Math.floor(MathUtils.seededRandom(stream.state) * limit);
}

export const oneIn = (times: number) => below(times) === 0;
export const fresh = (stem: string) => `${stem}_${below(1e9)}`;

/** The scene or the history holds nothing that an action could work on, so another is drawn. */
export class NothingToPick extends Error {}

export function oneOf<T>(items: readonly T[]): T {
  if (items.length === 0) throw new NothingToPick();
  return items[below(items.length)]!;
}

export const someOf = <T>(items: readonly T[]) => [...new Set([oneOf(items), oneOf(items), oneOf(items)])];

/** Rows by name: how often each is drawn, and what makes it. */
export type Table<Input, Made> = Record<string, [weight: number, make: (input: Input) => Made]>;

export function draw<Input, Made>(table: Table<Input, Made>, input: Input): [name: string, made: Made] {
  const rows = Object.entries(table).flatMap((row) => Array.from({ length: row[1][0] }, () => row));
  for (let tries = 0; tries < 200; tries++) {
    const [name, [, make]] = oneOf(rows);
    try {
      return [name, make(input)];
    } catch (error) {
      if (!(error instanceof NothingToPick)) throw error;
    }
  }
  throw new NothingToPick();
}

export function without<Row>(table: Record<string, Row>, skipped?: RegExp) {
  return Object.fromEntries(Object.entries(table).filter(([name]) => !skipped?.test(name)));
}
