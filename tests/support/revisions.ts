/** Generates an assembly and its next revision, with the truth about which part is which. */
import type { NodeSpec } from "./scenes.ts";

type Triple = [number, number, number];
export interface Generated extends NodeSpec {
  /** The same in both revisions. */
  key: string;
  translation: Triple;
  box?: Triple;
  children?: Generated[];
}

export function generateRevisions(parts: number, seed: number) {
  let state = seed * 7919 + 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const triple = (from: number, to: number) =>
    [0, 0, 0].map(() => Math.round(from + random() * (to - from))) as Triple;
  const shifted = (at: Triple, by: number) => triple(-by, by).map((step, axis) => step + at[axis]!) as Triple;
  const shuffled = <T>(items: T[]) =>
    items
      .map((item) => ({ item, rank: random() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  let made = 0;
  const part = (): Generated => {
    const [key, kind] = [`p${made++}`, random()];
    const translation = triple(-600, 600);
    if (kind < 0.25) return { key, name: "BOLT_M8", box: [13, 13, 25], translation };
    if (kind < 0.35)
      return { key, name: "CLIP", box: [20, 8, 5], translation, metadata: { PartNumber: "N-100" } };
    if (kind < 0.45) return { key, name: "Solid", box: triple(20, 200), translation };
    const metadata = kind < 0.7 ? { "Part Number": `K-${made}` } : undefined;
    return { key, name: `Panel${made}_revA`, box: triple(20, 200), translation, metadata };
  };
  const before = Array.from(
    { length: Math.ceil(parts / 25) },
    (_, index): Generated => ({
      key: `g${index}`,
      name: index % 3 === 0 ? "Module" : `Group${index}`,
      translation: triple(-5000, 5000),
      children: Array.from({ length: 25 }, part),
    }),
  );

  const revise = (old: Generated): Generated[] => {
    if (random() < 0.02) return [];
    const name = random() < 0.08 ? `Teil${made++}` : old.name.replace("revA", "revB");
    const translation =
      random() < 0.05 ? shifted(old.translation, random() < 0.8 ? 10 : 150) : old.translation;
    const box = random() < 0.05 ? (old.box!.map((side) => side + 3) as Triple) : old.box;
    return [{ ...old, name, translation, box }, ...(random() < 0.02 ? [part()] : [])];
  };
  const after = before.map((group) => ({
    ...group,
    name: random() < 0.1 ? `Baugruppe${made++}` : group.name,
    translation: random() < 0.1 ? shifted(group.translation, 200) : group.translation,
    children: shuffled(group.children!.flatMap(revise)),
  }));
  return { before, after: shuffled(after) };
}
