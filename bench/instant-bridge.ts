import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onCleanup } from "../tests/support/processes.ts";

/**
 * Stands between a server and the real bridge, and counts requests. With `replay` it answers a read
 * that it has seen before from memory: the instant bridge that the peers were measured against.
 */
export async function frontBridge(bridgePort: number, replay: boolean) {
  const answers = new Map<string, string>();
  const front = { requests: 0, port: 0 };
  const server = createServer(async (request, response) => {
    front.requests++;
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    await once(request, "end");
    const body = chunks.length > 0 ? Buffer.concat(chunks).toString() : undefined;
    const { op = "read", args } = JSON.parse(body ?? "{}");
    const key = JSON.stringify([request.url, args]);
    let answer = op === "read" ? answers.get(key) : undefined;
    if (answer === undefined) {
      const headers = { authorization: request.headers.authorization! };
      answer = await (
        await fetch(`http://127.0.0.1:${bridgePort}${request.url}`, { method: request.method, headers, body })
      ).text();
      if (replay && op === "read") answers.set(key, answer);
    }
    response.end(answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close().closeAllConnections());
  front.port = (server.address() as AddressInfo).port;
  return front;
}
