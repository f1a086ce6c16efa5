import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";

/** The part of Open Job Description 2023-09 that a bundle uses, with the specification's limits. */

const identifier = z.string().regex(/^[A-Za-z_]\w{0,63}$/);
const line = (most: number) =>
  z
    .string()
    .min(1)
    .max(most)
    .regex(/^\P{Cc}*$/u);
const path = z.strictObject({
  name: identifier,
  type: z.literal("PATH"),
  objectType: z.enum(["FILE", "DIRECTORY"]),
  dataFlow: z.enum(["NONE", "IN", "OUT", "INOUT"]),
});
const taskParameter = z.strictObject({
  name: identifier,
  type: z.literal("INT"),
  range: z.array(z.int()).min(1).max(1024),
});
const onRun = z.strictObject({
  command: line(1024),
  args: z.array(line(1024)).min(1),
  cancelation: z.strictObject({
    mode: z.literal("NOTIFY_THEN_TERMINATE"),
    notifyPeriodInSeconds: z.int().min(1).max(600),
  }),
});
const system = z.strictObject({
  name: z.literal("attr.worker.os.family"),
  anyOf: z.array(z.enum(["linux", "windows", "macos"])).min(1),
});
const step = z.strictObject({
  name: line(64),
  hostRequirements: z.strictObject({ attributes: z.array(system).min(1).max(50) }),
  parameterSpace: z.strictObject({ taskParameterDefinitions: z.tuple([taskParameter]) }),
  script: z.strictObject({ actions: z.strictObject({ onRun }) }),
});
const template = z.strictObject({
  specificationVersion: z.literal("jobtemplate-2023-09"),
  name: line(128),
  parameterDefinitions: z.array(path).min(1).max(50),
  steps: z.tuple([step]),
});

/** Checks a bundle, and gives each task's command with its arguments. */
export function tasksOf(bundle: string) {
  const read = (name: string) => parse(readFileSync(join(bundle, `${name}.yaml`), "utf8"));
  const { parameterDefinitions, steps } = template.parse(read("template"));
  const given: { name: string; value: string }[] = read("parameter_values").parameterValues;
  const [{ parameterSpace, script }] = steps;
  const [task] = parameterSpace.taskParameterDefinitions;
  const { command, args } = script.actions.onRun;
  return task.range.map((number) => {
    const values = new Map([
      ...parameterDefinitions.map(
        ({ name }) => [`Param.${name}`, given.find((each) => each.name === name)?.value] as const,
      ),
      [`Task.Param.${task.name}`, `${number}`],
    ]);
    return [command, ...args].map((text) =>
      text.replace(/\{\{(.*?)\}\}/g, (_, name) => z.string().parse(values.get(name))),
    );
  });
}
