import * as z from "zod";

/** The topics of the tool reference, and `studio` for a studio's own recipes and extensions. */
export const TOOLSETS = [
  ...["guidance", "macros", "connection", "scene", "nodes", "space", "selection", "variants", "materials"],
  ...["cameras", "light", "review", "files", "history", "flows", "studio"],
];

export const CURSOR_TOOL_LIMIT = 80;
/** A selection that stays within Cursor's limit. */
export const CURSOR_TOOLSETS = "macros,scene,nodes,variants,materials,cameras,history,flows";

/** Undefined means all. */
export const toolsets = z
  .string()
  .transform((text, context) => {
    const names: string[] = text.toLowerCase().match(/[^\s,;]+/g) ?? [];
    const unknown = names.find((name) => name !== "all" && !TOOLSETS.includes(name));
    if (unknown || names.length === 0)
      context.addIssue(`has no topic '${unknown ?? text}'. Give all, or some of ${TOOLSETS.join(", ")}`);
    return names.includes("all") ? undefined : names;
  })
  .optional();
