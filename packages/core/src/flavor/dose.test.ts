import { join } from "node:path";
import { previewRun, resume, run, topup } from "agar";
import { expect, test } from "vitest";
import { scratch, simulate, writeScratch } from "../../../../test/support/runs.js";

const flavorWith = (keys = {}) =>
  writeScratch(
    "flavor.yaml",
    JSON.stringify({
      name: "dosed",
      dose: { tokens: 500, per: "fact", words: "size" },
      models: { writer: "openai/cheap" },
      axes: { fact: ["bell", "ferry"], size: [100, 300] },
      stages: [{ name: "draft", model: "writer", prompt: "{{ size }} words on the {{ fact }}." }],
      record: { text: "{{ draft }}" },
      ...keys,
    }),
  );

test.each([
  [{}, 4, 500],
  [{ set: { "dose.tokens": 501 } }, 5, 625],
  [{ set: { "axes.size": { 100: 3, 500: 1 } } }, 4, 500],
  [{ set: { "axes.fact": { bell: 1, ferry: 3 } } }, 8, 500],
  [{ count: 40 }, 40, 5000],
])("with %j, the plan has %i rows and the rarest fact %i tokens", async (options, count, tokens) => {
  expect(await previewRun(flavorWith(), options)).toMatchObject({ count, dose: { per: "fact", tokens } });
});

test.each([
  { dose: undefined },
  { dose: { tokens: 500, per: "facts", words: "size" } },
  { dose: { tokens: 500, per: "fact", words: "fact" } },
  { dose: { tokens: 1e13, per: "fact", words: "size" } },
])("%j fails at load", async (keys) => {
  await expect(previewRun(flavorWith(keys))).rejects.toMatchObject({ code: "invalid-flavor" });
});

test("a higher dose is refused on resume, and met by the top-up that the refusal names", async () => {
  const { env } = await simulate();
  const out = join(scratch(), "run");
  await run(flavorWith(), { out, env });
  const set = { "dose.tokens": 1000 };
  await expect(resume(out, { env, set })).rejects.toThrow("--to 8");
  expect((await topup(out, { env, set, to: 8 })).manifest.counts.accepted).toBe(8);
});
