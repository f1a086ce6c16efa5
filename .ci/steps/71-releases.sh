# The main paths on the oldest VRED that is supported. tests/releases.test.ts has each edit, and selftest.
TEST_VRED=2025 npx vitest run tests/{edits,files,plans,reads,restore,review,space}.test.ts
