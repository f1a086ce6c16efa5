/** npm run load -- [SECONDS] */
import { cleanUp } from "../support/processes.ts";
import { runLoad } from "./crowd.ts";

const seconds = Number(process.argv[2] ?? 60);
try {
  const { clients, instances, calls, memory } = await runLoad(seconds);
  console.table(memory);
  console.log(
    `${clients} paired clients made ${calls.healthy} calls to ${instances} VREDs in ${seconds / 2} s. With one VRED killed and one stalled, ` +
      `the clients of the rest made ${calls.disturbed} in as long. No call reached the wrong VRED or client.`,
  );
} finally {
  await cleanUp();
}
