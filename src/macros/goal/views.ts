import { unique } from "../../lib/lists.ts";
import { referencesFor } from "../../lib/names.ts";
import { STANDARD_VIEWS } from "../../scene/framing.ts";
import { asStandardView, CURRENT_VIEW, type Tables, type VIEW_QUERIES } from "../../scene/views.ts";
import type { GoalText } from "./text.ts";

const NONE = "";
const UNSUPPORTED = "?";

/** The longest phrase wins, so that "front three quarter" is one view and "right now" none. */
const VIEW_PHRASES: Record<string, string[]> = {
  front: ["front", "head on", "nose"],
  rear: ["rear", "behind", "tail", "the back", "and back", "back view"],
  left: ["left", "left side", "the side", "side view", "side on", "and side", ", side", "profile"],
  right: ["right", "right side"],
  top: ["top", "above", "overhead", "plan view", "bird s eye"],
  three_quarter: [
    "three quarter",
    "3 4",
    "front three quarter",
    "three quarter front",
    "front 3 4",
    "3 4 front",
  ],
  [CURRENT_VIEW]: ["current view", "this view", "this angle", "current camera", "current angle", "from here"],
  [NONE]: ["right now", "right away", "all right", "side by side", "on top"],
  [UNSUPPORTED]: [
    "rear three quarter",
    "three quarter rear",
    "rear 3 4",
    "3 4 rear",
    "below",
    "underneath",
    "bottom",
  ],
};

const SIZES: [RegExp, number, number][] = [
  [/\b(4k|uhd)\b/i, 3840, 2160],
  [/\b(full ?hd|1080p)\b/i, 1920, 1080],
];

export function sizeIn(goal: GoalText): { width?: number; height?: number } {
  const [, width, height] =
    /\b(\d{2,4}) ?(?:x|×|by) ?(\d{2,4})\b/i.exec(goal.text) ??
    SIZES.find(([words]) => words.test(goal.text)) ??
    [];
  return width && height ? { width: Number(width), height: Number(height) } : {};
}

/** The views that a goal names; `unknown` has what it lists with them that is no view. */
export function viewsIn(
  goal: GoalText,
  tables: Tables<typeof VIEW_QUERIES>,
): { views: string[]; unknown: string[] } {
  const { viewpoints, cameras } = tables;
  const reference = referencesFor([...viewpoints.rows, ...cameras.rows]);
  // VRED's own cameras are called Front, Side and Top, which in a sentence mean directions.
  const named = [
    ...viewpoints.rows,
    ...cameras.rows.filter(({ name }) => !asStandardView(name) && name !== "Side"),
  ];
  const options = [
    ...named.map((row) => ({ view: reference(row), phrase: row.name })),
    ...Object.entries(VIEW_PHRASES).flatMap(([view, phrases]) => phrases.map((phrase) => ({ view, phrase }))),
  ];
  const mentions = goal.take(options, ({ phrase }) => phrase).filter(({ item }) => item.view !== NONE);
  const viewsOf = (excluded: boolean) =>
    mentions.filter((each) => goal.isExcluded(each) === excluded).map(({ item }) => item.view);

  const every =
    /\b(?:all|every|each)\b(?: (?:of|the|six|6))*(?: (saved|standard))? (viewpoint|view|angle|side|direction)s?\b|\b(standard) (view|angle)s\b/i.exec(
      goal.text,
    );
  const meansSaved =
    every?.[1]?.toLowerCase() === "saved" || (!every?.[1] && every?.[2]?.toLowerCase() === "viewpoint");
  const all = !every ? [] : meansSaved ? viewpoints.rows.map(reference) : STANDARD_VIEWS;
  const excluded = [...viewsOf(true), UNSUPPORTED];
  return {
    views: unique([...viewsOf(false), ...all]).filter((view) => !excluded.includes(view)),
    unknown: [
      ...mentions.filter(({ item }) => item.view === UNSUPPORTED).map(({ item }) => item.phrase),
      ...goal.straysBeside(mentions),
    ],
  };
}
