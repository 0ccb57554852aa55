// Times `export --format tokens` against transformers' apply_chat_template with masks, from file to file.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@agar/core/base/locations.js";
import type { Message } from "@agar/core/record/record.js";
import { Encoder } from "@agar/core/render/encoder.js";
import { openTokenizer, readTokenizerFiles } from "@agar/core/render/tokenizer-files.js";
import { type Benchmark, medianRun } from "./benchmark.js";
import { runPeer, versioned, withScratch } from "./programs.js";
import { runLibraryJob } from "./scale.js";
import { readJsonl, writeJsonl } from "./similarity/data.js";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const PEER = "sentence-transformers";

/**
 * A corpus of the usual size, cut from the installed packages' manuals and type declarations.
 * No paragraph repeats, which would flatter Agar's word cache.
 */
function chatsFromManuals(): Message[][] {
  const root = join(packageRoot, "node_modules", ".pnpm");
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(md|d\.ts)$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  const paragraphs = [...new Set(files.sort().flatMap((file) => readFileSync(file, "utf8").split("\n\n")))].filter(
    (text) => text.trim() && text.length < 2000 && !/<\||<\w+_\w+>|<(filename|reponame)>|<\/think/.test(text),
  );
  return Array.from({ length: Math.min(2000, Math.floor(paragraphs.length / 20)) }, (_, row) => [
    { role: "user", content: paragraphs.slice(row * 20, row * 20 + 10).join("\n\n") },
    { role: "assistant", content: paragraphs.slice(row * 20 + 10, row * 20 + 20).join("\n\n") },
  ]);
}

function idsOf(file: string): number[][] {
  return readJsonl<{ input_ids: number[] }>(file).map(({ input_ids }) => input_ids);
}

/** A job's time counts loading the tokenizer, and leaves out the imports before it. */
export const exportTokens: Benchmark = ({ repeats = 3 }) =>
  withScratch(async (scratch) => {
    const source = writeJsonl(
      join(scratch, "corpus.jsonl"),
      chatsFromManuals().map((messages) => ({ messages })),
    );
    const [out, peerOut] = [join(scratch, "ours.jsonl"), join(scratch, "theirs.jsonl")];
    const options = { format: "tokens", tokenizer: MODEL, out };
    const ours = await medianRun(repeats, () => runLibraryJob({ job: "exportCorpus", source, options }));
    const theirs = await medianRun(repeats, () =>
      runPeer<{ jobSeconds: number; callSeconds: number }>(PEER, "export_tokens.py", [MODEL, source, peerOut]),
    );
    const [ids, expected] = [idsOf(out), idsOf(peerOut)];
    return [
      {
        Tool: `Agar (${ids.length} rows, ${ids.flat().length} tokens)`,
        "Process, s": ours.seconds,
        "Job, s": ours.jobSeconds,
      },
      {
        Tool: versioned(PEER, "transformers"),
        "Process, s": theirs.seconds,
        "Job, s": theirs.jobSeconds,
        "Process ÷ Agar": theirs.seconds / ours.seconds,
        "Job ÷ Agar": theirs.jobSeconds / ours.jobSeconds,
        "In `apply_chat_template`, s": theirs.callSeconds,
        "Rows with other ids": ids.filter((row, at) => String(row) !== String(expected[at])).length,
      },
    ];
  });

async function cpuSeconds(work: () => Promise<void>): Promise<{ seconds: number }> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return { seconds: (user + system) / 1e6 };
}

/** Agar's BPE is kept only while the library's takes more than twice as long. */
export const wordEncoder: Benchmark = async ({ repeats = 3 }) => {
  const files = await readTokenizerFiles(MODEL);
  const texts = chatsFromManuals().map((chat) => chat.map(({ content }) => content).join("\n"));
  const batches = Array.from({ length: Math.ceil(texts.length / 256) }, (_, at) =>
    texts.slice(at * 256, (at + 1) * 256),
  );
  async function byWord(): Promise<void> {
    const encoder = new Encoder(files);
    for (const batch of batches)
      await encoder.encode(batch.map((text) => ({ text, supervised: [{ start: 0, end: text.length }] })));
  }
  async function native(): Promise<void> {
    const tokenizer = await openTokenizer(files);
    for (const batch of batches)
      for (const row of await tokenizer.encodeBatch(batch, { addSpecialTokens: false })) row.getIds();
  }
  const ours = await medianRun(repeats, () => cpuSeconds(byWord));
  const theirs = await medianRun(repeats, () => cpuSeconds(native));
  return [
    {
      Rows: texts.length,
      "Agar, CPU s": ours.seconds,
      "tokenizers, CPU s": theirs.seconds,
      Ratio: theirs.seconds / ours.seconds,
    },
  ];
};
