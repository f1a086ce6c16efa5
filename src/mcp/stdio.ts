import { Transform } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { OWNER } from "../changes/session.ts";
import type { Backend } from "./backend.ts";
import { isTooDeep, refusal, TOO_DEEP, tooLarge } from "./limits.ts";
import { createServer } from "./server.ts";

export interface Transport {
  close(): Promise<void>;
}

const NEWLINE = 10;

/** Cuts an overlong line short, so that it is skipped as no JSON. The SDK would end the connection instead. */
function cutLongLines(maxBytes: number, onCut: () => void): Transform {
  let length = 0;
  return new Transform({
    transform(chunk: Buffer, _, done) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        const hadRoom = length <= maxBytes;
        length += end - start;
        if (length <= maxBytes) this.push(chunk.subarray(start, end));
        else if (hadRoom) {
          this.push("\0\n");
          onCut();
        }
        if (chunk[end - 1] === NEWLINE) length = 0;
        start = end;
      }
      done();
    },
  });
}

export function startStdio(backend: Backend): Transport {
  const maxBytes = backend.settings.VRED_MAX_REQUEST_BYTES;
  const refuse = (reason: string, id?: string | number) => {
    backend.router().then(({ log }) => log.warn(reason));
    transport.send(refusal(reason, id)).catch(() => {});
  };
  const input = process.stdin.pipe(cutLongLines(maxBytes, () => refuse(tooLarge(maxBytes))));
  const transport = new StdioServerTransport(input, process.stdout, {
    maxBufferSize: Number.POSITIVE_INFINITY,
  });
  const served = serveStdio(() => createServer(backend, OWNER), { transport });
  const deliver = transport.onmessage;
  transport.onmessage = (message) => {
    if (isTooDeep(message)) refuse(TOO_DEEP, "method" in message && "id" in message ? message.id : undefined);
    else deliver?.(message);
  };
  return served;
}
