import { hostInputFolder } from "../config/folders.ts";
import { VERSION } from "../config/package.ts";
import type { Json } from "../lib/errors.ts";
import { first } from "../lib/lists.ts";
import { connectionStatus } from "../scene/connection-status.ts";
import { launchFor } from "../scene/launching.ts";
import { name } from "../tool/inputs.ts";
import { tool } from "../tool/tool.ts";

export const connectionTools = [
  tool({
    name: "vred_ping",
    description: "Times one round trip to VRED's main thread. Use it to see whether VRED responds.",
    phrases: [
      "is VRED running",
      "are you connected",
      "ping",
      "is it alive and responding",
      "latency",
      "check the connection",
      "is the bridge up",
      "test that VRED answers",
      "heartbeat",
    ],
    input: {},
    async run(_, { vred }) {
      const start = performance.now();
      await vred.read({});
      return { ok: true, round_trip_ms: Math.round(10 * (performance.now() - start)) / 10 };
    },
  }),

  tool({
    name: "get_vred_version",
    description:
      "Gives the versions of VRED, the bridge and the server. Use it to learn which release is running.",
    phrases: [
      "which VRED release is this",
      "what build are we on",
      "software version number",
      "which year of VRED is installed",
      "application version",
    ],
    input: {},
    async run(_, { vred }) {
      const { version, year, build_date } = first(await vred.rows({ from: "scene", fields: ["vred"] })).vred;
      return { version, year, build_date, bridge_version: vred.bridge.version, server_version: VERSION };
    },
  }),

  tool({
    name: "vred_diagnose",
    description:
      "Reports the connection, each side's permissions and the folders, even with VRED down. Use it when calls fail or are refused.",
    phrases: [
      "why can't you reach VRED",
      "troubleshoot the bridge",
      "why are edits refused",
      "check the set-up",
      "debug a failing connection",
      "bridge not working, find the cause",
      "token or port problem",
    ],
    input: {},
    async run(_, context): Promise<Json> {
      const { health, connection, permissions } = await connectionStatus(context);
      const { settings, vred } = context;
      return {
        connection,
        permissions,
        server: {
          version: VERSION,
          mutations: settings.VRED_ALLOW_MUTATIONS,
          save: settings.VRED_ALLOW_SAVE,
          has_bridge_token: settings.VRED_BRIDGE_TOKEN !== undefined,
          output_dir: settings.VRED_HOST_OUTPUT_DIR ?? settings.VRED_ALLOWED_OUTPUT_DIR,
          input_dir: hostInputFolder(settings),
        },
        bridge: health && {
          ...vred.bridge,
          run: undefined,
          ...health,
          extensions: health.extensions?.map(({ file }) => file),
        },
      };
    },
  }),

  tool({
    name: "launch_vred",
    description:
      "Starts a new VRED, with a scene from the allowed folder if one is given, and waits for its bridge. Use it when no VRED is running, or to open a scene beside the artist's. Repeat the call while it says starting.",
    phrases: [
      "start VRED",
      "launch the application",
      "VRED is not running, boot it up",
      "open this scene in a second VRED",
      "fire up another instance",
    ],
    effect: "write_file",
    previews: true,
    input: { path: name.optional().describe("A scene inside VRED_ALLOWED_SAVE_DIR, or relative to it") },
    run: ({ path }, context) => launchFor(context, path),
  }),
];
