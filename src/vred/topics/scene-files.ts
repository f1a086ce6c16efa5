import * as z from "zod";
import { createEdit } from "../edits.ts";
import { targetSchema } from "../target.ts";
import { markSchema } from "./marks.ts";
import { base64, nothing, type Operations } from "./topic.ts";

const destination = z.object({ path: z.string(), overwrite: z.boolean() });
const written = z.object({ path: z.string(), bytes: z.int() }).meta({ title: "Written" });
/** `path` is the server's. `key` changes whenever the file does. */
const inputFile = z.object({
  path: z.string(),
  name: z.string(),
  key: z.string(),
  action: z.enum(["import", "show"]).optional(),
});

export const fileOperations = {
  /** Where paths lead on VRED's machine. Without any, `save` checks the open scene's own file. */
  check_files: {
    args: z.object({
      action: z.enum(["save", "load", "import", "export", "show"]),
      paths: z.array(z.string()).optional(),
    }),
    result: z.object({
      /** `references` are the files that VRED may overwrite along with this one. */
      files: z.array(z.object({ path: z.string(), exists: z.boolean(), references: z.array(z.string()) })),
    }),
    usesFiles: true,
    repeatable: true,
  },
  /** `note` says so if the file has not become the open scene's own. */
  save: { args: destination, result: written.extend({ note: z.string().optional() }), usesFiles: true },
  /** Saves the scene in the bridge's home folder, with what a worker needs to recognise it and the targets. */
  copy_scene: {
    args: z.object({ id: z.string(), targets: z.array(targetSchema) }),
    result: z.object({
      path: z.string(),
      /** One for each target. */
      keys: z.array(z.string()),
      digests: z.record(z.string(), z.string()),
      fingerprint: z.string(),
      /** The scene has unsaved edits, and VRED has stopped saying so. */
      looks_saved: z.boolean(),
      /** VRED has taken the copy for the open scene's own file. */
      renamed: z.object({ before: z.string(), after: z.string() }).meta({ title: "Renaming" }).optional(),
    }),
    mutates: true,
  },
  export: { args: destination.extend({ nodes: z.array(targetSchema) }), result: written, usesFiles: true },
  import: {
    args: z.object({ paths: z.array(z.string()), parent: targetSchema.optional() }),
    result: z.object({
      imported: z.array(
        z.object({ file: z.string(), unique_path: z.string() }).meta({ title: "ImportedFile" }),
      ),
      failed: z.array(z.object({ file: z.string(), reason: z.string() }).meta({ title: "FailedFile" })),
      verified: z.boolean(),
      /** What it added, as the edits that undo takes back. */
      created: z.array(createEdit),
      marks: z.array(markSchema),
    }),
    mutates: true,
  },
  /** Where VRED can read a file of the server's input folder, and how many of its bytes are there. */
  find_input: { args: inputFile, result: written, repeatable: true },
  /** Adds a piece to the copy of an input file that VRED's machine cannot see. */
  upload: { args: inputFile.extend({ offset: z.int(), data: base64 }), result: written, mutates: true },
  load: {
    args: z.object({ path: z.string() }),
    result: z.object({ path: z.string() }),
    mutates: true,
    usesFiles: true,
    replacesScene: true,
  },
  new_scene: { args: nothing, result: nothing, mutates: true, usesFiles: true, replacesScene: true },
} satisfies Operations;
