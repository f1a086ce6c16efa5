/** The floor: the SDK's own server, with seven tools that do nothing and one that only asks the bridge. */
import { Agent, request } from "node:http";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const inputSchema = z.object({ name: z.string().optional() });

const agent = new Agent({ keepAlive: true });

function askBridge() {
  const { VRED_PORT: port, VRED_BRIDGE_TOKEN: token } = process.env;
  const options = {
    host: "127.0.0.1",
    port,
    path: "/health",
    headers: { authorization: `Bearer ${token}` },
    agent,
  };
  return new Promise((resolve) => request(options, (answer) => answer.resume().on("end", resolve)).end());
}

function createServer() {
  const server = new McpServer({ name: "bare", version: "1" });
  for (let index = 0; index < 7; index++) {
    server.registerTool(`empty_${index}`, { description: "Does nothing.", inputSchema }, () => ({
      content: [{ type: "text", text: "{}" }],
    }));
  }
  server.registerTool("relay", { description: "Makes one request.", inputSchema }, async () => {
    await askBridge();
    return { content: [{ type: "text", text: "{}" }] };
  });
  return server;
}

if (process.argv.includes("--http")) {
  const [{ createMcpHandler }, { serve }] = await Promise.all([
    import("@modelcontextprotocol/server"),
    import("@hono/node-server"),
  ]);
  const handler = createMcpHandler(createServer);
  serve({ fetch: (request) => handler.fetch(request), hostname: "127.0.0.1", port: 0 }, ({ port }) =>
    console.error(`listening on http://127.0.0.1:${port}/mcp`),
  );
} else serveStdio(createServer);
