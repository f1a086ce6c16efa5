import type { Context } from "../tool/tool.ts";
import type { Catalog } from "./catalog/catalog.ts";
import type { Extensions } from "./catalog/extensions.ts";
import type { Flow, Flows } from "./flows/store.ts";

/** What the router's own tools work with, beyond any tool's context. */
export interface RouterContext extends Context {
  catalog: Catalog;
  extensions: Extensions;
  flows: Flows;
  /** The flow that the reply reports on, success or not. */
  about?: Flow;
  /** How long a call may wait for a macro before it replies `running`. */
  waitMs: number;
  /** Work that outlives the call. The server finishes it before it exits. */
  keep(work: Promise<unknown>): void;
  isClosing(): boolean;
}
