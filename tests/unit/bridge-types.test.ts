import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BRIDGE_TYPES_FILE, bridgeTypes } from "../../scripts/bridge-types.ts";

test("the bridge's types are those that the server declares: run `npm run docs` if not", () => {
  expect(readFileSync(BRIDGE_TYPES_FILE, "utf8").replaceAll("\r\n", "\n")).toBe(bridgeTypes());
});
