import { readFileSync } from "node:fs";
import { packageFile } from "../config/package.ts";
import type { Settings } from "../config/settings.ts";
import type { Router } from "../router/router.ts";

/**
 * The router, loaded when first needed. Desktop clients start a server with every window and mostly
 * only list its tools, and the router with its tools is half of the program.
 */
export class Backend {
  private loading?: Promise<Router>;

  constructor(readonly settings: Settings) {}

  router(): Promise<Router> {
    this.loading ??= import("../lib/heap.ts")
      .then(({ keepHeapSmall }) => keepHeapSmall())
      .then(() => import("../router/housekeeping.ts"))
      .then(({ startRouter }) => startRouter(this.settings));
    return this.loading;
  }

  /** The guided list never changes, so the build has written it out. */
  async tools(): ReturnType<Router["list"]> {
    if (this.settings.MCP_SURFACE_PROFILE === "manual") return (await this.router()).list();
    return JSON.parse(readFileSync(packageFile("dist", "guided-tools.json"), "utf8"));
  }

  async close(): Promise<void> {
    await (await this.loading)?.close();
  }
}
