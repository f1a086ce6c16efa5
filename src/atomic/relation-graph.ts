import { ToolError } from "../lib/errors.ts";
import { unlessEmpty } from "../lib/lists.ts";
import {
  describePair,
  graphAmong,
  graphInModel,
  MAX_PARTS,
  PAIRS_SHOWN,
  pairDistance,
} from "../scene/pairs.ts";
import { describeBasis } from "../scene/parts.ts";
import { uniquePaths } from "../tool/inputs.ts";
import { page, paging, windowOf } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

export const relationGraph = tool({
  name: "scene_relation_graph",
  description:
    "Gives gap, contact, overlap, offset of centres, alignment and symmetry between parts; for one part, against the rest; for none, among the main parts. Use it to check fit.",
  phrases: [
    "do these parts touch or intersect",
    "find collisions and clashes",
    "are left and right symmetrical",
    "is it lined up and flush",
    "what is next to this part",
    "spatial relations between parts",
    "does the tyre clash with the arch",
    "how do the parts sit relative to each other",
    "is one part hitting another",
    "are the two lamps symmetric and aligned",
  ],
  input: { unique_paths: uniquePaths.optional(), ...paging },
  async run({ unique_paths: refs = [], ...args }, { vred }) {
    if (refs.length > MAX_PARTS)
      throw new ToolError("LIMIT_EXCEEDED", `Relate at most ${MAX_PARTS} parts at once.`);
    const { parts, pairs, isPartial } = await (refs.length > 1 ? graphAmong : graphInModel)(vred, refs);
    const { offset, limit } = windowOf({ limit: PAIRS_SHOWN, ...args });
    const nearest = pairs.toSorted((one, other) => pairDistance(one) - pairDistance(other));
    const hidden = parts.filter(({ node }) => !node.shown).map(({ node }) => node.path);
    return {
      ...describeBasis(parts),
      ...page("pairs", nearest.slice(offset, offset + limit).map(describePair), pairs.length, args),
      hidden: unlessEmpty(hidden),
      notes: isPartial
        ? [`Only the first ${MAX_PARTS} main parts were compared. Name others in unique_paths.`]
        : undefined,
    };
  },
});
