import { asPlain } from "../base/plain.js";
import { validate } from "../base/validate.js";
import { resolveAlias } from "./default-models.js";
import type { Model, OpenedModel } from "./model.js";
import { type ModelConfig, priceSchema, variantOf } from "./model-config.js";
import { FREE, type Pricing, pricingAt, pricingFor } from "./pricing.js";
import { identify } from "./providers.js";

export interface OpenOptions {
  /** For the user's own model, if it states none itself. */
  price?: Model["price"];
  /** Seeds a local model's sampling. */
  seed?: number;
  /** For advice: the flags that put another model in this one's place. */
  flagsFor?(replacement: string): string;
}

/** A plain model needs no closing and costs only what it reports, unless it has a price or says otherwise itself. */
function wrap(model: Model & Partial<OpenedModel>, pricing: Pricing = FREE): OpenedModel {
  const own = asPlain(model);
  return {
    name: own.name,
    price: own.price,
    scores: own.scores,
    generate: own.generate,
    costUsd: own.costUsd ?? pricing.costUsd,
    worstCaseUsd: own.worstCaseUsd ?? pricing.worstCaseUsd,
    close: own.close ?? (async () => {}),
    defaultConcurrency: own.defaultConcurrency ?? 16,
    requestsPerMinute: own.requestsPerMinute,
    tokensPerMinute: own.tokensPerMinute,
    minCachedTokens: own.minCachedTokens,
    variant: own.variant,
    isServed: own.isServed,
    isOwn: own.isOwn,
    embeds: own.embeds,
    // Other libraries' models have a method of this name.
    batch: typeof own.batch === "object" ? own.batch : undefined,
  } satisfies Record<keyof OpenedModel, unknown>;
}

async function open(config: ModelConfig, options: OpenOptions): Promise<Omit<OpenedModel, keyof Pricing>> {
  const { seed, flagsFor } = options;
  const { provider, id } = identify(config);
  if (provider === "replay") return wrap(await (await import("./replay.js")).replayModel(id));
  if (provider === "local") return (await import("./local/local-model.js")).openLocalModel(id, { seed });
  return (await import("./served-model.js")).openServedModel(config, provider, flagsFor);
}

/** Checks the name, key and URLs, and makes no model call. */
export async function openModel(given: ModelConfig | Model, options: OpenOptions = {}): Promise<OpenedModel> {
  if ("generate" in given) {
    const price = given.price ?? options.price;
    const at = `model ${given.name}`;
    const pricing = price && pricingAt(validate(priceSchema, { value: price, locate: () => at }, "invalid-model"));
    return { ...wrap(given, pricing), isOwn: true };
  }
  const config = { ...given, name: resolveAlias(given.name) };
  const [model, pricing] = await Promise.all([open(config, options), pricingFor(config)]);
  return {
    ...pricing,
    name: config.name,
    defaultConcurrency: config.concurrency ?? model.defaultConcurrency,
    requestsPerMinute: config.requests_per_minute,
    tokensPerMinute: config.tokens_per_minute,
    variant: variantOf(config),
    isServed: model.isServed,
    scores: model.scores,
    batch: model.batch,
    generate: (request, callOptions) => model.generate(request, callOptions),
    close: () => model.close(),
  };
}
