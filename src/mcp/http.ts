import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer as createHttpServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  isLegacyRequest,
  localhostAllowedHostnames,
  originValidationResponse,
} from "@modelcontextprotocol/server";
import { Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Logger } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { messageOf, StartError, systemCode } from "../lib/errors.ts";
import type { Backend } from "./backend.ts";
import { isTooDeep, TOO_DEEP, tooLarge } from "./limits.ts";
import type { createMetrics } from "./metrics.ts";
import { createServer } from "./server.ts";
import { rpcError, Sessions } from "./sessions.ts";
import type { Transport } from "./stdio.ts";

const SENDING_MS = 10_000;
const PATHS = ["/mcp", "/metrics", "/healthz"];
const NOT_JSON = { jsonrpc: "2.0", error: { code: -32700, message: "The body is not JSON." }, id: null };

function allowedHostnames({ VRED_MCP_ALLOWED_HOSTS }: Settings): string[] {
  if (!VRED_MCP_ALLOWED_HOSTS) return localhostAllowedHostnames();
  return VRED_MCP_ALLOWED_HOSTS.split(/[\s,;]+/)
    .filter(Boolean)
    .map((entry) => {
      const url = entry.includes("://") ? entry : `http://${entry}`;
      if (!URL.canParse(url) || entry.includes("*"))
        throw new StartError(`VRED_MCP_ALLOWED_HOSTS has '${entry}', which is no host name`);
      return new URL(url).hostname;
    });
}

function guard(settings: Settings): MiddlewareHandler {
  const hostnames = allowedHostnames(settings);
  // Digests have one length, which a comparison in constant time needs.
  const hash = (text: string) => createHash("sha256").update(text).digest();
  const expected = settings.VRED_MCP_TOKEN && hash(settings.VRED_MCP_TOKEN);
  return async ({ req }, next) => {
    const foreign =
      hostHeaderValidationResponse(req.raw, hostnames) ?? originValidationResponse(req.raw, hostnames);
    if (foreign) return foreign;
    const given = /^Bearer +(.*)$/i.exec(req.header("authorization") ?? "")?.[1] ?? "";
    if (expected && !timingSafeEqual(hash(given), expected)) {
      return rpcError(401, "AUTHENTICATION_FAILED: send VRED_MCP_TOKEN as a bearer token.", {
        "www-authenticate": "Bearer",
      });
    }
    return next();
  };
}

/** Logs when the response ends, which for a stream is long after it starts. A wrong path may hold a secret. */
function logRequests(log: Logger): RequestListener {
  return ({ method, url = "", socket: { remoteAddress } }, response) => {
    const start = performance.now();
    const path = PATHS.find((known) => known === url.split("?")[0]) ?? "other";
    response.on("close", () => {
      const status = response.headersSent ? response.statusCode : undefined;
      const aborted = !response.writableEnded || undefined;
      const ms = Math.round(performance.now() - start);
      log.info({ method, path, status, aborted, ms, from: remoteAddress }, "request");
    });
  };
}

export async function startHttp(
  backend: Backend,
  host: string,
  port: number,
): Promise<Transport & { url: string }> {
  const router = await backend.router();
  const { settings, log } = router;
  const maxSize = settings.VRED_MAX_REQUEST_BYTES;
  let loading: Promise<ReturnType<typeof createMetrics>> | undefined;
  const metrics = () => {
    loading ??= import("./metrics.ts").then((module) => module.createMetrics(router));
    return loading;
  };
  const newServer = () => createServer(backend, async (call) => (await metrics()).count(call));
  const modern = createMcpHandler(newServer, { legacy: "reject" });
  const sessions = new Sessions(newServer);

  const app = new Hono();
  app.onError((error) => {
    log.warn({ error: systemCode(error) ?? error.name }, "request failed");
    return rpcError(500, "The request could not be handled.");
  });
  app.get("/healthz", (context) => context.json({ ok: true }));
  app.use(guard(settings));
  app.get("/metrics", async () => (await metrics()).report());
  const onError = () => rpcError(413, tooLarge(maxSize), { connection: "close" });
  app.all("/mcp", bodyLimit({ maxSize, onError }), async ({ req }) => {
    const parsedBody = req.method === "POST" ? await req.json().catch(() => null) : undefined;
    if (parsedBody === null) return Response.json(NOT_JSON, { status: 400 });
    if (isTooDeep(parsedBody)) return rpcError(400, TOO_DEEP);
    return (await isLegacyRequest(req.raw, parsedBody))
      ? sessions.handle(req.raw, parsedBody)
      : modern.fetch(req.raw, { parsedBody });
  });

  const limits = {
    headersTimeout: SENDING_MS,
    requestTimeout: SENDING_MS,
    connectionsCheckingInterval: 1000,
  };
  const server = createHttpServer({ ...limits, keepAliveTimeout: 65_000 }, getRequestListener(app.fetch));
  server.prependListener("request", logRequests(log));
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new StartError(`Cannot listen on ${host}:${port}: ${messageOf(error)}`);
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/mcp`,
    async close() {
      server.close();
      sessions.close();
      await modern.close();
      server.closeAllConnections();
    },
  };
}
