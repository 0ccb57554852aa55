export interface Sequence {
  /** The prompt, and then each token as it is chosen. */
  readonly tokens: number[];
  readonly signal: AbortSignal;
  /** Appends the next token, given its logits. Returns false once the reply is over. */
  extend(logits: Float32Array): boolean;
}

/** Runs a model's weights. It works in short steps, between which timers and Ctrl-C are served. */
export interface Decoder {
  /** Resolves when the sequence is over or aborted. */
  decode(sequence: Sequence): Promise<void>;
  close(): Promise<void>;
}
