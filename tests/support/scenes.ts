/** Writes glTF scenes for the simulator, in VRED's own axes and millimetres. */
import { writeFileSync } from "node:fs";

export type Vec3 = readonly [number, number, number];

export interface ViewSpec {
  from: Vec3;
  at: Vec3;
  up?: Vec3;
  fov?: number;
  fovMode?: "Vertical" | "Horizontal";
  /** The view's full height; giving it makes the view orthographic. */
  orthographicSize?: number;
  near?: number;
  far?: number;
}

interface Labels {
  tags?: string[];
  metadata?: Record<string, string | number | boolean>;
}

interface Pose {
  translation?: Vec3;
  /** Euler angles in degrees. */
  rotation?: Vec3;
  scale?: Vec3;
}

export interface NodeSpec extends Pose, Labels {
  name: string;
  /** Stands for the name in `cloneOf`, where names repeat. */
  key?: string;
  /** The size of a box centred on the node's origin, which makes it a geometry node. */
  box?: Vec3;
  type?: "transform" | "group" | "switch" | "material" | "matrix";
  /** Sixteen numbers, column by column. */
  matrix?: number[];
  /** A material's name, or its index in `materials`. */
  material?: string | number;
  children?: NodeSpec[];
  hidden?: boolean;
  choice?: number;
  rotationOrder?: "XYZ" | "XZY" | "YXZ" | "YZX" | "ZXY" | "ZYX";
  rotationOrientation?: Vec3;
  shear?: Vec3;
  rotatePivot?: Vec3;
  scalePivot?: Vec3;
  rotatePivotTranslation?: Vec3;
  scalePivotTranslation?: Vec3;
  transformVariants?: Record<string, Pose>;
  /** The key or name of an earlier node. Unless `transformable`, its name and transform are shared too. */
  cloneOf?: string;
  transformable?: boolean;
  reference?: { path: string; loaded?: boolean };
  light?: { type?: string; on?: boolean; intensity?: number; color?: Vec3 };
  camera?: ViewSpec;
}

export interface MaterialSpec extends Labels {
  name: string;
  /** A `vrMaterialTypes` name; Plastic by default. */
  type?: string;
  color?: Vec3;
  roughness?: number;
  /** Other materials, which make this one a switch. */
  choices?: (string | number)[];
  choice?: number;
  /** Image paths, which need not exist. */
  textures?: string[];
}

export interface StateSpec {
  type?: "Scenegraph" | "Material" | "Transform" | "Light" | "Viewpoint" | "Animation" | "Sceneplate";
  target: string;
  /** A choice's name, or one such as `!Enable`, `!Toggle`, `!Next`, `!Jump` or `!Play`. */
  state: string;
  search?: "Name" | "Tag";
}

export interface VariantSetSpec {
  name: string;
  /** `A/B` nests. */
  group?: string;
  states?: StateSpec[];
  script?: string;
  comment?: string;
  references?: string[];
}

export interface SceneSpec {
  nodes: NodeSpec[];
  materials?: MaterialSpec[];
  variantSets?: VariantSetSpec[];
  viewpoints?: (ViewSpec & { name: string })[];
  annotations?: { name: string; text?: string; position?: Vec3 }[];
}

/** Writes the scene and returns the file's path. */
export function writeScene(file: string, spec: SceneSpec): string {
  const { nodes: roots, materials = [], ...sceneExtras } = spec;
  const materialIndex = (material: string | number): number => {
    const index = typeof material === "number" ? material : materials.findIndex((m) => m.name === material);
    if (!materials[index]) throw new Error(`The scene has no material ${material}`);
    return index;
  };

  const nodes: object[] = [];
  const meshes: object[] = [];
  const accessors: object[] = [];
  const meshBySize = new Map<string, number>();
  const nodeByKey = new Map<string, number>();

  const meshOf = (size: Vec3): number => {
    const known = meshBySize.get(size.join());
    if (known !== undefined) return known;
    const [min, max] = [size.map((side) => -side / 2), size.map((side) => side / 2)];
    accessors.push({ componentType: 5126, type: "VEC3", count: 8, min, max });
    meshBySize.set(size.join(), meshes.length);
    return meshes.push({ primitives: [{ attributes: { POSITION: meshes.length } }] }) - 1;
  };

  const top: number[] = [];
  // Depth first, but without recursion, which a long chain would exhaust.
  const waiting = roots.map((node) => ({ node, siblings: top })).reverse();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { node, siblings } = next;
    const { name, key = name, box, matrix, translation, scale, material, children, cloneOf, ...rest } = node;
    const extras: Record<string, unknown> = rest;
    if (material !== undefined) extras.material = materialIndex(material);
    if (cloneOf !== undefined) {
      if (!nodeByKey.has(cloneOf)) throw new Error(`No earlier node is called ${cloneOf}`);
      extras.cloneOf = nodeByKey.get(cloneOf);
    }
    if (!nodeByKey.has(key)) nodeByKey.set(key, nodes.length);
    siblings.push(nodes.length);
    const below: number[] = [];
    const mesh = box && meshOf(box);
    nodes.push({ name, mesh, matrix, translation, scale, extras, children: children && below });
    for (const child of children?.toReversed() ?? []) waiting.push({ node: child, siblings: below });
  }

  const document = {
    asset: { version: "2.0", extras: { vredAxes: true } },
    scenes: [{ nodes: top }],
    nodes,
    meshes,
    accessors,
    materials: materials.map(({ name, color = [0.6, 0.6, 0.6], roughness, choices, ...extras }) => ({
      name,
      pbrMetallicRoughness: { baseColorFactor: [...color, 1], roughnessFactor: roughness },
      extras: { ...extras, choices: choices?.map(materialIndex) },
    })),
    extras: sceneExtras,
  };
  writeFileSync(file, JSON.stringify(document));
  return file;
}

export interface LargeSceneSpec {
  /** The exact size of the tree under and including `Model`. */
  nodes: number;
  /** `deep` has chains of 1,000 groups and `chain` a single one. In `nested`, each part holds the next. */
  shape?: "balanced" | "flat" | "deep" | "chain" | "nested" | "clones";
  materials?: number;
  variantSets?: number;
  seed?: number;
  /** More nodes, next to `Model`. */
  beside?: NodeSpec[];
}

const BRANCHING = 10;
const CHAIN_LENGTH = 1000;
const CLONE_SIZE = 100;

/**
 * Writes `Model`, holding `Part_N` boxes in `Assembly_N` groups, with materials `Material_N`. Each set
 * `Variant_N` picks a choice of the switch material `Paint`, which every tenth part wears.
 */
export function writeLargeScene(file: string, spec: LargeSceneSpec): string {
  const { nodes, shape = "balanced", materials = 20, variantSets = 0, seed = 1 } = spec;
  let state = seed >>> 0;
  const random = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const within = (reach: number): Vec3 => {
    const spread = (limit: number) => Math.round((random() * 2 - 1) * limit);
    return [spread(reach), spread(reach / 2), spread(reach / 4)];
  };

  let parts = 0;
  let assemblies = 0;
  const part = (reach: number): NodeSpec => {
    const number = parts++;
    const side = 20 + 10 * (number % 8);
    const node: NodeSpec = { name: `Part_${number}`, box: [side, side, side], translation: within(reach) };
    if (variantSets > 0 && number % 10 === 0) node.material = materials;
    else if (materials > 0) node.material = Math.floor(random() * materials);
    return node;
  };
  const assembly = (reach: number, children: () => NodeSpec[]): NodeSpec => ({
    name: `Assembly_${assemblies++}`,
    translation: within(reach),
    children: children(),
  });
  const split = (count: number, size: number): number[] =>
    Array.from({ length: Math.ceil(count / size) }, (_, i) => Math.min(size, count - i * size));
  const forest = (count: number, reach: number): NodeSpec[] =>
    split(count, Math.max(1, Math.ceil(count / BRANCHING))).map((size) =>
      size === 1 ? part(reach) : assembly(reach, () => forest(size - 1, reach / 2)),
    );
  const chain = (length: number): NodeSpec => {
    let node = part(2000);
    for (let level = 1; level < length; level++) {
      const child = node;
      node = assembly(20, () => [child]);
    }
    return node;
  };
  const nested = (length: number): NodeSpec => {
    let node = part(20);
    for (let level = 1; level < length; level++) node = { ...part(20), children: [node] };
    return node;
  };
  const instance = (size: number, i: number): NodeSpec =>
    i > 0 && size === CLONE_SIZE
      ? { name: `Instance_${i}`, cloneOf: "Assembly_0", transformable: true, translation: within(2000) }
      : assembly(2000, () => forest(size - 1, 200));
  const children = {
    balanced: () => forest(nodes - 1, 1200),
    flat: () => Array.from({ length: nodes - 1 }, () => part(2000)),
    deep: () => split(nodes - 1, CHAIN_LENGTH).map(chain),
    chain: () => [chain(nodes - 1)],
    nested: () => [nested(nodes - 1)],
    clones: () => split(nodes - 1, CLONE_SIZE).map(instance),
  }[shape]();

  const colored = (name: string): MaterialSpec => ({ name, color: [random(), random(), random()] });
  const paints = Array.from({ length: variantSets }, (_, i) => colored(`Paint_${i}`));
  return writeScene(file, {
    nodes: [{ name: "Model", children }, ...(spec.beside ?? [])],
    materials: [
      ...Array.from({ length: materials }, (_, i) => colored(`Material_${i}`)),
      ...(variantSets > 0 ? [{ name: "Paint", choices: paints.map((paint) => paint.name) }, ...paints] : []),
    ],
    variantSets: paints.map((paint, i) => ({
      name: `Variant_${i}`,
      group: `Group_${Math.floor(i / 10)}`,
      states: [{ type: "Material", target: "Paint", state: paint.name }],
    })),
    viewpoints: [{ name: "Overview", from: [-6000, -7000, 3500], at: [0, 0, 0], fov: 30 }],
  });
}
