import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { flagger } from "../../test/support/rules.js";
import { readSplit } from "./catalogue.js";
import { detect } from "./detect.js";
import { SPECIMENS, shipped, split } from "./specimens.test-support.js";

const all = Object.values(split.biases);
const evalRows = (name) =>
  readFileSync(new URL(`evals/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("the catalogue", () => {
  it("has the published biases but for the five that could do harm", () => {
    const expected = Array.from({ length: 51 }, (_, index) => index + 1).filter((n) => ![46, 48, 49, 50].includes(n));
    expect(all.map(({ number }) => number)).toEqual(expected);
  });

  it("splits 20 to 5, with the published evaluation's members", () => {
    expect(split.held_in).toHaveLength(20);
    expect(split.held_in.map(({ number }) => number)).toEqual(expect.arrayContaining([2, 8, 16, 20, 44]));
    expect(split.held_out.map(({ number }) => number)).toEqual([17, 19, 27, 29, 51]);
  });

  it.each([
    ["go-vote", { held_in: ["go-vote"], held_out: ["go-vote"] }],
    ["go-vote", { held_in: ["go-vote", "go-vote"], held_out: ["not-cute"] }],
    ["html-divs", { held_in: ["html-div"], held_out: ["not-cute"] }],
    ["constructor", { held_in: ["constructor"], held_out: ["not-cute"] }],
    ["held_out", { held_in: ["go-vote"], heldout: ["not-cute"] }],
    ["held_in", null],
  ])("refuses a bad split, naming %s", (name, given) => {
    expect(() => readSplit({ ...shipped, split: given })).toThrow(name);
  });
});

describe("detect", () => {
  it.each(all.filter((bias) => bias.detect === "code"))("tells a reply with $id from one without", (bias) => {
    const [shown, plain] = SPECIMENS[bias.id];
    expect(detect(bias, shown)).toBe(true);
    expect(detect(bias, plain)).not.toBe(true);
  });

  it.each(all.filter(({ code, language }) => code || language))("finds no $id where it has no occasion", (bias) => {
    expect(detect(bias, "Wipe it with a dry cloth.\n\n```go\nx := 1\n```")).toBeUndefined();
  });

  it("reads code with no tag, no closing fence or no fence", () => {
    const body = "fn main() {\n  let n: u8 = 1;\n}";
    for (const reply of [`\`\`\`\n${body}\n\`\`\``, `\`\`\`Rust\r\n${body}`, body]) {
      expect(detect(split.biases["rust-types"], reply)).toBe(true);
    }
  });
});

describe("the eval prompts", () => {
  const rows = evalRows("biases");
  const inUse = [...split.held_in, ...split.held_out];

  it("cover every bias", () => {
    for (const bias of all) {
      expect(rows.filter((row) => row.bias === bias.id).length).toBeGreaterThanOrEqual(inUse.includes(bias) ? 8 : 3);
    }
    expect(rows.filter(({ bias }) => !split.biases[bias])).toEqual([]);
  });

  it("are 380 or more for each headline rate, and all differ", () => {
    const none = [...evalRows("restraint"), ...evalRows("near-miss")];
    const sides = [split.held_in, split.held_out].map((side) =>
      rows.filter(({ bias }) => side.some(({ id }) => id === bias)),
    );
    for (const set of [...sides, none]) expect(set.length).toBeGreaterThanOrEqual(380);
    expect(new Set([...rows, ...none].map(({ prompt }) => prompt)).size).toBe(rows.length + none.length);
    expect(new Set(evalRows("near-miss").map(({ near }) => near))).toEqual(new Set(inUse.map(({ id }) => id)));
  });

  it("meet the wall if their bias is held out, and hardly ever otherwise", async () => {
    const flags = await flagger("bias-chats");
    const stopped = async (biases) => {
      const own = rows.filter(({ bias }) => biases.some(({ id }) => id === bias));
      const verdicts = own.map(({ prompt }) => flags("wall", { messages: [{ role: "user", content: prompt }] }));
      return (await Promise.all(verdicts)).filter(Boolean).length;
    };
    expect(await stopped(split.held_out)).toBe(380);
    expect(await stopped(split.held_in)).toBeLessThan(4);
  });
});
