import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { sha256 } from "@agar/core/base/hash.js";
import { resume, status, topup } from "agar";
import { expect, test } from "vitest";
import { scripted } from "./support/models.js";
import { copyOf, linesOf, rowsOf, simulate } from "./support/runs.js";

const V1 = "fixtures/run-v1";

test("a run of format version 1 opens whole, and its unfinished rows reuse the replies that it holds", async () => {
  const folder = copyOf(V1);
  const { env, requests } = await simulate({ reply: () => '{"reason": "Fine.", "pass": true}' });
  const before = (await status(folder)).manifest;
  const { manifest } = await resume(folder, { env });

  expect(before.counts).toMatchObject({ accepted: 4, unfinished: 2 });
  expect(manifest).toMatchObject({ status: "complete", counts: { accepted: 6, rejected: 1 }, flavor: { version: 2 } });
  expect(manifest.history.slice(0, -1)).toEqual(before.history);
  expect(requests.map(({ prompt }) => prompt.split(" ")[0])).toEqual(["Kind?", "Kind?"]);
  expect(linesOf(folder, "dataset.jsonl").slice(0, 4)).toEqual(linesOf(V1, "dataset.jsonl"));
  for (const file of ["rejected.jsonl", "stage_1_request.jsonl", "stage_2_die.jsonl", "stage_3_answer.jsonl"]) {
    expect(rowsOf(folder, file)).toMatchObject(rowsOf(V1, file));
  }
});

test("a packed run of format version 2 opens whole, and a top-up uses the items that it holds", async () => {
  const folder = copyOf("fixtures/run-v2");
  const model = scripted();
  const { manifest } = await topup(folder, { model, to: 15 });
  expect([manifest.counts.accepted, model.prompts.length, existsSync(join(folder, "revisions"))]).toEqual([
    15,
    1,
    false,
  ]);
  expect(linesOf(folder, "dataset.jsonl").slice(0, 14)).toEqual(linesOf("fixtures/run-v2", "dataset.jsonl"));
});

test("blocks whose quotes were taken out give back the dataset and the snapshots, byte for byte", async () => {
  const folder = copyOf("fixtures/run-v2-quotes");
  const names = ["dataset.jsonl", "stage_2_draft.jsonl.gz", "stage_3_polish.jsonl.gz"];
  const hashesIn = (run) =>
    names.map((name) => {
      const bytes = readFileSync(join(run, name));
      return sha256(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
    });
  for (const name of names) rmSync(join(folder, name));
  const model = scripted();
  await resume(folder, { model });
  expect([model.prompts, existsSync(join(folder, "revisions"))]).toEqual([[], false]);
  expect(hashesIn(folder)).toEqual(hashesIn("fixtures/run-v2-quotes"));
});

test("a run of a later format is refused", async () => {
  const journal = join(copyOf(V1), "journal.jsonl");
  writeFileSync(journal, readFileSync(journal, "utf8").replace('"format":1', '"format":99'));
  await expect(resume(join(journal, ".."))).rejects.toMatchObject({ code: "newer-format" });
});
