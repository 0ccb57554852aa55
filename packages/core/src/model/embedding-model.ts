import { dispatcherFor } from "../base/dispatcher.js";
import { AgarError } from "../base/errors.js";
import { currentJob } from "../base/job.js";
import { objectIn } from "../base/json.js";
import { redactor } from "../base/secrets.js";
import { accessOf, endpointOf } from "./access.js";
import { ModelError, type ModelReply, type ModelRequest, type OpenedModel } from "./model.js";
import type { ModelConfig } from "./model-config.js";
import { interpretThrown, Outcomes } from "./outcome.js";
import { type Posted, post } from "./post.js";
import { pricingFor } from "./pricing.js";
import { type Json, tokenCount } from "./protocol.js";
import { identify } from "./providers.js";
import { rateLimitOf } from "./rate-limit-headers.js";
import { interpretError } from "./service-error.js";
import { isService } from "./services.js";

const REQUESTS_IN_FLIGHT = 8;
const TIMEOUT_MS = 120_000;

export interface EmbeddingModel extends OpenedModel {
  /** Its address and name. */
  identity: string;
  /** The vectors that a request brought, one for each message. A missing one is empty. */
  vectorsOf(request: ModelRequest): Float32Array[];
}

/** Any service with an OpenAI-style `/embeddings`, found by the same variables as its chat models. */
export async function openEmbeddingModel(config: ModelConfig): Promise<EmbeddingModel> {
  const { env } = currentJob();
  const { provider, id, service } = identify(config);
  if (!isService(provider) || !service?.embeddings) {
    throw new AgarError("invalid-model", {
      at: `embedder ${config.name}`,
      problem: `${provider} serves no embeddings.`,
      fix: "Use a local/ model, or one such as openai/text-embedding-3-small.",
    });
  }
  const access = accessOf(config, provider, env);
  const [address] = access.addresses;
  const endpoint = endpointOf(access, address, "/embeddings");
  const { costUsd, worstCaseUsd } = await pricingFor(config, "embedding");
  const dispatcher = dispatcherFor(address, env, TIMEOUT_MS);
  const outcomes = new Outcomes(address.host, redactor(env, access.secrets));
  const vectors = new WeakMap<ModelRequest, Float32Array[]>();

  function read(request: ModelRequest, { status, headers, text }: Posted): ModelReply | ModelError {
    const body = objectIn<Json>(text);
    if (status >= 300) return interpretError(status, body ?? text, headers);
    const data: (Json | null)[] = Array.isArray(body?.data) ? body.data : [];
    // Gemini leaves out an index of 0.
    const byIndex = new Map(data.map((item, at) => [item?.index ?? at, item?.embedding]));
    vectors.set(
      request,
      request.messages.map((_, at) => Float32Array.from(byIndex.get(at) ?? [])),
    );
    const inputTokens = tokenCount(body?.usage?.prompt_tokens ?? body?.usage?.total_tokens);
    const usage = inputTokens === undefined ? undefined : { inputTokens, outputTokens: 0 };
    return { text: "", usage, costUsd: body?.usage?.cost, rateLimit: rateLimitOf(headers) };
  }

  return {
    name: config.name,
    identity: JSON.stringify([address.baseURL, id]),
    embeds: true,
    isServed: true,
    defaultConcurrency: Math.min(REQUESTS_IN_FLIGHT, service.concurrency),
    costUsd,
    worstCaseUsd,
    vectorsOf: (request) => vectors.get(request) ?? request.messages.map(() => new Float32Array()),
    close: () => dispatcher.destroy(),
    async generate(request, { signal }) {
      const body = { model: id, input: request.messages.map(({ content }) => content), encoding_format: "float" };
      const outcome = await post(dispatcher, endpoint, JSON.stringify(body), signal).then(
        (posted) => read(request, posted),
        interpretThrown,
      );
      if (outcome instanceof ModelError) throw outcomes.error(outcome);
      return outcomes.reply(outcome);
    },
  };
}
