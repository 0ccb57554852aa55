// The cost benchmark's inputs that no pilot measures, fixed before its first run. Do not tune them to a result.
// "Card" is the dataset card of the published corpus (LASR-Callum/2026-08-03-synthdoc-self-reflection), and "notes" are
// its repository's records. "Chosen" marks a figure that neither gives.

/** The share of replies with each defect. A retry is as likely to have one as a first try. */
export const DEFECTS = {
  /**
   * At each stage, billed in full, and the end of the candidate on both sides. 592 of 616 and 1,389 of
   * 1,470 scenarios survived, 95.0% together, which is 1% a stage. Notes: about 0.9% of calls were refused.
   */
  refused: 0.01,
  /** At the last stage. Notes: a sibling corpus without the lint recited its constitution in 7.4% of rows. */
  voice: 0.074,
  /** Chosen. Only Agar pays to put these right: the plain recipe has no judge, and keeps them. */
  judged: 0.05,
};

/** The plain recipe's prompts hold the same constitution and material as Agar's. */
export const PLAIN = {
  /** Chosen, since the published prompts were not measured: under half of what Agar's instructions take. */
  instructionTokens: 250,
  /** Notes. */
  scenariosPerCall: 8,
};

/** Chosen: a judge's reason. */
export const VERDICT_TOKENS = 60;

/** Chosen: the share of a batch's calls that can read the cache. Services promise none, so 0 is also run. */
export const BATCH_CACHE_HITS = 0.5;
