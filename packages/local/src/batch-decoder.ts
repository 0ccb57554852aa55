import type { InferenceSession, Tensor } from "onnxruntime-node";
import type { AttentionShape } from "./architecture.js";
import type { Decoder, Sequence } from "./decoder.js";
import { floatsOf } from "./floats.js";
import type { OnnxRuntime } from "./runtimes.js";

interface Job {
  sequence: Sequence;
  /** The cache cell of each token that has been read. Jobs that start alike share cells. */
  cells: number[];
  resolve(): void;
  reject(error: unknown): void;
}

/** The most prompt tokens in one step, which bounds how long the event loop waits. */
const STEP_TOKENS = 48;
/** No further job starts while this many cells are in use: every token pays for attention over all of them. */
const CROWDED_CELLS = 2048;

const unread = ({ sequence, cells }: Job): number => sequence.tokens.length - cells.length;

/** `data`, or a larger copy if need be, with `values` from `offset` on. */
function withValues(data: Float32Array, values: Float32Array, offset: number): Float32Array {
  const needed = offset + values.length;
  const target = needed > data.length ? new Float32Array(2 * needed) : data;
  if (target !== data) target.set(data);
  target.set(values, offset);
  return target;
}

/** Decodes all open calls in one forward pass, which reads the weights once. Calls join and leave at any step. */
class BatchDecoder implements Decoder {
  readonly #runtime: OnnxRuntime;
  readonly #session: InferenceSession;
  readonly #shape: AttentionShape;
  /** Keys and values by `LAYER.key` and `LAYER.value`, one cell a token. */
  readonly #cache = new Map<string, Float32Array>();
  #waiting: Job[] = [];
  #active: Job[] = [];
  #working: Promise<void> | undefined;

  constructor(runtime: OnnxRuntime, session: InferenceSession, shape: AttentionShape) {
    this.#runtime = runtime;
    this.#session = session;
    this.#shape = shape;
    for (let layer = 0; layer < shape.layers; layer++) {
      for (const part of ["key", "value"]) this.#cache.set(`${layer}.${part}`, new Float32Array(256 * this.#cellSize));
    }
  }

  get #cellSize(): number {
    return this.#shape.keyHeads * this.#shape.headSize;
  }

  decode(sequence: Sequence): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ sequence, cells: [], resolve, reject });
      this.#working ??= this.#work();
    });
  }

  async close(): Promise<void> {
    await this.#working;
    await this.#session.release();
  }

  async #work(): Promise<void> {
    do {
      const used = this.#compact();
      if (used < CROWDED_CELLS && this.#active.every((job) => unread(job) === 1)) this.#admit();
      await this.#step(used).catch((error) => {
        for (const job of this.#active.splice(0)) job.reject(error);
      });
      for (const job of [...this.#active, ...this.#waiting]) if (job.sequence.signal.aborted) this.#finish(job);
    } while (this.#active.length + this.#waiting.length > 0);
    this.#working = undefined;
  }

  #finish(job: Job): void {
    this.#active = this.#active.filter((other) => other !== job);
    this.#waiting = this.#waiting.filter((other) => other !== job);
    job.resolve();
  }

  /** Jobs start one at a time, so that each can reuse a system prompt, or a whole prompt, that another has read. */
  #admit(): void {
    const job = this.#waiting.shift();
    if (!job) return;
    const { tokens } = job.sequence;
    for (const { sequence, cells } of this.#active) {
      const limit = Math.min(cells.length, tokens.length - 1);
      let shared = 0;
      while (shared < limit && tokens[shared] === sequence.tokens[shared]) shared++;
      if (shared > job.cells.length) job.cells = cells.slice(0, shared);
    }
    this.#active.push(job);
  }

  /** Moves the last cells into the gaps that finished jobs left. Returns how many are in use. */
  #compact(): number {
    const live = new Set(this.#active.flatMap(({ cells }) => cells));
    const size = this.#cellSize;
    const moves = new Map<number, number>();
    let gap = 0;
    for (const cell of live) {
      if (cell < live.size) continue;
      while (live.has(gap)) gap++;
      for (const data of this.#cache.values()) data.copyWithin(gap * size, cell * size, (cell + 1) * size);
      moves.set(cell, gap++);
    }
    if (moves.size > 0) for (const job of this.#active) job.cells = job.cells.map((cell) => moves.get(cell) ?? cell);
    return live.size;
  }

  async #step(used: number): Promise<void> {
    const tokens: number[] = [];
    const lastRows: number[] = [];
    const rows: { job: Job; position: number }[] = [];
    // The graph needs a past, so an empty cache lends it one masked cell.
    const past = Math.max(1, used);
    for (const job of this.#active) {
      const end = job.cells.length + Math.min(unread(job), Math.max(1, STEP_TOKENS - rows.length));
      tokens.push(...job.sequence.tokens.slice(job.cells.length, end));
      for (let position = job.cells.length; position < end; position++) {
        job.cells.push(used + rows.length);
        rows.push({ job, position });
      }
      lastRows.push(rows.length - 1);
    }
    const width = past + rows.length;
    const mask = new Float32Array(rows.length * width).fill(-Infinity);
    rows.forEach(({ job, position }, row) => {
      for (const cell of job.cells.slice(0, position + 1)) mask[row * width + cell + past - used] = 0;
    });

    const { Tensor } = this.#runtime;
    const { keyHeads, headSize } = this.#shape;
    const feeds: Record<string, Tensor> = {
      tokens: new Tensor(Int32Array.from(tokens)),
      positions: new Tensor(Float32Array.from(rows, ({ position }) => position)),
      mask: new Tensor(mask, [rows.length, width]),
      wanted: new Tensor(Int32Array.from(lastRows)),
    };
    for (const [name, data] of this.#cache) {
      feeds[`past.${name}`] = new Tensor(data.subarray(0, past * this.#cellSize), [past, keyHeads, headSize]);
    }
    const outputs = await this.#session.run(feeds);
    const output = (name: string): Float32Array => floatsOf(outputs[name]);

    for (const [name, data] of this.#cache) {
      this.#cache.set(name, withValues(data, output(`new.${name}`), used * this.#cellSize));
    }
    const vocabulary = output("logits").length / lastRows.length;
    [...this.#active].forEach((job, index) => {
      const logits = output("logits").subarray(index * vocabulary, (index + 1) * vocabulary);
      if (unread(job) === 0 && !job.sequence.extend(logits)) this.#finish(job);
    });
  }
}

export async function openBatchDecoder(
  runtime: OnnxRuntime,
  graphPath: string,
  shape: AttentionShape,
): Promise<Decoder> {
  const session = await runtime.InferenceSession.create(graphPath, { logSeverityLevel: 4 });
  return new BatchDecoder(runtime, session, shape);
}
