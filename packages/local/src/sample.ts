interface Sampling {
  temperature: number;
  topP: number;
}

interface Candidate {
  token: number;
  weight: number;
}

/** Tokens under e^-16 of the likeliest one's chance are skipped, which spares most of the exponentials. */
const NEGLIGIBLE = 16;

const weigh = (candidates: Candidate[]): number => candidates.reduce((total, { weight }) => total + weight, 0);

/** The shortest start of the list that weighs `needed`. */
function upTo(candidates: Candidate[], needed: number): Candidate[] {
  let total = 0;
  for (const [index, { weight }] of candidates.entries()) {
    total += weight;
    if (total >= needed) return candidates.slice(0, index + 1);
  }
  return candidates;
}

function nucleus(candidates: Candidate[], topP: number): Candidate[] {
  const total = weigh(candidates);
  // Lighter tokens together weigh less than what top-p cuts off, so they need no sorting.
  const lightest = ((1 - topP) * total) / (candidates.length + 1);
  const sorted = candidates.filter(({ weight }) => weight >= lightest).sort((a, b) => b.weight - a.weight);
  return upTo(sorted, topP * total);
}

function topOf(logits: Float32Array): number {
  let top = -Infinity;
  for (let token = 0; token < logits.length; token++) top = Math.max(top, logits[token] ?? -Infinity);
  if (!Number.isFinite(top)) throw new Error("its output is not a number, so its weights may be damaged");
  return top;
}

export function sampleToken(logits: Float32Array, { temperature, topP }: Sampling, random: () => number): number {
  const top = topOf(logits);
  if (temperature === 0) return logits.indexOf(top);

  const candidates: Candidate[] = [];
  for (let token = 0; token < logits.length; token++) {
    const gap = ((logits[token] ?? -Infinity) - top) / temperature;
    if (gap > -NEGLIGIBLE) candidates.push({ token, weight: Math.exp(gap) });
  }
  const kept = topP < 1 ? nucleus(candidates, topP) : candidates;
  return upTo(kept, random() * weigh(kept)).at(-1)?.token ?? logits.indexOf(top);
}

/** The log of a token's share of the softmax. */
export function logprobOf(logits: Float32Array, token: number): number {
  const top = topOf(logits);
  let total = 0;
  for (const logit of logits) total += Math.exp(logit - top);
  return (logits[token] ?? -Infinity) - top - Math.log(total);
}
