import * as z from "zod";
import { QuestionForUser } from "../changes/approval.ts";
import { Journal } from "../changes/journal.ts";
import { deniedByRole, settingsFor } from "../changes/roles.ts";
import type { Caller } from "../changes/session.ts";
import { Tokens } from "../changes/tokens.ts";
import { createLogger, type Logger } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { asToolError, type Call, type Json, ToolError } from "../lib/errors.ts";
import type { Image } from "../lib/images/images.ts";
import { withoutFillers } from "../tool/fillers.ts";
import { parseArguments, WrongArguments } from "../tool/schema.ts";
import { Vred } from "../vred/client.ts";
import { Instances } from "../vred/instances.ts";
import { AwaitingArtist, dispatchWithApproval } from "./await-approval.ts";
import { BUILT_IN } from "./catalog/built-in.ts";
import { type AnyTool, Catalog, inputSchemaOf, listingOf } from "./catalog/catalog.ts";
import { Extensions } from "./catalog/extensions.ts";
import { isRouterTool, type RouterContext } from "./context.ts";
import { admit } from "./dispatch.ts";
import { dropCallFillers, withOptions } from "./fillers.ts";
import { fit } from "./fit.ts";
import { unwrap } from "./flows/errors.ts";
import { awaitingArtist, guidance, type Occasion } from "./flows/guidance.ts";
import type { Flow } from "./flows/record.ts";
import { Flows } from "./flows/store.ts";
import type { Guided } from "./payloads.ts";
import { promptTools } from "./prompts.ts";
import { Route } from "./route.ts";
import { plannerFor } from "./setup-steps.ts";
import { callTool, listInstances, readTool } from "./tools/guided.ts";

const REPLY_BYTES = 8000;
const REPLY_BYTES_WITH_LIMIT = 64_000;
const CALL_MS = 44_000;
const SEARCHING = ["set_goal", "search_tools"];
const MAX_CALLS = 500;
/** The refusals that a caller's role may be behind. */
const NEEDS_FILES = ["SAVE_DISABLED", "LAUNCH_DISABLED"];

const instanceOption = z.object({
  instance: z.preprocess(
    (value) => (typeof value === "number" ? `${value}` : value),
    z.string().trim().toLowerCase().min(1).max(200).optional(),
  ),
});

export interface Reply {
  data: Json;
  images: Image[];
  isError: boolean;
  /** A question for the person, in place of a reply. The call is then made again with their answer. */
  question?: { text: string; token: string; flowId?: string };
}

/** Takes every call, from any transport: finds its tool, dispatches it, and shapes the reply. */
export class Router {
  readonly log: Logger;
  readonly catalog: Catalog;
  readonly instances: Instances;
  readonly flows: Flows;
  readonly journal: Journal;
  readonly tokens: Tokens;
  readonly extensions: Extensions;
  private readonly busy = new Set<Promise<unknown>>();
  private closing = false;

  constructor(
    readonly settings: Settings,
    private readonly waitMs: number = settings.VRED_MCP_WAIT_MS,
  ) {
    this.log = createLogger(settings);
    const optional = settings.VRED_MCP_PROMPTS_AS_TOOLS ? promptTools : [];
    this.catalog = new Catalog({ ...BUILT_IN, Prompts: optional });
    this.instances = new Instances(settings);
    this.extensions = new Extensions(this.catalog, this.instances);
    this.flows = new Flows(settings.VRED_MCP_HOME);
    this.journal = new Journal(settings.VRED_MCP_HOME);
    this.tokens = new Tokens(settings.VRED_MCP_HOME);
  }

  async list(): Promise<ReturnType<typeof listingOf>[]> {
    if (!this.isGuided) await this.extensions.refreshIfStale();
    const { MCP_SURFACE_PROFILE, VRED_MCP_TOOLSETS } = this.settings;
    return this.catalog.listed(MCP_SURFACE_PROFILE, VRED_MCP_TOOLSETS).map(listingOf);
  }

  /** Never rejects: a failure is a reply too. */
  call(name: string, args: Json, caller: Caller): Promise<Reply> {
    const reply = this.answer(name, args, caller);
    this.keep(reply);
    return reply;
  }

  guidanceFor(flow: Flow, occasion?: Occasion): Guided {
    return guidance(flow, (tool, args) => this.callTo(tool, args), this.isGuided, occasion);
  }

  /** Lets the step under way finish, and leaves longer runs to be resumed. */
  async close(): Promise<void> {
    this.closing = true;
    while (this.busy.size > 0) await Promise.allSettled(this.busy);
    this.instances.close();
  }

  private keep(work: Promise<unknown>): void {
    const forget = () => this.busy.delete(work);
    this.busy.add(work);
    work.then(forget, forget);
  }

  private get isGuided(): boolean {
    return this.settings.MCP_SURFACE_PROFILE === "llm-guided";
  }

  /** Every tool takes `instance`, though few schemas list it. A studio's tool may have its own input of that name. */
  private takesInstance(tool: AnyTool | undefined): boolean {
    return !tool || isRouterTool(tool) || !("instance" in tool.input.shape);
  }

  /** A call that no flow leads goes to the `instance` of the call that suggests it. */
  private callTo(tool: string, all: Json, instance?: string): Call {
    const found = this.catalog.find(tool);
    const where = instance !== undefined &&
      all.flow_id === undefined &&
      tool !== listInstances.name && { instance };
    const { MCP_SURFACE_PROFILE, VRED_MCP_TOOLSETS } = this.settings;
    if (this.catalog.isListed(tool, MCP_SURFACE_PROFILE, VRED_MCP_TOOLSETS))
      return { tool, arguments: { ...all, ...(this.takesInstance(found) && where) } };
    const { flow_id, ...args } = all;
    const inner = "flow_id" in (found?.input.shape ?? {}) ? { arguments: all } : { arguments: args, flow_id };
    return { tool: callTool.name, arguments: { name: tool, ...inner, ...where } };
  }

  private contextFor(caller: Caller, images: Image[]): RouterContext {
    const { settings, log, journal, tokens, catalog, extensions, waitMs } = this;
    const route = new Route(this.instances);
    const vred = new Vred(route, Date.now() + Math.max(CALL_MS, settings.VRED_TIMEOUT_MS + 1000));
    // Progress keeps a client waiting. It must grow, and stays below the first step that a tool reports.
    let notices = 0;
    vred.onLongRead = () => caller.progress(++notices / (notices + 1), 1, "VRED is still reading the scene.");
    return {
      settings: settingsFor(settings, caller),
      ...{ log, journal, tokens, catalog, extensions, waitMs, caller, route },
      flows: this.flows.along(route),
      callTo: (tool, args) => this.callTo(tool, args, route.named),
      vred,
      tool: "",
      args: {},
      dryRun: false,
      readOnly: caller.role === "read",
      confirmed: new Set(),
      records: [],
      admit,
      requireTool: (name) => this.toolCalled(name, route.named),
      plannerFor: (step) => plannerFor(catalog, step),
      attach: (image) => images.push(image),
      keep: (work) => this.keep(work),
      isClosing: () => this.closing,
    };
  }

  private async answer(name: string, given: Json, caller: Caller): Promise<Reply> {
    const images: Image[] = [];
    const context = this.contextFor(caller, images);
    const start = performance.now();
    let tool: AnyTool | undefined;
    let args = given;
    try {
      if (this.busy.size >= MAX_CALLS)
        throw new ToolError("LIMIT_EXCEEDED", `${MAX_CALLS} calls are under way. Wait for some to end.`);
      // Or else a steady stream of calls would keep the server from ever stopping.
      if (this.closing) throw new ToolError("CANCELLED", "The server is stopping. The call was not started.");
      const { route } = context;
      const takeInstance = ({ instance, ...rest }: Json) => {
        route.named = parseArguments(instanceOption, withoutFillers({ instance })).instance ?? route.named;
        return rest;
      };
      tool = await this.toolCalled(name, `${given.instance}`);
      if (this.takesInstance(tool)) args = takeInstance(args);
      if (tool === callTool || tool === readTool) {
        context.readOnly ||= tool === readTool;
        // Told to add an option to a call, an agent may well put it at this level.
        const { confirm_token, dry_run, ...outer } = args;
        dropCallFillers(callTool, outer, this.catalog);
        const inner = parseArguments(callTool.input, outer);
        tool = await this.toolCalled(inner.name, route.named);
        // Agents put their goal's id beside every call. It must not narrow what a read lists.
        const wouldFilter = tool.effect === "read" && !isRouterTool(tool) && "flow_id" in tool.input.shape;
        const flow_id = wouldFilter ? undefined : inner.flow_id;
        args = withOptions(inner.arguments, { confirm_token, dry_run, flow_id });
        if (this.takesInstance(tool)) args = takeInstance(args);
      }
      const { flow, ...result } = await dispatchWithApproval(tool, args, context);
      this.log.debug({ tool: tool.name, ms: Math.round(performance.now() - start) }, "call");
      const maxBytes = args.limit === undefined ? REPLY_BYTES : REPLY_BYTES_WITH_LIMIT;
      const occasion = tool.name === "set_goal" ? "brief" : result.dry_run ? "preview" : undefined;
      if (images.length > 0) result.stamp ??= route.stamp;
      const data = fit(Object.assign(result, flow && this.guidanceFor(flow, occasion)), maxBytes);
      return { data, images: [...images], isError: false };
    } catch (thrown) {
      return this.failure(thrown, tool, context);
    }
  }

  async toolCalled(name: string, instance?: string): Promise<AnyTool> {
    if (!this.catalog.isBuiltIn(name)) await this.extensions.refresh(instance);
    else if (SEARCHING.includes(name)) await this.extensions.refreshIfStale(instance);
    return this.catalog.get(name);
  }

  private failure(thrown: unknown, tool: AnyTool | undefined, { caller, callTo }: RouterContext): Reply {
    const { flow, cause } = unwrap(thrown);
    if (cause instanceof QuestionForUser) {
      const question = { text: cause.message, token: cause.token, flowId: flow?.id };
      return { data: {}, images: [], isError: false, question };
    }
    const refusal =
      cause instanceof WrongArguments && tool ? cause.withSchema(inputSchemaOf(tool)) : asToolError(cause);
    const { code, message, details, next } =
      caller.role !== "files" && NEEDS_FILES.includes(refusal.code)
        ? deniedByRole(caller, "Using VRED's files and starting VRED take the role files")
        : refusal;
    if (code === "INTERNAL_ERROR")
      this.log.error({ tool: tool?.name, stack: (cause as Error).stack }, "call failed");
    else this.log.debug({ tool: tool?.name, code }, "call refused");
    const canRun = next && (this.isGuided || this.catalog.isListed(next.tool, "manual"));
    const error = {
      code,
      message,
      details,
      next_call: canRun ? callTo(next.tool, next.arguments) : undefined,
    };
    const guided = flow && this.guidanceFor(flow);
    const awaiting = guided && cause instanceof AwaitingArtist && awaitingArtist(guided, error.next_call);
    return {
      data: fit({ error, ...(awaiting || guided) }, REPLY_BYTES),
      images: [],
      isError: true,
    };
  }
}
