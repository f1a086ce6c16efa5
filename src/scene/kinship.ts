import { byId, uniqueById } from "../lib/lists.ts";
import type { Table } from "../vred/protocol.ts";

interface Node {
  id: number;
}

/** Which nodes lie inside which. It knows the rows of tables that were read with `kinship: true`. */
export class Kinship {
  private readonly parents: Map<number, number>;

  constructor(...tables: Pick<Table<unknown>, "parents">[]) {
    this.parents = new Map(tables.flatMap(({ parents = [] }) => parents));
  }

  /** The ids of a node's ancestors, from its parent up to the root. */
  ancestors({ id }: Node): number[] {
    const ids: number[] = [];
    for (let at = this.parents.get(id); at !== undefined; at = this.parents.get(at)) ids.push(at);
    return ids;
  }

  /** Looks up the outermost of these nodes that a node descends from. Each ancestor is visited once. */
  ancestorAmong<T extends Node>(nodes: T[]): (node: Node) => T | undefined {
    const wanted = byId(nodes);
    const outermostAt = new Map<number | undefined, T | undefined>();
    return ({ id }) => {
      const unvisited: number[] = [];
      let at = this.parents.get(id);
      for (; at !== undefined && !outermostAt.has(at); at = this.parents.get(at)) unvisited.push(at);
      let found = outermostAt.get(at);
      for (const each of unvisited.reverse()) {
        found ??= wanted.get(each);
        outermostAt.set(each, found);
      }
      return found;
    };
  }

  /** A test for these nodes and their descendants. */
  withinAny(nodes: Node[]): (node: Node) => boolean {
    const [ids, ancestorOf] = [byId(nodes), this.ancestorAmong(nodes)];
    return (node) => ids.has(node.id) || ancestorOf(node) !== undefined;
  }

  /** Each node once, without those that lie inside another of them. */
  outermost<T extends Node>(nodes: T[]): T[] {
    const ancestorOf = this.ancestorAmong(nodes);
    return uniqueById(nodes).filter((node) => !ancestorOf(node));
  }
}
