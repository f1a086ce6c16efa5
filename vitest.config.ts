import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: "tests/support/build.ts",
    // Each test starts real processes, which a busy machine slows.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
