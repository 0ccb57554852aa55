import { anthropicMessages } from "./anthropic-messages.js";
import { chatCompletions } from "./chat-completions.js";
import { merged } from "./extras.js";
import type { ModelRequest } from "./model.js";
import type { ModelConfig } from "./model-config.js";
import { hostPriceLimit } from "./pricing.js";
import type { Json, Protocol } from "./protocol.js";
import { identify } from "./providers.js";

/** A model's protocol, with the flavor's own `body` laid over each request. */
export interface Wire extends Omit<Protocol<Json>, "write"> {
  /** The body, and the settings in it that are worth recording. */
  write(request: ModelRequest, mode: "online" | "batch"): { body: Json; sent: Json };
}

function settingsIn({ messages: _messages, system: _system, ...settings }: Json): Json {
  const { response_format: format, output_config: output } = settings;
  if (format?.json_schema) settings.response_format = { ...format, json_schema: { strict: format.json_schema.strict } };
  if (output?.format) settings.output_config = { ...output, format: { type: output.format.type } };
  if (Array.isArray(settings.tools))
    settings.tools = settings.tools.map((tool) => tool.function?.name ?? tool.name ?? tool);
  return settings;
}

/** `extraBody` is the config's, with its variables filled in. What is recorded keeps their names. */
export function wireOf(config: ModelConfig, protocol: Protocol<Json>, extraBody: Json | undefined): Wire {
  return {
    ...protocol,
    write(request, mode) {
      const body = protocol.write(request);
      // A batch has a price of its own.
      if (mode === "batch") body.service_tier = undefined;
      return { body: merged(body, extraBody), sent: settingsIn(merged(body, config.body)) };
    },
  };
}

export async function protocolFor(config: ModelConfig): Promise<Protocol<Json>> {
  const { service } = identify(config);
  if (service?.protocol === "messages") return anthropicMessages(config);
  return chatCompletions(config, { maxPrice: service?.router ? await hostPriceLimit(config) : undefined });
}
