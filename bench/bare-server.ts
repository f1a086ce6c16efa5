/** The floor: the SDK's own server with eight tools that do nothing. */
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const inputSchema = z.object({ name: z.string().optional() });

function createServer() {
  const server = new McpServer({ name: "bare", version: "1" });
  for (let index = 0; index < 8; index++) {
    server.registerTool(`empty_${index}`, { description: "Does nothing.", inputSchema }, () => ({
      content: [{ type: "text", text: "{}" }],
    }));
  }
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
