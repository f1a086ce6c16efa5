import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Router } from "../router/router.ts";
import { createServer } from "./server.ts";

export interface Transport {
  close(): Promise<void>;
}

export function startStdio(router: Router): Transport {
  const maxBufferSize = router.settings.VRED_MAX_REQUEST_BYTES;
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize });
  return serveStdio(() => createServer(router), { transport });
}
