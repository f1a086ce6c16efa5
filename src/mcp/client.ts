import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { packageFile, VERSION } from "../config/package.ts";
import type { Call, Json } from "../lib/errors.ts";

export interface OwnClient {
  /** Gives the reply's JSON, and throws its error. */
  call(call: Call, onProgress: (done: number, total: number, message?: string) => void): Promise<Json>;
  close(): Promise<void>;
}

/** A real MCP client of a server that it starts, for the demo. */
export async function connectToOwnServer(args: string[], env: Record<string, string>): Promise<OwnClient> {
  const client = new Client({ name: "vred-mcp demo", version: VERSION });
  const command = { command: process.execPath, args: [packageFile("dist", "vred-mcp.js"), ...args], env };
  await client.connect(new StdioClientTransport(command));
  return {
    async call({ tool, arguments: args }, onProgress) {
      const { content, isError } = await client.callTool(
        { name: tool, arguments: args },
        { onprogress: ({ progress, total = 0, message }) => onProgress(progress, total, message) },
      );
      const text = content[0]?.type === "text" ? content[0].text : "{}";
      if (isError) throw new Error(`${tool} failed: ${text}`);
      return JSON.parse(text);
    },
    close: () => client.close(),
  };
}
