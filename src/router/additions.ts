import type { Connection } from "../bridge/connection.ts";
import type { AnnouncedExtension } from "../bridge/protocol.ts";
import { Vred } from "../bridge/vred.ts";
import { messageOf } from "../core/errors.ts";
import type { RecipeBook, Toolbox } from "../recipes/book.ts";
import { listRecipeFiles, type RecipeFile } from "../recipes/folders.ts";
import type { Callable } from "../recipes/step.ts";
import type { Fault } from "../tool/naming.ts";
import type { AnyTool, Catalog } from "./catalog.ts";

/** A list or a search asks VRED for its extensions this seldom, and waits this long at most. */
const GLANCE_EVERY_MS = 2000;
const GLANCE_MS = 300;

/** Keeps the catalogue up to date with a studio's own tools: recipe files, and the bridge's extensions. */
export class Additions {
  private announced: AnnouncedExtension[] = [];
  private extensions: AnyTool[] = [];
  private askedAt = Number.NEGATIVE_INFINITY;
  private seen = JSON.stringify([[], [], []]);
  private loaded = Promise.resolve();

  constructor(
    private readonly catalog: Catalog,
    private readonly connection: Connection,
    /** The built-in tools that no recipe may call. */
    private readonly reserved: string[],
  ) {}

  /** For a list or a search, which a silent VRED must not hold up. */
  async glance(): Promise<void> {
    const isDue = performance.now() - this.askedAt > GLANCE_EVERY_MS;
    await this.refresh(isDue ? await this.ask(GLANCE_MS) : undefined);
  }

  /** For a call by a name that is not built in. */
  async look(): Promise<void> {
    await this.refresh(await this.ask());
  }

  /** Loads what has changed. Without news of the extensions, those last announced stay. */
  refresh(announced = this.announced): Promise<void> {
    this.announced = announced;
    const { files, faults } = listRecipeFiles(this.connection.settings);
    const seen = JSON.stringify([files, faults, announced]);
    if (seen !== this.seen) {
      const load = () => this.load(files, faults, announced);
      this.loaded = this.loaded.then(load, load);
    }
    this.seen = seen;
    return this.loaded;
  }

  async book(files: RecipeFile[] = listRecipeFiles(this.connection.settings).files): Promise<RecipeBook> {
    const { RecipeBook } = await import("../recipes/book.ts");
    const tools: Toolbox = new Map();
    for (const tool of [...this.catalog.builtIn, ...this.extensions])
      tools.set(tool.name, this.reserved.includes(tool.name) ? undefined : (tool as Callable));
    return new RecipeBook(files, tools);
  }

  private async ask(waitMs?: number): Promise<AnnouncedExtension[] | undefined> {
    if (!this.connection.settings.VRED_BRIDGE_TOKEN) return undefined;
    const health = await new Vred(this.connection).health(waitMs).catch(() => undefined);
    this.askedAt = performance.now();
    return health?.extensions;
  }

  private async load(files: RecipeFile[], folderFaults: Fault[], announced: AnnouncedExtension[]) {
    const faults = [...folderFaults];
    const extensions: AnyTool[] = [];
    for (const each of announced) {
      const { file, line, fault, declaration } = each;
      const name = String(declaration?.name ?? file.replace(/\.py$/, ""));
      try {
        if (fault) throw new Error(fault);
        if (this.catalog.isBuiltIn(name) || extensions.some((other) => other.name === name))
          throw new Error(`the name ${name} is taken`);
        extensions.push((await import("../atomic/extensions.ts")).extensionTool(each));
      } catch (error) {
        faults.push({ name, file, line: line ?? undefined, message: messageOf(error) });
      }
    }
    this.extensions = extensions;
    const book = files.length > 0 ? await this.book(files) : undefined;
    this.catalog.extend([...(book?.macros ?? []), ...extensions], [...faults, ...(book?.faults ?? [])]);
  }
}
