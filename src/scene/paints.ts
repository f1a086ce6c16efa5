import * as z from "zod";
import { change, creation, type Plan } from "../changes/plan.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import type { Vec3 } from "../lib/geometry/types.ts";
import { someOf } from "../lib/lists.ts";
import { color } from "../tool/inputs.ts";
import type { Layers } from "../vred/editable/materials.ts";
import { type Look, type Row, type Target, targetOf } from "../vred/protocol.ts";
import { isEnvironment } from "./materials.ts";

/** How a material looks: its colour and roughness, and the clearcoat and flakes of a car paint. */

/** The types that can be created, and the values that VRED gives each beside a colour. */
const VALUES_OF = {
  Plastic: ["roughness"],
  ReflectivePlastic: [],
  Phong: ["roughness"],
  Chrome: ["roughness"],
  BrushedMetal: [],
  UnicolorCarpaint: ["roughness", "clearcoat"],
  MetallicCarpaint: ["roughness", "clearcoat", "flakes"],
  FlipflopCarpaint: ["roughness", "clearcoat", "flakes"],
  Glass: [],
} satisfies Record<string, string[]>;
export type MaterialType = keyof typeof VALUES_OF;
export const MATERIAL_TYPES = Object.keys(VALUES_OF) as MaterialType[];

/** VRED's smallest. */
const SMOOTHEST = 0.0001;

const lighter = (base: Vec3, share: number) => base.map((part) => part + (1 - part) * share) as Vec3;
const brighter = (base: Vec3) => base.map((part) => Math.min(1, 1.5 * part + 0.02)) as Vec3;

/** Starting points for an artist. The size and density of flakes stay VRED's own, whose units are not documented. */
const FINISHES = {
  gloss: { type: "UnicolorCarpaint", roughness: SMOOTHEST },
  satin: { type: "UnicolorCarpaint", roughness: 0.3 },
  matte: { type: "UnicolorCarpaint", roughness: 0.6 },
  metallic: { type: "MetallicCarpaint", roughness: SMOOTHEST, flakes: (base) => ({ color: brighter(base) }) },
  pearl: {
    type: "FlipflopCarpaint",
    roughness: SMOOTHEST,
    flakes: (base) => ({ color: lighter(base, 0.25), edge_color: base }),
  },
} satisfies Record<string, Recipe>;
interface Recipe {
  type: MaterialType;
  roughness: number;
  flakes?(base: Vec3): Layers["flakes"];
}
export type Finish = keyof typeof FINISHES;
export const FINISH_NAMES = Object.keys(FINISHES) as Finish[];

const share = z.number().min(0).max(1);
const roughness = share.overwrite((value) => Math.max(value, SMOOTHEST));

export const lookInputs = {
  color: color.optional(),
  finish: z.enum(FINISH_NAMES).optional().describe("Of a car paint"),
  roughness: roughness.optional().describe("0 is glossy. On a car paint, the clearcoat's"),
  clearcoat: z.strictObject({ color, reflectivity: share }).partial().optional(),
  flakes: z
    .strictObject({
      color,
      size: z.number().min(0).max(1000),
      density: z.number().min(0).max(1000),
      roughness,
    })
    .partial()
    .optional(),
};
export type LookRequest = z.output<z.ZodObject<typeof lookInputs>>;

/** What was given goes over what the finish gives. */
function layersFor({ finish, roughness, clearcoat, flakes }: LookRequest, base: Vec3): Layers {
  const recipe: Recipe | undefined = finish && FINISHES[finish];
  const coat = roughness ?? recipe?.roughness;
  return {
    clearcoat: { ...(coat !== undefined && { roughness: coat }), ...clearcoat },
    flakes: { ...recipe?.flakes?.(base), ...flakes },
  };
}

function suits(finish: Finish, type: string): boolean {
  const recipe: Recipe = FINISHES[finish];
  return recipe.flakes ? recipe.type === type : type.endsWith("Carpaint");
}

function unsuited(finish: Finish, type: string): string {
  return `The finish ${finish} is for a ${FINISHES[finish].type} material, not a ${type} one.`;
}

interface NewMaterial {
  /** How later edits of the plan name it. */
  target: Target;
  type: string;
  changes: Plan["changes"];
}

export function planMaterial(
  name: string,
  given: MaterialType | undefined,
  request: LookRequest,
): NewMaterial {
  const { finish, color, roughness } = request;
  const type = given ?? (finish ? FINISHES[finish].type : "Plastic");
  if (finish && !suits(finish, type)) throw invalid(`${unsuited(finish, type)} Leave type out.`);
  const has = (each: MaterialType, key: string) => (VALUES_OF[each] as string[]).includes(key);
  const lacking = (["roughness", "clearcoat", "flakes"] as const).find(
    (key) => key in request && !has(type, key),
  );
  if (lacking) {
    const types = MATERIAL_TYPES.filter((each) => has(each, lacking)).join(", ");
    throw invalid(`A ${type} material has no ${lacking} to set. Leave it out, or use one of ${types}.`);
  }
  if (type === "FlipflopCarpaint" && request.flakes?.density !== undefined)
    throw invalid("The flakes of a FlipflopCarpaint material have no density to set.");
  const isPaint = has(type, "clearcoat");
  const look: Look = isPaint
    ? { color }
    : { color, roughness, use_roughness: (roughness !== undefined && type === "Chrome") || undefined };
  const made = creation("material", { name, type, look });
  const layers = layersFor(request, color ?? [0.5, 0.5, 0.5]);
  const isLayered = Object.values(layers).some((layer) => Object.keys(layer).length > 0);
  const coating = isPaint && isLayered ? [change(made.target, "layers", layers)] : [];
  return { target: made.target, type, changes: [made, ...coating] };
}

type Styled = Row<"look" | "layers" | "choices">;

/** A material's values with the requested ones over them. */
function restyled(material: Styled, request: LookRequest): { look: Look; layers?: Layers } {
  const { finish, color, roughness } = request;
  const refusal = (cause: string) => {
    const hint = material.choices ? ` Edit one of its choices: ${someOf(material.choices, 10)}.` : "";
    return new ToolError("UNSUPPORTED_OPERATION", cause + hint);
  };
  const lacks = (what: string) =>
    refusal(`${material.name} is a ${material.type} material, which has no ${what} to set.`);
  if (finish && !suits(finish, material.type))
    throw refusal(`${unsuited(finish, material.type)} create_material makes one.`);
  const look: Look = { ...material.look, ...(color && { color }) };
  if (color && !material.look.color) throw lacks("color");
  const isOwnRoughness = roughness !== undefined && !material.layers;
  if (isOwnRoughness) {
    if (look.roughness === undefined) throw lacks("roughness");
    Object.assign(look, { roughness }, "use_roughness" in look && { use_roughness: true });
  }
  const wanted = layersFor(
    isOwnRoughness ? { ...request, roughness: undefined } : request,
    look.color ?? [0, 0, 0],
  );
  const layers = { ...material.layers };
  for (const layer of ["clearcoat", "flakes"] as const) {
    const missing = Object.keys(wanted[layer] ?? {}).find((key) => !(key in (layers[layer] ?? {})));
    if (missing) throw lacks(`${layer} ${missing}`);
    if (layers[layer]) layers[layer] = { ...layers[layer], ...wanted[layer] };
  }
  return { look, layers: material.layers ? layers : undefined };
}

export function planLook(material: Styled, request: LookRequest): Plan["changes"] {
  const { look, layers } = restyled(material, request);
  return [change(material, "look", look), ...(layers ? [change(material, "layers", layers)] : [])];
}

/** VRED's own copy also has the textures and all other values that the product cannot set. */
export function planMaterialCopy(
  name: string,
  original: Styled & Row<"members">,
  request: LookRequest,
): NewMaterial {
  const { type } = original;
  if (original.choices || original.members.length > 0 || isEnvironment(original))
    throw invalid(`${original.name} is of the type ${type}, which cannot be copied. Name a plain material.`);
  const { look, layers } = restyled(original, request);
  const made = creation("material", { name, type, look, like: targetOf(original) });
  return {
    target: made.target,
    type,
    changes: [made, ...(layers ? [change(made.target, "layers", layers)] : [])],
  };
}
