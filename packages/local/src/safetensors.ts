export interface StoredTensor {
  name: string;
  dtype: string;
  shape: number[];
  bytes: Uint8Array;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** The format's own limit. */
const MAX_HEADER_BYTES = 100e6;

/** Reads a safetensors file front to back, with one tensor in memory at a time. */
export async function* readSafetensors(stream: AsyncIterable<Uint8Array>): AsyncGenerator<StoredTensor> {
  const chunks = stream[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array();

  async function take(length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let filled = 0; filled < length; ) {
      if (rest.length === 0) {
        const { done, value } = await chunks.next();
        if (done) throw new Error("a safetensors file is cut short");
        rest = value;
      }
      const part = rest.subarray(0, length - filled);
      bytes.set(part, filled);
      filled += part.length;
      rest = rest.subarray(part.length);
    }
    return bytes;
  }

  try {
    const headerBytes = Number((await take(8)).readBigUInt64LE());
    if (headerBytes > MAX_HEADER_BYTES) throw new Error("the weights are not safetensors (a Git LFS pointer, perhaps)");
    const { __metadata__, ...header }: Record<string, Entry> = JSON.parse((await take(headerBytes)).toString());
    // The format allows no gaps between tensors.
    const entries = Object.entries(header).sort(([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0]);
    for (const [name, { dtype, shape, data_offsets }] of entries) {
      yield { name, dtype, shape, bytes: await take(data_offsets[1] - data_offsets[0]) };
    }
  } finally {
    await chunks.return?.();
  }
}

function fromFloat16(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  return (bits >> 15 ? -1 : 1) * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
}

let float16Values: Float32Array | undefined;

/** Fills `into` with the tensor's values from index `start` on. */
export function readFloats({ name, dtype, bytes }: StoredTensor, start: number, into: Float32Array): void {
  const { length } = into;
  if (dtype === "F32") {
    into.set(new Float32Array(bytes.buffer, start * 4, length));
    return;
  }
  const halves = new Uint16Array(bytes.buffer, start * 2, length);
  if (dtype === "BF16") {
    const words = new Uint32Array(into.buffer, into.byteOffset, length);
    for (let index = 0; index < length; index++) words[index] = (halves[index] ?? 0) << 16;
  } else if (dtype === "F16") {
    float16Values ??= Float32Array.from({ length: 1 << 16 }, (_, bits) => fromFloat16(bits));
    for (let index = 0; index < length; index++) into[index] = float16Values[halves[index] ?? 0] ?? 0;
  } else {
    throw new Error(`${name} is stored as ${dtype}, not as 16- or 32-bit floats`);
  }
}
