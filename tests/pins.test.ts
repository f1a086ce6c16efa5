import { expect, test } from "vitest";
import { loadSettings } from "../src/config/settings.ts";
import { Vred } from "../src/vred/client.ts";
import { Connection } from "../src/vred/connection.ts";
import { type Pins, pinsSchema } from "../src/vred/pins.ts";
import { onCleanup, startVred } from "./support/studio.ts";

test("a pinned call gets the objects of its preview, or a conflict that names the difference", async () => {
  const vred = await startVred();
  const connection = new Connection(loadSettings(vred.env));
  onCleanup(() => connection.close());
  await vred.py(`
bolts = [vrScenegraphService.createNode(vrScenegraphTypes.NodeType.TransformNode, vrNodeService.getRootNode(), "B") for _ in range(3)]
for bolt in bolts: bolt.setName("Bolt")`);
  const path = await vred.value("bolts[1].getUniquePath()");
  const second = { from: "nodes", refs: [path] } as const;
  const all = { from: "nodes", where: { names: ["Bolt"], match: "exact" as const } };
  const pinsOf = async (query: any, args = {}) => {
    const previewer = new Vred(connection);
    const { pins } = await previewer.recordPins(args, async () => void (await previewer.rows(query)));
    return pinsSchema.parse(JSON.parse(JSON.stringify(pins)));
  };
  const run = (pins: Pins, query: any) => {
    const runner = new Vred(connection);
    runner.usePins(pins);
    return runner.rows(query);
  };
  const [ofSecond, ofAll] = [await pinsOf(second), await pinsOf(all)];
  const ofChrome = await pinsOf({ from: "materials" }, { material: "chrome" });
  expect(await run(ofAll, all)).toHaveLength(3);

  await vred.py("vrScenegraphService.deleteNodes([bolts[0]])");
  const trips = connection.roundTrips;
  expect(await run(ofSecond, second)).toMatchObject([{ id: await vred.value("bolts[1].getObjectId()") }]);
  expect(connection.roundTrips).toBe(trips + 1);
  await expect(run(ofAll, { from: "scene" })).rejects.toThrow("no longer find Bolt");

  await vred.py("vrScenegraphService.deleteNodes([bolts[1]])");
  await expect(run(ofSecond, second)).rejects.toMatchObject({
    code: "CONFLICT",
    message: expect.stringContaining(path),
  });

  const wheels = { from: "nodes", refs: ["Wheels"], fields: ["choices"] } as const;
  const ofWheels = await pinsOf(wheels);
  const underWay = new Vred(connection);
  underWay.usePins(ofWheels);
  await underWay.rows(wheels);
  await vred.py(
    'wheel = node("Wheels").getChild(0)\nnode("Car").children.append(wheel)\nnode("Wheels").children.append(wheel)',
  );
  await expect(run(ofWheels, wheels)).rejects.toThrow("not in the order");
  await underWay.rows({ from: "scene" });
  await expect(underWay.rows(wheels)).rejects.toThrow("not in the order");

  await run(ofChrome, { from: "materials" });
  await vred.py(
    `vrMaterialService.findMaterial("Chrome").setName("Old")\nvrMaterialService.findMaterial("Carbon").setName("Chrome")`,
  );
  await expect(run(ofChrome, { from: "materials" })).rejects.toThrow("now find Chrome");
});
