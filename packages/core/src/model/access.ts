import type { Env } from "../base/env.js";
import { AgarError } from "../base/errors.js";
import { assertSendable, plainHttpUrl } from "../base/http.js";
import { DEFAULT_MODELS, gradeOf } from "./default-models.js";
import { withVariables } from "./extras.js";
import type { ModelConfig } from "./model-config.js";
import type { Endpoint } from "./post.js";
import type { Json } from "./protocol.js";
import { isService, SERVICES, type Service, type ServiceName, variableOf } from "./services.js";

/** The version that the SDK's request types describe. */
export const ANTHROPIC_VERSION = "2026-10-21";

export interface Address {
  /** Without a slash at the end. */
  baseURL: string;
  defaultQuery?: Record<string, string>;
  /** With the port: safe to record. */
  host: string;
}

/** How a model's servers are reached. All of it comes from the config and from the one environment given. */
export interface Access {
  keyVariable: string;
  addresses: [Address, ...Address[]];
  headers: Record<string, string>;
  /** The config's `body`, with its variables filled in. */
  body: Json | undefined;
  /** What a server may echo, and no file may hold. */
  secrets: string[];
}

function addressOf(text: string | undefined, service: Service, at: string): Address {
  const url = plainHttpUrl(text);
  if (!url) {
    throw new AgarError("invalid-url", {
      at,
      problem: text ? "This is not an http:// or https:// URL without credentials." : "This variable is not set.",
      fix: `Write it like ${service.url ?? "https://NAME.openai.azure.com"}, and put any key in a variable of its own.`,
    });
  }
  const { apiPath, barePath = "" } = service;
  const given = url.pathname.replace(/\/+$/, "");
  const path = apiPath ? given.replace(/\/openai(\/.*)?$/, "") + apiPath : given || barePath;
  const defaultQuery = url.search ? Object.fromEntries(url.searchParams) : undefined;
  return { baseURL: url.origin + path, defaultQuery, host: url.host };
}

function otherWay({ name }: ModelConfig, env: Env): string {
  const usable = Object.keys(DEFAULT_MODELS)
    .filter(isService)
    .find((one) => env[variableOf(one, "API_KEY")]?.trim());
  if (!usable) return "choose another model with --model";
  return `use your ${variableOf(usable, "API_KEY")} with ${gradeOf(name) ? `--preset ${usable}` : `--model ${usable}/cheap`}`;
}

function keyOf(config: ModelConfig, service: Service, variable: string, env: Env): string | undefined {
  const key = env[variable]?.trim() || undefined;
  if (!key && (service.priceList || config.api_key_env)) {
    throw new AgarError("missing-key", {
      at: variable,
      problem: `${config.name} needs a key, and this variable is not set.`,
      fix: `Set ${variable} in the environment or in a .env file, or ${otherWay(config, env)}.`,
    });
  }
  if (key) assertSendable(key, "key", variable);
  return key;
}

type Header = [name: string, value: string];

/** The headers that name the user's account, or their gateway's. */
function accountHeaders({ headerVariables = {}, customHeadersVariable = "" }: Service, env: Env): Header[] {
  const named = Object.entries(headerVariables).map(([name, variable]) => `${name}:${env[variable] ?? ""}`);
  return [...named, ...(env[customHeadersVariable] ?? "").split("\n")].flatMap((line): Header[] => {
    const [, name, value] = /^\s*([^:\s]+)\s*:\s*(.*\S)/.exec(line) ?? [];
    return name && value ? [[name, value]] : [];
  });
}

function checked(headers: Header[], model: string): Record<string, string> {
  const [broken] = headers.find(([name, value]) => /[^\w-]/.test(name) || /[^ -~]/.test(value)) ?? [];
  if (broken === undefined) return Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value]));
  throw new AgarError("invalid-key", {
    at: `model ${model}`,
    problem: `The header "${broken}" holds a line break or a character that HTTP does not allow.`,
    fix: "Copy it again.",
  });
}

export function accessOf(config: ModelConfig, name: ServiceName, env: Env): Access {
  const service = SERVICES[name];
  const keyVariable = config.api_key_env ?? variableOf(name, "API_KEY");
  const key = keyOf(config, service, keyVariable, env);
  const urlVariable = service.urlVariable ?? variableOf(name, "BASE_URL");
  const [first = env[urlVariable]?.trim() || service.url, ...others] = config.urls ?? [];
  const at = (url: string | undefined): Address => addressOf(url, service, config.urls ? "urls" : urlVariable);
  const addresses: Access["addresses"] = [at(first), ...others.map(at)];

  const usual: Header[] = [["user-agent", "agar"]];
  if (service.protocol === "messages") usual.push(["anthropic-version", ANTHROPIC_VERSION], ["x-api-key", key ?? ""]);
  else if (key) usual.push(["authorization", `Bearer ${key}`]);
  // A model with its own servers and its own key is not on the user's account.
  const account = config.urls && config.api_key_env ? [] : accountHeaders(service, env);
  const [ownHeaders, inHeaders] = withVariables(config.headers, env, config.name);
  const [body, inBody] = withVariables(config.body, env, config.name);
  const queries = addresses.flatMap(({ defaultQuery }) => Object.values(defaultQuery ?? {}));
  return {
    keyVariable,
    addresses,
    headers: checked(
      [...usual, ...account, ...Object.entries(ownHeaders).map(([header, value]): Header => [header, String(value)])],
      config.name,
    ),
    body: config.body && body,
    secrets: [key ?? "", ...account.map(([, value]) => value), ...inHeaders, ...inBody, ...queries],
  };
}

/** Where JSON is posted. */
export function endpointOf({ headers }: Access, { baseURL, defaultQuery }: Address, path: string): Endpoint {
  const { origin, pathname } = new URL(baseURL + path);
  return {
    origin,
    path: defaultQuery ? `${pathname}?${new URLSearchParams(defaultQuery)}` : pathname,
    headers: { ...headers, accept: "application/json", "content-type": "application/json" },
  };
}
