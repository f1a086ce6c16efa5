/** Checks the compose files without a Docker engine. tests/system/image.test.ts runs the image. */
import assert from "node:assert/strict";
import { composeService } from "./compose.ts";
import { step } from "./support.ts";

await step("the compose files are valid, and open their port on loopback only", () => {
  const env = { VRED_MCP_TOKEN: "only-for-validation" };
  for (const file of ["compose.yaml", "compose.simulator.yaml"])
    assert.equal(composeService([file], env).ports[0].host_ip, "127.0.0.1");
  const { network_mode, ports, command } = composeService(["compose.yaml", "compose.linux.yaml"]);
  assert.deepEqual([network_mode, ports, command[2]], ["host", undefined, "127.0.0.1"]);
});
