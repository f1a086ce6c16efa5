import { isAbsolute } from "node:path";
import { expect, test } from "vitest";
import { parseRegistry } from "../../src/vred/launch/executable.ts";
import { commandLine } from "../../src/vred/launch/process.ts";

test("a scene's name is one argument that cannot be an option, and is no part of the Python", () => {
  const [, , ...plain] = commandLine("VREDPro.exe", { scene: "car.vpb" });
  for (const name of ["-no_gui.vpb", 'a "b" c.vpb', "it's 車.vpb"]) {
    const [, scene, ...rest] = commandLine("VREDPro.exe", { scene: name });
    expect([isAbsolute(scene!), scene!.endsWith(name), rest]).toEqual([true, true, plain]);
  }
  expect(plain.join("")).not.toMatch(/[ "]/);
});

test("the registry's listing gives each installation", () => {
  const key = "HKEY_LOCAL_MACHINE\\SOFTWARE\\Autodesk\\VREDPro";
  const entry = (version: string, folder: string) =>
    `\r\n${key}\\${version}\r\n    VREDLocation    REG_SZ    ${folder}\r\n`;
  expect(parseRegistry(entry("17.3", "D:\\My Apps\\bin\\WIN64") + entry("19.1", "E:\\VRED"))).toEqual([
    { version: 17.3, folder: "D:\\My Apps\\bin\\WIN64" },
    { version: 19.1, folder: "E:\\VRED" },
  ]);
});
