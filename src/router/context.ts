import type { Context } from "../tool/tool.ts";
import type { Additions } from "./additions.ts";
import type { Catalog } from "./catalog.ts";
import type { Flow, Flows } from "./flows.ts";

/** What the router's own tools work with, beyond any tool's context. */
export interface RouterContext extends Context {
  catalog: Catalog;
  additions: Additions;
  flows: Flows;
  /** The flow that the reply reports on, success or not. */
  about?: Flow;
  /** How long a call may wait for a macro before it replies `running`. */
  waitMs: number;
  /** Work that outlives the call. The server finishes it before it exits. */
  keep(work: Promise<unknown>): void;
  isClosing(): boolean;
}
