/** The server does not parse the bridge's answers, so this holds them to their declarations. */
import { expect, test } from "vitest";
import * as z from "zod";
import { fieldsSchema } from "../src/vred/fields.ts";
import { healthSchema, identitySchema, sceneStampSchema } from "../src/vred/instance.ts";
import { OPERATIONS } from "../src/vred/operations.ts";
import { BRIDGE, reloadBridge, rpc } from "./support/bridge.ts";
import { startVred } from "./support/studio.ts";

const moduleOf = (name: string) => `__import__("sys").modules["vred_mcp_bridge.${name}"]`;

test("the bridge has the declared operations and fields, and answers as declared", async () => {
  const vred = await startVred();
  const handled = healthSchema.parse(await vred.value(`${BRIDGE}.health()["result"]`)).operations;
  const immediate = await vred.value(`list(${BRIDGE}.immediate)`);
  expect([...handled, ...immediate].sort()).toEqual(Object.keys(OPERATIONS).sort());
  const names = Object.keys(fieldsSchema.shape);
  expect((await vred.value(`list(${moduleOf("fields")}.FIELDS)`)).sort()).toEqual(names.sort());

  // A field that does not apply to a collection is refused there, or left out.
  const sources = [
    { from: "nodes", expand: "subtree", max_triangles: 1e6 },
    ...["lights", "materials", "cameras", "variant_sets", "annotations"].map((from) => ({ from })),
  ];
  for (const [name, schema] of Object.entries<z.ZodType>(fieldsSchema.shape)) {
    for (const source of sources) {
      const { result } = await rpc(vred, "read", { table: { ...source, fields: [name], limit: 30 } });
      const values = result?.table.rows.flatMap((row: any) => (name in row ? [row[name]] : [])) ?? [];
      expect(z.array(schema).safeParse(values).error?.issues[0], name).toBeUndefined();
      if (values.length > 0) break;
    }
  }

  const first = await rpc(
    vred,
    "picture",
    { width: 16, height: 16 },
    { epoch: (await rpc(vred, "read")).scene.epoch },
  );
  OPERATIONS.picture.result.parse(first.result);
  await reloadBridge(vred);
  const second = await rpc(vred, "read");
  expect(identitySchema.parse(second.bridge).run).not.toBe(first.bridge.run);
  expect(sceneStampSchema.parse(second.scene).instance).toBe(first.bridge.instance);
});
