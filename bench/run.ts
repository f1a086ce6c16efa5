/** `npm run bench` runs every part; `npm run bench -- headline growth` runs those named. */
import { cpus, totalmem, type } from "node:os";
import { cleanUp } from "../tests/support/processes.ts";
import { everyTool } from "./every-tool.ts";
import { growth } from "./growth.ts";
import { headline } from "./headline.ts";
import { images } from "./images.ts";
import { language } from "./language.ts";
import { revisions } from "./revisions.ts";

const PARTS: Record<string, () => Promise<void>> = {
  headline,
  growth,
  images,
  language,
  revisions,
  tools: everyTool,
};

const named = process.argv.slice(2);
const unknown = named.find((name) => !(name in PARTS));
if (unknown)
  throw new Error(`There is no part '${unknown}'. The parts are ${Object.keys(PARTS).join(", ")}.`);

await import("../scripts/build.ts");
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}, Node ${process.version}`,
);
console.log("The bridge runs in the simulator, not in VRED.");
for (const name of named.length > 0 ? named : Object.keys(PARTS)) await PARTS[name]!().finally(cleanUp);
