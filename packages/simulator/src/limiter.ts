import type { RateLimitOptions } from "./options.js";

export interface Allowance {
  name: "requests" | "tokens";
  limit: number;
  remaining: number;
  /** Until the bucket is full again. */
  resetMs: number;
}

class Bucket {
  readonly #name: Allowance["name"];
  readonly #limit: number;
  readonly #capacity: number;
  #level: number;
  #filledAt = performance.now();

  constructor(name: Allowance["name"], perMinute: number) {
    this.#name = name;
    this.#limit = perMinute;
    this.#capacity = Math.max(1, perMinute / 60); // A second's allowance can be saved up.
    this.#level = this.#capacity;
  }

  /** A call larger than the burst is let through by a full bucket, and leaves it in debt. */
  waitMs(tokens: number): number {
    const now = performance.now();
    this.#level = Math.min(this.#capacity, this.#level + ((now - this.#filledAt) * this.#limit) / 60_000);
    this.#filledAt = now;
    return this.#msUntil(Math.min(this.#cost(tokens), this.#capacity));
  }

  take(tokens: number): void {
    this.#level -= this.#cost(tokens);
  }

  allowance(): Allowance {
    const remaining = Math.max(0, Math.floor(this.#level));
    return { name: this.#name, limit: this.#limit, remaining, resetMs: this.#msUntil(this.#capacity) };
  }

  #cost(tokens: number): number {
    return this.#name === "requests" ? 1 : tokens;
  }

  #msUntil(level: number): number {
    return Math.ceil((Math.max(0, level - this.#level) * 60_000) / this.#limit);
  }
}

/** One model's limits. */
export class Limiter {
  inFlight = 0;
  readonly #buckets: Bucket[] = [];
  readonly #concurrent: number;

  constructor({ requestsPerMinute, tokensPerMinute, concurrent = Infinity }: RateLimitOptions) {
    if (requestsPerMinute) this.#buckets.push(new Bucket("requests", requestsPerMinute));
    if (tokensPerMinute) this.#buckets.push(new Bucket("tokens", tokensPerMinute));
    this.#concurrent = concurrent;
  }

  /** Zero if the call is admitted, or else how long it should wait. */
  admit(tokens: number): number {
    const waitMs = Math.max(this.inFlight < this.#concurrent ? 0 : 50, ...this.#buckets.map((b) => b.waitMs(tokens)));
    if (waitMs === 0) for (const bucket of this.#buckets) bucket.take(tokens);
    return waitMs;
  }

  allowances(): Allowance[] {
    return this.#buckets.map((bucket) => bucket.allowance());
  }
}
