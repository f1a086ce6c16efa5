import { findPython } from "../../src/cli/python.ts";

/** The tests run the bundled command, as users do. */
export default async function build() {
  try {
    process.env.VRED_PYTHON = findPython(process.env.VRED_PYTHON);
  } catch (error) {
    console.error((error as Error).message);
    process.exit(1);
  }
  await import("../../scripts/build.ts");
}
