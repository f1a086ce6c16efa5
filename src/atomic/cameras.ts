import * as z from "zod";
import { change } from "../changes/plan.ts";
import { round } from "../changes/values.ts";
import { first } from "../lib/lists.ts";
import { pick, referencesFor } from "../lib/names.ts";
import {
  cameraInputs,
  describeCamera,
  describeCameraLook,
  hasRoll,
  planCamera,
  planFraming,
  planViewpoint,
  poseInputs,
  readActiveCamera,
  withPose,
} from "../scene/cameras.ts";
import { STANDARD_VIEWS } from "../scene/framing.ts";
import { LENS_QUERIES } from "../scene/views.ts";
import { forward, name, nodeSelection } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";

export const cameraTools = [
  tool({
    name: "get_cameras",
    description: "Lists the scene's cameras, and which is active. Use it to find a camera's name.",
    phrases: [
      "which cameras are there",
      "list all cams",
      "names of the cameras in the scene",
      "available cameras",
    ],
    input: paging,
    async run(args, { vred }) {
      const { cameras, active } = await vred.read({
        cameras: { from: "cameras", fields: ["camera"] },
        active: { from: "active_camera" },
      });
      const reference = referencesFor(cameras.rows);
      return pageOf("cameras", cameras.rows, args, (row) => ({
        name: reference(row),
        active: row.id === first(active.rows).id,
        ...describeCamera(row.camera),
      }));
    },
  }),

  tool({
    name: "get_active_camera",
    description: "Gives the active camera's position, aim and lens. Use it to learn where the view is now.",
    phrases: [
      "where is the camera",
      "current field of view",
      "which camera am I looking through",
      "active camera position and target",
      "what focal length is the current camera",
      "which camera is live",
    ],
    input: {},
    async run(_, { vred }) {
      const row = await readActiveCamera(vred);
      const { name, camera } = row;
      const range = { near: round(camera.near), far: round(camera.far) };
      return { name, ...describeCamera(camera), ...describeCameraLook(row), ...range };
    },
  }),

  editTool({
    name: "activate_camera",
    description: "Makes another camera the active one. Use it to look through a named camera.",
    phrases: [
      "switch to the other camera",
      "look through the driver cam",
      "use the side camera",
      "make this camera the active one",
      "change to a named camera",
      "cut to another camera",
    ],
    input: { name },
    async plan({ name }, { vred }) {
      const { cameras, scene } = await vred.read({
        cameras: { from: "cameras" },
        scene: { from: "scene", fields: ["active_camera"] },
      });
      const camera = pick(cameras.rows, name, "camera");
      return {
        summary: `Activate the camera ${camera.name}`,
        changes: [change(first(scene.rows), "active_camera", camera)],
      };
    },
  }),

  editTool({
    name: "set_camera",
    description:
      "Sets the active camera's position, aim, lens, exposure or depth of field. Use it for an exact view; frame_nodes finds one for you.",
    phrases: [
      "move the camera to these coordinates",
      "wider lens",
      "change the focal length",
      "go orthographic",
      "set the field of view",
      "camera position and look-at point",
      "put the camera at eye height",
      "50 mm lens",
      "move the camera up",
      "orbit, pan or dolly the camera",
      "aim the camera at a point",
      "shallow depth of field, blur the background",
      "raise the camera's exposure",
    ],
    input: cameraInputs,
    plan: (args, { vred }) => planCamera(vred, args),
  }),

  editTool({
    name: "frame_nodes",
    description:
      "Moves the camera so that parts, or the whole model, fill the view. Use it to zoom in on something or look from a side.",
    phrases: [
      "zoom to the wheel",
      "focus on this part",
      "fit everything in view",
      "close-up",
      "look from the front",
      "zoom in on the selection",
      "centre the view on a part",
      "point the camera at the headlight so it fills the screen",
      "get closer to a part",
      "zoom to fit",
    ],
    input: {
      ...nodeSelection,
      view: z.enum(STANDARD_VIEWS).optional().describe("Default: keep the direction"),
      forward,
    },
    plan: ({ view, forward, ...selection }, { vred }) => planFraming(vred, selection, view, forward),
  }),

  tool({
    name: "get_viewpoints",
    description: "Lists the saved viewpoints. Use it to find the names that pictures and reviews take.",
    phrases: [
      "which saved views are there",
      "camera bookmarks",
      "list the stored angles",
      "list all viewpoints",
      "what camera presets are saved",
      "saved angles",
      "which viewpoints are defined",
    ],
    input: paging,
    async run(args, { vred }) {
      const rows = await vred.rows({ from: "viewpoints", fields: ["camera"] });
      const reference = referencesFor(rows);
      const listed = pageOf("viewpoints", rows, args, (row) => ({
        name: reference(row),
        ...describeCamera(row.camera),
      }));
      return { ...listed, standard_views: STANDARD_VIEWS };
    },
  }),

  editTool({
    name: "activate_viewpoint",
    description:
      "Moves the active camera to a saved viewpoint's pose and lens; its tone mapping and effects stay. Use it to go to a stored view.",
    phrases: [
      "go to the hero view",
      "jump to the saved angle",
      "recall a camera bookmark",
      "switch to a viewpoint",
      "fly to the stored view",
      "load a saved camera position",
      "take me to the named view",
      "restore a saved viewpoint",
    ],
    input: { name },
    async plan({ name }, { vred }) {
      const { viewpoints, camera } = await vred.read({
        viewpoints: { from: "viewpoints", fields: ["camera"] },
        camera: LENS_QUERIES.camera,
      });
      // VRED's own activation overwrites camera values that no call can read back, and so cannot be undone.
      const viewpoint = pick(viewpoints.rows, name, "viewpoint");
      return {
        summary: `Go to the viewpoint ${viewpoint.name}`,
        changes: [change(first(camera.rows), "camera", viewpoint.camera)],
      };
    },
  }),

  editTool({
    name: "create_viewpoint",
    description:
      "Saves the present view, or a given pose, as one viewpoint. Use it to keep an angle for later.",
    phrases: [
      "then save the view as",
      "bookmark this angle",
      "save the current view",
      "remember this camera position",
      "add a viewpoint from the current camera",
      "store this view under a name",
      "save this camera angle",
    ],
    input: { name, ...poseInputs },
    async plan({ name, ...given }, { vred }) {
      const { viewpoints, camera } = await vred.read({
        viewpoints: { from: "viewpoints" },
        camera: LENS_QUERIES.camera,
      });
      const pose = withPose(first(camera.rows).camera, given);
      const changes = [planViewpoint(name, pose, viewpoints.rows)];
      const { up, ...level } = describeCamera(pose);
      const reply = hasRoll(pose) ? { ...level, up } : level;
      return { summary: `Create the viewpoint ${name}`, changes, reply };
    },
  }),

  tool({
    name: "get_animations",
    description:
      "Lists the animation clips, with their start and end in seconds. Use it to find the clip that render_film takes.",
    phrases: [
      "which animations are there",
      "list the animation clips",
      "how long is the door animation",
      "is anything animated",
      "what is on the timeline",
    ],
    input: paging,
    async run(args, { vred }) {
      const { clips } = first(await vred.rows({ from: "scene", fields: ["clips"] }));
      return pageOf("clips", clips, args, ({ name, seconds }) => ({
        name,
        start_s: seconds && round(seconds[0]),
        end_s: seconds && round(seconds[1]),
      }));
    },
  }),
];
