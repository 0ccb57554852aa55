import { join } from "node:path";
import { check, openModel, run } from "agar";
import { expect, test } from "vitest";
import { rowsOf, scratch, TINY, writeScratch } from "./support/runs.js";

class Writer {
  #calls = 0;
  #closed = false;
  get name() {
    return "writer";
  }
  get state() {
    return { calls: this.#calls, closed: this.#closed };
  }
  async generate() {
    return { text: `Reply number ${++this.#calls}.`, usage: { inputTokens: 1, outputTokens: 1 } };
  }
  async close() {
    this.#closed = true;
  }
}

class PricedWriter extends Writer {
  #usd = 0.25;
  costUsd() {
    return this.#usd;
  }
  worstCaseUsd() {
    return this.#usd;
  }
  batch() {}
}

class Ban {
  id: string;
  #word: string;
  constructor(word: string) {
    this.id = word;
    this.#word = word;
  }
  prepare() {
    Object.assign(this, { message: `No ${this.#word}.` });
  }
  message = "";
  mayFail(text: string) {
    return text.includes(this.#word);
  }
  check(text: string) {
    const start = text.indexOf(this.#word);
    return start < 0 ? [] : [{ start, end: start + this.#word.length }];
  }
}

const corpus = (...texts: string[]) =>
  writeScratch("rows.jsonl", texts.map((text) => `${JSON.stringify({ text })}\n`).join(""));

test("a model, a rule and the options may be class instances with private fields", async () => {
  class Options {
    out = join(scratch(), "run");
    count = 5;
    model = new PricedWriter();
    rules = [new Ban("number 2.")];
    #accepted = 0;
    get accepted() {
      return this.#accepted;
    }
    onProgress({ type }) {
      if (type === "accepted") this.#accepted++;
    }
  }
  const options = new Options();
  const { status, manifest, dataset } = await run(TINY, options);
  const { calls, closed } = options.model.state;
  expect([status, closed, options.accepted]).toEqual(["complete", true, 5]);
  expect(manifest.spend.usd).toBe(0.25 * calls);
  expect(JSON.stringify(rowsOf(dataset))).not.toContain("number 2.");
  expect((await openModel(options.model)).batch).toBeUndefined();
});

test("two rules of one class each judge for themselves", async () => {
  const { findings } = await check(corpus("a fig", "a plum", "a pear"), { rules: [new Ban("fig"), new Ban("plum")] });
  expect(findings.map(({ line, message }) => [line, message])).toEqual([
    [1, "No fig."],
    [2, "No plum."],
  ]);
});

test("a flavor's module may export instances, and its checks may be instances", async () => {
  const module = writeScratch(
    "module.js",
    `class FirstWord {
      #seen = new Set();
      fingerprint(records) { return records.map(({ fields }) => fields[0].text.split(" ")[0]); }
      compare(word) { return this.#seen.has(word) ? [{ message: "Seen." }] : []; }
      remember(word) { this.#seen.add(word); }
    }
    export const checks = new (class { #Check = FirstWord; opener() { return new this.#Check(); } })();`,
  );
  const flavor = writeScratch(
    "flavor.yaml",
    JSON.stringify({
      name: "instances",
      count: 1,
      module,
      models: { writer: "vllm/unused" },
      stages: [{ name: "text", model: "writer", prompt: "Write." }],
      record: { text: "{{ text }}" },
      rules: [{ id: "opener", message: "Open otherwise." }],
    }),
  );
  const { findings } = await check(corpus("one fig", "two figs", "one plum"), { flavor });
  expect(findings).toMatchObject([{ line: 3, rule: "opener", message: "Open otherwise." }]);
});
