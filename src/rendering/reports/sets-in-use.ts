import { digest } from "../../changes/tokens.ts";
import { unique } from "../../lib/lists.ts";
import { referencesFor } from "../../lib/names.ts";
import { switchesOfCodedSets } from "../../scene/variant-search.ts";
import { hasVariantService } from "../../scene/variants.ts";
import type { Vred } from "../../vred/client.ts";
import type { Meanings } from "../labels.ts";
import type { ShotRequest } from "../requests.ts";

/** What a review's reports need to know of its variant sets. */

export interface SetInUse {
  reference: string;
  group: string;
  digest: string;
  /** What it switches to, if its name is a code. */
  switches?: string;
}

export function meaningsOf(sets: SetInUse[]): Meanings {
  return new Map(sets.map(({ reference, switches }) => [reference, switches]));
}

export async function readSetsOf(
  vred: Vred,
  shots: Pick<ShotRequest, "variant_sets">[],
): Promise<SetInUse[]> {
  const named = unique(shots.flatMap(({ variant_sets }) => variant_sets));
  if (named.length === 0) return [];
  const sets = await vred.rows({ from: "variant_sets", named, fields: ["group", "states"] });
  const referenceOf = referencesFor(sets);
  // Without the variant service, only the switch is known and not its choice.
  const switches = (await hasVariantService(vred)) ? await switchesOfCodedSets(vred) : undefined;
  return sets.map((set) => ({
    reference: referenceOf(set),
    group: set.group ?? "",
    digest: digest(set.states),
    switches: switches?.get(set.id),
  }));
}
