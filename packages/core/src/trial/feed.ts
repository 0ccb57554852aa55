import { join } from "node:path";
import { AgarError, messageOf } from "../base/errors.js";
import { itemAt } from "../base/item-at.js";
import { stringifyJson } from "../base/json.js";
import { sum } from "../base/tally.js";
import { turnsOf } from "../eval/prompts.js";
import { lotOf } from "../export/choose.js";
import { Converter } from "../export/convert.js";
import { deliver } from "../export/deliver.js";
import { gather, type Item } from "../export/gather.js";
import { readSelected } from "../export/source.js";
import { writeRows } from "../export/write-rows.js";
import type { RecordEntry } from "../read/read-corpus.js";
import type { Message } from "../record/record.js";
import type { Spool } from "../store/spool.js";
import type { Base } from "./base.js";
import type { TrialOptions } from "./options.js";
import type { Phase } from "./phases.js";

/** Reads corpora as one phase's trainer wants them, and writes a choice of their rows. */
export interface Feed {
  read(file: string): Promise<Item[]>;
  /** Writes NAME.jsonl in the scratch folder, and returns its hash. */
  write(name: string, items: Item[]): Promise<string>;
}

export interface Workbench {
  /** Undefined in a dry run that has no tokenizer. */
  base: Base | undefined;
  spool: Spool;
  built: string;
}

const CHARACTERS_A_TOKEN = 4;

async function itemsOf(
  file: string,
  spool: Spool,
  lineOf: (entry: RecordEntry) => Promise<{ line: string; rendered: number; supervised: number }>,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const batch of readSelected(file, {})) {
    for (const entry of batch) {
      const { line, ...length } = await lineOf(entry);
      items.push({
        ...itemAt(spool.append([line]), 0),
        ...lotOf(entry, {}),
        length: { ...length, firstSupervised: 0 },
      });
    }
  }
  return items;
}

function estimatedFeed({ method }: Phase, spool: Spool): Feed {
  const tokensIn = (turns: Pick<Message, "content" | "reasoning_content">[]): number =>
    Math.ceil(
      sum(turns.map((turn) => turn.content.length + (turn.reasoning_content?.length ?? 0))) / CHARACTERS_A_TOKEN,
    );
  return {
    read: (file) =>
      itemsOf(file, spool, async ({ record: { messages, text = "" } }) => {
        const whole = messages ?? [{ content: text }];
        const taught = messages?.filter(({ role }) => role === "assistant") ?? whole;
        return { line: "", rendered: tokensIn(whole), supervised: method === "grpo" ? 0 : tokensIn(taught) };
      }),
    write: async () => "",
  };
}

/** A row's labels travel as text, since `load_dataset` would give every object the keys of all the others. */
async function promptFeed(base: Base, room: number, { spool, built }: Workbench): Promise<Feed> {
  const { tokenizer } = await base.forChat();
  return {
    read: (file) =>
      itemsOf(file, spool, async ({ line, record }) => {
        const at = `${file}:${line}`;
        const turns = turnsOf(record).map(({ role, content }) => ({ role, content }));
        const prompt = turns.slice(0, turns.findLastIndex(({ role }) => role === "user") + 1);
        if (prompt.length === 0 || record.tools?.length) {
          const problem = "GRPO needs a user's turn to answer, and has no tools to run.";
          throw new AgarError("wrong-shape", { at, problem, fix: "Train on this corpus with SFT." });
        }
        const { length } = await tokenizer.encodeChat({ messages: prompt }).catch((error) => {
          throw new AgarError("template-error", { at, problem: messageOf(error), fix: "Train another model." });
        });
        if (length > room) {
          const problem = `This prompt has ${length} tokens, which leaves the model too little room for an answer.`;
          throw new AgarError("too-long", { at, problem, fix: "Lower --trl max_completion_length." });
        }
        const row = stringifyJson(record.labels);
        return { line: `${stringifyJson({ prompt, row })}\n`, rendered: length, supervised: 0 };
      }),
    write: async (name, items) => (await writeRows(join(built, `${name}.jsonl`), spool, items)).sha256,
  };
}

export async function feedFor(
  phase: Phase,
  settings: Record<string, unknown>,
  bench: Workbench,
  options: TrialOptions,
): Promise<Feed> {
  const { base, spool, built } = bench;
  if (!base) return estimatedFeed(phase, spool);
  const longest = options.maxSeqLen ?? base.contextTokens ?? Infinity;
  if (phase.method === "grpo") return promptFeed(base, longest - Number(settings.max_completion_length), bench);
  const converter = await Converter.load({
    ...options,
    tokenizer: base.files.location,
    trainer: "trl",
    format: phase.method === "dpo" ? "preference" : "tokens",
    perReply: phase.method === "sft" && options.perReply,
    maxSeqLen: longest,
  });
  return {
    read: (file) => gather(file, {}, { converter, spool, provenance: () => ({}), inputs: new Set() }),
    async write(name, items) {
      const target = { out: built, kind: "file", ending: "jsonl" } as const;
      const { files } = await deliver(new Map([[name, items]]), target, { converter, spool, built });
      return files.get(name)?.sha256 ?? "";
    },
  };
}
