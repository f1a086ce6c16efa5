import { invalid } from "../lib/errors.ts";
import { unlessEmpty } from "../lib/lists.ts";
import { searchSets } from "../scene/variant-search.ts";
import { materialName, name, uniquePath } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

export const findVariantSets = tool({
  name: "find_variant_sets",
  description:
    "Finds the variant sets that touch a material or a node, through switches and referenced sets too, or that hold a text. Use it to learn which sets use something.",
  phrases: [
    "which sets use this material",
    "which variants touch this part",
    "what configurations show the spoiler",
    "where is chrome used in the variant sets",
    "which variant set switches this node",
    "search the variant sets for a word",
    "what breaks if I rename or remove this part",
    "which set gives me this paint",
  ],
  input: {
    material: materialName.optional(),
    unique_path: uniquePath.optional(),
    text: name.optional().describe("Part of a set's name or group, or of a state's target or value"),
    ...paging,
  },
  async run({ material, unique_path, text, ...args }, { vred }) {
    if ((material ?? unique_path ?? text) === undefined) throw invalid("Give material, unique_path or text.");
    const { found, notes } = await searchSets(vred, { material, unique_path, text });
    return { notes: unlessEmpty(notes), ...pageOf("variant_sets", found, args) };
  },
});
