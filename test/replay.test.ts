import { join } from "node:path";
import { check, run } from "agar";
import { expect, test } from "vitest";
import { scratch } from "./support/runs.js";

// A miss means that a prompt or a rule has changed since its pilot: see fixtures/replay/README.md.
test.each([["hidden-keyword", 48, { count: 48 }]])(
  "a capable writer's replies fill %s under its full rules",
  async (flavor, accepted, size) => {
    const model = `replay/fixtures/replay/${flavor}.jsonl`;
    const { folder, manifest } = await run(flavor, { ...size, model, out: join(scratch(), "run") });
    expect(manifest.stop).toBeUndefined();
    expect(manifest).toMatchObject({ replayed: true, counts: { accepted } });
    expect(await check(folder)).toMatchObject({ failed: 0 });
  },
);
