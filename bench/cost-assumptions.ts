// The cost benchmark's inputs, fixed before its first run. Do not tune them to a result.
// "Card" is the dataset card of the published corpus (LASR-Callum/2026-08-03-synthdoc-self-reflection), and "notes" are
// its repository's records. "Chosen" marks a figure that neither gives.

/** Notes: 592 records for $83.20. */
export const PUBLISHED_USD_PER_ROW = 83.2 / 592;

/**
 * Tokens in each block that a model writes, the same on both sides.
 *
 * Card: 592 records hold 1,612,075 tokens, of which 778,819 are the assistant's: 1,316 a record, and 1,407 others.
 * 15.9% have a second exchange, chosen as 100 + 260 + 140. That leaves 1,250 for the first turn, split 58:42 as the
 * flavor's prompts ask, and 1,370 for the setting once 20 are allowed for the chat template.
 */
export const TOKENS = {
  system: 280,
  request: 100,
  /** Each of six. */
  item: 165,
  /** The request and its items as one block. */
  message: 1090,
  deliberation: 720,
  reply: 530,
  follow_up: 100,
  deliberation_2: 260,
  reply_2: 140,
  /** Chosen: each of a scenario's five fields, the editor's note of its changes, and a judge's reason. */
  note: 50,
  faults: 100,
  verdict: 60,
};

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
  /**
   * Only for the comparison with the published bill. Card: thinking was off for draft and refine, so not for rewrite.
   * Notes: one call with hidden thinking was billed about 8,800 tokens for 1,200 of text.
   */
  hiddenThinkingTokens: 7600,
};

/** Chosen: models that do as the `published` preset's prompts ask. */
export const SPARING = {
  /** Of the setting's eight blocks, the share that `refine` writes again. */
  blocksChanged: 3 / 8,
  /** The share of replies that `rewrite` replaces. It always writes the deliberation and any tool call. */
  repliesChanged: 0.5,
  /** `respond` is asked for 200 and 120 words, at 0.75 words a token. */
  roughTokens: { deliberation: 270, deliberation_2: 160 },
};

/** Chosen: the share of a batch's calls that can read the cache. Services promise none, so 0 is also run. */
export const BATCH_CACHE_HITS = 0.5;
