/** What unique paths, such as `2:Car/1:Door_L`, tell about the hierarchy. The root's path is empty. */

interface Placed {
  path: string;
}

/** The names from the top down to the node's own. */
export function namesAlong({ path }: Placed): string[] {
  return path.split(/(?:^|\/)\d+:/).slice(1);
}

function ancestorPaths({ path }: Placed): string[] {
  return [...path.matchAll(/^(?=.)|\/(?=\d+:)/gs)].map(({ index }) => path.slice(0, index));
}

/** A test for descendants of these nodes. */
export function belowAny(nodes: Placed[]): (node: Placed) => boolean {
  const paths = new Set(nodes.map(({ path }) => path));
  return (node) => ancestorPaths(node).some((path) => paths.has(path));
}

/** A test for these nodes and their descendants. */
export function withinAny(nodes: Placed[]): (node: Placed) => boolean {
  const paths = new Set(nodes.map(({ path }) => path));
  const isBelow = belowAny(nodes);
  return (node) => paths.has(node.path) || isBelow(node);
}

/** Each node once, without those that lie inside another of them. */
export function outermost<T extends Placed>(nodes: T[]): T[] {
  const isBelow = belowAny(nodes);
  return [...new Map(nodes.map((node) => [node.path, node])).values()].filter((node) => !isBelow(node));
}
