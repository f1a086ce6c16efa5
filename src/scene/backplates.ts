import { posix } from "node:path";
import { change, type Plan } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { first } from "../lib/lists.ts";
import { numbered, pick } from "../lib/names.ts";
import type { Context } from "../tool/tool.ts";
import type { Properties } from "../vred/properties.ts";
import { locateFile } from "./input-files.ts";

type Plate = Properties["backplates"]["plates"][number];

/** The plate that has this image, or a new one. The bridge removes only plates that are named like this. */
async function plateFor(path: string, plates: Plate[], context: Context): Promise<Plate> {
  const image = (await locateFile(context, path, "show")).replaceAll("\\", "/");
  const fresh = { name: `vred-mcp ${plates.length + 1} ${posix.parse(image).name}`, visible: true, image };
  return plates.find((plate) => plate.image === image) ?? fresh;
}

export async function planBackplate(
  args: { path?: string; name?: string; clear?: true },
  context: Context,
): Promise<Plan> {
  if (Object.keys(args).length !== 1) throw invalid("Give one of path, name and clear.");
  const tables = await context.vred.read({
    scene: { from: "scene", fields: ["backplates"] },
    materials: { from: "materials", fields: ["environment_visible"] },
  });
  const scene = first(tables.scene.rows);
  const { plates } = scene.backplates;
  const names = numbered(plates.map(({ name }) => name));
  const shown = args.path
    ? await plateFor(args.path, plates, context)
    : plates[args.name ? pick(names, args.name, "backplate").id : -1];
  const all = !shown || plates.includes(shown) ? plates : [...plates, shown];
  const after = {
    ...scene.backplates,
    ...(shown && { sceneplates_on: true, backplates_on: true }),
    plates: all.map((plate) => ({ ...plate, visible: plate === shown })),
  };
  // A visible environment may cover a backplate, and a variant set may choose any of them.
  const isAffected = shown !== undefined || plates.some(({ visible }) => visible);
  const environments = tables.materials.rows.filter(
    (row) => isAffected && row.environment_visible !== undefined,
  );
  return {
    summary: shown ? `Show the backplate ${shown.name}` : "Hide the backplates",
    changes: [
      change(scene, "backplates", after),
      ...environments.map((row) => change(row, "environment_visible", !shown)),
    ],
  };
}
