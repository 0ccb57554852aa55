import type { TokenTable } from "./token-table.js";

/** A way to turn texts into vectors, before any caching or normalising. */
export type Encode = (texts: readonly string[]) => Promise<Float32Array[]>;

export interface Encoder {
  /** Changes whenever the vectors would. */
  identity(): Promise<string>;
  encode: Encode;
  /** For a service: each call takes at most this many texts, and calls may overlap. */
  textsPerCall?: number;
  /** A faster, rougher model, whose cosines are within `margin` of the true ones. */
  screen?: { encode: Encode; margin: number };
  /** Only for a model on which a search by its tokens has been measured. */
  tokenTable?(): Promise<TokenTable>;
  /** False for a model that maps unrelated texts in other scripts close together. */
  readsAllScripts(): Promise<boolean>;
}
