/** The built-in scene `studio`: a saloon as a design studio keeps it, with coded variant sets in nested groups. */
import type { MaterialDescription, SceneDescription, VariantSetDescription } from "../description.ts";
import { packMesh } from "../mesh.ts";
import { type Part, saloon } from "./parts.ts";

type Look = [name: string, kind: string, color: number[], roughness: number];

const PAINTS: Look[] = [
  ["Atlantikblau", "MetallicCarpaint", [0.012, 0.11, 0.38], 0.2],
  ["Gletscherweiss", "UnicolorCarpaint", [0.85, 0.87, 0.88], 0.2],
  ["Tornadorot", "UnicolorCarpaint", [0.58, 0.01, 0.012], 0.2],
  ["Tiefschwarz", "MetallicCarpaint", [0.012, 0.012, 0.016], 0.2],
  ["Reflexsilber", "MetallicCarpaint", [0.48, 0.5, 0.53], 0.25],
];
const LEATHERS: Look[] = [
  ["Leder_Titanschwarz", "Plastic", [0.03, 0.03, 0.033], 0.6],
  ["Leder_Cognac", "Plastic", [0.4, 0.15, 0.045], 0.6],
];
const OTHERS: Look[] = [
  ["Glas_gruen", "Glass", [0.008, 0.02, 0.022], 0],
  ["Chrom", "Chrome", [0.85, 0.86, 0.9], 0.1],
  ["Alu_poliert", "BrushedMetal", [0.85, 0.86, 0.88], 0.3],
  ["Alu_anthrazit", "BrushedMetal", [0.2, 0.2, 0.22], 0.3],
  ["Stahl_verzinkt", "BrushedMetal", [0.4, 0.41, 0.42], 0.5],
  ["Gummi", "Plastic", [0.024, 0.024, 0.026], 0.8],
  ["Kunststoff_schwarz", "Plastic", [0.012, 0.012, 0.014], 0.7],
  ["Kunststoff_Gitter", "ReflectivePlastic", [0.01, 0.01, 0.012], 0.3],
  ["Lichtscheibe_klar", "ReflectivePlastic", [0.9, 0.94, 1], 0.1],
  ["Lichtscheibe_rot", "ReflectivePlastic", [0.7, 0.015, 0.01], 0.1],
];

const VIEWPOINTS = [
  { name: "CAM_01_34F", from: [-6600, -6000, 1900], at: [-150, 0, 580], fov: 19 },
  { name: "CAM_02_SIDE", from: [0, -12000, 900], at: [0, 0, 680], fov: 15 },
  { name: "CAM_03_34R", from: [6600, -5600, 2100], at: [150, 0, 600], fov: 20 },
  { name: "CAM_04_WHL", from: [-2700, -2900, 700], at: [-1300, -850, 450], fov: 24 },
];

const namesOf = (looks: Look[]) => looks.map(([name]) => name);

function materials(): MaterialDescription[] {
  const looks = [...PAINTS, ...LEATHERS, ...OTHERS];
  const switchOf = (name: string, members: Look[]) => {
    const choices = members.map((member) => looks.indexOf(member));
    return { name, kind: "Switch", color: [1, 1, 1], roughness: 0.5, extras: { choices } };
  };
  const plain = looks.map(([name, kind, color, roughness]) => ({ name, kind, color, roughness }));
  return [...plain, switchOf("Lack", PAINTS), switchOf("Leder", LEATHERS)];
}

function variantSets(): VariantSetDescription[] {
  const coded = (code: string, group: string, type: string, target: string, states: string[]) =>
    states.map((state, i) => ({ name: `${code}_0${i + 1}`, group, states: [{ type, target, state }] }));
  const line = (name: string, comment: string, references: string[]) => ({
    name,
    group: "MY27/Lines",
    comment,
    references,
  });
  return [
    ...coded("M_EXT_Paint", "MY27/EXT/Paint", "Material", "Lack", namesOf(PAINTS)),
    ...coded("G_EXT_Whl", "MY27/EXT/Wheels", "Scenegraph", "SW_Wheels", ["WHL_19_A", "WHL_19_B"]),
    ...coded("G_EXT_Aero", "MY27/EXT/Aero", "Scenegraph", "SW_Spoiler", ["SPL_00", "SPL_01"]),
    ...coded("M_INT_Trim", "MY27/INT/Trim", "Material", "Leder", namesOf(LEATHERS)),
    line("P_L1", "Base line", ["M_EXT_Paint_02", "G_EXT_Whl_01", "G_EXT_Aero_01", "M_INT_Trim_01"]),
    line("P_L3", "Sport line", ["M_EXT_Paint_03", "G_EXT_Whl_02", "G_EXT_Aero_02", "M_INT_Trim_02"]),
    ...coded("E_ENV", "Stage/Env", "Material", "Environments", ["Studio", "Sunset", "Night"]),
  ];
}

export function studioScene(): SceneDescription {
  const scene: SceneDescription = {
    nodes: [],
    meshes: [],
    materials: materials(),
    variantSets: variantSets(),
    extras: { viewpoints: VIEWPOINTS, view: VIEWPOINTS[0] },
    warnings: [],
  };
  const add = ({ name, extras, children = [], geometry, material }: Part, parent?: number) => {
    const floats = (attribute: string) => geometry!.getAttribute(attribute).array as Float32Array;
    const mesh =
      geometry && packMesh(floats("position"), Uint32Array.from(geometry.index!.array), floats("normal"));
    const place = scene.nodes.length;
    scene.nodes.push({
      name,
      parent,
      extras,
      mesh: mesh && scene.meshes.push(mesh) - 1,
      material: material ? scene.materials.findIndex((each) => each.name === material) : undefined,
    });
    for (const child of children) add(child, place);
  };
  add(saloon());
  add({ name: "LGT_Key", extras: { light: { type: "Directional" }, rotation: [40, 0, -35] } });
  return scene;
}
