import { AgarError } from "../base/errors.js";
import { holds } from "../base/holds.js";
import { warn } from "../base/job.js";
import { stringifyJson } from "../base/json.js";
import { increment } from "../base/tally.js";
import type { RecordEntry } from "../read/read-corpus.js";
import { asVerdict } from "../record/dialects/trl.js";
import type { CorpusRecord, Message, Row } from "../record/record.js";
import type { Rendered } from "../render/rendered.js";
import { Renderer, type RenderOptions, type Tokenised } from "../render/renderer.js";
import { isMasked, isTrained } from "../render/thinking.js";
import { orUnfit, Unfit } from "../render/unfit.js";
import { type Example, examplesOf, loserOf } from "./examples.js";
import { type Format, isSupervised, needsTokenizer, UNDESIRABLE, WHERE_UNDESIRABLE_GO } from "./formats.js";
import type { Job, Trainer, Traits } from "./trainers/trainer.js";
import { type TrainerName, trainerFor } from "./trainers/trainers.js";

export interface ConvertOptions extends RenderOptions {
  format: Format;
  /** Lays the rows out as this trainer's loader reads them, and refuses those that it would get wrong. */
  trainer?: TrainerName;
  /** Makes a row of each reply, in which the earlier replies carry no loss. */
  perReply?: boolean;
  /** A longer row is unfit. No row is ever truncated. */
  maxSeqLen?: number;
  /** Leaves out and counts the rows that would not train as they read, where the default is to stop at the first. */
  skipUnfit?: boolean;
}

interface Converted {
  entry: RecordEntry;
  id: string | undefined;
  columns: Row;
  tokens?: Tokenised;
}

/** `sides` is the row under the model's template: for a pair, the chosen side and then the rejected one. */
type Shaped = Converted & { sides: Rendered[] };

/** A lone half of a surrogate pair cannot be written as UTF-8, and `load_dataset` rejects the whole file for it. */
function isBroken(value: unknown): boolean {
  return typeof value === "string" && !value.isWellFormed();
}

function isPast64Bits(value: unknown): boolean {
  return typeof value === "bigint" && BigInt.asIntN(64, value) !== value;
}

function withoutReasoning(record: CorpusRecord): CorpusRecord {
  const bare = (messages?: Message[]): Message[] | undefined =>
    messages?.map(({ reasoning_content: _, ...message }) => message);
  return { ...record, messages: bare(record.messages), rejected: bare(record.rejected) };
}

/** A label that could be a verdict or a class, such as a 0, or one in the metadata. */
function doubtfulVerdict({ desirable, rejected, labels }: CorpusRecord): boolean | undefined {
  if (desirable !== undefined || rejected) return undefined;
  return Object.entries(labels).flatMap(([key, value]) => asVerdict(key, value) ?? [])[0];
}

/** Turns records into the rows of one format. */
export class Converter implements Job {
  /** Rows left out, by reason. */
  readonly skipped: Record<string, number> = {};
  readonly traits: Traits = { masks: false, reasoning: false, variables: new Set() };
  readonly format: Format;
  readonly perReply: boolean;
  readonly inlineReasoning: boolean;
  readonly trainer: Trainer;
  readonly renderer: Renderer | undefined;
  readonly #options: ConvertOptions;
  readonly #warned = new Set<string>();

  static async load(options: ConvertOptions): Promise<Converter> {
    const { format, tokenizer, chatTemplate, maxSeqLen, perReply } = options;
    const trainer = trainerFor(options);
    if (perReply && !isSupervised(format)) {
      const problem = `In the ${format} format, a row is already about one reply.`;
      throw new AgarError("unknown-format", { problem, fix: "Leave out --per-reply." });
    }
    if (tokenizer !== undefined) return new Converter(options, trainer, await Renderer.load({ ...options, tokenizer }));
    if (format === "tokens") throw needsTokenizer("The tokens format");
    if (chatTemplate !== undefined) throw needsTokenizer("A chat template");
    if (maxSeqLen !== undefined) throw needsTokenizer("A limit on length");
    return new Converter(options, trainer, undefined);
  }

  private constructor(options: ConvertOptions, trainer: Trainer, renderer: Renderer | undefined) {
    this.#options = options;
    this.format = options.format;
    this.perReply = options.perReply ?? false;
    this.inlineReasoning = options.reasoning === "inline";
    this.trainer = trainer;
    this.renderer = renderer;
  }

  async convert(batch: readonly RecordEntry[]): Promise<Converted[]> {
    const rows: Shaped[] = [];
    for (const entry of batch) {
      const shaped = orUnfit(() => this.#shape(entry));
      if (shaped instanceof Unfit) this.#skip(entry, shaped);
      else rows.push(...shaped);
    }
    if (!this.renderer) return rows;
    const { format, maxSeqLen = Number.POSITIVE_INFINITY } = this.#options;
    const tokenised = await this.renderer.tokenise(rows.flatMap(({ sides }) => sides));
    let next = 0;
    return rows.flatMap(({ sides, ...row }) => {
      next += sides.length;
      const tokens = tokenised
        .slice(next - sides.length, next)
        .reduce((longest, side) => (side.labels.length > longest.labels.length ? side : longest));
      const { input_ids, labels } = tokens;
      // Axolotl knows tokenised rows by all three columns.
      if (format === "tokens") row.columns = { input_ids, labels, attention_mask: labels.map(() => 1) };
      if (labels.length <= maxSeqLen) return { ...row, tokens };
      const problem = `This row has ${labels.length} tokens, and cutting it to ${maxSeqLen} would lose the end of it.`;
      this.#skip(row.entry, new Unfit("too-long", problem, "Raise --max-seq-len"));
      return [];
    });
  }

  readonly warn = (topic: string, message: string): void => {
    if (!this.#warned.has(topic)) warn(message);
    this.#warned.add(topic);
  };

  #shape(entry: RecordEntry): Shaped[] {
    const record = this.#options.reasoning === "drop" ? withoutReasoning(entry.record) : entry.record;
    const at = `${entry.file}:${entry.line}`;
    if (record.desirable === false && isSupervised(this.format)) {
      increment(this.skipped, UNDESIRABLE);
      this.warn(UNDESIRABLE, `Leaving out rows labelled undesirable, like ${at}. ${WHERE_UNDESIRABLE_GO}`);
      return [];
    }
    if (record.omitted?.length) {
      const problem = `A training file has no place for ${record.omitted.slice(0, 5).join(", ")}.`;
      throw new Unfit("unsupported-part", problem, "Remove that part");
    }
    if (holds(entry.row, isBroken)) {
      throw new Unfit("broken-text", "This row holds half of a Unicode character (a lone surrogate).", "Edit the row");
    }
    if (
      !this.trainer.metadataAsText &&
      holds([record.labels, this.format === "tokens" || record.messages], isPast64Bits)
    ) {
      this.warn(
        "integer",
        `${at} has an integer past 64 bits. It keeps its digits, but load_dataset cannot read it as a number.`,
      );
    }
    if (!record.messages || record.text !== undefined)
      return [{ entry, id: record.id, ...this.#document(record.text ?? "") }];
    // Asking for KTO settles what such a label means.
    const verdict = doubtfulVerdict(record);
    const labelled = this.format === "kto" ? { ...record, desirable: record.desirable ?? verdict } : record;
    if (verdict === false && isSupervised(this.format)) {
      const message = `The label of rows like ${at} is read as a class, so they will be learnt. If it marks a bad reply, use --format kto, or choose rows with --where.`;
      this.warn("label", message);
    }
    const examples = examplesOf(labelled, record.messages, this.format, this.perReply);
    const rows = examples.map((example) => ({ entry, id: example.id, ...this.#chat(example) }));
    this.#remarkOn(record, record.messages, at);
    return rows;
  }

  #document(text: string): Pick<Shaped, "columns" | "sides"> {
    const { format, renderer, trainer } = this;
    if (format !== "text" && format !== "tokens") {
      throw new Unfit("wrong-shape", "This row is a document, not a chat.", "Export it with --format text or tokens");
    }
    if (!text.trim()) throw new Unfit("nothing-supervised", "This document is empty.", "Remove the row");
    if (!renderer) return { columns: { text }, sides: [] };
    const rendered = renderer.render({ text });
    const { opening, endOfText = "", eosToken } = renderer;
    if (format === "text" && endOfText !== eosToken && (trainer.endsDocuments || !this.#options.trainer)) {
      const fix = trainer.endsDocuments
        ? "Train with the base model's tokenizer"
        : "Set the trainer's eos_token to that";
      this.warn("eos", `A document should end with ${endOfText}. ${fix}, or the trainer will add ${eosToken}.`);
    }
    const written = rendered.text.slice(opening.length, trainer.endsDocuments ? -endOfText.length : undefined);
    return { columns: { text: written }, sides: [rendered] };
  }

  #chat(given: Example): Pick<Shaped, "columns" | "sides"> {
    const { format, renderer, trainer, traits } = this;
    const turns = [...given.messages, ...(given.rejected ?? [])];
    const variables = renderer?.variablesFor(turns, given.variables) ?? {
      ...given.variables,
      ...this.#options.templateVariables,
    };
    const example = { ...given, variables };
    const sides = renderer
      ? [example, ...(example.rejected ? [loserOf(example)] : [])].map((side) => renderer.render(side))
      : [];
    if (format === "tokens") return { columns: {}, sides };
    if (format === "text") {
      if (this.#options.trainer) {
        const problem = `As text, ${trainer.title} would learn this chat's prompts too, and end it twice.`;
        throw new Unfit("wrong-shape", problem, "Use --format messages");
      }
      if (!renderer) throw needsTokenizer("Rendering a chat");
      return { columns: { text: sides[0]?.text }, sides };
    }
    const columns = trainer.columns(example, this);
    traits.masks ||= turns.some(isMasked);
    traits.reasoning ||= !this.inlineReasoning && turns.some((turn) => turn.reasoning_content);
    if (traits.variables.size < 2 || Object.keys(variables).length === 0)
      traits.variables.add(stringifyJson(variables));
    return { columns, sides };
  }

  /** Says what a row holds that this format will not teach. */
  #remarkOn({ rejected, promptTurns }: CorpusRecord, messages: Message[], at: string): void {
    const { format, trainer, renderer, traits, perReply, warn } = this;
    const replies = messages.filter(isTrained);
    if (rejected && isSupervised(format)) {
      warn("pairs", `Only the chosen side of pairs like ${at} is written. --format preference or kto writes both.`);
    }
    if (replies.length === 0)
      warn("prompts", `${at} has no assistant turn: such rows suit RL, and teach nothing in SFT.`);
    if (format === "prompt-completion" && !perReply && promptTurns === undefined && replies.length > 1) {
      warn("earlier", `Only the last reply of rows like ${at} is learnt. --per-reply makes a row of each.`);
    }
    if (!trainer.scalesLoss && replies.some(({ weight = 1 }) => weight !== 1)) {
      warn(
        "scale",
        `${at} has a weight other than 0 and 1, which trains as 1. --trainer llama-factory-v1 scales by it.`,
      );
    }
    if (traits.reasoning && !renderer) {
      warn(
        "reasoning",
        "Many templates drop reasoning, or look for it under another key. Give --tokenizer to have that checked.",
      );
    }
  }

  #skip({ file, line }: RecordEntry, { code, problems: [found] }: Unfit): void {
    const at = `${file}:${line}`;
    if (!this.#options.skipUnfit) {
      const fix = `${found?.fix}. To leave out such rows and count them, pass --skip-unfit.`;
      throw new AgarError(code, { at, problem: found?.problem ?? code, fix });
    }
    increment(this.skipped, code);
    this.warn(code, `Leaving out rows like ${at}. ${found?.problem}`);
  }
}
