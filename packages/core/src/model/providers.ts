import { AgarError, suggest } from "../base/errors.js";
import { redact } from "../base/secrets.js";
import type { ModelConfig } from "./model-config.js";
import { isService, SERVICES, type Service, type ServiceName, serviceOf } from "./services.js";

type Provider = ServiceName | "local" | "replay";

const PROVIDERS = [...Object.keys(SERVICES), "local", "replay"];
const SERVICE_KEYS = ["hosts", "tier", "urls", "api_key_env", "effort", "headers", "body"] as const;

/** Splits a model's name, and refuses settings that its provider would ignore. */
export function identify(config: ModelConfig): { provider: Provider; id: string; service: Service | undefined } {
  const at = `model ${redact(config.name)}`;
  const [, prefix, id] = /^([^/]+)\/(.+)$/.exec(config.name) ?? [];
  if (!prefix || !id) {
    throw new AgarError("unknown-provider", {
      at,
      problem: "A model's name is PROVIDER/MODEL, such as openai/cheap or vllm/Qwen/Qwen3-8B.",
      fix: `Start it with one of: ${PROVIDERS.join(", ")}.`,
    });
  }
  if (!(isService(prefix) || prefix === "local" || prefix === "replay")) {
    throw new AgarError("unknown-provider", {
      at,
      problem: `There is no provider "${redact(prefix)}".`,
      fix: suggest(prefix, PROVIDERS),
    });
  }
  const service = serviceOf(config.name);
  const applies = (key: (typeof SERVICE_KEYS)[number]): unknown =>
    key === "hosts" ? service?.router : key === "tier" ? service?.flex : service;
  const idle = SERVICE_KEYS.find((key) => config[key] && !applies(key));
  if (idle) {
    throw new AgarError("invalid-model", { at, problem: `"${idle}" does not apply to ${prefix}.`, fix: "Remove it." });
  }
  return { provider: prefix, id, service };
}
