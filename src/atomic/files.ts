import * as z from "zod";
import { first, unlessEmpty } from "../lib/lists.ts";
import { contentsOf } from "../lib/tables/contents.ts";
import { QUOTED_TEXT } from "../scene/annotations.ts";
import { planImport, planWrite } from "../scene/file-operations.ts";
import { checkPaths } from "../scene/input-files.ts";
import { name, uniquePath, uniquePaths } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { gridsOf, tableInputs } from "../tool/tables.ts";
import { editTool, tool } from "../tool/tool.ts";

const DISCARDS = "The open scene is closed, and whatever is unsaved in it is lost.";

/** A file name without an extension, and not a folder. */
const ENDS_IN_A_NAME = /(^|[/\\])[^/\\.]+$/;

const path = name.describe("On VRED's machine, inside VRED_ALLOWED_SAVE_DIR or relative to it");

export const fileTools = [
  editTool({
    name: "save_scene",
    description:
      "Saves the scene over its own file, after confirmation. Use it only when the user asks to save.",
    phrases: [
      "save my work",
      "write the changes to disk",
      "ctrl s",
      "save the scene",
      "save the current file in place",
      "overwrite the project with my changes",
      "overwrite the file with the current state",
      "quick save",
      "just save",
      "commit the scene to its file",
    ],
    effect: "irreversible",
    input: {},
    plan: (_, context) => planWrite(context),
  }),

  editTool({
    name: "save_scene_as",
    description:
      "Saves the scene to a .vpb file, which becomes its file; overwriting one needs confirmation. Use it for a new version or a copy.",
    phrases: [
      "save a copy under another name",
      "store it as version 2",
      "save to a new vpb",
      "save as",
      "write the scene to a different path",
      "keep the original and save a new file",
      "version up the project",
      "store the scene with another file name",
    ],
    effect: "write_file",
    input: { path },
    plan: ({ path }, context) => planWrite(context, ENDS_IN_A_NAME.test(path) ? `${path}.vpb` : path),
  }),

  editTool({
    name: "load_scene",
    description:
      "Opens a VRED project in place of the open scene, after confirmation. Use it to change projects; unsaved work is lost.",
    phrases: [
      "open another project file",
      "load the vpb",
      "reopen yesterday's scene",
      "open a scene from disk",
      "switch to a different project",
      "open an existing project",
    ],
    effect: "irreversible",
    input: { path },
    async plan({ path }, context) {
      const file = first(await checkPaths(context, "load", [path]));
      return {
        summary: `Load ${file.path}`,
        changes: [],
        confirm: [DISCARDS],
        operation: { name: "load", args: { path: file.path } },
      };
    },
  }),

  editTool({
    name: "new_scene",
    description:
      "Replaces the open scene by an empty one, after confirmation. Use it only when the user asks to start afresh.",
    phrases: [
      "start from scratch",
      "blank project",
      "empty file",
      "close this and start over",
      "create a new empty scene",
      "clear the scene and begin afresh",
      "wipe the scene",
    ],
    effect: "irreversible",
    input: {},
    async plan(_, context) {
      await checkPaths(context, "load");
      return {
        summary: "Start a new scene",
        changes: [],
        confirm: [DISCARDS],
        operation: { name: "new_scene", args: {} },
      };
    },
  }),

  editTool({
    name: "import_files",
    description:
      "Adds CAD or geometry files to the open scene (the first's node is $steps.ID.imported.0.unique_path), and reports each one's outcome. Use it to bring in data.",
    phrases: [
      "bring in the CATIA data",
      "add this FBX to the scene",
      "merge in a JT or Alias wire file",
      "import CAD files",
      "load a STEP file into the current scene",
      "add external geometry",
    ],
    input: {
      paths: z
        .array(name)
        .min(1)
        .max(200)
        .describe("In the save folder or the input folder, or relative to one"),
      parent: uniquePath.optional().describe("Default: the root"),
    },
    plan: ({ paths, parent }, context) => planImport(context, paths, parent ? { refs: [parent] } : {}),
  }),

  editTool({
    name: "export_nodes",
    description:
      "Writes parts to a geometry file of the path's type; overwriting one needs confirmation. Use it to pass data on.",
    phrases: [
      "write the wheel out as FBX",
      "convert this part to OBJ",
      "send the geometry to a supplier",
      "export the selected nodes",
      "save just these parts to a separate file",
      "save the selected parts to their own file",
      "send one part out as an OBJ",
      "deliver a part as JT or STEP",
      "GLB or USD of one part",
      "output a subassembly",
    ],
    effect: "write_file",
    input: { unique_paths: uniquePaths, path },
    plan: ({ unique_paths, path }, context) => planWrite(context, path, unique_paths),
  }),

  tool({
    name: "read_table",
    description:
      "Shows the header and rows of a CSV or Excel table, as text. Use it to see what a table says; macros read a table_path themselves.",
    phrases: [
      "what is in this spreadsheet",
      "read the rows of a CSV file",
      "look into the xlsx",
      "which columns does the sheet have",
      "filter a table by a column",
    ],
    input: { ...tableInputs, ...paging },
    async run(args, { settings }) {
      const { columns, rows, notes } = contentsOf(await gridsOf(settings, args), args);
      return { quoted_text: QUOTED_TEXT, notes: unlessEmpty(notes), columns, ...pageOf("rows", rows, args) };
    },
  }),
];
