import { setImmediate } from "node:timers/promises";
import { readFloats, type StoredTensor } from "./safetensors.js";

export const BLOCK_SIZE = 32;
const ROWS_BETWEEN_PAUSES = 2048;

/** Rounds a matrix to 8 bits in the layout of ONNX Runtime's MatMulNBits: each row in blocks, with a scale per block. */
export async function quantise(
  tensor: StoredTensor,
  rows: number,
  columns: number,
): Promise<{ values: Uint8Array; scales: Float32Array }> {
  const blocks = Math.ceil(columns / BLOCK_SIZE);
  const row = new Float32Array(blocks * BLOCK_SIZE);
  const values = new Uint8Array(rows * row.length);
  const scales = new Float32Array(rows * blocks);
  for (let index = 0; index < rows; index++) {
    if (index % ROWS_BETWEEN_PAUSES === 0) await setImmediate();
    readFloats(tensor, index * columns, row.subarray(0, columns));
    quantiseRow(row, values.subarray(index * row.length), scales.subarray(index * blocks));
  }
  return { values, scales };
}

function quantiseRow(row: Float32Array, values: Uint8Array, scales: Float32Array): void {
  // Magnitudes order as their bits do, so the largest is found without a branch that the processor would mispredict.
  const rowBits = new Int32Array(row.buffer);
  const scaleBits = new Int32Array(scales.buffer, scales.byteOffset);
  for (let start = 0, block = 0; start < row.length; start += BLOCK_SIZE, block++) {
    const end = start + BLOCK_SIZE;
    let largest = 0;
    for (let at = start; at < end; at++) {
      const lead = (largest - ((rowBits[at] ?? 0) & 0x7fffffff)) | 0;
      largest = (largest - (lead & (lead >> 31))) | 0;
    }
    scaleBits[block] = largest;
    const steps = 127 / (scales[block] || 1);
    scales[block] = 1 / steps;
    for (let at = start; at < end; at++) values[at] = ((row[at] ?? 0) * steps + 128.5) | 0;
  }
}
