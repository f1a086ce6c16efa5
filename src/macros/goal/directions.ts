import { type Axis, longestAxis } from "../../lib/geometry/boxes.ts";
import { bearing } from "../../scene/framing.ts";
import { forwardOf, HEADING_QUERIES } from "../../scene/views.ts";
import type { Vred } from "../../vred/client.ts";

const BY_LETTER =
  /\b(?:(?:along|on|in|across|about) (?:the )?([xyz])(?:[ -](?:axis|direction))?|([xyz])[ -](?:axis|direction))\b/i;
const VERTICAL = /\b(vertical(ly)?|upwards?|up and down|in height)\b/i;
const SIDEWAYS = /\b(sideways|laterally|widthwise|side to side)\b/i;
const LENGTHWISE = /\b(lengthwise|lengthways|longitudinally|fore and aft|front to (back|rear))\b/i;

/** The world axis that a goal names. The model's own directions cost a round trip. */
export async function axisIn(text: string, vred: Vred): Promise<Axis | undefined> {
  const [, after, before] = BY_LETTER.exec(text) ?? [];
  const letter = (after ?? before)?.toLowerCase() as Axis | undefined;
  if (letter || VERTICAL.test(text)) return letter ?? "z";
  if (!SIDEWAYS.test(text) && !LENGTHWISE.test(text)) return undefined;
  const forward = forwardOf(await vred.read(HEADING_QUERIES));
  return longestAxis(bearing(forward, SIDEWAYS.test(text) ? 90 : 0));
}

export function withoutAxis(text: string): string {
  return [BY_LETTER, VERTICAL, SIDEWAYS, LENGTHWISE].reduce((rest, words) => rest.replace(words, " "), text);
}
