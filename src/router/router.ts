import { QuestionForUser } from "../changes/approval.ts";
import { Journal } from "../changes/journal.ts";
import { type Caller, DEFAULT_INSTANCE } from "../changes/session.ts";
import { Tokens } from "../changes/tokens.ts";
import { createLogger, type Logger } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { asToolError, type Call, type Json, ToolError } from "../lib/errors.ts";
import type { Image } from "../lib/images/images.ts";
import { parseArguments, WrongArguments } from "../tool/schema.ts";
import { Vred } from "../vred/client.ts";
import { Connection } from "../vred/connection.ts";
import { AwaitingArtist, dispatchWithApproval } from "./await-approval.ts";
import { BUILT_IN } from "./catalog/built-in.ts";
import { type AnyTool, Catalog, inputSchemaOf, listingOf } from "./catalog/catalog.ts";
import { Extensions } from "./catalog/extensions.ts";
import type { RouterContext } from "./context.ts";
import { admit } from "./dispatch.ts";
import { dropCallFillers, withOptions } from "./fillers.ts";
import { fit } from "./fit.ts";
import { unwrap } from "./flows/errors.ts";
import { awaitingArtist, guidance } from "./flows/guidance.ts";
import type { Flow } from "./flows/record.ts";
import { Flows } from "./flows/store.ts";
import type { Guided } from "./payloads.ts";
import { promptTools } from "./prompts.ts";
import { plannerFor } from "./setup-steps.ts";
import { callTool, readTool } from "./tools/guided.ts";

const REPLY_BYTES = 8000;
const REPLY_BYTES_WITH_LIMIT = 64_000;
const CALL_MS = 44_000;
const SEARCHING = ["set_goal", "search_tools"];
const MAX_CALLS = 500;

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
  readonly connection: Connection;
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
    this.connection = new Connection(settings);
    this.extensions = new Extensions(this.catalog, this.connection);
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

  guidanceFor(flow: Flow): Guided {
    return guidance(flow, this.callTo, this.isGuided);
  }

  /** Lets the step under way finish, and leaves longer runs to be resumed. */
  async close(): Promise<void> {
    this.closing = true;
    while (this.busy.size > 0) await Promise.allSettled(this.busy);
    this.connection.close();
  }

  private keep(work: Promise<unknown>): void {
    const forget = () => this.busy.delete(work);
    this.busy.add(work);
    work.then(forget, forget);
  }

  private get isGuided(): boolean {
    return this.settings.MCP_SURFACE_PROFILE === "llm-guided";
  }

  private readonly callTo = (tool: string, all: Json): Call => {
    const { MCP_SURFACE_PROFILE, VRED_MCP_TOOLSETS } = this.settings;
    if (this.catalog.isListed(tool, MCP_SURFACE_PROFILE, VRED_MCP_TOOLSETS)) return { tool, arguments: all };
    const { flow_id, ...args } = all;
    const isOwn = "flow_id" in (this.catalog.find(tool)?.input.shape ?? {});
    return {
      tool: callTool.name,
      arguments: isOwn ? { name: tool, arguments: all } : { name: tool, arguments: args, flow_id },
    };
  };

  private contextFor(caller: Caller, images: Image[]): RouterContext {
    const { settings, log, journal, tokens, catalog, extensions, flows, waitMs, callTo } = this;
    return {
      ...{ settings, log, journal, tokens, catalog, extensions, flows, waitMs, callTo, caller },
      instance: DEFAULT_INSTANCE,
      vred: new Vred(this.connection, Date.now() + Math.max(CALL_MS, settings.VRED_TIMEOUT_MS + 1000)),
      tool: "",
      args: {},
      dryRun: false,
      readOnly: caller.role === "read",
      confirmed: new Set(),
      records: [],
      admit,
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
      tool = await this.toolCalled(name);
      if (tool === callTool || tool === readTool) {
        context.readOnly ||= tool === readTool;
        // Told to add an option to a call, an agent may well put it at this level.
        const { confirm_token, dry_run, ...outer } = given;
        dropCallFillers(callTool, outer, this.catalog);
        const inner = parseArguments(callTool.input, outer);
        args = withOptions(inner.arguments, { confirm_token, dry_run, flow_id: inner.flow_id });
        tool = await this.toolCalled(inner.name);
      }
      const { flow, ...result } = await dispatchWithApproval(tool, args, context);
      this.log.debug({ tool: tool.name, ms: Math.round(performance.now() - start) }, "call");
      const maxBytes = args.limit === undefined ? REPLY_BYTES : REPLY_BYTES_WITH_LIMIT;
      const data = fit({ ...result, ...(flow && this.guidanceFor(flow)) }, maxBytes);
      return { data, images: [...images], isError: false };
    } catch (thrown) {
      return this.failure(thrown, tool);
    }
  }

  async toolCalled(name: string): Promise<AnyTool> {
    if (!this.catalog.isBuiltIn(name)) await this.extensions.refresh();
    else if (SEARCHING.includes(name)) await this.extensions.refreshIfStale();
    return this.catalog.get(name);
  }

  private failure(thrown: unknown, tool: AnyTool | undefined): Reply {
    const { flow, cause } = unwrap(thrown);
    if (cause instanceof QuestionForUser) {
      const question = { text: cause.message, token: cause.token, flowId: flow?.id };
      return { data: {}, images: [], isError: false, question };
    }
    const { code, message, details, next } =
      cause instanceof WrongArguments && tool ? cause.withSchema(inputSchemaOf(tool)) : asToolError(cause);
    if (code === "INTERNAL_ERROR")
      this.log.error({ tool: tool?.name, stack: (cause as Error).stack }, "call failed");
    else this.log.debug({ tool: tool?.name, code }, "call refused");
    const canRun = next && (this.isGuided || this.catalog.isListed(next.tool, "manual"));
    const error = {
      code,
      message,
      details,
      next_call: canRun ? this.callTo(next.tool, next.arguments) : undefined,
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
