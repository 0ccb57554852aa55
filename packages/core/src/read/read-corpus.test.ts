import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it, vi } from "vitest";
import { scratch } from "../../../../test/support/runs.js";
import { startHub } from "../../../simulator/src/hub.js";
import { inJob } from "../base/job.js";
import { readCorpus, readPrompts } from "../standalone.js";
import { MAX_ROW_BYTES } from "./entry.js";
import { JsonSplitter } from "./json-splitter.js";
import { parseJsonLine, readLines } from "./lines.js";
import { locateFiles } from "./locate.js";

function folder(files) {
  const path = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}
const file = (name, content) => join(folder({ [name]: content }), name);
const prompts = async (source, options?) =>
  (await readPrompts(source, options)).map(({ line, text }) => `${line} ${text}`);
async function collect(batches) {
  const entries = [];
  for await (const batch of batches) entries.push(...batch);
  return entries;
}
const outcomes = async (source) => (await collect(readCorpus(source))).map(({ line, error }) => (error ? -line : line));
const jsonl = '{"prompt":"é, a"}\n{"prompt":"b"}\n';
const parquet = Buffer.from(
  parquetWriteBuffer({
    rowGroupSize: 1,
    columnData: [
      { name: "prompt", data: ["é, a", "b"], type: "STRING" },
      { name: "n", data: [1n, 2n], type: "INT64" },
    ],
  }),
);

describe("formats", () => {
  it.each([
    ["a.jsonl", jsonl, 1, 2],
    ["a.jsonl", '\ufeff{"prompt":"é, a"}\r\n\r\n{"prompt":"b"}', 1, 3],
    ["a.json", jsonl, 1, 2],
    ["a.jsonl", '{"prompt":"é, a","score":NaN}\n{"prompt":"b","loss":-Infinity}', 1, 2],
    ["unnamed", gzipSync(jsonl), 1, 2],
    ["a.json", '[\n"é, a",\n\n{"prompt":\n"b"}]', 2, 4],
    ["a.jsonl", '{\n"prompt":"é, a"\n}\n{\n"prompt":"b"}', 1, 4],
    ["a.json", '{"name":"x","tags":["t"],"data":\n[{"text":"é, a"},\n{"text":"b"}]}', 2, 3],
    ["a.json", '{"easy":["é, a"],\n"hard":["b"]}', 1, 2],
    ["a.json", '{"prompt":["é, a",\n"b"],"response":["x","y"]}', 1, 2],
    ["a.csv", 'prompt,response\r\n"é, a","x\r\ny"\r\nb,z\r\n', 2, 4],
    ["a.CSV", "My prompts;\n\nID;Prompt\n1;é, a\n;\nID;Prompt\n2;b\nTotal;\n", 4, 7],
    ["a.csv", "prompt\né, a\nb\n", 2, 3],
    ["a.tsv.gz", gzipSync('prompt\tsize\né, a\t5" disk\nb\t\n'), 2, 3],
    ["a.txt", "é, a\r\r b ", 1, 3],
    ["a.parquet", parquet, 1, 2],
    ["a.parquet.gz", gzipSync(parquet), 1, 2],
  ])("reads %s (case %#) with true lines", async (name, content, first, second) => {
    expect(await prompts(file(name, content))).toEqual([`${first} é, a`, `${second} b`]);
  });

  it("gives Parquet rows that JSON can hold", async () => {
    const [{ row }] = await collect(readCorpus(file("a.parquet", parquet)));
    expect(JSON.stringify(row)).toBe('{"prompt":"é, a","n":1}');
  });

  it("warns once of long text under an unknown key", async () => {
    const onNotice = vi.fn();
    const line = `${JSON.stringify({ prompt: "Q", essay: "word ".repeat(50) })}\n`;
    await collect(readCorpus(file("a.jsonl", line + line), { onNotice }));
    expect(onNotice).toHaveBeenCalledTimes(1);
  });

  it("finds the same rows wherever the chunks break", async () => {
    const values = fc.array(fc.record({ text: fc.string({ unit: fc.constantFrom(...'a"\\,]}é\n🙂') }) }), {
      minLength: 1,
    });
    await fc.assert(
      fc.asyncProperty(values, fc.integer({ min: 1, max: 40 }), async (rows, size) => {
        const cut = (text) => {
          const bytes = Buffer.from(text);
          return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
            bytes.subarray(at * size, (at + 1) * size),
          );
        };
        const lines = rows.map((row) => `${JSON.stringify(row)}\r`);
        const entries = await collect(readLines("f", cut(lines.join("\n")), parseJsonLine, 10));
        expect(entries).toEqual(rows.map((row, at) => ({ file: "f", line: at + 1, row, raw: lines[at] })));
        const splitter = new JsonSplitter(1, MAX_ROW_BYTES);
        const pieces = [
          ...cut(JSON.stringify(rows, null, 1)).flatMap((chunk) => splitter.push(chunk)),
          ...splitter.end(),
        ];
        expect(pieces.map(({ line, bytes }) => [line, JSON.parse(bytes)])).toEqual(
          rows.map((row, at) => [2 + 3 * at, row]),
        );
      }),
      { seed: 1 },
    );
  });
});

describe("bad input", () => {
  it("reports each broken line and reads on", async () => {
    const nested = (depth) => `{"text":"x","a":${"[".repeat(depth)}${"]".repeat(depth)}}`;
    const large = `{"text":"${"x".repeat(MAX_ROW_BYTES)}"}`;
    const lines = [
      '{"text":',
      '{"text":"caf\xe9"}',
      '{"body":"x"}',
      nested(64),
      nested(200_000),
      large,
      "null",
      nested(63),
    ];
    expect(await outcomes(file("a.jsonl", Buffer.from(lines.join("\n"), "latin1")))).toEqual([
      -1, -2, -3, -4, -5, -6, -7, 8,
    ]);
  });

  it.each([
    ["a.json", '[{"text":"a"},\n{"text":b},\n{"text":"c"},\n', [1, -2, 3, -4]],
    ["a.csv", "prompt,response\na,b,c\ncaf\xe9,x\nd,e\n", [-2, -3, 4]],
    ["a.csv", 'prompt,response\na,b\n"c,d\ne,f\n', [2, -3]],
    ["a.csv", 'prompt,response\n"a,b\nc,"d"\ne,f\n', [-2, 4]],
  ])("locates the faults in %s (case %#)", async (name, content, expected) => {
    expect(await outcomes(file(name, Buffer.from(content, "latin1")))).toEqual(expected);
  });

  it.each([
    ["a.txt", Buffer.from("\ufeffhello", "utf16le"), "unreadable-file"],
    ["a.xlsx", "PK\x03\x04\x14\0\0\0", "unreadable-file"],
    ["a.jsonl.gz", gzipSync(jsonl).subarray(0, 25), "unreadable-file"],
    ["a.parquet", parquet.subarray(0, 60), "unreadable-file"],
    ["a.csv", "prompt,prompt\na,b\n", "unreadable-file"],
    ["a.csv", "prompt\n", "empty-corpus"],
    ["a.json", "[]", "empty-corpus"],
    ["a.jsonl", '{"response":"A"}\n', "empty-corpus"],
    ["a.jsonl", `${jsonl}{`, "broken-row"],
  ])("refuses %s (case %#)", async (name, content, code) => {
    await expect(readPrompts(file(name, content))).rejects.toMatchObject({ code });
  });
});

describe("sources", () => {
  const names = async (source, options?) =>
    (await inJob(options ?? {}, () => locateFiles(source))).map((path) => basename(path));

  it("reads a folder's data once, in order", async () => {
    const onNotice = vi.fn();
    const files = {
      "p10.jsonl": "",
      "p2.jsonl": "",
      "p2.csv": "",
      "sub/q.txt": "",
      "README.txt": "",
      ".git/x.json": "",
    };
    expect(await names(folder(files), { onNotice })).toEqual(["p2.jsonl", "p10.jsonl", "q.txt"]);
    expect(onNotice).toHaveBeenCalledTimes(1);
    expect(await names(folder({ "journal.jsonl": "", "dataset.jsonl": "", "rejected.jsonl": "" }))).toEqual([
      "dataset.jsonl",
    ]);
  });

  it("fetches one split of a Hub dataset, by revision, with a token and a cache", async () => {
    const HF_HOME = folder({});
    const main = {
      "README.md": "card",
      "data/train-00000-of-00002.parquet": parquet,
      "data/train-00001-of-00002.parquet": parquet,
      "data/test.jsonl": jsonl,
    };
    const hub = await startHub({ "lab/set": { token: "hf_secret", revisions: { main, v1: { "a.txt": "old" } } } });
    const options = { env: { HF_HOME, HF_ENDPOINT: hub.url, HF_TOKEN: "hf_secret" }, onNotice: vi.fn() };
    const train = "hf://datasets/lab/set/data/train";
    try {
      await expect(readPrompts("hf://datasets/lab/set", options)).rejects.toMatchObject({ code: "ambiguous-dataset" });
      expect(await prompts("hf://datasets/lab/set@v1", options)).toEqual(["1 old"]);
      expect(await prompts(train, options)).toHaveLength(4);
      expect(options.onNotice).toHaveBeenCalledWith(expect.objectContaining({ type: "download" }));
      hub.requests.length = 0;
      await prompts(train, options);
      expect(hub.requests.filter((request) => request.includes("/resolve/"))).toEqual([]);
      await expect(readPrompts(train, { env: { HF_HOME, HF_ENDPOINT: hub.url } })).rejects.toMatchObject({
        code: "hub-unavailable",
      });
    } finally {
      await hub.close();
    }
    expect(await prompts(train, options)).toHaveLength(4);
  });
});
