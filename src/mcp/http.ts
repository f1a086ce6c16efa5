import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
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
import { messageOf, StartError } from "../core/errors.ts";
import type { Logger } from "../core/log.ts";
import type { Settings } from "../core/settings.ts";
import type { Router } from "../router/router.ts";
import { createServer } from "./server.ts";
import { rpcError, Sessions } from "./sessions.ts";
import type { Transport } from "./stdio.ts";

const SENDING_MS = 10_000;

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

export async function startHttp(
  router: Router,
  log: Logger,
  host: string,
  port: number,
): Promise<Transport & { url: string }> {
  const { settings } = router;
  const maxSize = settings.VRED_MAX_REQUEST_BYTES;
  const modern = createMcpHandler(() => createServer(router), { legacy: "reject" });
  const sessions = new Sessions(() => createServer(router));

  const app = new Hono();
  app.use(async ({ req }, next) => {
    const start = performance.now();
    await next();
    log.info(
      { method: req.method, path: req.path.slice(0, 100), ms: Math.round(performance.now() - start) },
      "request",
    );
  });
  app.get("/healthz", (context) => context.json({ ok: true }));
  app.use(guard(settings));
  const tooLarge = () =>
    rpcError(413, `LIMIT_EXCEEDED: a request has at most ${maxSize} bytes.`, { connection: "close" });
  app.all("/mcp", bodyLimit({ maxSize, onError: tooLarge }), async ({ req }) => {
    const parsedBody = req.method === "POST" ? await req.json().catch(() => null) : undefined;
    if (parsedBody === null) return rpcError(400, "The body is not JSON.");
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
