import { sum } from "../base/tally.js";

export interface RowLength {
  rendered: number;
  supervised: number;
  /** The position of the first supervised token. */
  firstSupervised: number;
}

interface Spread {
  total: number;
  mean: number;
  min: number;
  p50: number;
  p95: number;
  p99: number;
  max: number;
}

export interface TokenStatistics {
  rows: number;
  rendered: Spread;
  supervised: Spread;
  /** What a trainer's truncation would do at each length, up to the first that holds every row. */
  cut_off: { max_seq_len: number; rows: number; rows_left_unsupervised: number }[];
  /** The length to use: the smallest multiple of 256 that holds every row. */
  max_seq_len: number;
}

const USUAL_LENGTHS = [512, 1024, 2048, 3072, 4096, 8192, 16_384, 32_768, 65_536, 131_072];

/** Percentiles are by nearest rank, so each is the length of a real row. */
function spreadOf(values: number[]): Spread {
  const sorted = Uint32Array.from(values).sort();
  const at = (share: number): number => sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)] ?? 0;
  const total = sum(values);
  const mean = Math.round(total / Math.max(1, values.length));
  return { total, mean, min: at(0), p50: at(0.5), p95: at(0.95), p99: at(0.99), max: at(1) };
}

export function tokenStatistics(lengths: readonly RowLength[]): TokenStatistics {
  const rendered = spreadOf(lengths.map((row) => row.rendered));
  const enough = Math.max(1, Math.ceil(rendered.max / 256)) * 256;
  return {
    rows: lengths.length,
    rendered,
    supervised: spreadOf(lengths.map((row) => row.supervised)),
    cut_off: [...USUAL_LENGTHS.filter((length) => length < rendered.max), enough].map((length) => {
      const cut = lengths.filter((row) => row.rendered > length);
      const emptied = cut.filter((row) => row.firstSupervised >= length);
      return { max_seq_len: length, rows: cut.length, rows_left_unsupervised: emptied.length };
    }),
    max_seq_len: enough,
  };
}
