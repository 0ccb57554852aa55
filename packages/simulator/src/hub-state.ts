/** File contents by path. */
export type HubFiles = Record<string, string | Uint8Array>;

export interface HubDataset {
  /** Files by branch or tag. The default branch is `main`. */
  revisions: Record<string, HubFiles>;
  /** Makes the dataset private: only this token sees it. */
  token?: string;
}

export interface Hub {
  /** The value for HF_ENDPOINT. */
  url: string;
  /** By `OWNER/NAME`. Changes take effect at once. */
  datasets: Record<string, HubDataset>;
  /** `METHOD /path` of every request so far. */
  requests: string[];
  close(): Promise<void>;
}
