import * as z from "zod";
import { type Check, commit } from "../changes/commit.ts";
import type { Plan } from "../changes/plan.ts";
import type { Session } from "../changes/session.ts";
import type { Call, Json } from "../lib/errors.ts";
import type { Image } from "../lib/images/images.ts";

export type Effect = "read" | "edit" | "write_file" | "irreversible";

/** Gives the edit that one call of a tool would make. */
export type Planner = (context: Context) => Promise<Plan>;

/** What a handler works with during one call. */
export interface Context extends Session {
  /** How long the call may wait before it must answer. */
  waitMs: number;
  /** Adds a picture to the reply. One with a `file` is shown again when a flow's result is fetched later. */
  attach(image: Image & { file?: string }): void;
  /** A call as this client must make it, for a reply. */
  callTo(tool: string, args: Json): Call;
  /** For a step of a picture's setup. It refuses whatever is not one edit that can be undone. */
  plannerFor(step: Call): Planner;
  /** Refuses a name that no tool has, with the near ones. */
  requireTool(name: string): Promise<unknown>;
  /** Refuses a tool that this call may not run, for a handler that runs other tools. */
  admit(tool: Tool<z.ZodObject, never>, args: Json, context: Context): Promise<void>;
}

/** All that there is to say about a tool. Lists, search, policy and the reference derive from it. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, C extends Context = Context> {
  name: string;
  /** What it does and when to use it. */
  description: string;
  /** How people ask for it. */
  phrases: string[];
  input: Input;
  /** The most that a call does without saying so in its plan. */
  effect: Effect;
  /** For a read: whether a call with these arguments also stores a file or changes a flow. */
  writes?(args: Json): boolean;
  /** It honours `context.dryRun`. */
  previews?: boolean;
  /** An edit that needs no goal, because it goes back or leaves nothing behind. */
  goalFree?: boolean;
  run(args: z.output<Input>, context: C): Promise<Json>;
}

export function isEditing({ effect }: Pick<Tool, "effect">): boolean {
  return effect === "edit" || effect === "irreversible";
}

export function isPureRead({ effect, writes }: Pick<Tool, "effect" | "writes">, args: Json): boolean {
  return effect === "read" && !writes?.(args);
}

export type Input<Shape extends z.ZodRawShape> = z.ZodObject<Shape, z.core.$strict>;
export type Args<Shape extends z.ZodRawShape> = z.output<Input<Shape>>;

export type Declaration<Shape extends z.ZodRawShape, C extends Context = Context> = Omit<
  Tool<Input<Shape>, C>,
  "input" | "effect"
> & { input: Shape; effect?: Effect };

/** A read, unless it declares another effect. Unknown arguments are refused: a mistyped `dry_run` must not edit. */
export function tool<Shape extends z.ZodRawShape, C extends Context = Context>(
  declaration: Declaration<Shape, C>,
): Tool<Input<Shape>, C> {
  return { effect: "read", ...declaration, input: z.strictObject(declaration.input) };
}

/** A tool that only plans. The change mechanism gives it dry run, confirmation, journal and undo. */
export function editTool<Shape extends z.ZodRawShape>({
  plan,
  ...declaration
}: Omit<Declaration<Shape>, "run"> & {
  plan(args: Args<Shape>, context: Context): Promise<Plan & { check?: Check }>;
}): Tool<Input<Shape>> {
  return tool<Shape>({
    effect: "edit",
    previews: true,
    ...declaration,
    async run(args, context) {
      const planned = await plan(args, context);
      return commit(context, planned, planned.check);
    },
  });
}
