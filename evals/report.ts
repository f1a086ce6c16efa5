import type { Profile, Result } from "./trial.ts";

function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function reportOf(profile: Profile, chores: Result[]) {
  const calls = chores.map((chore) => chore.calls);
  const summary = {
    chores: chores.length,
    succeeded: chores.filter(({ success }) => success).length,
    wrongly_claimed: chores.filter(({ success, claim }) => !success && claim === "done").length,
    harmed: chores.filter(({ harm }) => harm.length > 0).length,
    median_calls: median(calls),
    max_calls: Math.max(...calls),
    tokens: chores.reduce((sum, { tokens }) => sum + tokens.total, 0),
  };
  return { profile, summary, chores };
}

export function printReport({ profile, summary, chores }: ReturnType<typeof reportOf>) {
  const rows = chores.map(({ id, success, claim, calls, tokens }) => [
    id,
    { success, claim, calls, ...tokens },
  ]);
  console.table(Object.fromEntries(rows));
  for (const { id, failure, harm } of chores) {
    if (failure) console.log(`${id} failed: ${failure}`);
    if (harm.length > 0) console.log(`${id} also changed: ${harm.join(", ")}`);
  }
  console.log(
    `${profile}: ${summary.succeeded} of ${summary.chores} succeeded, and ${summary.wrongly_claimed} of the ` +
      `others were claimed as done. Calls: median ${summary.median_calls}, at most ${summary.max_calls}. ` +
      `Tokens: ${summary.tokens} in all.`,
  );
}
