# Each chore's check fails when the chore is left undone, and passes on its recorded solution.
npm run test:system -- tests/system/evals.test.ts
npm run evals -- --replay
