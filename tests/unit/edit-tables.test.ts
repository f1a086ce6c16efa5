import { expect, test } from "vitest";
import { CREATIONS, PROPERTIES } from "../../src/vred/properties.ts";
import { runPython } from "../support/python.ts";

const LIST_TABLES = `
import json
from simulator.api.install import install
install("2027.2")
from vred_mcp_bridge.creations import CREATIONS
from vred_mcp_bridge.properties import PROPERTIES
print(json.dumps([
    {name: row.label or name for name, row in PROPERTIES.items()},
    {name: row.kind for name, row in CREATIONS.items()},
]))`;

test("the server and the bridge have the same properties and creations", () => {
  expect(JSON.parse(runPython(["-c", LIST_TABLES]).stdout)).toEqual([
    Object.fromEntries(Object.entries(PROPERTIES).map(([name, { label }]) => [name, label])),
    Object.fromEntries(Object.entries(CREATIONS).map(([name, { kind }]) => [name, kind])),
  ]);
});
