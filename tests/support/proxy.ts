/** A TCP proxy between a server and the bridge, which drops, delays and splits what passes. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import { onCleanup } from "./processes.ts";

/** Passes the request on, with any of its fields replaced, and gives the reply's bytes. */
export type Forward = (replaced?: object) => Promise<Buffer | undefined>;
/** Gives the bytes to reply with. Nothing, or a part of them, drops the connection. */
export type Interceptor = (forward: Forward, request: any) => Promise<Buffer | undefined>;

export const dropRequest: Interceptor = async () => undefined;
export const dropReply: Interceptor = (forward) => forward().then(() => undefined);
export const cutReply: Interceptor = async (forward) => (await forward())?.subarray(0, -10);

/** A server sends a request three times before it gives up. */
export const EVERY_TRY = 3;

/** The length of the HTTP message at the start of the bytes, once all of it is there. */
function wholeLength(bytes: Buffer) {
  const bodyStart = bytes.indexOf("\r\n\r\n") + 4;
  const head = bytes.toString("latin1", 0, bodyStart);
  const length = bodyStart + Number(/content-length: (\d+)/i.exec(head)?.[1] ?? 0);
  return bodyStart >= 4 && bytes.length >= length ? length : undefined;
}

async function* messages(socket: Socket) {
  let bytes = Buffer.alloc(0);
  try {
    for await (const chunk of socket) {
      bytes = Buffer.concat([bytes, chunk]);
      const length = wholeLength(bytes);
      if (length === undefined) continue;
      yield bytes.subarray(0, length);
      bytes = bytes.subarray(length);
    }
  } catch {
    // A reset ends the messages as a close does.
  }
}

export type BridgeProxy = Awaited<ReturnType<typeof startProxy>>;

export async function startProxy(bridgePort: number, { byteByByte = false } = {}) {
  let armed: { ops: RegExp; times: number; interceptor: Interceptor } | undefined;
  const sockets = new Set<Socket>();
  const track = (socket: Socket) => {
    sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => sockets.delete(socket));
  };
  const write = async (socket: Socket, bytes: Buffer) => {
    if (!byteByByte) return void socket.write(bytes);
    for (const byte of bytes) {
      socket.write(Buffer.of(byte));
      await setImmediate();
    }
  };

  const relay = async (client: Socket) => {
    const bridge = track(connect({ host: "127.0.0.1", port: bridgePort, noDelay: true }));
    const replies = messages(bridge);
    for await (const message of messages(track(client))) {
      const [head = "", body] = message.toString().split("\r\n\r\n");
      const request = JSON.parse(body || "{}");
      const forward: Forward = async (replaced) => {
        const text = JSON.stringify({ ...request, ...replaced });
        const sized = head.replace(/content-length: \d+/i, `content-length: ${Buffer.byteLength(text)}`);
        await write(bridge, replaced ? Buffer.from(`${sized}\r\n\r\n${text}`) : message);
        return (await replies.next()).value ?? undefined;
      };
      const fault = armed?.ops.test(request.op) && armed.times-- > 0 ? armed.interceptor : undefined;
      const reply = await (fault ? fault(forward, request) : forward());
      if (reply) await write(client, reply);
      if (!reply || !wholeLength(reply)) break;
    }
    bridge.destroy();
  };
  const server = createServer({ noDelay: true }, relay);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });

  return {
    env: { VRED_PORT: `${(server.address() as AddressInfo).port}` },
    /** Handles the next requests for these operations, in place of any earlier interceptor. */
    intercept(interceptor: Interceptor, times = 1, ops = /^(apply|picture$)/) {
      armed = { ops, times, interceptor };
    },
    heal() {
      armed = undefined;
    },
  };
}
