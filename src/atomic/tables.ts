import { unlessEmpty } from "../lib/lists.ts";
import { contentsOf } from "../lib/tables/contents.ts";
import { QUOTED_TEXT } from "../scene/annotations.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { gridsOf, tableInputs } from "../tool/tables.ts";
import { tool } from "../tool/tool.ts";

export const readTableTool = tool({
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
});
