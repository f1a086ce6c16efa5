import { win32 } from "node:path";
import { expect, test } from "vitest";
import { namedInside } from "../../src/config/folders.ts";
import { pythonJson } from "../support/python.ts";

const BRIDGE = `import json, ntpath, sys
from vred_mcp_bridge.paths import Refusal, allowed_path
def is_allowed(path, folder):
    try:
        return bool(allowed_path(path, "save", folder, ntpath))
    except Refusal:
        return False
paths, folder = json.load(sys.stdin)
print(json.dumps([path for path in paths if is_allowed(path, folder)]))`;

const bridgeAllows = (paths: string[], folder: string) => pythonJson(BRIDGE, JSON.stringify([paths, folder]));

test("Windows paths stay inside their folder, on both sides", () => {
  const folder = "C:\\Work\\Cars";
  const inside = [
    "a.vpb",
    "sub/a.vpb",
    "sub\\..\\a.vpb",
    "c:\\WORK\\cars\\a.VPB",
    "C:/Work/Cars/Tür 左.vpb",
    "console.vpb",
  ];
  const outside = [
    ["..\\a.vpb", "sub/../../a.vpb", "C:\\Work\\Cars2\\a.vpb", "C:\\Work\\Cars", "\\a.vpb", ".. \\a.vpb"],
    ["D:\\Work\\Cars\\a.vpb", "D:a.vpb", "\\\\host\\share\\a.vpb", "//host/share/a.vpb"],
    ["\\\\?\\C:\\Work\\a.vpb", "\\\\.\\pipe\\a.vpb"],
    ["NUL.vpb", "con .vpb", "sub\\COM1.vpb", "LPT¹.vpb", "aux\\a.vpb", "CONOUT$.vpb"],
    ["a.vpb:stream.vpb", "a.vpb.", "a.vpb ", "sub.\\a.vpb", "*.vpb", "a?.vpb", "a\n.vpb", "a\0.vpb"],
  ].flat();
  const all = [...inside, ...outside];
  expect(all.filter((path) => namedInside(folder, path, win32))).toEqual(inside);

  expect(bridgeAllows(all, folder)).toEqual(inside);

  const [share, paths] = [
    "\\\\nas\\cars\\",
    ["a.vpb", "\\\\NAS\\cars\\b.vpb", "\\\\nas\\other\\a.vpb", "C:\\a.vpb"],
  ];
  expect(bridgeAllows(paths, share)).toEqual(paths.slice(0, 2));
  expect(paths.filter((path) => namedInside(share, path, win32))).toEqual(paths.slice(0, 2));
});
