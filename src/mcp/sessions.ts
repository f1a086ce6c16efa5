import { randomUUID } from "node:crypto";
import { type Server, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import type { Principal } from "../changes/session.ts";
import { refusal } from "./limits.ts";

const MAX_SESSIONS = 1000;
const IDLE_MS = 8 * 3_600_000;

export function rpcError(status: number, message: string, headers?: Record<string, string>): Response {
  return Response.json(refusal(message, null), { status, headers });
}

/** A session's id is of no use with another device's token. */
function keyOf(caller: Principal, id: string): string {
  return `${caller.id} ${id}`;
}

/** Clients of the 2025 protocol can only be asked a question, or cancel a call, within a session. */
export class Sessions {
  private readonly transports = new LRUCache<string, WebStandardStreamableHTTPServerTransport>({
    max: MAX_SESSIONS,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    disposeAfter: (transport) => void transport.close(),
  });

  constructor(private readonly createServer: (caller: Principal) => Server) {}

  async handle(request: Request, parsedBody: unknown, caller: Principal): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    const transport = id ? this.transports.get(keyOf(caller, id)) : await this.open(caller);
    return (
      transport?.handleRequest(request, { parsedBody }) ??
      rpcError(404, "The session has ended. Initialize again.")
    );
  }

  close(): void {
    this.transports.clear();
  }

  private async open(caller: Principal): Promise<WebStandardStreamableHTTPServerTransport> {
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void this.transports.set(keyOf(caller, id), transport),
      onsessionclosed: (id) => void this.transports.delete(keyOf(caller, id)),
    });
    await this.createServer(caller).connect(transport);
    return transport;
  }
}
