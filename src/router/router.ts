import * as z from "zod";
import { newRecord } from "../changes/commit.ts";
import { Journal } from "../changes/journal.ts";
import { ConfirmationNeeded } from "../changes/policy.ts";
import type { Caller } from "../changes/session.ts";
import { Tokens } from "../changes/tokens.ts";
import { createLogger, type Logger } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { asToolError, type Call, invalid, type Json, ToolError } from "../lib/errors.ts";
import type { Image } from "../lib/images/images.ts";
import { unique } from "../lib/lists.ts";
import { parseArguments, WrongArguments } from "../tool/schema.ts";
import { Vred } from "../vred/client.ts";
import { Connection } from "../vred/connection.ts";
import { BUILT_IN, NOT_FOR_RECIPES } from "./catalog/built-in.ts";
import { type AnyTool, Catalog, inputSchemaOf, isListed, isMacro, listingOf } from "./catalog/catalog.ts";
import { Extensions } from "./catalog/extensions.ts";
import type { RouterContext } from "./context.ts";
import { fit } from "./fit.ts";
import { guidance } from "./flows/guidance.ts";
import { callMacro } from "./flows/runner.ts";
import { type Flow, Flows, isRunning } from "./flows/store.ts";
import type { Guided } from "./payloads.ts";
import { promptTools } from "./prompts.ts";
import { callTool } from "./tools/guided.ts";

const REPLY_BYTES = 8000;
const REPLY_BYTES_WITH_LIMIT = 64_000;
const CALL_MS = 44_000;
const SEARCHING = ["set_goal", "search_tools"];
const MAX_CALLS = 500;

const optionsSchema = z.object({
  dry_run: z.boolean().optional(),
  confirm_token: z.string().max(200).optional(),
  flow_id: z.string().max(200).optional(),
});

export interface Reply {
  data: Json;
  images: Image[];
  isError: boolean;
  /** A question for the person, in place of a reply. The call is then made again with their answer. */
  question?: { text: string; token: string; flowId?: string };
}

/** Takes every call, from any transport: validates it, runs it under its flow, and shapes the reply. */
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
    this.catalog = new Catalog([...Object.values(BUILT_IN).flat(), ...optional]);
    this.connection = new Connection(settings);
    this.extensions = new Extensions(this.catalog, this.connection, NOT_FOR_RECIPES);
    this.flows = new Flows(settings.VRED_MCP_HOME);
    this.journal = new Journal(settings.VRED_MCP_HOME);
    this.tokens = new Tokens(settings.VRED_MCP_HOME);
  }

  async list(): Promise<ReturnType<typeof listingOf>[]> {
    if (!this.isGuided) await this.extensions.refreshIfStale();
    return this.catalog.listed(this.settings.MCP_SURFACE_PROFILE).map(listingOf);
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
    if (isListed(this.settings.MCP_SURFACE_PROFILE, tool)) return { tool, arguments: all };
    const { flow_id, ...args } = all;
    const isOwn = "flow_id" in (this.catalog.find(tool)?.input.shape ?? {});
    return {
      tool: callTool.name,
      arguments: isOwn ? { name: tool, arguments: all } : { name: tool, arguments: args, flow_id },
    };
  };

  private async answer(name: string, args: Json, caller: Caller): Promise<Reply> {
    const { settings, journal, tokens, catalog, flows, waitMs, callTo } = this;
    const images: Image[] = [];
    const context: RouterContext = {
      ...{ settings, journal, tokens, catalog, flows, waitMs, callTo, caller },
      vred: new Vred(this.connection, Date.now() + Math.max(CALL_MS, settings.VRED_TIMEOUT_MS + 1000)),
      extensions: this.extensions,
      tool: name,
      args,
      dryRun: false,
      confirmed: new Set(),
      records: [],
      attach: (image) => images.push(image),
      keep: (work) => this.keep(work),
      isClosing: () => this.closing,
    };
    const guided = () => context.about && this.guidanceFor(context.about);
    const start = performance.now();
    let tool: AnyTool | undefined;
    try {
      if (this.busy.size >= MAX_CALLS)
        throw new ToolError("LIMIT_EXCEEDED", `${MAX_CALLS} calls are under way. Wait for some to end.`);
      // Or else a steady stream of calls would keep the server from ever stopping.
      if (this.closing) throw new ToolError("CANCELLED", "The server is stopping. The call was not started.");
      tool = await this.toolCalled(name);
      if (tool === callTool) {
        // Told to add the token to a next_call, an agent may well put it at this level.
        const { confirm_token, ...outer } = args;
        const inner = parseArguments(callTool.input, outer);
        context.args = { confirm_token, flow_id: inner.flow_id, ...inner.arguments };
        tool = undefined;
        tool = await this.toolCalled(inner.name);
      }
      const result = await this.dispatch(tool, context);
      this.log.debug({ tool: tool.name, ms: Math.round(performance.now() - start) }, "call");
      const most = context.args.limit === undefined ? REPLY_BYTES : REPLY_BYTES_WITH_LIMIT;
      return { data: fit({ ...result, ...guided() }, most), images: [...images], isError: false };
    } catch (thrown) {
      if (thrown instanceof ConfirmationNeeded) {
        return {
          data: {},
          images: [],
          isError: false,
          question: { text: thrown.message, token: thrown.token, flowId: context.about?.id },
        };
      }
      const error = this.failure(thrown, tool, context);
      return { data: fit({ error, ...guided() }, REPLY_BYTES), images: [], isError: true };
    }
  }

  async toolCalled(name: string): Promise<AnyTool> {
    if (!this.catalog.isBuiltIn(name)) await this.extensions.refresh();
    else if (SEARCHING.includes(name)) await this.extensions.refreshIfStale();
    return this.catalog.get(name);
  }

  private async dispatch(tool: AnyTool, context: RouterContext): Promise<Json> {
    const { dry_run, confirm_token, flow_id, ...args } = context.args;
    const options = parseArguments(optionsSchema, { dry_run, confirm_token, flow_id });
    Object.assign(context, {
      tool: tool.name,
      args,
      dryRun: options.dry_run ?? false,
      confirmToken: options.confirm_token,
    });
    if (context.dryRun && !tool.previews && tool.effect !== "read")
      throw invalid(`${tool.name} has no dry run.`);
    const flow = options.flow_id === undefined ? undefined : await this.flows.get(options.flow_id);
    context.about = flow;
    if (isMacro(tool)) return callMacro(tool, args, context);

    const isFlowAnInput = "flow_id" in tool.input.shape;
    if (isFlowAnInput && flow) args.flow_id = flow.id;
    const parsed = parseArguments(tool.input, args);
    const edits = tool.effect === "edit" && !context.dryRun;
    if (edits && flow?.state === "running") throw isRunning(flow);
    if (edits && !flow && this.isGuided && !tool.goalFree) {
      const message = `${tool.name} needs a flow_id, so that the goal can be undone as a whole. Run next_call, then repeat this call with its flow_id.`;
      const next = { tool: "set_goal", arguments: { goal: tool.name.replaceAll("_", " "), macro: "manual" } };
      throw new ToolError("GOAL_REQUIRED", message, undefined, next);
    }
    if (flow && !isFlowAnInput) context.flow = { id: flow.id, goal: flow.goal };
    try {
      return await tool.run(parsed, context as never);
    } finally {
      // The edit has happened either way, and the journal knows its flow.
      await this.tellFlows(tool, context).catch((error) =>
        this.log.warn({ code: asToolError(error).code }, "flow not updated"),
      );
    }
  }

  /** Brings the flows up to date with what an atomic call has put in the journal. */
  private async tellFlows(tool: AnyTool, context: RouterContext): Promise<void> {
    const { flows, journal } = this;
    for (const record of context.records.filter(({ status }) => status !== "failed")) {
      if (!record.undoes && context.about) {
        const step = { tool: tool.name, arguments: context.args, change_ids: [record.id] };
        context.about = (await flows.trySend(context.about, { type: "EDIT", step })).flow;
      }
      if (!record.undoes || record.status !== "applied") continue;
      const undone = [...journal.readEach(record.undoes)];
      const redone = [...journal.readEach(undone.flatMap(({ undoes }) => undoes ?? []))];
      for (const id of unique([...undone, ...redone].flatMap(({ flow }) => flow?.id ?? []))) {
        if (!flows.has(id)) continue;
        const standing = journal.applied(id).filter(({ changes }) => changes.length > 0);
        const { flow } = await flows.trySend(await flows.get(id), {
          type: "UNDO",
          standing: standing.map((each) => each.id),
        });
        if (id === context.about?.id) context.about = flow;
      }
    }
  }

  private failure(thrown: unknown, tool: AnyTool | undefined, context: RouterContext): Json {
    const error =
      thrown instanceof WrongArguments && tool ? thrown.withSchema(inputSchemaOf(tool)) : asToolError(thrown);
    const { code, message, details, next } = error;
    if (code === "INTERNAL_ERROR")
      this.log.error({ tool: tool?.name, stack: (thrown as Error).stack }, "call failed");
    else this.log.debug({ tool: tool?.name, code }, "call refused");

    const isAttempt =
      tool && tool.effect !== "read" && tool !== callTool && !context.dryRun && context.records.length === 0;
    if (isAttempt && code !== "CONFIRMATION_REQUIRED" && code !== "CANCELLED") {
      const flow = context.about && { id: context.about.id, goal: context.about.goal };
      const record = {
        ...newRecord(context, `${tool.name} was refused`, "refused"),
        tool: tool.name,
        flow,
        error: { code, message },
      };
      try {
        this.journal.add(record);
      } catch {
        this.log.warn({ tool: tool.name, code }, "refusal not recorded");
      }
    }
    const canRun = next && (this.isGuided || isListed("manual", next.tool));
    return { code, message, details, next_call: canRun ? this.callTo(next.tool, next.arguments) : undefined };
  }
}
