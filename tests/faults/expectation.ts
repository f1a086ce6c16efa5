import { type Change, type Id, keyOf, type Scene, same } from "./model.ts";

const ANY = Symbol("any value");

/** What a call asks for, worked out on the model alone. Whatever it does not name must stay as it is. */
export class Expectation {
  /** The product may have a good reason to refuse. */
  mayRefuse = false;
  /** A reply that is not verified may have done only some of the work. */
  mayBePartial = false;
  /** Another scene takes the place of this one. */
  replacesScene = false;
  /** Why the reply must not be verified, if it must not. */
  impossible?: string;
  readonly required = new Map<string, Change>();
  readonly conditions: [promise: string, holds: (after: Scene) => boolean][] = [];
  private readonly allowed = new Map<string, unknown[]>();
  private readonly guarded = new Map<string, unknown[]>();
  private readonly newKinds: RegExp[] = [];

  constructor(
    readonly scene: Scene,
    request: { expect(expected: Expectation): void },
  ) {
    request.expect(this);
  }

  /** The value after the steps so far. */
  get(id: Id, property: string) {
    const change = this.required.get(keyOf({ id, property }));
    return change ? change.after : this.scene.get(id, property);
  }

  set(target: Id, property: string, after: unknown) {
    this.allow(target, property, after);
    for (const id of this.scene.sharers(target, property)) {
      const change = { id, property, before: this.scene.get(id, property), after };
      this.required.set(keyOf(change), change);
    }
  }

  /** Permits a change, to this value or to any, without asking for it. */
  allow(target: Id, property: string, value: unknown = ANY) {
    for (const key of this.keys(target, property))
      this.allowed.set(key, [...(this.allowed.get(key) ?? []), value]);
  }

  /** Someone's later work, which the call may not overwrite although it asks to, except with these values. */
  protect(target: Id, property: string, except: unknown[] = []) {
    this.mayRefuse = true;
    for (const key of this.keys(target, property)) this.guarded.set(key, except);
  }

  allowNew(kinds: RegExp) {
    this.newKinds.push(kinds);
  }

  /** Asks for exactly one more object of this kind and name. */
  create(kind: RegExp, name: string) {
    this.allowNew(kind);
    const count = this.scene.all(kind, name).length + 1;
    this.require(`there is one new ${name}`, (after) => after.all(kind, name).length === count);
  }

  require(promise: string, holds: (after: Scene) => boolean) {
    this.conditions.push([promise, holds]);
  }

  protects = (change: Change) =>
    this.guarded.get(keyOf(change))?.every((value) => !same(value, change.after)) ?? false;

  /** Whether the call speaks of this value, even if it need not change it. */
  concerns = (change: Change) => this.allowed.has(keyOf(change));

  permits(change: Change, after: Scene) {
    if (this.replacesScene) return change.id !== "files";
    if (change.property === "exists" && change.after)
      return this.newKinds.some((kinds) => kinds.test(after.get(change.id, "kind")));
    return (
      this.allowed.get(keyOf(change))?.some((value) => value === ANY || same(value, change.after)) ?? false
    );
  }

  private keys(target: Id, property: string) {
    return this.scene.sharers(target, property).map((id) => keyOf({ id, property }));
  }
}
