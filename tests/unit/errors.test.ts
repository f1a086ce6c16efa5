import { expect, test } from "vitest";
import { asToolError } from "../../src/lib/errors.ts";

test.each([
  ["write", "ENOSPC", "STORAGE_ERROR", "The disk is full"],
  ["open", "ENOENT", "STORAGE_ERROR", "does not exist"],
  ["spawn ffmpeg", "ENOENT", "INTERNAL_ERROR", "A program could not be started"],
  ["read", "ECONNRESET", "INTERNAL_ERROR", "A connection failed"],
  ["listen", "EACCES", "INTERNAL_ERROR", "A connection failed"],
])("a failed %s (%s) is named for what it is", (syscall, code, expected, message) => {
  const error = asToolError(Object.assign(new Error(code), { syscall, code }));
  expect(error).toMatchObject({ code: expected, message: expect.stringContaining(message) });
});
