import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Json } from "../lib/errors.ts";
import { BUILT_IN } from "../router/catalog/built-in.ts";
import type { Failure } from "../router/payloads.ts";
import type { Router } from "../router/router.ts";
import { callTool } from "../router/tools/guided.ts";
import type { FinishedCall } from "./server.ts";

const SECONDS = [0.005, 0.02, 0.05, 0.2, 1, 5, 20, 45];
const TOOLS = new Set(Object.values(BUILT_IN).flatMap((tools) => tools.map(({ name }) => name)));

/** Callers choose names freely, and each label value costs memory for good. */
function toolLabel(name: string, args: Json): string {
  const meant = name === callTool.name ? args.name : name;
  return typeof meant === "string" && TOOLS.has(meant) ? meant : "other";
}

/** The library's default metrics are left out: they keep a timer running in an idle server. */
export function createMetrics(router: Router) {
  const registry = new Registry();
  const registers = [registry];
  const calls = new Counter({
    name: "vred_mcp_calls_total",
    help: "Tool calls, by tool and outcome: ok, question or an error code",
    labelNames: ["tool", "outcome"],
    registers,
  });
  const durations = new Histogram({
    name: "vred_mcp_call_duration_seconds",
    help: "Time from a tool call to its reply",
    labelNames: ["tool"],
    buckets: SECONDS,
    registers,
  });
  new Counter({
    name: "vred_mcp_bridge_round_trips_total",
    help: "Requests sent to VRED",
    registers,
    collect() {
      this.reset();
      this.inc(router.instances.roundTrips);
    },
  });
  const memory = (name: string, help: string, kind: keyof NodeJS.MemoryUsage) =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(process.memoryUsage()[kind]);
      },
    });
  memory("process_resident_memory_bytes", "Resident memory of the server", "rss");
  memory("nodejs_heap_size_used_bytes", "JavaScript heap in use", "heapUsed");

  return {
    count({ name, args, reply, seconds }: FinishedCall): void {
      const tool = toolLabel(name, args);
      const success = reply.question ? "question" : "ok";
      calls.inc({ tool, outcome: reply.isError ? (reply.data as Failure).error.code : success });
      durations.observe({ tool }, seconds);
    },
    async report(): Promise<Response> {
      return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
    },
  };
}
