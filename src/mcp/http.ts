import { once } from "node:events";
import { createServer as createHttpServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  isLegacyRequest,
  localhostAllowedHostnames,
  originValidationResponse,
} from "@modelcontextprotocol/server";
import { Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Principal } from "../changes/session.ts";
import type { Logger } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { type Json, messageOf, StartError, systemCode } from "../lib/errors.ts";
import { Access } from "./access.ts";
import type { Backend } from "./backend.ts";
import { Devices } from "./devices.ts";
import { isTooDeep, TOO_DEEP, tooLarge } from "./limits.ts";
import type { createMetrics } from "./metrics.ts";
import { createServer } from "./server.ts";
import { rpcError, Sessions } from "./sessions.ts";
import type { Transport } from "./stdio.ts";

const SENDING_MS = 10_000;
const PATHS = ["/mcp", "/metrics", "/healthz", "/pair"];
const MAX_PAIR_BYTES = 1024;
const NO_TOKEN = "AUTHENTICATION_FAILED: send VRED_MCP_TOKEN or a paired device's token as a bearer token.";
const BAD_CODE =
  "AUTHENTICATION_FAILED: the code is wrong, used or expired, or lapsed after too many wrong tries. `vred-mcp pair` makes a new one.";
const NOT_JSON = { jsonrpc: "2.0", error: { code: -32700, message: "The body is not JSON." }, id: null };

type Env = { Bindings: HttpBindings; Variables: { caller: Principal } };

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

function refuseForeignHosts(settings: Settings): MiddlewareHandler {
  const hostnames = allowedHostnames(settings);
  return async ({ req }, next) =>
    hostHeaderValidationResponse(req.raw, hostnames) ??
    originValidationResponse(req.raw, hostnames) ??
    next();
}

function authenticate(access: Access): MiddlewareHandler<Env> {
  return async (context, next) => {
    const caller = access.admit(context.req.header("authorization"), context.env.outgoing);
    if (!caller) return rpcError(401, NO_TOKEN, { "www-authenticate": "Bearer" });
    context.set("caller", caller);
    return next();
  };
}

async function pair(request: Request, devices: Devices): Promise<Response> {
  const { code } = ((await request.json().catch(() => null)) ?? {}) as Json;
  if (typeof code !== "string")
    return rpcError(400, 'INVALID_ARGUMENTS: send JSON such as {"code": "XXXX-XXXX"}.');
  const paired = devices.redeem(code);
  return paired
    ? Response.json(paired, { headers: { "cache-control": "no-store" } })
    : rpcError(401, BAD_CODE);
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
  mayBeOpen: boolean,
): Promise<Transport & { url: string }> {
  const router = await backend.router();
  const { settings, log } = router;
  const maxSize = settings.VRED_MAX_REQUEST_BYTES;
  let loading: Promise<ReturnType<typeof createMetrics>> | undefined;
  const metrics = () => {
    loading ??= import("./metrics.ts").then((module) => module.createMetrics(router));
    return loading;
  };
  const newServer = (caller: Principal) =>
    createServer(backend, caller, async (call) => (await metrics()).count(call));
  const modern = createMcpHandler(({ authInfo }) => newServer(authInfo?.extra?.caller as Principal), {
    legacy: "reject",
  });
  const sessions = new Sessions(newServer);

  const app = new Hono<Env>();
  app.onError((error) => {
    log.warn({ error: systemCode(error) ?? error.name }, "request failed");
    return rpcError(500, "The request could not be handled.");
  });
  app.get("/healthz", (context) => context.json({ ok: true }));
  app.use(refuseForeignHosts(settings));
  const devices = new Devices(settings.VRED_MCP_HOME);
  const limitTo = (maxSize: number, message: string) =>
    bodyLimit({ maxSize, onError: () => rpcError(413, message, { connection: "close" }) });
  app.post("/pair", limitTo(MAX_PAIR_BYTES, "LIMIT_EXCEEDED: send only the code."), ({ req }) =>
    pair(req.raw, devices),
  );
  app.use(authenticate(new Access(settings, devices, mayBeOpen)));
  app.get("/metrics", async () => (await metrics()).report());
  app.all("/mcp", limitTo(maxSize, tooLarge(maxSize)), async ({ req, var: { caller } }) => {
    const parsedBody = req.method === "POST" ? await req.json().catch(() => null) : undefined;
    if (parsedBody === null) return Response.json(NOT_JSON, { status: 400 });
    if (isTooDeep(parsedBody)) return rpcError(400, TOO_DEEP);
    return (await isLegacyRequest(req.raw, parsedBody))
      ? sessions.handle(req.raw, parsedBody, caller)
      : modern.fetch(req.raw, {
          parsedBody,
          authInfo: { token: "", clientId: caller.id, scopes: [], extra: { caller } },
        });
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
