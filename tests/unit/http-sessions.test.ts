import { Server } from "@modelcontextprotocol/server";
import { expect, test, vi } from "vitest";
import { OWNER } from "../../src/changes/session.ts";
import { Sessions } from "../../src/mcp/sessions.ts";
import { onCleanup } from "../support/cleanup.ts";
import { HEADERS, INITIALIZE, PING } from "../support/http.ts";

test("a session ends when it is deleted, idle for eight hours, or the oldest of too many", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  vi.spyOn(performance, "now").mockImplementation(() => Date.now());
  onCleanup(() => vi.restoreAllMocks() && vi.useRealTimers());
  let closed = 0;
  const sessions = new Sessions(() =>
    Object.assign(new Server({ name: "test", version: "1" }), { onclose: () => closed++ }),
  );
  onCleanup(() => sessions.close());
  const post = async (body: string, id?: string, method = "POST") => {
    const headers = { ...HEADERS, ...(id && { "mcp-session-id": id }) };
    const response = await sessions.handle(
      new Request("http://localhost/mcp", { method, headers }),
      JSON.parse(body),
      OWNER,
    );
    await response.text();
    return response;
  };
  const start = async () => (await post(INITIALIZE)).headers.get("mcp-session-id")!;
  const statusOf = async (id: string) => (await post(PING, id)).status;
  const pass = (hours: number) => vi.advanceTimersByTimeAsync(hours * 3_600_000);

  const [deleted, idle, used] = [await start(), await start(), await start()];
  await post(PING, deleted, "DELETE");
  expect([closed, await statusOf(deleted)]).toEqual([1, 404]);
  await pass(7);
  await statusOf(used);
  await pass(2);
  expect([closed, await statusOf(idle), await statusOf(used)]).toEqual([2, 404, 200]);
  await pass(9);
  expect(closed).toBe(3);

  const [oldest, second] = [await start(), await start()];
  for (let count = 2; count <= 1000; count++) await start();
  expect([closed, await statusOf(oldest), await statusOf(second)]).toEqual([4, 404, 200]);
});
