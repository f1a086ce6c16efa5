import * as z from "zod";
import { commit } from "../../changes/commit.ts";
import type { Json } from "../../lib/errors.ts";
import { ownArgument, toolDescription, toolName, toolPhrases } from "../../tool/naming.ts";
import { jsonSchemaOf, parseArguments } from "../../tool/schema.ts";
import type { Tool } from "../../tool/tool.ts";
import type { AnnouncedExtension } from "../../vred/protocol.ts";

const declarationSchema = z.strictObject({
  name: toolName,
  description: toolDescription,
  phrases: toolPhrases,
  effect: z.enum(["read", "edit", "write_file", "irreversible"]),
  parameters: z
    .looseObject({
      type: z.literal("object").default("object"),
      properties: z.record(ownArgument, z.looseObject({})).default({}),
    })
    .prefault({}),
});

function inputOf(parameters: Json): z.ZodObject {
  const input = z.fromJSONSchema({ ...parameters, additionalProperties: false });
  if (!(input instanceof z.ZodObject)) throw new Error("parameters must be a plain object schema.");
  // A schema that cannot be listed must fail here, and not in the list of all tools.
  jsonSchemaOf(input);
  return input;
}

/** The tool for an operation that the bridge has announced. It throws if the declaration is unsound. */
export function extensionTool({ file, revision, declaration = {} }: AnnouncedExtension): Tool {
  const { effect, parameters, ...about } = parseArguments(declarationSchema, structuredClone(declaration));
  const input = inputOf(parameters);
  const request = (args: Json) => ({ file, revision, arguments: args });
  if (effect === "read") {
    return {
      ...about,
      input,
      effect,
      run: (args, { vred }) => vred.call("extension_read", request(args)),
    };
  }
  return {
    ...about,
    input,
    effect: "irreversible",
    previews: true,
    async run(args, context) {
      await context.vred.read({});
      // What the code did is not read back, so the reply claims neither a count nor a check.
      const { changed, verified, ...reply } = await commit(context, {
        summary: `Run ${about.name} with ${JSON.stringify(args).slice(0, 500)}`,
        changes: [],
        skipped: ["What an extension does is not read back."],
        confirm: [`The extension ${file} (revision ${revision}) runs its own code, which cannot be undone.`],
        operation: { name: "extension", args: request(args) },
      });
      return reply;
    },
  };
}
