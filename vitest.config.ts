import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const everyTier = {
  setupFiles: "tests/support/setup.ts",
  // A worker loads the MCP clients and the source once, not once a file. State lives in processes and folders.
  isolate: false,
  // A limit only ends a test that hangs: a busy machine must not fail one.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000, interval: 20 } },
};
const withBuild = { ...everyTier, globalSetup: "tests/support/build.ts" };

export default defineConfig({
  test: {
    // One more than the cores, because tests also wait for timers and for processes to end.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { test: { ...everyTier, name: "unit", include: ["tests/unit/**/*.test.ts"] } },
      {
        test: {
          ...withBuild,
          name: "e2e",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/{unit,system}/**"],
        },
      },
      {
        test: {
          ...withBuild,
          name: "system",
          include: ["tests/system/**/*.test.ts"],
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
