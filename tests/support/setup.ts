/** Runs before each test file. What a test starts ends with it; what `beforeAll` starts ends with the file. */
import { afterAll, beforeEach } from "vitest";
import { cleanUp, cleanupScope } from "./cleanup.ts";

beforeEach(cleanupScope);
afterAll(cleanUp);
