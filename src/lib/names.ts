import { distance } from "fastest-levenshtein";
import { ToolError } from "./errors.ts";

export interface Named {
  id: number;
  name: string;
}

export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase().trim();
}

/** The candidates that could be what was meant, nearest first. */
export function nearest<T>(
  wanted: string,
  candidates: T[],
  nameOf: (candidate: T) => string,
  limit = 5,
): T[] {
  const target = fold(wanted).slice(0, 200);
  const gap = (name: string) => {
    const edits = distance(target, name) / Math.max(target.length, name.length, 1);
    return name && (name.includes(target) || target.includes(name)) ? Math.min(edits, 0.4) : edits;
  };
  return candidates
    .map((candidate) => ({ candidate, gap: gap(fold(nameOf(candidate))) }))
    .filter((each) => each.gap <= 0.55)
    .sort((a, b) => a.gap - b.gap)
    .slice(0, limit)
    .map((each) => each.candidate);
}

/** How to refer to each item: its name, or `name#id` where several share it. */
export function referencesFor(items: Named[]): (item: Named) => string {
  const seen = new Set<string>();
  const shared = new Set(items.map(({ name }) => name).filter((name) => seen.size === seen.add(name).size));
  return ({ id, name }) => (shared.has(name) ? `${name}#${id}` : name);
}

export function matching<T extends Named>(items: T[], reference: string): T[] {
  const exact = items.filter(({ id, name }) => name === reference || `${name}#${id}` === reference);
  const folded = fold(reference);
  return exact.length > 0 ? exact : items.filter(({ name }) => fold(name) === folded);
}

/** The one item that a reference names. */
export function pick<T extends Named>(items: T[], reference: string, what: string): T {
  const [item, ...others] = matching(items, reference);
  if (!item) throw notFound(what, reference, items.map(referencesFor(items)));
  // The older variant API knows a set by its name alone, so namesakes have one id.
  if (others.some(({ id }) => id === item.id)) {
    const message = `${others.length + 1} ${what}s are called '${item.name}', and this VRED cannot tell them apart. Rename one in VRED.`;
    throw new ToolError("AMBIGUOUS_NAME", message);
  }
  if (others.length > 0) {
    const candidates = [item, ...others].slice(0, 20).map(({ id, name }) => `${name}#${id}`);
    const message = `${others.length + 1} ${what}s are called '${reference}'. Give one of the candidates.`;
    throw new ToolError("AMBIGUOUS_NAME", message, { candidates });
  }
  return item;
}

/** Lets `pick` and `matching` choose among plain names. The id is the index. */
export function numbered(names: string[]): Named[] {
  return names.map((name, id) => ({ id, name }));
}

export function refuseTakenName(items: Named[], name: string, what: string): void {
  const [taken] = matching(items, name);
  if (taken)
    throw new ToolError("CONFLICT", `A ${what} called '${taken.name}' already exists. Choose another name.`);
}

export function notFound(what: string, reference: string, names: string[]): ToolError {
  const near = nearest(reference, names, String);
  const hints = near.length > 0 ? { near } : { options: names.slice(0, 30) };
  return new ToolError("NOT_FOUND", `No ${what} is called '${reference}'.`, {
    missing: [reference],
    ...hints,
  });
}

/** The stem, or else the first of "stem 2", "stem 3" and so on that is not taken. */
export function freeName(stem: string, isTaken: (name: string) => boolean): string {
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem} ${number}`;
  return name;
}
