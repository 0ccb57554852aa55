import type { Env } from "../base/env.js";
import { messageOf } from "../base/errors.js";
import { redactor } from "../base/secrets.js";
import { hubToken, hubUrl, isOn } from "./settings.js";

const DEFAULT_SILENCE_SECONDS = 300;
const MAX_REDIRECTS = 20;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function timeoutMs(variable: string | undefined, defaultSeconds: number): number {
  return Math.min((Number(variable) > 0 ? Number(variable) : defaultSeconds) * 1000, LONGEST_TIMER_MS);
}

function redirectOf({ status, headers }: Response): string | undefined {
  return (status >= 300 && status < 400 && headers.get("location")) || undefined;
}

/** Every request to the Hub, or to where it sends us. It adds the token, for the Hub's own origin alone. */
export class HubClient {
  readonly url: string;
  readonly token: string | undefined;

  /** HF_HUB_DISABLE_IMPLICIT_TOKEN keeps the token from reads, and not from writes. */
  constructor(
    private readonly env: Env,
    purpose: "read" | "write",
  ) {
    this.url = hubUrl(env);
    this.token = purpose === "read" && isOn(env.HF_HUB_DISABLE_IMPLICIT_TOKEN) ? undefined : hubToken(env);
  }

  /** The options for a function of `@huggingface/hub`. */
  access(signal?: AbortSignal): { hubUrl: string; fetch: typeof fetch } {
    return { hubUrl: this.url, fetch: (url, init) => this.fetch(String(url), { signal, ...init }) };
  }

  /** Reads follow redirects here, so that each hop gets its own proxy, and no token once one has left the Hub. */
  async fetch(address: string, init: RequestInit, isFinal?: (response: Response) => boolean): Promise<Response> {
    const isRead = /^(GET|HEAD)$/.test(init.method ?? "GET");
    const headers = new Headers(init.headers);
    let url = new URL(address);
    if (this.token && url.origin === new URL(this.url).origin && !headers.has("authorization")) {
      headers.set("authorization", `Bearer ${this.token}`);
    }
    for (let hop = 0; hop < MAX_REDIRECTS; hop++) {
      const response = await this.send(url, { ...init, headers, ...(isRead && { redirect: "manual" }) });
      const location = redirectOf(response);
      if (isFinal?.(response) || !location) return response;
      await response.body?.cancel();
      const next = new URL(location, url);
      if (next.origin !== url.origin) headers.delete("authorization");
      url = next;
    }
    throw new Error("too many redirects");
  }

  /** An error's innermost cause, without the token or a signed address. */
  describe(error: unknown): string {
    if (error instanceof Error && error.cause) return this.describe(error.cause);
    const text = messageOf(error) || String(error instanceof Error && "code" in error ? error.code : error);
    return redactor(this.env, this.token ? [this.token] : [])(text);
  }

  private async send(url: URL, init: RequestInit): Promise<Response> {
    // Loaded late, since a job whose files are in the cache needs neither.
    const [{ fetch }, { dispatcherFor }] = await Promise.all([import("undici"), import("../base/dispatcher.js")]);
    const silenceMs = timeoutMs(this.env.HF_HUB_DOWNLOAD_TIMEOUT, DEFAULT_SILENCE_SECONDS);
    const dispatcher = dispatcherFor(url, this.env, silenceMs);
    try {
      return (await fetch(url, { ...init, dispatcher } as Parameters<typeof fetch>[1])) as Response;
    } finally {
      // This waits for the body to be read.
      dispatcher.close().catch(() => {});
    }
  }
}
