import type * as z from "zod";
import type { Logger } from "../config/log.ts";
import type { Json } from "../lib/errors.ts";
import { type Args, type Context, type Declaration, tool } from "../tool/tool.ts";
import type { AnyTool, Catalog } from "./catalog/catalog.ts";
import type { Extensions } from "./catalog/extensions.ts";
import type { Flow } from "./flows/record.ts";
import type { Flows } from "./flows/store.ts";
import type { Route } from "./route.ts";

/** What the router's own tools work with, beyond any tool's context. */
export interface RouterContext extends Context {
  log: Logger;
  catalog: Catalog;
  extensions: Extensions;
  flows: Flows;
  route: Route;
  /** The flow that the call's `flow_id` names, as it was when the call came in. */
  given?: Flow;
  /** Work that outlives the call. The server finishes it before it exits. */
  keep(work: Promise<unknown>): void;
  isClosing(): boolean;
}

/** A result with the flow that the reply reports on, where that is new or has changed. */
export type FlowResult = Json & { flow?: Flow };

/** A tool that works on flows or on the catalogue. It cannot be a step of a plan. */
export function routerTool<Shape extends z.ZodRawShape>(
  declaration: Omit<Declaration<Shape>, "run"> & {
    run(args: Args<Shape>, context: RouterContext): Promise<FlowResult>;
  },
) {
  return { ...tool<Shape, RouterContext>(declaration), isRouterTool: true };
}

export function isRouterTool(tool: AnyTool): boolean {
  return "isRouterTool" in tool;
}
