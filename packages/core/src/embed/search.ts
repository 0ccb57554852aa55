import { floatsOf, OnnxGraph } from "@agar/local";
import { AgarError } from "../base/errors.js";
import { openSession, type Session, THREADS } from "./onnx.js";

/** Multiplications in one block: about 10 ms. */
const BLOCK_SIZE = 5e8 * THREADS;

async function openMatMul(): Promise<Session> {
  const graph = new OnnxGraph();
  graph.output("Y", graph.op("MatMul", [graph.input("A", "F32"), graph.input("B", "F32")]));
  return openSession(graph.encode());
}

let matMul: Promise<Session> | undefined;

/** Exact search over unit vectors: every query meets every target. */
export class VectorSearch {
  readonly #count: number;
  readonly #width: number;
  readonly #columns: Float32Array;

  constructor(targets: readonly Float32Array[]) {
    this.#count = targets.length;
    this.#width = targets[0]?.length ?? 0;
    this.#columns = new Float32Array(this.#width * this.#count);
    targets.forEach((target, column) => {
      this.#requireWidth(target);
      for (let row = 0; row < target.length; row++) this.#columns[row * this.#count + column] = target[row] ?? 0;
    });
  }

  /** Hands `visit` each query's cosine with every target. */
  async scan(queries: readonly Float32Array[], visit: (scores: Float32Array, query: number) => void): Promise<void> {
    matMul ??= openMatMul();
    const { session, Tensor } = await matMul;
    const B = new Tensor(this.#columns, [this.#width, this.#count]);
    const blockRows = Math.max(16, Math.floor(BLOCK_SIZE / this.#columns.length));
    for (let first = 0; first < queries.length; first += blockRows) {
      const block = queries.slice(first, first + blockRows);
      const rows = new Float32Array(block.length * this.#width);
      block.forEach((query, row) => {
        this.#requireWidth(query);
        rows.set(query, row * this.#width);
      });
      const { Y } = await session.run({ A: new Tensor(rows, [block.length, this.#width]), B });
      const scores = floatsOf(Y);
      for (let row = 0; row < block.length; row++) {
        visit(scores.subarray(row * this.#count, (row + 1) * this.#count), first + row);
      }
    }
  }

  #requireWidth(vector: Float32Array): void {
    if (vector.length === this.#width) return;
    throw new AgarError("embedder-failed", {
      problem: `The embedder gave vectors of ${this.#width} and of ${vector.length} numbers.`,
      fix: "If the model behind its name has changed, delete the embeddings folder in Agar's cache.",
    });
  }
}

export function dot(left: Float32Array, right: Float32Array): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += (left[index] ?? 0) * (right[index] ?? 0);
  return total;
}

/** In place. A vector of zeros stays as it is. */
export function toUnitLength(vector: Float32Array): Float32Array {
  const scale = 1 / (Math.sqrt(dot(vector, vector)) || 1);
  for (let index = 0; index < vector.length; index++) vector[index] = (vector[index] ?? 0) * scale;
  return vector;
}
