# The main paths and a short fault test, on a simulator that goes the other way wherever VRED's reference is open.
npm run test:system -- tests/system/quirk-{effects,probes}.test.ts
npm run faults -- 200 1 --lanes 2 --simulator="--quirks all"
TEST_QUIRKS=all npx vitest run --project e2e tests/{assign-materials,cad-revision,data-prep,hierarchy,variant-editing}.test.ts
# These tests spell out unique paths.
TEST_QUIRKS=all,-other-path-format npx vitest run --project e2e \
  tests/{changes,edits,files,identity,restore,review,spatial-macros,variant-macros}.test.ts
