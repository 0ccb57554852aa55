import { dot } from "./search.js";

/**
 * The effective number of distinct items among unit vectors (Friedman and Dieng, 2023): 1 if all are the same, and
 * their count if all are unrelated. It cannot pass their width, so compare sets of one size.
 */
export function vendiScore(vectors: readonly Float32Array[]): number {
  const [first] = vectors;
  if (!first) return 0;
  // The items' similarities and the dimensions' covariance have the same eigenvalues, so the smaller matrix serves.
  const lines =
    vectors.length <= first.length
      ? vectors
      : Array.from(first, (_, dimension) => Float32Array.from(vectors, (vector) => vector[dimension] ?? 0));
  const triangle = lines.map((line, row) => Float64Array.from(lines.slice(0, row + 1), (other) => dot(line, other)));
  let entropy = 0;
  for (const value of eigenvalues(triangle)) {
    const share = value / vectors.length;
    if (share > 1e-12) entropy -= share * Math.log(share);
  }
  return Math.exp(entropy);
}

interface Tridiagonal {
  diagonal: number[];
  /** The square of the entry that joins each row to the one before. */
  links: number[];
}

/** Householder reflections clear a symmetric matrix a row at a time, from the last. `rows` is its lower half, used up. */
function tridiagonalOf(rows: Float64Array[]): Tridiagonal {
  const result: Tridiagonal = { diagonal: [], links: [0] };
  for (let last = rows.pop(); last; last = rows.pop()) {
    const size = rows.length;
    const normal = last.subarray(0, size);
    const square = normal.reduce((total, value) => total + value * value, 0);
    result.diagonal.push(last[size] ?? 0);
    result.links.push(square);
    if (square < 1e-30) continue;
    const edge = normal[size - 1] ?? 0;
    normal[size - 1] = edge + (edge < 0 ? -1 : 1) * Math.sqrt(square);
    const half = square + Math.abs(edge) * Math.sqrt(square);
    const image = new Float64Array(size);
    rows.forEach((row, i) => {
      const own = normal[i] ?? 0;
      let total = (row[i] ?? 0) * own;
      for (let j = 0; j < i; j++) {
        total += (row[j] ?? 0) * (normal[j] ?? 0);
        image[j] = (image[j] ?? 0) + (row[j] ?? 0) * own;
      }
      image[i] = total;
    });
    const along = image.reduce((total, value, i) => total + value * (normal[i] ?? 0), 0) / (2 * half);
    const shift = image.map((value, i) => (value - along * (normal[i] ?? 0)) / half);
    rows.forEach((row, i) => {
      const [own, moved] = [normal[i] ?? 0, shift[i] ?? 0];
      for (let j = 0; j <= i; j++) row[j] = (row[j] ?? 0) - own * (shift[j] ?? 0) - moved * (normal[j] ?? 0);
    });
  }
  return result;
}

/** Sturm's count of the eigenvalues under `limit`. */
function countBelow({ diagonal, links }: Tridiagonal, limit: number): number {
  let count = 0;
  for (let row = 0, pivot = 1; row < diagonal.length; row++) {
    pivot = (diagonal[row] ?? 0) - limit - (links[row] ?? 0) / pivot || -1e-30;
    if (pivot < 0) count++;
  }
  return count;
}

/** By bisection, which cannot fail to converge. None is negative, so none is above their sum. */
function eigenvalues(triangle: Float64Array[]): number[] {
  const matrix = tridiagonalOf(triangle);
  const trace = matrix.diagonal.reduce((total, value) => total + value, 0);
  return matrix.diagonal.map((_, rank) => {
    let [low, high] = [0, trace];
    for (let step = 0; step < 44; step++) {
      const middle = (low + high) / 2;
      if (countBelow(matrix, middle) > rank) high = middle;
      else low = middle;
    }
    return low;
  });
}
