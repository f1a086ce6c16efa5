import * as z from "zod";
import { invalid } from "../lib/errors.ts";
import { vector } from "../lib/geometry/boxes.ts";
import { count, first, unique } from "../lib/lists.ts";
import { fold } from "../lib/names.ts";
import { boxToFrame, planViewpoint } from "../scene/cameras.ts";
import {
  fillOf,
  orbitView,
  STANDARD_VIEWS,
  type StandardView,
  type Subject,
  standardView,
} from "../scene/framing.ts";
import { labelOf, labelsOf } from "../scene/nodes.ts";
import { asStandardView, forwardOf, HEADING_QUERIES, LENS_QUERIES, windowAspect } from "../scene/views.ts";
import { forward, name, uniquePaths } from "../tool/inputs.ts";
import type { Camera, Target } from "../vred/protocol.ts";
import { completeParts, findParts, meansModel } from "./goal/parts.ts";
import { GoalText } from "./goal/text.ts";
import { viewsIn } from "./goal/views.ts";
import { ask, type Completion, macro, merged } from "./macro.ts";
import { commitAndVerify } from "./support/verify.ts";

const MAX_STEPS = 120;
const USUAL_STEPS = 8;
const USUAL_ELEVATION = 12;
const NAMES_SHOWN = 12;

const TURNTABLE = /\b(turn ?table|orbit\w*|spin|ring|circle|walk[ -]?around|360(?!\d)(?:°|[ -]deg\w*)?)/gi;
const NUMBERS = "two three four five six seven eight nine ten eleven twelve".split(" ");
const STEPS = new RegExp(
  `\\b(\\d+|${NUMBERS.join("|")})[ -](?:\\w+ly spaced |turn ?table |orbit )?(?:step|stop|frame|position|view|viewpoint|angle|camera|shot|point)s?\\b`,
  "i",
);
const SPACING =
  /\b(?:every|each) (\d+(?:\.\d+)?) ?(?:°|deg\w*)|\b(\d+(?:\.\d+)?)[ -]?(?:°|deg\w*) (?:steps|increments|apart)/i;
const ELEVATION =
  /(-?\d+) ?(?:°|deg\w*) (?:of )?(?:elevation|above|high)|\belevation (?:of )?(-?\d+)(?: ?(?:°|deg\w*))?/i;
const VIEW = "(?:front|rear|back|left|right|side|top|plan|bottom|below|above|behind|three[ -]quarter|3/4)";
const VIEW_LIST = `${VIEW}(?:(?:[ ,/&]|and\\b|the\\b)+${VIEW})*`;
/** Sides count as views only here; in "the left door" they name the part. */
const VIEWS = new RegExp(
  `\\b${VIEW_LIST}(?= (?:view|viewpoint|camera|angle|elevation)s?\\b)|(?<=\\bfrom (?:the )?)${VIEW_LIST}\\b|(?<=: ?)${VIEW_LIST}\\b`,
  "gi",
);
const OWN_WORDS =
  /\b(standard|degrees?|usual|default|basic|saved|new|add|six|viewpoints?|cameras?|angles?|elevations?|bookmarks?|presets?|shots?|round|from)\b/gi;

function stepsIn(text: string): number | undefined {
  const [, amount] = STEPS.exec(text) ?? [];
  const [, every, apart] = SPACING.exec(text) ?? [];
  if (every ?? apart) return 360 / Number(every ?? apart);
  const steps = amount && (Number(amount) || NUMBERS.indexOf(amount.toLowerCase()) + 2);
  // A number that nothing explains may be the steps.
  const hasStray = /(?<!\S)\d+\b/.test(text.replace(ELEVATION, "").replace(TURNTABLE, ""));
  if (text.match(TURNTABLE)) return steps || (hasStray ? Number.NaN : USUAL_STEPS);
  return steps && /\baround\b/i.test(text) && !/\bstandard\b/i.test(text) ? steps : undefined;
}

function completeViews(
  text: string,
): Completion<{ views: StandardView[]; turntable: number; elevation: number }> {
  const turntable = stepsIn(text);
  if (turntable !== undefined) {
    const [, before, after] = ELEVATION.exec(text) ?? [];
    const elevation = (before ?? after) ? { elevation: Number(before ?? after) } : {};
    const isPossible = Number.isInteger(turntable) && turntable >= 2 && turntable <= MAX_STEPS;
    return isPossible
      ? { inputs: { turntable, ...elevation } }
      : { questions: [ask("turntable", `How many steps, from 2 to ${MAX_STEPS}?`)] };
  }
  const none = { total: 0, rows: [] };
  const listed = `, ${text.match(VIEWS)?.join(", ") ?? ""} view`
    .replace(/\bback\b/gi, "rear")
    .replace(/\bplan\b/gi, "top");
  const { views, unknown } = viewsIn(new GoalText(listed), { viewpoints: none, cameras: none });
  if (unknown.length > 0)
    return {
      questions: [ask("views", `'${unknown[0]}' is no standard view. Which views?`, [...STANDARD_VIEWS])],
    };
  return views.length > 0 ? { inputs: { views: views.flatMap((view) => asStandardView(view) ?? []) } } : {};
}

function turntableOf(base: Camera, subject: Subject, steps: number, elevation: number): [string, Camera][] {
  const cameras = Array.from({ length: steps }, (_, step) =>
    orbitView(base, subject, (360 * step) / steps, elevation),
  );
  // One distance for all, so that the subject does not swell and shrink as it turns.
  const distanceOf = ({ from, at }: Camera) => vector(from).distanceTo(vector(at));
  const distance = Math.max(...cameras.map(distanceOf));
  const far = Math.max(...cameras.map((camera) => camera.far));
  return cameras.map((camera, step) => {
    const from = vector(camera.from)
      .sub(vector(camera.at))
      .setLength(distance)
      .add(vector(camera.at))
      .toArray();
    return [`${Math.round((360 * step) / steps)}`.padStart(3, "0"), { ...camera, from, far }];
  });
}

/** The stem, numbered if need be, with which no name is taken. */
function freePrefix(stem: string, labels: string[], existing: Target[]): string {
  const taken = new Set(existing.map((viewpoint) => fold(viewpoint.name)));
  let prefix = stem;
  for (let number = 2; labels.some((label) => taken.has(fold(`${prefix} ${label}`))); number++)
    prefix = `${stem} ${number}`;
  return prefix;
}

export const createStandardViews = macro({
  name: "create_standard_views",
  description:
    "Saves viewpoints framed on parts or the whole model: the standard views, or a turntable. It renders nothing and leaves the camera alone. Use it to set up angles for later.",
  phrases: [
    "set up the standard views",
    "12-step turntable of the car",
    "save front, side, rear and top viewpoints",
    "make a ring of cameras around the wheel",
    "bookmark the usual angles on this part",
    "add a viewpoint every 30 degrees",
    "create a 360 orbit of saved views",
    "camera presets from all sides",
    "walk-around positions for the presentation",
    "store plan and elevation views of the seat",
  ],
  cues: [
    "turntable create|view|camera|save !review",
    "turntable carPart|properName !explode !rotate !move",
    "standard view|camera|direction !picture !review !activate !list",
    "create|save view direction !current !picture",
    "save view many !current !list",
  ],
  covers: ["create_viewpoint", "frame_nodes"],
  input: {
    unique_paths: uniquePaths.optional().describe("Default: the whole model"),
    views: z
      .array(z.enum(STANDARD_VIEWS))
      .min(1)
      .max(100)
      .optional()
      .describe("Default: all, unless turntable is given"),
    turntable: z
      .int()
      .min(2)
      .max(MAX_STEPS)
      .optional()
      .describe("The number of steps around, from the front"),
    elevation: z
      .number()
      .min(-89)
      .max(89)
      .optional()
      .describe(`A turntable's degrees above level. Default: ${USUAL_ELEVATION}`),
    prefix: name.optional().describe("Starts each name. Default: the part's name"),
    forward,
  },
  async complete(given, { text }, { vred }) {
    const views = given.views || given.turntable ? {} : completeViews(text);
    if (given.unique_paths || text === "") return views;
    const words = [ELEVATION, VIEWS, SPACING, STEPS, TURNTABLE, OWN_WORDS].reduce(
      (rest, own) => rest.replace(own, " by "),
      text,
    );

    const found = await findParts(vred, words);
    return !found.sure && meansModel(words)
      ? views
      : merged(views, completeParts("Around which parts?", found));
  },
  async run({ unique_paths, views, turntable, elevation, prefix, forward }, context) {
    const { vred } = context;
    if (elevation !== undefined && !turntable)
      throw invalid("elevation is for a turntable. Give turntable too.");
    const tables = await vred.read({
      parts: { from: "nodes", refs: unique_paths, fields: ["shown_box"] },
      viewpoints: { from: "viewpoints" },
      ...LENS_QUERIES,
      ...(forward ? {} : HEADING_QUERIES),
    });
    const [parts, existing] = [tables.parts.rows, tables.viewpoints.rows];
    const subject = {
      box: boxToFrame(parts),
      aspect: windowAspect(tables),
      forward: forward ?? forwardOf(tables),
    };
    const base = first(tables.camera.rows).camera;
    const poses = [
      ...unique(views ?? (turntable ? [] : STANDARD_VIEWS)).map((view): [string, Camera] => [
        view,
        standardView(base, subject, view),
      ]),
      ...(turntable ? turntableOf(base, subject, turntable, elevation ?? USUAL_ELEVATION) : []),
    ];
    const stem = unique_paths ? labelOf(first(parts)) : "Model";
    const start =
      prefix ??
      freePrefix(
        stem,
        poses.map(([label]) => label),
        existing,
      );
    const changes = poses.map(([label, camera]) => planViewpoint(`${start} ${label}`, camera, existing));
    const plan = {
      summary: `Create ${count(changes.length, "viewpoint")} around ${unique_paths ? labelsOf(parts) : "the model"}`,
      changes,
      // The names say all that the usual list of changes would.
      reply: {
        changes: undefined,
        viewpoints: changes.slice(0, NAMES_SHOWN).map(({ target }) => target.name),
        forward: subject.forward,
      },
    };
    return commitAndVerify(context, plan, async () => {
      const targets =
        context.records
          .at(-1)
          ?.changes.flatMap(({ target }) => (target.kind === "viewpoint" ? target : [])) ?? [];
      const saved = await vred.rows({ from: "viewpoints", targets, fields: ["camera"] });
      const inFrame = saved.filter(({ camera }) => fillOf(camera, subject.box, subject.aspect) <= 1).length;
      return { verified: inFrame === changes.length, measured: { wholly_in_frame: inFrame } };
    });
  },
});
