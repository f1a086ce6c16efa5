import { expect, test } from "vitest";
import { isSameScene } from "../../src/changes/same-scene.ts";

test.each([
  ["D:/Cars/A.vpb", "d:\\cars\\a.VPB", true],
  ["//server/Cars/A.vpb", "\\\\SERVER\\cars\\a.vpb", true],
  ["/cars/a.vpb", "/cars/old/..\\a.vpb", true],
  ["/cars/a.vpb", "/cars/A.vpb", false],
  ["D:/Cars/A.vpb", "E:/Cars/A.vpb", false],
  ["", "", false],
])("%j and %j are one scene: %s", (a, b, expected) => {
  expect(isSameScene({ epoch: "1", file: a, port: 1 }, { epoch: "2", file: b, port: 1 })).toBe(expected);
});
