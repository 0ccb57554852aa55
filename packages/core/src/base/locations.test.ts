import { homedir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { cacheFolder } from "./locations.js";

afterEach(() => vi.unstubAllEnvs());

test("an empty variable does not put the cache in the working directory", () => {
  vi.stubEnv("AGAR_CACHE", "");
  vi.stubEnv("XDG_CACHE_HOME", "");
  expect(cacheFolder("runtimes")).toBe(join(homedir(), ".cache", "agar", "runtimes"));
});
