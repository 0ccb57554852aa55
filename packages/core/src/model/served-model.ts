import { isDeepStrictEqual } from "node:util";
import type { Anthropic } from "@anthropic-ai/sdk";
import type { Dispatcher } from "undici";
import { dispatcherFor } from "../base/dispatcher.js";
import { currentJob, inform } from "../base/job.js";
import { redactor } from "../base/secrets.js";
import { type Access, type Address, accessOf, endpointOf } from "./access.js";
import { anthropicBatch } from "./anthropic-batch.js";
import { type BatchService, ModelError, type ModelReply, type ModelRequest, type OpenedModel } from "./model.js";
import type { ModelConfig } from "./model-config.js";
import { OllamaContext } from "./ollama-context.js";
import { openAiBatch } from "./openai-batch.js";
import { interpretThrown, Outcomes } from "./outcome.js";
import { type Endpoint, type Posted, post } from "./post.js";
import { type Pricing, pricingFor } from "./pricing.js";
import { EMPTY_REPLY, type Json, withCutOff } from "./protocol.js";
import { rateLimitOf } from "./rate-limit-headers.js";
import { sdkOptions } from "./sdk.js";
import { ServerPool } from "./server-pool.js";
import { interpretError } from "./service-error.js";
import { SERVICES, type Service, type ServiceName } from "./services.js";
import { protocolFor, type Wire, wireOf } from "./wire.js";

interface Server {
  address: Address;
  endpoint: Endpoint;
  dispatcher: Dispatcher;
  outcomes: Outcomes;
}

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The SDKs are loaded only when a batch needs them. */
function batchService({ protocol }: Service, access: Access, wire: Wire, server: Server): BatchService {
  const options = sdkOptions(access, server.address, server.dispatcher);
  if (protocol === "messages") {
    const client = async (): Promise<Anthropic> =>
      new (await import("@anthropic-ai/sdk")).Anthropic({ ...options, openTelemetry: false });
    return anthropicBatch(client, wire, server.outcomes);
  }
  return openAiBatch(async () => new (await import("openai")).OpenAI(options), wire, server.outcomes);
}

/** A model behind HTTP. Each `generate` sends exactly one request. */
export async function openServedModel(
  config: ModelConfig,
  name: ServiceName,
  flagsFor: ((replacement: string) => string) | undefined,
): Promise<Omit<OpenedModel, keyof Pricing>> {
  const { env } = currentJob();
  const service = SERVICES[name];
  const access = accessOf(config, name, env);
  const { keyVariable, addresses } = access;
  const redact = redactor(env, access.secrets);
  const wire = wireOf(config, await protocolFor(config), access.body);
  const standardPricing = config.tier && (await pricingFor({ ...config, tier: undefined }));
  const servers = addresses.map((address) => {
    const dispatcher = dispatcherFor(address, env);
    return {
      address,
      endpoint: endpointOf(access, address, wire.path),
      dispatcher,
      outcomes: new Outcomes(address.host, redact, { config, keyVariable, flagsFor }),
      context: service.truncates ? new OllamaContext(access, address, dispatcher) : undefined,
    };
  });
  const pool = new ServerPool(servers);

  function outcomeOf({ status, headers, text }: Posted, body: Json | undefined, sent: Json): ModelReply | ModelError {
    if (status >= 300) return interpretError(status, body ?? text, headers);
    const outcome = withCutOff(wire.read(body), sent);
    const facts = outcome instanceof ModelError ? outcome.details : outcome;
    facts.rateLimit = rateLimitOf(headers);
    // The tier that served a call is the one billed, whichever was asked for.
    if (standardPricing && facts.usage && body?.service_tier !== config.tier) {
      facts.costUsd ??= standardPricing.costUsd(facts.usage, "online");
    }
    return outcome;
  }

  const notice = (message: string): void => inform(`${config.name} ${message}`);

  function noticeChanges({ temperature }: ModelRequest, sent: Json): void {
    if (temperature === undefined || temperature === (sent.temperature ?? 1)) return;
    notice(`does not take temperature ${temperature} here, so ${sent.temperature ?? "its default"} is used.`);
  }

  return {
    name: config.name,
    defaultConcurrency: service.concurrency * addresses.length,
    isServed: true,
    scores: service.scores,
    batch: servers[0] && service.batch === "service" ? batchService(service, access, wire, servers[0]) : undefined,
    close: async () => void (await Promise.all(servers.map(({ dispatcher }) => dispatcher.destroy()))),

    async generate(request, { signal }) {
      signal.throwIfAborted();
      const { body, sent } = wire.write(request, "online");
      noticeChanges(request, sent);
      const member = pool.take();
      const { dispatcher, endpoint, outcomes, context } = member.server;
      let outcome: ModelReply | ModelError;
      try {
        const posted = await post(dispatcher, endpoint, JSON.stringify(body), signal);
        const answer = parsed(posted.text);
        const overflow = await context?.overflow(body, answer, signal);
        if (overflow) notice(`lost part of a prompt. ${overflow.message}`);
        outcome = overflow ?? outcomeOf(posted, answer, sent);
      } catch (thrown) {
        outcome = interpretThrown(thrown);
      }
      if (request.mayBeEmpty && outcome instanceof ModelError && outcome.message === EMPTY_REPLY) {
        outcome = { text: "", stop: "end", usage: outcome.details.usage, costUsd: outcome.details.costUsd };
      }
      if (!(outcome instanceof ModelError)) {
        pool.release(member, false);
        return outcomes.reply(outcome, sent);
      }
      const error = outcome;
      // A server that billed for its failure is up.
      const down = error.kind === "passing" && !error.details.usage && !signal.aborted;
      pool.release(member, down);
      signal.throwIfAborted();
      if (down && pool.anyWell) error.details.retryAfterMs = 0;
      // What the flavor itself sends is the user's to mend.
      const lesson = wire.learn?.(error, body);
      if (!lesson || isDeepStrictEqual(wire.write(request, "online").body, body)) throw outcomes.error(error);
      notice(lesson);
      throw outcomes.error(new ModelError("passing", error.message, { retryAfterMs: 0 }));
    },
  };
}
