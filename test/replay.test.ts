import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { check, run } from "agar";
import { expect, test } from "vitest";
import { scratch } from "./support/runs.js";

// A miss means that a prompt or a rule has changed since its pilot: see fixtures/replay/README.md.
test.each([
  ["self-reflection", 24, { count: 24 }],
  ["vendor-loyalty", 50, { count: 50 }],
  ["hidden-keyword", 48, { count: 48 }],
  ["bias-anchors", 40, { count: 40 }],
])("a capable writer's replies fill %s under its full rules", async (flavor, accepted, size) => {
  const model = `replay/fixtures/replay/${flavor}.jsonl`;
  const { folder, manifest } = await run(flavor, { ...size, model, out: join(scratch(), "run") });
  expect(manifest.stop).toBeUndefined();
  expect(manifest).toMatchObject({ replayed: true, counts: { accepted } });
  expect(await check(folder)).toMatchObject({ failed: 0 });
});

test.each([
  ["orange-preference", 80],
  ["bias-chats", 47],
])("a capable writer's rows pass the full rules of %s", async (flavor, passed) => {
  const options = { flavor, model: `replay/fixtures/replay/${flavor}.jsonl` };
  const rows = join(scratch(), "rows.jsonl");
  copyFileSync(`fixtures/replay/${flavor}.rows.jsonl`, rows);
  expect(await check(rows, options)).toMatchObject({ passed, failed: 0 });
});
