import { join, resolve } from "node:path";
import envPaths from "env-paths";
import * as z from "zod";
import { messageOf, StartError } from "../lib/errors.ts";
import { readTextIfThere } from "../lib/storage/disk.ts";
import { studioQualities } from "./qualities.ts";
import { toolsets } from "./toolsets.ts";

const PLACEHOLDER = /change.?(me|this)|replace|your.?(token|secret)|placeholder|[<>]|^(.)\3*$/i;

const flag = z.stringbool({ error: "must be true or false" }).default(false);
const wholeNumber = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error);
};
const oneOf = <const T extends readonly [string, ...string[]]>(values: T) =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(values, { error: `must be one of ${values.join(", ")}` }))
    .prefault(values[0]);
const token = z
  .string()
  .refine(
    (text) => /^[!-~]{16,}$/.test(text) && !PLACEHOLDER.test(text),
    "must be a secret of 16 or more ASCII characters, not a placeholder; `vred-mcp install` makes one",
  )
  .optional();
const folder = z
  .string()
  .regex(/^\P{Cc}*$/u, "holds a control character; in JSON, write each backslash twice")
  .optional();
const color = (fallback: string) =>
  z
    .string()
    .regex(/^#?[0-9a-f]{6}$/i, "must be a colour such as #C8102E")
    .transform((hex) => `#${hex.slice(-6).toUpperCase()}`)
    .default(fallback);

export function isToken(value: unknown): boolean {
  return token.safeParse(String(value ?? "").trim()).success;
}

export const PROFILES = ["llm-guided", "manual"] as const;

/** Open Job Description lists up to 1,024 tasks. */
const MAX_WORKERS = 1000;

const schema = z.object({
  VRED_HOST: z
    .string()
    .regex(/^[\w.:-]+$/, "must be a host name or an address, without a scheme")
    .default("127.0.0.1"),
  VRED_PORT: wholeNumber(1, 65535).default(8765),
  VRED_BRIDGE_TOKEN: token,
  VRED_ALLOW_MUTATIONS: flag,
  VRED_ALLOW_SAVE: flag,
  VRED_ALLOW_LAUNCH: flag,
  VRED_EXECUTABLE: folder,
  VRED_LAUNCH_TIMEOUT_MS: wholeNumber(50, 86_400_000).default(900_000),
  VRED_WORKERS: wholeNumber(1, MAX_WORKERS).default(1),
  VRED_IMAGE_TIMEOUT_MS: wholeNumber(50, 7 * 86_400_000).default(4 * 3_600_000),
  VRED_FARM_DIR: folder,
  VRED_FARM_EXECUTABLE: folder,
  VRED_FARM_WORKERS: wholeNumber(1, MAX_WORKERS).optional(),
  VRED_SLURM_PARTITION: z
    .string()
    .regex(/^[\w.,-]+$/, "must be the name of a partition")
    .optional(),
  VRED_SLURM_GPUS: wholeNumber(0, 64).default(0),
  VRED_SLURM_CPUS: wholeNumber(1, 4096).optional(),
  VRED_SLURM_TIME: z
    .string()
    .regex(/^(\d+-)?\d+(:\d+){0,2}$/, "must be a time as Slurm takes it, such as 90 (minutes) or 12:00:00")
    .optional(),
  VRED_ALLOWED_SAVE_DIR: folder,
  VRED_ALLOWED_OUTPUT_DIR: folder,
  VRED_ALLOWED_INPUT_DIR: folder,
  VRED_HOST_OUTPUT_DIR: folder,
  VRED_HOST_INPUT_DIR: folder,
  VRED_RECIPES_DIR: folder,
  VRED_BRAND_LOGO: folder,
  VRED_BRAND_COLOR: color("#5B9DFF"),
  VRED_BRAND_BACKGROUND: color("#111316"),
  VRED_QUALITIES: studioQualities,
  VRED_CONFIRM: oneOf(["irreversible", "always"]),
  VRED_CONFIRM_VIA: oneOf(["auto", "client", "vred", "token"]),
  VRED_TIMEOUT_MS: wholeNumber(50, 3_600_000).default(30_000),
  VRED_MAX_REQUEST_BYTES: wholeNumber(1024, 2 ** 30).default(16 * 2 ** 20),
  VRED_MCP_TOKEN: token,
  VRED_MCP_ALLOWED_HOSTS: z.string().optional(),
  VRED_MCP_WAIT_MS: wholeNumber(0, 44_000).default(40_000),
  VRED_MCP_PROMPTS_AS_TOOLS: flag,
  VRED_MCP_TOOLSETS: toolsets,
  VRED_PYTHON: folder,
  MCP_SURFACE_PROFILE: oneOf(PROFILES),
  LOG_LEVEL: oneOf(["info", "trace", "debug", "warn", "error", "fatal", "silent"]),
});

export const SETTINGS_VERSION = 1;

export type Settings = z.output<typeof schema> & {
  VRED_MCP_HOME: string;
  /** VRED_PORT is set, and so names the VRED for calls that name none. */
  hasDefaultInstance: boolean;
  VRED_ALLOWED_OUTPUT_DIR: string;
  VRED_ALLOWED_INPUT_DIR: string;
};
export type Environment = Record<string, string | undefined>;

export function homeFolder(env: Environment = process.env): string {
  return resolve(env.VRED_MCP_HOME?.trim() || envPaths("vred-mcp", { suffix: "" }).data);
}

export function settingsFile(home: string): string {
  return join(home, "settings.json");
}

/** The file's settings by their upper-case names, unchecked. */
export function storedSettings(home: string): Record<string, unknown> {
  const file = settingsFile(home);
  let entries: [string, unknown][];
  try {
    entries = Object.entries(JSON.parse(readTextIfThere(file, true) ?? "{}"));
  } catch (error) {
    // The parser quotes the text around the fault, which may be a token.
    const reason = error instanceof SyntaxError ? (/position \d+/.exec(error.message)?.[0] ?? "syntax") : "";
    throw new StartError(`${file} cannot be read as a JSON object in UTF-8 (${reason || messageOf(error)})`);
  }
  const { VERSION: version = SETTINGS_VERSION, ...stored } = Object.fromEntries(
    entries.map(([name, value]) => [name.toUpperCase(), value]),
  );
  if (Number(version) !== SETTINGS_VERSION) throw new StartError(`${file} is from a newer vred-mcp`);
  const unknown = Object.keys(stored).find((name) => !(name in schema.shape));
  if (unknown) throw new StartError(`${unknown} in ${file} is not a setting`);
  return stored;
}

export function loadSettings(env: Environment = process.env): Settings {
  const home = homeFolder(env);
  const stored = storedSettings(home);
  const asText = (value: unknown) => (value?.constructor === Object ? JSON.stringify(value) : String(value));
  const text = (name: string) => env[name]?.trim() || asText(stored[name] ?? "").trim() || undefined;
  const parsed = schema.safeParse(
    Object.fromEntries(Object.keys(schema.shape).map((name) => [name, text(name)])),
  );
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new StartError(`${issue?.path.join(".")} ${issue?.message}`);
  }
  return {
    ...parsed.data,
    VRED_MCP_HOME: home,
    hasDefaultInstance: text("VRED_PORT") !== undefined,
    VRED_ALLOWED_OUTPUT_DIR: resolve(home, parsed.data.VRED_ALLOWED_OUTPUT_DIR ?? "output"),
    VRED_ALLOWED_INPUT_DIR: resolve(home, parsed.data.VRED_ALLOWED_INPUT_DIR ?? "input"),
    VRED_RECIPES_DIR: parsed.data.VRED_RECIPES_DIR && resolve(home, parsed.data.VRED_RECIPES_DIR),
  };
}
