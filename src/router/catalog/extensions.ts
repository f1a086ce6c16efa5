import { messageOf } from "../../lib/errors.ts";
import type { RecipeBook, Toolbox } from "../../macros/plans/book.ts";
import { listRecipeFiles, type RecipeFile } from "../../macros/plans/folders.ts";
import type { Callable } from "../../macros/plans/step.ts";
import type { Fault } from "../../tool/naming.ts";
import { Vred } from "../../vred/client.ts";
import type { Instances } from "../../vred/instances.ts";
import type { AnnouncedExtension } from "../../vred/protocol.ts";
import { isRouterTool } from "../context.ts";
import { type AnyTool, type Catalog, isMacro } from "./catalog.ts";

/** A list or a search asks VRED for its extensions this seldom, and waits this long at most. */
const STALE_AFTER_MS = 2000;
const QUICK_CHECK_MS = 300;

/** A recipe or a plan runs inside a flow, so the tools that work on flows are not for it. */
function canBeStep(tool: AnyTool): boolean {
  return !isRouterTool(tool) && tool.name !== "undo_change" && !(isMacro(tool) && tool.wholeGoal);
}

/** Keeps the catalogue up to date with a studio's own tools: recipe files, and the bridge's extensions. */
export class Extensions {
  private announced: AnnouncedExtension[] = [];
  private tools: AnyTool[] = [];
  private askedAt = Number.NEGATIVE_INFINITY;
  private seen = JSON.stringify([[], [], []]);
  private loaded = Promise.resolve();

  constructor(
    private readonly catalog: Catalog,
    private readonly instances: Instances,
  ) {}

  /** For a list or a search, which a silent VRED must not hold up. */
  async refreshIfStale(instance?: string): Promise<void> {
    const isDue = performance.now() - this.askedAt > STALE_AFTER_MS;
    await this.load(isDue ? await this.ask(instance, QUICK_CHECK_MS) : undefined);
  }

  /** For a call by a name that is not built in. */
  async refresh(instance?: string): Promise<void> {
    await this.load(await this.ask(instance));
  }

  /** Loads what has changed. Without news of the extensions, those last announced stay. */
  load(announced = this.announced): Promise<void> {
    this.announced = announced;
    const { files, faults } = listRecipeFiles(this.instances.settings);
    const seen = JSON.stringify([files, faults, announced]);
    if (seen !== this.seen) {
      const load = () => this.rebuild(files, faults, announced);
      this.loaded = this.loaded.then(load, load);
    }
    this.seen = seen;
    return this.loaded;
  }

  async book(files: RecipeFile[] = listRecipeFiles(this.instances.settings).files): Promise<RecipeBook> {
    const { RecipeBook } = await import("../../macros/plans/book.ts");
    const tools: Toolbox = new Map();
    for (const tool of [...this.catalog.builtIn, ...this.tools])
      tools.set(tool.name, canBeStep(tool) ? (tool as Callable) : undefined);
    return new RecipeBook(files, tools);
  }

  private async ask(instance?: string, waitMs?: number): Promise<AnnouncedExtension[] | undefined> {
    if (!this.instances.settings.VRED_BRIDGE_TOKEN) return undefined;
    const health = await new Vred(this.instances.any(instance)).health(waitMs).catch(() => undefined);
    this.askedAt = performance.now();
    return health?.extensions;
  }

  private async rebuild(files: RecipeFile[], folderFaults: Fault[], announced: AnnouncedExtension[]) {
    const faults = [...folderFaults];
    const extensions: AnyTool[] = [];
    for (const each of announced) {
      const { file, line, fault, declaration } = each;
      const name = String(declaration?.name ?? file.replace(/\.py$/, ""));
      try {
        if (fault) throw new Error(fault);
        if (this.catalog.isBuiltIn(name) || extensions.some((other) => other.name === name))
          throw new Error(`the name ${name} is taken`);
        extensions.push((await import("./extension-tool.ts")).extensionTool(each));
      } catch (error) {
        faults.push({ name, file, line: line ?? undefined, message: messageOf(error) });
      }
    }
    this.tools = extensions;
    const book = files.length > 0 ? await this.book(files) : undefined;
    this.catalog.extend([...(book?.macros ?? []), ...extensions], [...faults, ...(book?.faults ?? [])]);
  }
}
