/** A stand-in for three vendors' models. It gives a goal to set_goal, runs one chore in that flow, and waits for its end. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onCleanup } from "../support/cleanup.ts";

interface ToolCall {
  id: string;
  name: string;
  namespace?: string;
  args: object;
}

interface Vendor {
  path: RegExp;
  tools(request: any): { name: string; namespace?: string }[];
  results(request: any): unknown[];
  /** The events of a turn that makes the call, or that ends the conversation. */
  events(call?: ToolCall): object[];
}

const DONE = "The script has ended.";

const anthropic: Vendor = {
  path: /\/messages(\?|$)/,
  tools: ({ tools = [] }) => tools,
  results: ({ messages }) =>
    messages.flatMap(({ content }: any) => content).filter(({ type }: any) => type === "tool_result"),
  events(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = {
      id: `msg_${call?.id}`,
      type: "message",
      role: "assistant",
      model: "scripted",
      content: [],
      usage,
    };
    const [content_block, delta] = call
      ? [
          { type: "tool_use", id: call.id, name: call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: DONE },
        ];
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const openai: Vendor = {
  path: /\/responses$/,
  tools: ({ tools = [] }) =>
    tools.flatMap(
      (tool: any) => tool.tools?.map(({ name }: any) => ({ name, namespace: tool.name })) ?? tool,
    ),
  results: ({ input }) => input.filter(({ type }: any) => type === "function_call_output"),
  events(call) {
    const item = call
      ? {
          type: "function_call",
          call_id: call.id,
          name: call.name,
          namespace: call.namespace,
          arguments: JSON.stringify(call.args),
        }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: DONE }] };
    const response = { id: `resp_${call?.id}` };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ];
  },
};

const google: Vendor = {
  path: /:streamGenerateContent/,
  tools: ({ tools = [] }) => tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
  results: ({ contents }) =>
    contents.flatMap(({ parts }: any) => parts).filter((part: any) => part.functionResponse),
  events(call) {
    // The client tells its model to set this key.
    const part = call
      ? { functionCall: { name: call.name, args: { ...call.args, wait_for_previous: true } } }
      : { text: DONE };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

/** The server's reply, inside whatever a client wraps around it. */
function replyIn(value: unknown): any {
  if (typeof value === "object")
    return Object.values(value ?? {})
      .map(replyIn)
      .find(Boolean);
  const text = /\{.*"guided_flow_state".*\}/.exec(String(value))?.[0];
  return text && JSON.parse(text);
}

export async function startModel(goal: string, chore: { name: string; arguments: object }) {
  const requests: string[] = [];
  const replies: any[] = [];

  function nextCall(vendor: Vendor, request: unknown): ToolCall | undefined {
    const results = vendor.results(request);
    const reply = replyIn(results.at(-1));
    if (results.length > 0) replies.push(reply ?? results.at(-1));
    const flow_id = reply?.guided_flow_state.flow_id;
    // It fills the arguments that it does not need, as a strict model does.
    const script = [
      { tool: "set_goal", arguments: { goal, macro: "", flow_id: "" } },
      { tool: "call_tool", arguments: { ...chore, flow_id } },
    ];
    const isRunning = reply?.guided_flow_state.current_step === "running";
    const next = script[results.length] ?? (isRunning && { tool: "get_status", arguments: { flow_id } });
    if (!next) return undefined;
    const tool = vendor.tools(request).find(({ name }) => name?.endsWith(next.tool));
    return (
      tool && {
        id: `call_${results.length}`,
        name: tool.name,
        namespace: tool.namespace,
        args: next.arguments,
      }
    );
  }

  const server = createServer(async (incoming, response) => {
    const vendor = [anthropic, openai, google].find(({ path }) => path.test(incoming.url ?? ""));
    if (!vendor || incoming.method !== "POST") return response.writeHead(404).end();
    const request = await json(incoming);
    requests.push(JSON.stringify(request));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of vendor.events(nextCall(vendor, request)))
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, replies };
}
