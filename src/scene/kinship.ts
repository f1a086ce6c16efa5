/** What unique paths, such as `2:Car/1:Door_L`, tell about the hierarchy. The root's path is empty. */

interface Placed {
  path: string;
}

/** The names from the top down to the node's own. */
export function namesAlong({ path }: Placed): string[] {
  return path.split(/(?:^|\/)\d+:/).slice(1);
}

/** Looks up the outermost of these nodes that a node descends from. */
export function ancestorAmong<T extends Placed>(nodes: T[]): (node: Placed) => T | undefined {
  const byPath = new Map(nodes.map((node) => [node.path, node]));
  const lengths = [...new Set(nodes.map(({ path }) => path.length))].sort((a, b) => a - b);
  return ({ path }) => {
    const endsLevel = (length: number) => (length === 0 ? path !== "" : path[length] === "/");
    const length = lengths.find((each) => endsLevel(each) && byPath.has(path.slice(0, each)));
    return length === undefined ? undefined : byPath.get(path.slice(0, length));
  };
}

/** A test for these nodes and their descendants. */
export function withinAny(nodes: Placed[]): (node: Placed) => boolean {
  const paths = new Set(nodes.map(({ path }) => path));
  const ancestorOf = ancestorAmong(nodes);
  return (node) => paths.has(node.path) || ancestorOf(node) !== undefined;
}

/** Each node once, without those that lie inside another of them. */
export function outermost<T extends Placed>(nodes: T[]): T[] {
  const ancestorOf = ancestorAmong(nodes);
  return [...new Map(nodes.map((node) => [node.path, node])).values()].filter((node) => !ancestorOf(node));
}
