/** Generates the bridge's types and its operations' flags from the server's zod declarations. */

import { writeFileSync } from "node:fs";
import * as z from "zod";
import { packageFile } from "../src/config/package.ts";
import { isRecord } from "../src/lib/json.ts";
import { unique } from "../src/lib/lists.ts";
import { fieldsSchema } from "../src/vred/fields.ts";
import { identitySchema, sceneStampSchema } from "../src/vred/instance.ts";
import { OPERATIONS } from "../src/vred/operations.ts";
import { CREATIONS, PROPERTIES } from "../src/vred/properties.ts";
import { PROTOCOL } from "../src/vred/protocol.ts";
import type { Operation } from "../src/vred/topics/topic.ts";

export const BRIDGE_TYPES_FILE = packageFile("vred_bridge", "vred_mcp_bridge", "wire.py");

type Schema = z.core.JSONSchema.JSONSchema;

const SCALARS: Record<string, string> = {
  string: "str",
  integer: "int",
  number: "float",
  boolean: "bool",
  null: "None",
};
/** Keys that Python reserves, which only the functional form of TypedDict can hold. */
const RESERVED =
  /^(and|as|class|def|del|for|from|global|if|import|in|is|lambda|not|or|pass|return|while|with)$/;

const pascalCase = (name: string) => name.replace(/(?:^|_)(\w)/g, (_, letter) => letter.toUpperCase());
const indented = (lines: string[]) => lines.map((line) => `    ${line}`).join("\n");

function typedDict(name: string, members: [key: string, type: string][]): string {
  if (members.some(([key]) => RESERVED.test(key))) {
    return `${name} = TypedDict("${name}", {\n${indented(members.map(([key, type]) => `"${key}": ${type},`))}\n})`;
  }
  const lines = members.map(([key, type]) => `${key}: ${type}`);
  return `class ${name}(TypedDict):\n${indented(lines.length > 0 ? lines : ["pass"])}`;
}

/** The constants that tell one option of a union from the others: `SetName` for op "set" and property "name". */
function tagsOf(option: unknown): string {
  const members = Object.values(((option ?? {}) as Schema).properties ?? {});
  return members
    .map((each) => (typeof each === "object" && typeof each.const === "string" ? pascalCase(each.const) : ""))
    .join("");
}

/** Python definitions, each after those that it uses. */
class Definitions {
  readonly byName = new Map<string, string>();

  /** The first name of each shape of object. */
  private readonly byShape = new Map<string, string>();

  /** Defines the objects in a schema, and gives its type. */
  add(schema: z.ZodType, place: string): string {
    return this.typeOf(z.toJSONSchema(schema, { unrepresentable: "any", cycles: "throw" }), place);
  }

  /** As `add`, but a schema without a title is sure to have this name. */
  addAs(schema: z.ZodType, name: string): string {
    const type = this.add(schema, name);
    return schema.meta()?.title || type === name ? type : this.define(name, `${name} = ${type}`);
  }

  private define(name: string, definition: string): string {
    if ((this.byName.get(name) ?? definition) !== definition) {
      throw new Error(`Two different schemas are called ${name}. Give one of them another title.`);
    }
    this.byName.set(name, definition);
    return name;
  }

  /** An object without a title is named after the first place where its shape occurs. */
  private typeOf(schema: unknown, place: string): string {
    const { title, properties, required = [] } = (schema ?? {}) as Schema;
    const name = title ?? place;
    if (properties) {
      const members = Object.entries(properties).map(([key, member]): [string, string] => {
        const type = this.typeOf(member, name + pascalCase(key));
        return [key, required.includes(key) ? type : `NotRequired[${type}]`];
      });
      const shape = JSON.stringify(members);
      const earlier = this.byShape.get(shape);
      if (earlier && !title) return earlier;
      this.byShape.set(shape, earlier ?? name);
      return this.define(name, typedDict(name, members));
    }
    const type = this.expression((schema ?? {}) as Schema, name);
    return title ? this.define(title, `${title} = ${type}`) : type;
  }

  private expression(schema: Schema, name: string): string {
    const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
    if (values) {
      const literals = values.map((value) =>
        typeof value === "boolean" ? pascalCase(`${value}`) : JSON.stringify(value),
      );
      return `Literal[${literals.join(", ")}]`;
    }
    const options =
      schema.anyOf ??
      schema.oneOf ??
      (Array.isArray(schema.type) ? schema.type.map((type) => ({ type })) : undefined);
    if (options) return this.union(options, name);
    if (schema.type === "array") return `list[${this.union(schema.prefixItems ?? [schema.items], name)}]`;
    if (schema.type === "object")
      return `dict[str, ${this.typeOf(schema.additionalProperties, `${name}Value`)}]`;
    return SCALARS[`${schema.type}`] ?? "Any";
  }

  private union(options: unknown[], name: string): string {
    const isNumbered = options.filter((option) => isRecord(option) && option.properties).length > 1;
    const types = options.map((option, index) =>
      this.typeOf(option, isNumbered ? tagsOf(option) || `${name}${index + 1}` : name),
    );
    return types.includes("Any") ? "Any" : unique(types).join(" | ").replace("None | None", "None");
  }
}

export function bridgeTypes(): string {
  const definitions = new Definitions();
  definitions.add(identitySchema, "Identity");
  definitions.add(sceneStampSchema, "SceneStamp");
  for (const [name, { value }] of Object.entries(PROPERTIES)) definitions.add(value, pascalCase(name));
  for (const [name, { spec }] of Object.entries(CREATIONS))
    definitions.addAs(spec, `${pascalCase(name)}Spec`);
  definitions.add(fieldsSchema, "Fields");
  const handlers: [string, string][] = [];
  const flags: string[] = [];
  for (const [name, { args, result, immediate, ...set }] of Object.entries<Operation>(OPERATIONS)) {
    const takes = definitions.addAs(args, `${pascalCase(name)}Args`);
    const gives = definitions.addAs(result, `${pascalCase(name)}Result`);
    if (immediate) continue;
    handlers.push([name, `Callable[[${takes}, Settings], Outcome[${gives}]]`]);
    const names = Object.keys(set).map((flag) =>
      flag.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    );
    flags.push(`"${name}": Flags(${names.map((flag) => `${flag}=True`).join(", ")}),`);
  }
  const header = `"""What crosses the wire. \`npm run docs\` generates this file from src/vred/operations.ts: do not edit it."""

# ruff: noqa: E501
# fmt: off

from collections.abc import Callable, Generator
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

from .encoding import Encoded
from .settings import Settings

PROTOCOL = ${PROTOCOL}

Result = TypeVar("Result")
# A handler gives its result at once, or spread over frames. A large one may come as encoded JSON.
Outcome = Result | Generator[Any, None, Result | Encoded]`;
  const blocks = [
    header,
    ...definitions.byName.values(),
    typedDict("Handlers", handlers),
    `class Flags(NamedTuple):\n${indented(["mutates", "uses_files", "repeatable", "replaces_scene"].map((flag) => `${flag}: bool = False`))}`,
    `FLAGS = {\n${indented(flags)}\n}`,
  ];
  return `${blocks.join("\n\n\n")}\n`;
}

if (process.argv[1] === import.meta.filename) writeFileSync(BRIDGE_TYPES_FILE, bridgeTypes());
