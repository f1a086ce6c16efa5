import { asToolError } from "../../lib/errors.ts";
import { deliverHere } from "./image-files.ts";

/** A program that delivers one large image. It takes a `Delivery` as JSON, and prints the outcome. */

const outcome = await deliverHere(JSON.parse(process.argv[2] ?? "")).catch((thrown) => {
  const { code, message } = asToolError(thrown);
  return { error: { code, message } };
});
process.stdout.write(JSON.stringify(outcome));
