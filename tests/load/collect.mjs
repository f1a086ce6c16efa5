// Loaded into the server under load, so that its metrics give the memory that is held, not the garbage.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const { memoryUsage } = process;
process.memoryUsage = Object.assign(() => {
  collect();
  return memoryUsage();
}, memoryUsage);
