import type { ModelPrice, PriceCalculationResult } from "@pydantic/genai-prices";
import { UNLISTED_PRICES } from "./default-models.js";
import type { ModelRequest, OpenedModel, Usage } from "./model.js";
import type { ModelConfig } from "./model-config.js";
import { identify } from "./providers.js";
import { tokenCap, traitsOf } from "./traits.js";

export type Pricing = Pick<OpenedModel, "costUsd" | "worstCaseUsd" | "minCachedTokens">;

/** Dollars per million tokens, for prompts of more than `above` tokens. */
interface Rates {
  above: number;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

type Use = "chat" | "embedding";

/** Dearest tier first. */
type Tariff = Record<"online" | "batch", Rates[]>;

export const FREE: Pricing = { costUsd: () => 0, worstCaseUsd: () => 0 };

const CACHE_WRITE_SURCHARGE = 1.25;
/** OpenRouter's hosts charge different prices. It is told to use none dearer than this multiple of the list price. */
const HOST_MARKUP = 2;
// Tokens that a service adds: role markers and a chat template's preamble, and its own instructions about a schema or tools.
const MESSAGE_OVERHEAD = 16;
const REQUEST_OVERHEAD = 128;
const SCHEMA_OVERHEAD = 512;
const TOOLS_OVERHEAD = 1024;

function tiersOf(price: ModelPrice, writeSurcharge: number): Rates[] {
  const starts = Object.values(price).flatMap((rate) => (typeof rate === "object" ? rate.tiers : []));
  return [...new Set([-1, ...starts.map(({ start }) => start)])]
    .sort((a, b) => b - a)
    .map((above) => {
      const rate = (key: string): number | undefined => {
        const listed = price[`${key}_mtok`];
        if (typeof listed !== "object") return listed;
        return listed.tiers.findLast(({ start }) => start <= above)?.price ?? listed.base;
      };
      const input = rate("input") ?? 0;
      const cacheWrite = rate("cache_write") ?? input * writeSurcharge;
      return { above, input, output: rate("output") ?? 0, cacheRead: rate("cache_read") ?? input, cacheWrite };
    });
}

/** The list price for each hour of the day in UTC, since some follow the clock. One entry if it is the same all day. */
async function listedPrices(
  config: ModelConfig,
  use: Use,
  priceContext?: Record<string, string>,
): Promise<ModelPrice[]> {
  const { id, service } = identify(config);
  const { calcPrice } = await import("@pydantic/genai-prices");
  const at = (timestamp?: Date): PriceCalculationResult =>
    calcPrice({}, id, { providerId: service?.priceList, priceContext, timestamp });
  const listed = at();
  // A router such as openrouter/auto is listed with no rates, and is not free.
  const rate = listed?.model_price[use === "chat" ? "output_mtok" : "input_mtok"];
  if (!listed || (rate === undefined && !id.endsWith(":free"))) return [];
  if (!Array.isArray(listed.model.prices)) return [listed.model_price];
  return Array.from({ length: 24 }, (_, hour) => at(new Date(new Date().setUTCHours(hour)))?.model_price ?? {});
}

function statedTiers(price: NonNullable<ModelConfig["price"]>, share: number, surcharge: number): Rates[] {
  const rates = Object.entries(price).map(([key, usd]) => [`${key}_mtok`, usd && usd * share]);
  return tiersOf(Object.fromEntries(rates), surcharge);
}

async function tariffsOf(config: ModelConfig, use: Use): Promise<Tariff[]> {
  const surcharge = traitsOf(config).marksCache ? CACHE_WRITE_SURCHARGE : 1;
  const price = config.price ?? UNLISTED_PRICES[config.name];
  if (price) {
    const scaled = (share: number): Rates[] => statedTiers(price, share, surcharge);
    return [{ online: scaled(1), batch: scaled(identify(config).service?.batch === "service" ? 0.5 : 1) }];
  }
  const batch = await listedPrices(config, use, { processing: "batch" });
  return (await listedPrices(config, use, config.tier && { service_tier: config.tier })).map((online, hour) => ({
    online: tiersOf(online, surcharge),
    batch: tiersOf(batch[hour] ?? online, surcharge),
  }));
}

/** A call may end in the day's dearest hour. */
function dearestOf(tariffs: readonly Tariff[]): Tariff | undefined {
  const output = ({ online }: Tariff): number => online[0]?.output ?? 0;
  return tariffs.toSorted((a, b) => output(b) - output(a))[0];
}

/** A call that asks for the flex tier may be served, and billed, at the usual one. */
function usualTariffsOf(config: ModelConfig, use: Use): Promise<Tariff[]> {
  return tariffsOf({ ...config, tier: undefined }, use);
}

function ratesAt(tiers: Rates[], inputTokens: number): Rates {
  // The tiers run from the highest down to the base rate.
  return tiers.reduce((higher, lower) => (inputTokens > higher.above ? higher : lower));
}

function markupOf(config: ModelConfig): number {
  return identify(config).service?.router && !config.price ? HOST_MARKUP : 1;
}

/** No tokenizer makes more tokens than there are bytes. */
function mostInputTokens({ messages, schema, tools }: ModelRequest): number {
  const bytesOf = (value: unknown): number => (value ? Buffer.byteLength(JSON.stringify(value)) : 0);
  let tokens = REQUEST_OVERHEAD + (schema ? SCHEMA_OVERHEAD : 0) + (tools ? TOOLS_OVERHEAD : 0);
  tokens += 2 * (bytesOf(schema) + bytesOf(tools));
  for (const { content, tool_calls, native } of messages) {
    tokens += MESSAGE_OVERHEAD + Buffer.byteLength(content) + 2 * bytesOf(tool_calls) + bytesOf(native);
  }
  return tokens;
}

/** OpenRouter's `max_price`, which is what makes the worst case hold whichever host it picks. */
export async function hostPriceLimit(config: ModelConfig): Promise<{ prompt: string; completion: string } | undefined> {
  const dearest = dearestOf(await usualTariffsOf(config, "chat"))?.online[0];
  return (
    dearest && { prompt: `${dearest.input * markupOf(config)}`, completion: `${dearest.output * markupOf(config)}` }
  );
}

function usdAt(
  tiers: Rates[],
  { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 }: Usage,
): number {
  const { input, output, cacheRead, cacheWrite } = ratesAt(tiers, inputTokens);
  const plainTokens = Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens);
  return (
    (plainTokens * input + cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6
  );
}

function worstUsdAt(
  { input, output, cacheRead, cacheWrite }: Rates,
  inputTokens: number,
  outputTokens: number,
): number {
  return (inputTokens * Math.max(input, cacheRead, cacheWrite) + outputTokens * output) / 1e6;
}

/** For the user's own model, of which nothing is known but its price. */
export function pricingAt(price: NonNullable<ModelConfig["price"]>): Pricing {
  const tiers = statedTiers(price, 1, 1);
  return {
    costUsd: (usage) => usdAt(tiers, usage),
    worstCaseUsd: (request) => worstUsdAt(ratesAt(tiers, 0), mostInputTokens(request), request.maxTokens),
  };
}

/** Needs no key and no network. */
export async function pricingFor(config: ModelConfig, use: Use = "chat"): Promise<Pricing> {
  const { service } = identify(config);
  if (!service?.priceList && !config.price) return FREE;
  const listed = traitsOf(config);
  // A router's model may turn out to be one that must think, and then gets a higher token cap.
  const traits =
    service?.router && (listed.family === "open" || listed.off) ? { ...listed, alwaysThinks: true } : listed;
  const { minCachedTokens } = traits;
  const tariffs = await tariffsOf(config, use);
  const dearest = dearestOf(config.tier ? await usualTariffsOf(config, use) : tariffs);
  if (!dearest) return { minCachedTokens, costUsd: () => undefined, worstCaseUsd: () => undefined };
  const markup = markupOf(config);
  return {
    minCachedTokens,
    costUsd: (usage, mode) => usdAt((tariffs[new Date().getUTCHours() % tariffs.length] ?? dearest)[mode], usage),
    worstCaseUsd(request, mode) {
      const inputTokens = mostInputTokens(request);
      // On OpenRouter any host may charge up to the limit, which the dearest tier sets.
      const rates = ratesAt(dearest[mode], service?.router ? Infinity : inputTokens);
      return markup * worstUsdAt(rates, inputTokens, use === "chat" ? tokenCap(traits, request) : 0);
    },
  };
}
