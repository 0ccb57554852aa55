import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^agar$/, replacement: source("packages/core/src/index.ts") },
      { find: "agar/kit", replacement: source("packages/core/src/kit.ts") },
      { find: "agar/display", replacement: source("packages/core/src/display.ts") },
      { find: "@agar/local", replacement: source("packages/local/src/index.ts") },
      { find: "@agar/core", replacement: source("packages/core/src") },
      { find: "@agar/simulator", replacement: source("packages/simulator/src/index.ts") },
    ],
  },
  // The timeout is generous because the first run downloads models.
  test: {
    env: { XDG_STATE_HOME: join(tmpdir(), "agar-test-state") },
    globalSetup: "test/support/build.ts",
    include: ["{packages,flavors,test}/**/*.test.ts"],
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
