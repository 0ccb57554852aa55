/** A unit vector in a byte a number, for holding many. Its cosines are off by about 0.001. */
export interface CompactVector {
  values: Int8Array;
  scale: number;
}

export function compact(vector: Float32Array): CompactVector {
  const scale = vector.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / 127;
  const values = new Int8Array(vector.length);
  for (let index = 0; index < values.length; index++) values[index] = Math.round((vector[index] ?? 0) / scale);
  return { values, scale };
}

export function cosine(one: CompactVector, other: CompactVector): number {
  const [left, right] = [one.values, other.values];
  let total = 0;
  for (let index = 0; index < left.length; index++) total += (left[index] ?? 0) * (right[index] ?? 0);
  return total * one.scale * other.scale;
}
