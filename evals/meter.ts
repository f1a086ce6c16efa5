/** A proxy between the agent and the server, which counts what passes whatever the client is. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener, request } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { MCP_TOKEN, onCleanup } from "../tests/support/processes.ts";

/** Listens on loopback, at a path that other users of the machine cannot guess, and gives the URL. */
export async function listen(listener: RequestListener) {
  const path = `/${randomUUID()}`;
  const server = createServer((incoming, outgoing) =>
    incoming.url === path ? listener(incoming, outgoing) : outgoing.writeHead(404).end(),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
}

/** The part of a tool's declaration that clients pass to their model. */
export const declaration = ({ name, description, inputSchema }: any) =>
  JSON.stringify({ name, description, inputSchema });

const tokensIn = (texts: string[]) => countTokens(texts.join("\n"), { disallowedSpecial: new Set() });

/** The JSON-RPC messages in a body, or in one line of an event stream. */
function messagesIn(text: string): any[] {
  try {
    return [JSON.parse(text.replace(/^data:/, "")) ?? []].flat();
  } catch {
    return [];
  }
}

export async function startMeter(serverUrl: string) {
  const calls: { tool: string; arguments: unknown; reply: string; images: number }[] = [];
  // A client may ask for these again, but its model holds them once.
  const listed = new Set<string>();

  const url = await listen(async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => Buffer.alloc(0));
    const waiting = new Map<unknown, (typeof calls)[number]>();
    for (const { id, method, params } of messagesIn(body.toString())) {
      if (method !== "tools/call") continue;
      calls.push({ tool: params?.name, arguments: params?.arguments ?? {}, reply: "", images: 0 });
      waiting.set(id, calls.at(-1)!);
    }
    const record = ({ id, result, error }: any) => {
      if (result?.instructions) listed.add(result.instructions);
      for (const tool of result?.tools ?? []) listed.add(declaration(tool));
      const call = waiting.get(id);
      if (!call || !(result || error)) return;
      const blocks: any[] = result?.content ?? [];
      call.reply = error?.message ?? blocks.map((block) => block.text ?? "").join("");
      call.images = blocks.filter((block) => block.type === "image").length;
    };
    const headers = { ...incoming.headers, authorization: `Bearer ${MCP_TOKEN}` };
    const forwarded = request(serverUrl, { method: incoming.method, headers }, (reply) => {
      createInterface(reply)
        .on("line", (line) => messagesIn(line).forEach(record))
        .on("error", () => outgoing.destroy());
      outgoing.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      reply.pipe(outgoing);
    });
    outgoing.on("close", () => forwarded.destroy());
    forwarded.on("error", () => outgoing.destroy()).end(body);
  });

  function read() {
    const list = tokensIn([...listed]);
    const args = tokensIn(calls.map((call) => `${call.tool} ${JSON.stringify(call.arguments)}`));
    const replies = tokensIn(calls.map((call) => call.reply));
    return {
      calls: calls.length,
      tokens: { list, arguments: args, replies, total: list + args + replies },
      transcript: calls,
    };
  }
  return { url, read };
}
