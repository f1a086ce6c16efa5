# The main paths and a short fault test, on a simulator that goes the other way wherever VRED's reference is open.
npm run test:system -- tests/system/quirk-probes.test.ts
npm run faults -- 200 1 --lanes 2 --simulator="--quirks all"
# These tests spell out unique paths. The fault test and real-scenes.test.ts cover the other format.
TEST_QUIRKS=all,-other-path-format npx vitest run --project e2e \
  tests/{assign-materials,changes,edits,files,identity,restore,review,spatial-macros,variant-macros}.test.ts
