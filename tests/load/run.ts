/** npm run load -- [SECONDS] */
import { cleanUp } from "../support/processes.ts";
import { runLoad } from "./crowd.ts";

const seconds = Number(process.argv[2] ?? 60);
try {
  const { clients, calls, memory } = await runLoad(seconds);
  console.table(memory);
  console.log(`${clients} clients made ${calls} calls in ${seconds} s, and each got only its own answers.`);
} finally {
  await cleanUp();
}
