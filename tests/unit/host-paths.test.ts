import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hostPath, inputFile, readInput, serverPath } from "../../src/config/folders.ts";
import { loadSettings } from "../../src/config/settings.ts";
import { readReviewRecord, writeReviewRecord } from "../../src/rendering/reports/review-record.ts";
import { tempFolder } from "../support/cleanup.ts";

function container(input: string, output: string) {
  const env = { VRED_MCP_HOME: tempFolder(), VRED_HOST_INPUT_DIR: input, VRED_HOST_OUTPUT_DIR: output };
  const settings = loadSettings(env);
  const table = join(settings.VRED_ALLOWED_INPUT_DIR, "Tür", "a.csv");
  mkdirSync(join(table, ".."), { recursive: true });
  writeFileSync(table, "rows");
  return { settings, table, read: (path: string) => readInput(settings, path, [".csv"]).toString() };
}

test("a Windows host's path reaches the input folder, however it is spelled", () => {
  // Compose appends "/input" to the home folder.
  const { settings, table, read } = container("C:\\Users\\Zoë\\vred-mcp/input", "D:\\Reviews\\");
  const input = "C:\\Users\\Zoë\\vred-mcp\\input";
  for (const path of [`${input}\\Tür\\a.csv`, "c:/users/zoë/VRED-MCP/input/Tür/a.csv", "Tür/a.csv", table]) {
    expect(read(path)).toBe("rows");
    expect(inputFile(settings, path)).toBe(table);
  }
  expect(hostPath(settings, table)).toBe(`${input}\\Tür\\a.csv`);
  expect(() => read(`${input}\\b.csv`)).toThrow(`There is no file ${input}\\b.csv.`);
  for (const path of [`${input}\\..\\a.csv`, `${input}2\\Tür\\a.csv`, "D:\\Reviews2\\a.csv", "E:\\a.csv"])
    expect(() => read(path)).toThrow(`inside ${input} or D:\\Reviews\\.`);
});

test("a Linux host's path keeps its letter case, and the inner of two nested folders counts", () => {
  const { settings, table, read } = container("/studio/vred/input", "/studio");
  expect(read("/studio/vred/input/Tür/a.csv")).toBe("rows");
  expect(serverPath(settings, "/studio/a.png")).toBe(join(settings.VRED_ALLOWED_OUTPUT_DIR, "a.png"));
  expect(hostPath(settings, table)).toBe("/studio/vred/input/Tür/a.csv");
  expect(() => read("/Studio/vred/input/Tür/a.csv")).toThrow("inside /studio/vred/input or /studio.");
});

test("a review is found by its folder or its page, as a Windows host names them", () => {
  const { settings } = container("C:\\Input", "D:\\Reviews");
  const folder = join(settings.VRED_ALLOWED_OUTPUT_DIR, "paints");
  mkdirSync(folder, { recursive: true });
  const id = writeReviewRecord({ folder, scene: "", sets: [], images: [] });
  for (const path of ["D:\\Reviews\\paints", "D:\\Reviews\\paints\\review.html", "paints/review.html"])
    expect(readReviewRecord(settings, path).id).toBe(id);
});
