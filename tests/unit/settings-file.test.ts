import { expect, test } from "vitest";
import { loadSettings } from "../../src/config/settings.ts";
import { drop } from "../support/extensions.ts";
import { BRIDGE_TOKEN, tempFolder } from "../support/processes.ts";
import { pythonJson } from "../support/python.ts";

const BRIDGE = `import json
from vred_mcp_bridge.settings import load_settings
read = load_settings(input())
print(json.dumps([read.port, read.allow_mutations]))`;

const file = (more: string) =>
  `{"VRED_BRIDGE_TOKEN": "${BRIDGE_TOKEN}", "VRED_ALLOWED_SAVE_DIR": "Entwürfe", ${more}}`;

test.each([
  [
    "a byte-order mark",
    `\uFEFF${file('\r\n"vred_port": "8770", "VRED_ALLOW_MUTATIONS": "Yes"')}`,
    [8770, true],
  ],
  [
    "numbers with a point",
    file('"version": 1.0, "VRED_PORT": 8770.0, "VRED_ALLOW_MUTATIONS": 1'),
    [8770, true],
  ],
  ["empty values", file('"VRED_PORT": null, "VRED_ALLOW_MUTATIONS": " "'), [8765, false]],
  ["a newer version", file('"version": 2'), "refused"],
  ["Latin-1", Buffer.from(file('"version": 1'), "latin1"), "refused"],
  ["UTF-16", Buffer.from(`\uFEFF${file('"version": 1')}`, "utf16le"), "refused"],
])("the server and the bridge agree on a settings file with %s", (_, content, expected) => {
  const home = tempFolder();
  drop(home, "", "settings.json", content);
  const loadInBridge = () => pythonJson(BRIDGE, home);
  const load = () => loadSettings({ VRED_MCP_HOME: home });
  if (expected === "refused") {
    expect(loadInBridge).toThrow(/StartError: .*(UTF-8|newer)/);
    expect(load).toThrow(/UTF-8|newer/);
  } else {
    expect(loadInBridge()).toEqual(expected);
    expect([load().VRED_PORT, load().VRED_ALLOW_MUTATIONS]).toEqual(expected);
  }
});
