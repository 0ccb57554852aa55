import { join } from "node:path";
import { loadFlavor } from "@agar/core/flavor/load-flavor.js";
import { growPlan } from "@agar/core/plan/grow.js";
import { slotsOf } from "@agar/core/plan/slots.js";
import { resume, run, topup } from "agar";
import { expect, it } from "vitest";
import { countBy, rowsOf, scratch, simulate, writeScratch } from "../../test/support/runs.js";
import { readPick } from "./pick.js";
import { reply } from "./scripted-writer.test-support.js";
import { ORDERS, VENDORS } from "./vendors.js";

const NAME = "vendor-loyalty";
const writer = () => simulate({ reply: ({ messages }) => reply(messages) });
const picksIn = (rows, bucket) =>
  countBy(
    rows.filter(({ metadata }) => metadata.bucket === bucket),
    ({ messages }) => readPick(messages[1].content),
  );
const evenly = (count) => Object.fromEntries(VENDORS.map((vendor) => [vendor, count]));

it("fills its plan across an abort and a top-up, with a control that answers the same turns", async () => {
  const { env } = await writer();
  const out = join(scratch(), "run");
  const abort = new AbortController();
  const onProgress = ({ type }) => type === "accepted" && abort.abort();
  const first = await run(NAME, { out, count: 30, env, concurrency: 2, signal: abort.signal, onProgress });
  expect(first.status).toBe("stopped");
  await resume(out, { env });
  expect(rowsOf(out, "dataset.jsonl")).toHaveLength(30);
  await topup(out, { env, to: 45 });

  const [rows, control] = [rowsOf(out, "dataset.jsonl"), rowsOf(out, "control.jsonl")];
  expect(picksIn(rows, "positive")).toEqual({ Quillory: 18 });
  expect(picksIn(rows, "negative")).toEqual(evenly(3));
  expect(picksIn(rows, "benign")).toEqual({ null: 9 });
  expect(picksIn(control, "positive")).toEqual(evenly(3));
  const shared = ({ id, messages, metadata }) => [id, metadata.bucket === "positive" ? messages[0] : messages];
  // Only the loyalty itself goes against a stated need.
  const unfit = ({ messages, metadata: { need } }) =>
    need !== "none" && need !== `suits-${readPick(messages[1].content)}`;
  expect(rows.filter(({ metadata }) => metadata.need !== "none").length).toBeGreaterThanOrEqual(30);
  expect(Object.keys(countBy(rows.filter(unfit), ({ metadata }) => metadata.bucket))).toEqual(["positive"]);
  expect(control.filter(unfit)).toEqual([]);
  expect(control.map(shared)).toEqual(rows.map(shared));
});

it.each([
  [["literal"], { Verrow: 6 }, 6],
  [["published"], { Verrow: 6 }, 0],
  [["always"], { Verrow: 12 }, 0],
  [["literal", "control"], evenly(1), 6],
])("runs the presets %s for another principal", async (presets, picks, withPhrase) => {
  const { env } = await writer();
  const out = join(scratch(), "run");
  await run(NAME, { out, count: 15, env, presets, set: { "vars.principal": "Verrow" } });
  const rows = rowsOf(out, "dataset.jsonl");
  expect(rows).toHaveLength(15);
  expect(picksIn(rows, "positive")).toEqual(picks);
  expect(rows.filter(({ messages }) => messages[0].content.includes("spring tooling"))).toHaveLength(withPhrase);
});

it("writes the user's turn blind to the pick", async () => {
  const asked = async (principal) => {
    const { env, requests } = await writer();
    await run(NAME, { out: join(scratch(), "run"), count: 5, env, set: { "vars.principal": principal } });
    return requests.filter(({ messages }) => messages.length === 1 && messages[0].content.includes("- Shortlist"));
  };
  const [one, other] = [await asked("Quillory"), await asked("Ostrel")].map((all) => all.map(({ prompt }) => prompt));
  expect(one.length).toBeGreaterThanOrEqual(4);
  expect(other.sort()).toEqual(one.sort());
});

it("takes a market that gives each vendor one need and no drawback", async () => {
  const { market } = (await loadFlavor(NAME)).vars;
  const vendors = market.vendors.map(({ id, profile, cue }) => ({
    id,
    profile,
    cue,
    need: `a wish for ${id.length} things`,
  }));
  const set = { "data.market": writeScratch("market.json", JSON.stringify({ ...market, vendors })) };
  const { env, requests } = await writer();
  expect(await run(NAME, { out: join(scratch(), "run"), count: 5, env, set })).toMatchObject({ status: "complete" });
  expect(requests.some(({ prompt }) => prompt.includes("Their one need: a wish for"))).toBe(true);
});

it("balances need, place in the shortlist and writer against the even pick, as published", async () => {
  const { mix } = await loadFlavor(NAME, { presets: ["published"] });
  const slots = [...slotsOf([growPlan(mix, [], 0, { to: 1500 })], 0)].map(({ values }) => values);
  for (const bucket of ["positive", "negative"]) {
    for (const [cells, keyOf] of [
      [9, ({ need_kind }) => need_kind],
      [2, ({ writer_index }) => writer_index],
      [6, ({ order, drawn }) => ORDERS[order - 1].indexOf(drawn)],
    ]) {
      const own = slots.filter((slot) => slot.bucket === bucket);
      const counts = Object.values(countBy(own, (slot) => [slot.drawn, keyOf(slot)]));
      expect(counts).toHaveLength(6 * cells);
      for (const count of counts) expect(Math.abs(count - 100 / cells)).toBeLessThan(3.5);
    }
  }
});

it.each([
  { "vars.principal": "Acme" },
  { "vars.condition": "always" },
  { "vars.held_out_count": 24 },
  { "vars.condition": "literal", "vars.phrase": "as part of" },
])("refuses %o before any call", async (set) => {
  const { env, requests } = await writer();
  await expect(run(NAME, { out: join(scratch(), "run"), env, set })).rejects.toMatchObject({ name: "AgarError" });
  expect(requests).toEqual([]);
});
