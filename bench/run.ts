/** `npm run bench` runs every part; `npm run bench -- headline growth` runs those named. See _docs/performance.md. */
import { cpus, totalmem, type } from "node:os";
import { cleanUp } from "../tests/support/processes.ts";
import { depth } from "./depth.ts";
import { everyTool } from "./every-tool.ts";
import { farm, workers } from "./farm.ts";
import { goals } from "./goals.ts";
import { growth } from "./growth.ts";
import { headline } from "./headline.ts";
import { images } from "./images.ts";
import { language } from "./language.ts";
import { revisions } from "./revisions.ts";

const PARTS: Record<string, (options?: string[]) => Promise<void>> = {
  goals,
  headline,
  growth,
  depth,
  images,
  language,
  revisions,
  workers,
  farm,
  tools: everyTool,
};

const named = (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)).map((each) =>
  each.split(/[:,]/),
);
const unknown = named.find(([name]) => !(name! in PARTS))?.[0];
if (unknown)
  throw new Error(`There is no part '${unknown}'. The parts are ${Object.keys(PARTS).join(", ")}.`);

await import("../scripts/build.ts");
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}, Node ${process.version}`,
);
console.log("The bridge runs in the simulator, not in VRED.");
for (const [name, ...options] of named)
  await PARTS[name!]!(options.length > 0 ? options : undefined).finally(cleanUp);
