# The main paths on the oldest VRED that is supported. tests/releases.test.ts has each edit, and selftest.
TEST_VRED=2025 npx vitest run tests/{restore,files,space,plans}.test.ts
