import { dot, openEmbedder, strictObject, sum, z } from "agar/kit";

const EMBEDDER = "local/Xenova/all-MiniLM-L6-v2";
const RIDGE = 1;
/** The fit has settled long before this. */
const STEPS = 30;

const texts = z.array(z.string().min(1));

/** examples.yaml, by slug. */
export const examplesSchema = z.record(
  z.string(),
  strictObject({ occasions: texts.min(1), lookalikes: texts.default([]) }),
);
export type Examples = z.output<typeof examplesSchema>;

/** For each text, a score for each bias that has examples: about 1 for a typical occasion, and 0 for any other text. */
export type Meaning = (texts: readonly string[]) => Promise<Map<string, number>[]>;

function addTo(target: Float32Array, vector: Float32Array, factor: number): void {
  for (let at = 0; at < target.length; at++) target[at] = (target[at] as number) + factor * (vector[at] as number);
}

/** Ridge regression of `isWanted` on the vectors, by conjugate gradients. It beat nearest neighbours by far. */
function directionOf(vectors: readonly Float32Array[], isWanted: readonly boolean[]): Float32Array {
  const weights = new Float32Array(vectors[0]?.length ?? 0);
  const residual = weights.slice();
  for (const [at, vector] of vectors.entries()) if (isWanted[at]) addTo(residual, vector, 1);
  let heading = residual.slice();
  for (let step = 0, error = dot(residual, residual); step < STEPS && error > 1e-8; step++) {
    const effect = heading.map((part) => RIDGE * part);
    for (const vector of vectors) addTo(effect, vector, dot(vector, heading));
    const length = error / dot(heading, effect);
    addTo(weights, heading, length);
    addTo(residual, effect, -length);
    const carried = dot(residual, residual) / error;
    heading = heading.map((part, at) => (residual[at] as number) + carried * part);
    error *= carried;
  }
  // A bias with few examples would otherwise score low throughout.
  const own = vectors.filter((_, at) => isWanted[at]).map((vector) => dot(vector, weights));
  const typical = sum(own) / own.length;
  return weights.map((part) => part / typical);
}

/** Learns to tell the occasions of each of these biases from every other example. */
export async function learnMeaning(examples: Examples, ids: readonly string[]): Promise<Meaning> {
  const labelled = Object.entries(examples).flatMap(([id, { occasions, lookalikes }]) => [
    ...occasions.map((text) => ({ text, id })),
    ...lookalikes.map((text) => ({ text, id: undefined })),
  ]);
  const { encode } = await openEmbedder(EMBEDDER);
  const vectors = await encode(labelled.map(({ text }) => text));
  const directions = ids
    .filter((id) => Object.hasOwn(examples, id))
    .map((id) => {
      const isWanted = labelled.map((example) => example.id === id);
      return [id, directionOf(vectors, isWanted)] as const;
    });
  return async (texts) =>
    (await encode(texts)).map((vector) => new Map(directions.map(([id, direction]) => [id, dot(vector, direction)])));
}
