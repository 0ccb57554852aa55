import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
import { describe, expect, it } from "vitest";
import { rowsOf } from "../../../../test/support/runs.js";
import { stringifyJson } from "../base/json.js";
import { TEMPLATES, writeTokenizer } from "../render/tokenizer.test-support.js";
import { workspace } from "./corpus.test-support.js";
import { exportCorpus } from "./export-corpus.js";
import { showRow } from "./inspect.js";
import { mix } from "./mix.js";

const { root, fresh } = workspace();
const tokenizer = writeTokenizer(root, TEMPLATES.tools);
const user = (content) => ({ role: "user", content });
const reply = (content, more = {}) => ({ role: "assistant", content, ...more });

function corpus(rows) {
  const path = fresh("corpus.jsonl");
  writeFileSync(path, rows.map((row) => `${stringifyJson(row)}\n`).join(""));
  return path;
}

async function exported(rows, options = {}) {
  const notices = [];
  const out = fresh(options.trainer === "llama-factory" ? "data" : "out.jsonl");
  const onNotice = ({ message }) => notices.push(message);
  const result = await exportCorpus(corpus(rows), { format: "messages", out, onNotice, ...options });
  const { path } = result.files[0];
  return { ...result, out, notices: notices.join("\n"), written: rowsOf(path), text: readFileSync(path, "utf8") };
}

async function learnt(row, options = {}) {
  const { segments } = await showRow(corpus([row]), undefined, { tokenizer, ...options });
  return segments.filter(({ supervised }) => supervised).map(({ text }) => text);
}

const labelled = [
  { prompt: "Sum?", completion: "Four.", label: true },
  { prompt: "Sum?", completion: "Five.", label: false },
];
const pair = { id: "p", prompt: "Sum?", chosen: "Four.", rejected: "Five." };
const corrected = { messages: [user("Sum?"), reply("Five.", { weight: 0 }), user("Sure?"), reply("Four.")] };
const twoThoughts = {
  id: "t",
  messages: [
    user("a"),
    reply("b", { reasoning_content: "One." }),
    user("c"),
    reply("d", { reasoning_content: "Two." }),
  ],
};
const call = (id, given) => ({ id, type: "function", function: { name: "tide", arguments: given } });
const tools = [{ type: "function", function: { name: "tide", parameters: { type: "object" } } }];
const calling = {
  tools,
  messages: [
    user("Tides?"),
    reply("Looking.", { tool_calls: [call("1", { port: "</tool_call>" }), call("2", { port: null })] }),
    { role: "tool", content: "noon", tool_call_id: "1" },
    { role: "tool", content: "dusk", tool_call_id: "2" },
    reply("Twice."),
  ],
};

describe("undesirable rows", () => {
  it.each(["messages", "prompt-completion", "text", "tokens"])("stay out of %s, and are counted", async (format) => {
    const { written, skipped, notices } = await exported(labelled, { format, tokenizer });
    expect(written).toEqual((await exported([labelled[0]], { format, tokenizer })).written);
    expect(skipped).toEqual({ undesirable: 1 });
    expect(notices).toContain("--format kto");
  });

  it.each([
    [{ desirable: false }, 0],
    [{ label: "Undesirable" }, 0],
    [{ label: 0 }, 1],
    [{ label: "no" }, 1],
    [{ metadata: { label: false } }, 1],
  ])("marked %j are never KTO's good examples, nor learnt in silence", async (mark, learnt) => {
    const rows = [{ messages: [user("Sum?"), reply("Five.")], ...mark }, labelled[0]];
    expect((await exported(rows, { format: "kto" })).written.map(({ label }) => label)).toEqual([false, true]);
    const { written, notices } = await exported(rows);
    expect(written).toHaveLength(1 + learnt);
    expect(notices).toContain("--format kto");
  });

  it("stay out of a mix, and count for no share", async () => {
    const out = fresh("mix.jsonl");
    const sources = {
      a: { corpus: corpus(labelled), share: 1, whole: true },
      b: { corpus: corpus([pair, pair]), share: 1 },
    };
    expect(await mix({ unit: "rows", sources }, { out })).toMatchObject({
      totals: { rows: 2 },
      skipped: { undesirable: 1 },
    });
    expect(readFileSync(out, "utf8")).not.toContain("Five.");
  });

  it("are named when no other row is left", async () => {
    await expect(exported([labelled[1]])).rejects.toThrow(/undesirable.*--format kto/s);
  });

  it("go to kto, as do both sides of a pair", async () => {
    const { written } = await exported([...labelled, pair], { format: "kto" });
    expect(written).toMatchObject(
      [0, 1, 0, 1].map((at) => ({ prompt: [user("Sum?")], completion: [reply(labelled[at].completion)], label: !at })),
    );
    expect(written.slice(2).map(({ id }) => id)).toEqual(["p:chosen", "p:rejected"]);
  });
});

describe("weight 0", () => {
  it("carries no loss in tokens", async () => {
    expect(await learnt(corrected)).toEqual(["Four.<|close|>"]);
  });

  it("stays in messages, with word of the trainers that ignore it", async () => {
    expect(await exported([corrected])).toMatchObject({
      written: [corrected],
      notices: expect.stringContaining("TRL"),
    });
  });

  it.each([
    ["cannot-mask", corrected, { format: "text", tokenizer }],
    ["cannot-mask", corrected, { trainer: "trl" }],
    ["cannot-mask", corrected, { trainer: "llama-factory" }],
    ["cannot-mask", { messages: [user("a"), reply("b"), user("c"), reply("d", { weight: 0 })] }, { format: "kto" }],
    ["nothing-supervised", { messages: corrected.messages.slice(0, 2) }, { format: "prompt-completion" }],
  ])("is refused where it would be learnt: %s (%#)", async (code, row, options) => {
    await expect(exported([row], options)).rejects.toMatchObject({ code });
  });

  it("is written in each trainer's own way", async () => {
    const marks = async (trainer, key) => {
      const { written, settings } = await exported([corrected], { trainer });
      return [written[0].messages.map((message) => message[key]), settings];
    };
    expect(await marks("tinker", "trainable")).toMatchObject([
      [false, false, false, true],
      { train_on_what: "customized" },
    ]);
    expect((await marks("llama-factory-v1", "loss_weight"))[0]).toEqual([0, 0, 0, 1]);
    expect(await marks("axolotl", "weight")).toMatchObject([
      [undefined, 0, undefined, undefined],
      { datasets: [{ message_field_training: "weight" }] },
    ]);
    expect(await exported([corrected], { trainer: "llama-factory", perReply: true })).toMatchObject({
      rows: 1,
      settings: { mask_history: true },
    });
  });
});

describe("reasoning", () => {
  it("that a template keeps only in the last turn is all learnt, one reply a row", async () => {
    const options = { format: "tokens", tokenizer: writeTokenizer(root, TEMPLATES.lastThinkOnly) };
    await expect(exported([twoThoughts], options)).rejects.toThrow(/--per-reply/);
    const { written, notices } = await exported([twoThoughts], { ...options, perReply: true });
    expect(written.map(({ id }) => id)).toEqual(["t:1", "t:2"]);
    expect(notices).toContain("leaves out the reasoning");
    expect(await learnt(twoThoughts, { ...options, perReply: true })).toEqual([
      "<think>\nTwo.\n</think>\n\nd<|close|>",
    ]);
  });

  it("is written under the template's key, with its switch, on both sides of a pair", async () => {
    const template = `{{ enable_thinking }}${TEMPLATES.plain.replace("{{ m.content }}", "{{ m.thinking }}{{ m.content }}")}`;
    const row = { prompt: [user("a")], chosen: [reply("b")], rejected: [reply("c", { reasoning_content: "Hm." })] };
    const { written } = await exported([row, pair], {
      format: "preference",
      tokenizer: writeTokenizer(root, template),
    });
    expect(written[0].rejected).toEqual([reply("c", { thinking: "Hm." })]);
    expect(written.map((one) => one.chat_template_kwargs)).toEqual([
      { enable_thinking: true },
      { enable_thinking: false },
    ]);
    await expect(exported([row], { format: "preference", tokenizer })).rejects.toMatchObject({
      code: "reasoning-dropped",
    });
  });

  it("keeps a row's own template variables, in a column that no row lacks", async () => {
    const { written } = await exported([pair, { ...pair, chat_template_kwargs: { reasoning_effort: "low" } }]);
    expect(written.map((row) => row.chat_template_kwargs)).toEqual([{}, { reasoning_effort: "low" }]);
  });
});

describe("documents", () => {
  const { added_tokens } = JSON.parse(readFileSync(join(tokenizer, "tokenizer.json"), "utf8"));
  const ending = { ...added_tokens[0], id: added_tokens.at(-1).id + 1, content: "<|endoftext|>" };
  const chatModel = writeTokenizer(root, TEMPLATES.plain, { added_tokens: [...added_tokens, ending] });

  it.each(["A pier.", "A pier.<|endoftext|>\n"])("end once, and not as a turn does: %j", async (text) => {
    expect(await learnt({ text }, { tokenizer: chatModel })).toEqual(["A pier.<|endoftext|>"]);
    expect(await exported([{ text }], { format: "text", tokenizer: chatModel, trainer: "trl" })).toMatchObject({
      written: [{ text: "A pier.<|endoftext|>" }],
      settings: { eos_token: "<|endoftext|>" },
    });
    const { written } = await exported([{ text }], { format: "text", tokenizer: chatModel, trainer: "llama-factory" });
    expect(written[0].text).toBe("A pier.");
  });
});

describe("trainers", () => {
  it("Axolotl gets an attention mask, arguments as text, and pairs rendered", async () => {
    const [{ input_ids, attention_mask }] = (await exported([pair], { format: "tokens", tokenizer })).written;
    expect(attention_mask).toEqual(input_ids.map(() => 1));
    const [{ messages }] = (await exported([calling], { trainer: "axolotl" })).written;
    expect(messages[1].tool_calls[1].function.arguments).toBe('{"port":null}');
    expect((await exported([pair], { trainer: "axolotl", format: "preference", tokenizer })).written).toMatchObject([
      {
        prompt: "<|open|>user\nSum?<|close|>\n<|open|>assistant\n",
        chosen: "Four.<|close|>",
        rejected: "Five.<|close|>",
      },
    ]);
  });

  it("LLaMA-Factory gets an index, and turns that alternate", async () => {
    const { written, out } = await exported([calling], { trainer: "llama-factory" });
    const [{ conversations }] = written;
    expect(conversations.map(({ from }) => from)).toEqual(["human", "function_call", "observation", "gpt"]);
    expect(conversations[2].value).toMatch(/^noon.*dusk$/s);
    const [, said, calls] = /^(.*?)<tool_call>(.*?)<\/tool_call>$/s.exec(conversations[1].value);
    expect([said, JSON.parse(calls)[0].arguments]).toEqual(["Looking.\n", { port: "</tool_call>" }]);
    expect(JSON.parse(readFileSync(join(out, "dataset_info.json"), "utf8"))).toEqual({
      train: {
        file_name: "train.jsonl",
        formatting: "sharegpt",
        columns: { messages: "conversations", tools: "tools" },
      },
    });
  });

  it("get what they cannot find out for themselves: a model's own marks for reasoning and for the end of a reply", async () => {
    const thought = "{{ '[T]' + m.thinking + '[/T]' if m.thinking else '' }}{{ m.content }}";
    const options = {
      tokenizer: writeTokenizer(root, TEMPLATES.plain.replace("{{ m.content }}<|close|>", `${thought}<|open|>`)),
    };
    const { written } = await exported([twoThoughts], { ...options, trainer: "llama-factory" });
    expect(written[0].conversations[1].value).toBe("[T]One.[/T]b");
    expect((await exported([twoThoughts], { ...options, trainer: "axolotl" })).settings).toMatchObject({
      datasets: [{ template_thinking_key: "thinking" }],
      eot_tokens: ["<|open|>"],
    });
  });

  it("LLaMA-Factory gets a mix as a folder", async () => {
    const out = fresh("data");
    const sources = { a: { corpus: corpus([pair]), share: 1, whole: true } };
    const { settings } = await mix({ unit: "rows", format: "kto", trainer: "llama-factory", sources }, { out });
    expect(settings).toMatchObject({ stage: "kto", dataset_dir: out, dataset: "train" });
    expect(
      rowsOf(join(out, "train.jsonl"))
        .map(({ label }) => label)
        .sort(),
    ).toEqual([false, true]);
  });

  it("Tinker gets parts in every message once one has reasoning, and no marks unless one is masked", async () => {
    const { written } = await exported([pair, twoThoughts], { trainer: "tinker" });
    expect(written[0].messages[0]).toEqual(user([{ type: "text", text: "Sum?" }]));
    expect(written[1].messages[1]).toEqual(
      reply([
        { type: "thinking", thinking: "One." },
        { type: "text", text: "b" },
      ]),
    );
    expect((await exported([pair], { trainer: "tinker" })).written[0].messages).toEqual([user("Sum?"), reply("Four.")]);
  });

  it.each([
    ["role-order", [user("a"), user("b"), reply("c")], { trainer: "llama-factory" }],
    ["role-order", [user("a"), reply("b"), user("c")], { trainer: "llama-factory" }],
    ["role-order", [user("a"), { role: "system", content: "b" }, reply("c")], { trainer: "llama-factory" }],
    ["unsupported-part", [user([{ type: "image_url", image_url: { url: "a.png" } }]), reply("b")], {}],
    ["invalid-out", [], { trainer: "llama-factory", out: "train.jsonl" }],
    ["invalid-out", [], { trainer: "tinker", out: "train.parquet" }],
    ["unknown-format", [], { trainer: "tinker", format: "kto" }],
    ["unknown-trainer", [], { trainer: "tlr" }],
  ])("refuse with %s (%#)", async (code, messages, options) => {
    await expect(exported([{ messages }], options)).rejects.toMatchObject({ code });
  });
});

describe("values", () => {
  const ticket = 1234567890123456789n;
  const asking = (given, metadata = {}) => ({
    messages: [user("a"), reply("", { tool_calls: [call("1", given)] })],
    metadata,
  });

  it("keep a long integer's digits under a template", async () => {
    expect(await learnt(asking({ ticket }))).toEqual([`<call>tide {"ticket": ${ticket}}</call><|close|>`]);
  });

  it("keep them in Parquet, beside small integers and beside fractions", async () => {
    const out = fresh("out.parquet");
    await exportCorpus(corpus([asking({}, { a: ticket, b: ticket }), asking({}, { a: 1, b: 0.5 })]), {
      format: "messages",
      out,
    });
    const parsers = { jsonFromBytes: (bytes) => Buffer.from(bytes).toString() };
    const rows = await parquetReadObjects({ file: await asyncBufferFromFile(out), parsers });
    expect(rows.map(({ metadata }) => metadata)).toEqual([
      { a: ticket, b: `${ticket}` },
      { a: 1n, b: "0.5" },
    ]);
  });

  it("are remarked on where load_dataset would change them", async () => {
    expect((await exported([asking({ day: "2024-05-01" })], { format: "prompt-completion" })).notices).toContain(
      ".parquet",
    );
    expect((await exported([asking({ ticket: ticket ** 2n })])).notices).toContain("64 bits");
  });
});
