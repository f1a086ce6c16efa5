/** What a client sends over HTTP, for tests that write their own requests. */
import { MCP_TOKEN } from "./processes.ts";

export const HEADERS = {
  authorization: `Bearer ${MCP_TOKEN}`,
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};
export const INITIALIZE = JSON.stringify({
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "raw", version: "1" } },
});
export const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
