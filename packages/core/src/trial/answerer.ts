import { resolve } from "node:path";
import { deferred } from "../base/deferred.js";
import { shortHash } from "../base/hash.js";
import { itemAt } from "../base/item-at.js";
import { type Sampling, type TokenModelParts, tokenModel } from "../model/local/token-model.js";
import { type Model, ModelError, type OpenedModel } from "../model/model.js";
import type { Base } from "./base.js";
import { dtypeOf, type Machine } from "./machine.js";
import { launch, pythonFile } from "./python.js";

interface Waiting {
  /** What the calls of one batch share. */
  kind: { adapter: string | null; sampling: Sampling | null };
  item: { tokens: number[]; start?: number };
  key: string;
  resolve(result: number[]): void;
  reject(error: unknown): void;
}

const BATCH = 32;
/** A batch's replies are journalled before the next calls come. */
const GATHER_MS = 100;

/** One Python process that holds the base and every adapter, in the precision that they were trained in. */
export class Answerer {
  readonly #command: string[];
  readonly #parts: TokenModelParts;
  #python: ReturnType<typeof launch> | undefined;
  #waiting: Waiting[] = [];
  #draining = false;
  #onReply: (line: string) => void = () => {};

  constructor({ files, commit = "main" }: Base, parts: TokenModelParts, machine: Machine) {
    this.#command = [machine.python, pythonFile("answer.py"), files.location, commit, machine.device, dtypeOf(machine)];
    this.#parts = parts;
  }

  /** With no adapter, the base. */
  model(name: string, folder?: string): Model & Pick<OpenedModel, "defaultConcurrency"> {
    const adapter = folder === undefined ? null : resolve(folder);
    const ask = (sampling: Sampling | null, item: Waiting["item"], key: string): Promise<number[]> =>
      new Promise((resolve, reject) => {
        this.#waiting.push({ kind: { adapter, sampling }, item, key, resolve, reject });
        if (!this.#draining) void this.#drain();
      });
    const model = tokenModel(name, this.#parts, {
      complete: (tokens, sampling, { key }) => ask(sampling, { tokens }, key),
      score: (tokens, start, { key }) => ask(null, { tokens, start }, key),
    });
    return { ...model, defaultConcurrency: BATCH };
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    do {
      await new Promise((done) => setTimeout(done, GATHER_MS));
      const { kind, key } = itemAt(this.#waiting, 0);
      const batch = this.#waiting.filter((one) => JSON.stringify(one.kind) === JSON.stringify(kind)).slice(0, BATCH);
      this.#waiting = this.#waiting.filter((one) => !batch.includes(one));
      try {
        const seed = Number.parseInt(shortHash(key).slice(0, 7), 16);
        const results = await this.#send({ ...kind, seed, items: batch.map(({ item }) => item) });
        for (const [index, one] of batch.entries()) one.resolve(itemAt(results, index));
      } catch (error) {
        for (const one of batch) one.reject(error);
      }
    } while (this.#waiting.length > 0);
    this.#draining = false;
  }

  async #send(batch: object): Promise<number[][]> {
    const reply = deferred<string>();
    this.#onReply = reply.resolve;
    this.#python ??= launch(this.#command, { onLine: (line, stream) => stream === "stdout" && this.#onReply(line) });
    this.#python.child.stdin.write(`${JSON.stringify(batch)}\n`);
    const line = await Promise.race([reply.promise, this.#python.exit]);
    if (typeof line === "string") return JSON.parse(line);
    throw new ModelError("model", `The trained models could not answer:\n${line.said || "Python was killed."}`);
  }

  async close(): Promise<void> {
    this.#python?.child.kill();
    await this.#python?.exit.catch(() => {});
  }
}
