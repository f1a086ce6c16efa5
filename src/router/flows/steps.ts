import type { ChangeRecord } from "../../changes/record.ts";
import { asToolError, type Json } from "../../lib/errors.ts";
import { unique } from "../../lib/lists.ts";
import type { AnyTool } from "../catalog/catalog.ts";
import type { FlowResult, RouterContext } from "../context.ts";
import { FlowError } from "./errors.ts";
import { previewOf, recordPreview, withRenewal } from "./previews.ts";
import type { Flow } from "./record.ts";

/** Runs an atomic tool, and brings the flows up to date with what it has put in the journal. */
export async function runInFlow(tool: AnyTool, parsed: Json, context: RouterContext): Promise<FlowResult> {
  const { given, vred, flows } = context;
  const call = { tool: tool.name, arguments: context.args };
  const run = () => tool.run(parsed, context as never);
  if (given && context.dryRun && tool.effect !== "read" && !context.readOnly) {
    const { result, preview } = await recordPreview(call, vred, run);
    return { ...result, flow: (await flows.trySend(given, { type: "PREVIEW", preview })).flow };
  }
  if (given && !context.dryRun) vred.usePins(previewOf(given, call)?.pins);
  try {
    return Object.assign({}, await run(), { flow: await updateFlows(context) });
  } catch (thrown) {
    const flow = await updateFlows(context);
    throw flow ? new FlowError(flow, withRenewal(thrown, flow, call)) : thrown;
  }
}

/** Gives the call's own flow as it is afterwards. */
async function updateFlows(context: RouterContext): Promise<Flow | undefined> {
  let own = context.given;
  try {
    for (const record of context.records.filter(({ status }) => status !== "failed")) {
      if (record.undoes) {
        own = (await tellOfUndo(record, context)).find(({ id }) => id === own?.id) ?? own;
      } else if (own) {
        const step = { tool: context.tool, arguments: context.args, change_ids: [record.id] };
        own = (await context.flows.trySend(own, { type: "EDIT", step })).flow;
      }
    }
  } catch (error) {
    // The edit has happened either way, and the journal knows its flow.
    context.log.warn({ code: asToolError(error).code }, "flow not updated");
  }
  return own;
}

/** Gives the flows whose changes the record undid or brought back. */
async function tellOfUndo(record: ChangeRecord, { flows, journal }: RouterContext): Promise<Flow[]> {
  if (record.status !== "applied") return [];
  const undone = [...journal.readEach(record.undoes ?? [])];
  const redone = [...journal.readEach(undone.flatMap(({ undoes }) => undoes ?? []))];
  const ids = unique([...undone, ...redone].flatMap(({ flow }) => flow?.id ?? []));
  const tell = async (id: string) => {
    const applied = journal.applied(id).flatMap((each) => (each.changes.length > 0 ? each.id : []));
    return (await flows.trySend(await flows.get(id), { type: "UNDO", applied })).flow;
  };
  return Promise.all(ids.filter((id) => flows.has(id)).map(tell));
}
